-- The text of a kernel that was written for the vendor's compiler: its macros, the user's file as it is, and then a
-- check that it takes what its family declares.

local arguments = require("generator.families.arguments")
local lists = require("generator.lists")
local plans = require("generator.variants.plans")
local value_types = require("generator.value_types")

---@class VendorKernel
---@field path string as the family names it
---@field text string
---@field defines fun(p: table, element: Element): table<string, string|number>
---@field flags string[]
---@field includes string[] directories

--- As templates/prelude/vendor.h works it out from a parameter's type.
---@param argument Argument
---@param element Element
---@return integer kind
---@return string description
local function kind_of(argument, element)
    local held = assert(value_types(argument.type == "counters" and "int" or argument.type or "index", element))
    local what = ("%d-byte %s"):format(held.bytes, held.is_floating and "floating-point number" or "integer")
    local kind = 4 * held.bytes + (held.is_floating and 2 or 0) + (argument.direction and 1 or 0)
    return kind, (argument.direction and "a pointer to %ss" or "a %s"):format(what)
end

--- An array of pointers or of bytes may point to anything.
---@param variant Variant
---@param kernel PlanKernel
---@param number integer
---@return string[] lines
local function checks_of(variant, kernel, number)
    local name, taken = variant.algorithm.kernels[kernel.name], arguments.given(variant.family.arguments)
    local lines = {
        ("void *hone_instance%d = (void *)%s;"):format(number, name),
        ("typedef hone_parameters<decltype(&%s)> hone_taken%d;"):format(name, number),
    }
    for position, argument in ipairs(lists.extend(taken, kernel.takes)) do
        if not argument.indirect and argument.type ~= "bytes" then
            local kind, description = kind_of(argument, variant.element)
            local check = 'static_assert(hone_taken%d::hone_is(%d, %d), "the family declares argument %d, %s, as %s");'
            table.insert(lines, check:format(number, position, kind, position, argument.name, description))
        end
    end
    local check = 'static_assert(hone_taken%d::hone_count == %d, "the family declares %d arguments");'
    return lists.extend(lines, { check:format(number, #taken, #taken) })
end

---@param variant Variant
---@return string
return function(variant)
    local algorithm, lines = variant.algorithm, {}
    local vendor = assert(algorithm.vendor)
    for _, parameter in ipairs(algorithm.parameters) do
        lines[#lines + 1] = ("#define %s %d"):format(parameter.name, variant.parameters[parameter.name])
    end
    for name, value in pairs(vendor.defines(variant.parameters, variant.element)) do
        lines[#lines + 1] = ("#define %s %s"):format(name, value)
    end
    table.sort(lines)
    table.insert(lines, ("#line 1 %q\n%s\n#line 1 %q"):format(vendor.path, vendor.text, "the family's arguments"))
    for number, kernel in ipairs(plans.of(variant).kernels) do
        lists.extend(lines, checks_of(variant, kernel, number))
    end
    return table.concat(lines, "\n") .. "\n"
end
