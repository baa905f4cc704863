-- What a worker needs beside a library's pack to check its kernels: their families' declarations and judges.

local Builder = require("tuning_db.compile.builder")
local declarations = require("tuning_db.compile.declarations")
local elements = require("generator.elements")
local errors = require("tuning_db.support.errors")
local families = require("tuning_db.families")
local judges = require("tuning_db.compile.judges")
local lists = require("generator.lists")
local plans = require("generator.variants.plans")
local space = require("generator.space")
local targets = require("generator.targets")

--- Only a family without `cases` needs its variant's plan, so any other may have come from another release.
---@param rules PackedRule[]
---@param facts DeviceFacts
---@param options BuilderOptions
---@return table<string, table> by id
return function(rules, facts, options)
    local parts, described, spaces, builder = {}, {}, {}, nil
    for _, rule in ipairs(rules) do
        local family, key = assert(lists.find(families, "routine", rule.routine)), rule.type .. rule.routine
        local file, element = family.sources.origin.located(family.sources.file), elements[rule.type]
        local objection = ("the library has %s, which %s no longer has"):format(rule.name, file)
        errors.check(lists.has(family.types, rule.type), objection)
        described[key] = described[key] or declarations.describe(family, element)
        if judges.needs_object(family) and not described[key].judging.object then
            builder = builder or Builder.new(options)
            described[key].judging.object = judges.object(builder, family, element)
        end
        parts[rule.id] = described[key]
        if not family.cases then
            spaces[key] = spaces[key] or space.variants(family, rule.type, targets.of_device(facts))
            local variant = errors.check(space.named(spaces[key], rule.name), objection)
            parts[rule.id] = lists.merge(described[key], { plan = plans.of(variant), items_per_block = 1 })
            parts[rule.id].baseline_plan = family.is_judged_by_baseline
                and plans.of(assert(lists.find(spaces[key], "is_baseline", true)))
        end
    end
    return parts
end
