-- The text of a kernel that was written for the vendor's compiler: its macros, the user's file as it is, and then a
-- check that it takes what its family declares.

local hosted_source = require("generator.variants.hosted_source")
local lists = require("generator.lists")
local plans = require("generator.variants.plans")
local signature_checks = require("generator.variants.signature")
local with_macros = require("generator.variants.macros")

---@param variant Variant
---@return string
return function(variant)
    local lines = { with_macros(variant), ("#line 1 %q"):format("the family's arguments") }
    for number, kernel in ipairs(plans.of(variant).kernels) do
        lists.extend(lines, signature_checks(variant, kernel, number))
    end
    lists.extend(lines, variant.target.backend == "host" and hosted_source.entries(variant) or {})
    return table.concat(lines, "\n") .. "\n"
end
