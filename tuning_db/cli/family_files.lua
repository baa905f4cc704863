-- Adds the files of --family, and the folders of --templates, to the families. A command works on all of the former,
-- unless it names some.

local adding = require("tuning_db.families.adding")
local combinations = require("generator.combinations")
local errors = require("tuning_db.support.errors")
local lists = require("generator.lists")
local stranded_routines = require("tuning_db.cli.stranded_routines")

---@param family Family
local function warn_of_samples(family)
    for _, algorithm in ipairs(family.algorithms) do
        local count = combinations.count(algorithm.parameters)
        if count > combinations.MOST then
            local note = "%s has %.6g combinations of parameters; if more than %d are allowed, those are a sample"
            errors.warn(note, algorithm.name, count, combinations.MOST)
        end
    end
end

---@param options {family?: string[], templates?: string, routines: string[]}
return function(options)
    local routines, is_named = {}, false
    for _, family in ipairs(options.templates and adding.templates(options.templates) or {}) do
        warn_of_samples(family)
    end
    stranded_routines.remove()
    for _, path in ipairs(lists.unique(options.family or {})) do
        local family = adding.file(path)
        stranded_routines.remove()
        routines[#routines + 1], is_named = family.routine, is_named or lists.has(options.routines, family.routine)
        warn_of_samples(family)
    end
    stranded_routines.refuse(options.routines)
    lists.extend(options.routines, is_named and {} or routines)
end
