-- What a worker needs beside a library's pack to check the kernels of users' families in it.

local Builder = require("tuning_db.compile.builder")
local elements = require("generator.elements")
local errors = require("tuning_db.support.errors")
local families = require("generator.families")
local lists = require("generator.lists")
local references = require("tuning_db.compile.references")
local space = require("generator.space")
local targets = require("generator.targets")

---@param rules PackedRule[]
---@param facts DeviceFacts
---@param options BuilderOptions
---@return table<string, table> by id
return function(rules, facts, options)
    local parts, spaces, builder = {}, {}, nil
    for _, rule in ipairs(rules) do
        local family, key = assert(lists.find(families, "routine", rule.routine)), rule.type .. rule.routine
        if family.own then
            builder = builder or Builder.new(options)
            local is_declared = lists.has(family.types, rule.type)
            spaces[key] = spaces[key]
                or is_declared and space.variants(family, rule.type, targets.of_device(facts))
                or {}
            local variant = lists.find(spaces[key], "name", rule.name)
            errors.check(variant, ("the library has %s, which %s no longer has"):format(rule.name, family.own.file))
            local own = family.own.describe(elements[rule.type])
            own.reference = references.object(builder, family, elements[rule.type])
            parts[rule.id] = { arguments = family.arguments, launch = assert(variant).launch, own = own }
        end
    end
    return parts
end
