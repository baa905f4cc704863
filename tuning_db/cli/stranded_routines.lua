-- When a built-in routine gives way to a user's family, so do those whose baselines are built on it.

local errors = require("tuning_db.support.errors")
local families = require("tuning_db.families")
local lists = require("generator.lists")
local plans = require("generator.variants.plans")
local space = require("generator.space")
local targets = require("generator.targets")

local stranded_routines = {}

---@type string[]
local removed = {}

---@param family Family
---@param stranded Family[]
---@return boolean
local function is_stranded(family, stranded)
    if not lists.find(family.algorithms, "name", family.baseline.algorithm) then
        return true
    elseif not (family.is_built_in and stranded[1]) then
        return false
    end
    local baseline = space.baseline_of(family, family.types[1], assert(targets.find("host")))
    return lists.filter(plans.calls_by_algorithm({ baseline })[baseline.algorithm], function(routine)
        return lists.find(stranded, "routine", routine)
    end)[1] ~= nil
end

--- Call it each time that a routine may have given way.
function stranded_routines.remove()
    local stranded = {}
    repeat
        local known = #stranded
        stranded = lists.filter(families, function(family)
            return is_stranded(family, stranded)
        end)
    until #stranded == known
    for position = #families, 1, -1 do
        if lists.has(stranded, families[position]) then
            table.insert(removed, table.remove(families, position).routine)
        end
    end
end

---@param routines string[] that a command names
function stranded_routines.refuse(routines)
    for _, routine in ipairs(routines) do
        if lists.has(removed, routine) and not lists.find(families, "routine", routine) then
            local advice = "run it in a separate command, without that family"
            errors.usage("%s calls a built-in routine that has the same name as your family; %s", routine, advice)
        end
    end
end

return stranded_routines
