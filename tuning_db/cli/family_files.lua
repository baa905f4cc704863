-- Adds the files of --family to the families. A command works on all of them, unless it names some.

local combinations = require("generator.combinations")
local errors = require("tuning_db.support.errors")
local families = require("generator.families")
local lists = require("generator.lists")
local own = require("tuning_db.families")
local own_problem = require("tuning_db.gate.own.problem")

---@param options {family?: string[], routines: string[]}
return function(options)
    local routines, is_named = {}, false
    for _, path in ipairs(lists.unique(options.family or {})) do
        local family = own.read(path)
        table.insert(families, family)
        own_problem.learn(family.routine, family)
        routines[#routines + 1], is_named = family.routine, is_named or lists.has(options.routines, family.routine)
        for _, algorithm in ipairs(family.algorithms) do
            local count = combinations.count(algorithm.parameters)
            if count > combinations.MOST then
                local note = "%s has %.6g combinations of parameters; if more than %d are allowed, those are a sample"
                errors.warn(note, algorithm.name, count, combinations.MOST)
            end
        end
    end
    lists.extend(options.routines, is_named and {} or routines)
end
