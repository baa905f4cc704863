-- Adds the files of --family, and the folders of --templates, to the families. A command works on all of the former,
-- unless it names some.

local adding = require("tuning_db.families.adding")
local combinations = require("generator.combinations")
local errors = require("tuning_db.support.errors")
local families = require("tuning_db.families")
local giving_way = require("tuning_db.families.giving_way")
local lists = require("generator.lists")
local native = require("native")
local stranded_routines = require("tuning_db.cli.stranded_routines")

---@param family Family
local function warn_of_samples(family)
    for _, algorithm in ipairs(family.algorithms) do
        local count = combinations.count(algorithm.parameters)
        if count > combinations.MOST then
            local note = "%s has %.6g combinations of parameters; hone searches a sample of up to %d allowed ones"
            errors.warn(note, algorithm.name, count, combinations.MOST)
        end
    end
end

--- A copy that lacks a folder on which a routine is built is older than it, so a folder of that name is the user's.
---@param directory string
---@return string[] routines
local function give_way_to_own_folders(directory)
    local routines = {}
    for _, family in ipairs(lists.filter(families, giving_way.applies_to)) do
        local path = ("%s/%s.lua"):format(family.routine, family.routine)
        local lacking = lists.filter(family.sources:files_of({ path }), function(file)
            return not native.file_kind(directory .. "/" .. file:match("[^/]*"))
        end)
        local is_own = lacking[1] and native.file_kind(directory .. "/" .. path)
        routines[#routines + 1] = is_own and family.routine or nil
        if is_own and lists.has(families, family) then
            giving_way.remove(family)
            stranded_routines.remove()
        end
    end
    return routines
end

---@param options {family?: string[], templates?: string, routines: string[]}
return function(options)
    local routines, is_named = {}, false
    local taken = options.templates and give_way_to_own_folders(options.templates) or {}
    for _, family in ipairs(options.templates and adding.templates(options.templates) or {}) do
        family.has_built_in_name = lists.has(taken, family.routine)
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
