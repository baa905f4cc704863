-- A user's family may be older than the built-in one whose name it has. The built-in one then gives way, and so do the
-- algorithms that call it. Only the routines of the first release keep their names.

local families = require("tuning_db.families")
local functions = require("generator.families.functions")
local lists = require("generator.lists")
local plans = require("generator.variants.plans")
local space = require("generator.space")
local targets = require("generator.targets")

local FIRST_RELEASED = families[1].sources:run("released/plans.lua")

-- It has every kind of matrix instruction, and so variants of every algorithm.
local FULLEST_TARGET = assert(targets.find("gfx90a"))

local giving_way = {}

---@param family Family
---@return boolean
function giving_way.applies_to(family)
    return family.is_built_in == true and not FIRST_RELEASED[family.routine]
end

-- Of those that may give way, whether or not they have.
local function_names = {}
for _, family in ipairs(lists.filter(families, giving_way.applies_to)) do
    lists.extend(function_names, lists.pluck(functions.of(family), "name"))
end

--- Whether hone.h declares such a function, of a family that gives way.
---@param name string
---@return boolean
function giving_way.has_function(name)
    return lists.has(function_names, name)
end

--- The families that have this routine, or one of these functions.
---@param routine string
---@param names string[]
---@return Family[]
function giving_way.rivals(routine, names)
    return lists.filter(families, function(family)
        return family.routine == routine
            or lists.filter(functions.of(family), function(public)
                return lists.has(names, public.name)
            end)[1]
    end)
end

---@param family Family
---@param routine string
local function drop_callers(family, routine)
    local calls = plans.calls_by_algorithm(space.variants(family, family.types[1], FULLEST_TARGET))
    family.algorithms = lists.filter(family.algorithms, function(algorithm)
        return not lists.has(calls[algorithm] or {}, routine)
    end)
end

---@param leaving Family
function giving_way.remove(leaving)
    local place
    for position, family in ipairs(families) do
        place = family == leaving and position or place
        if family.is_built_in then
            drop_callers(family, leaving.routine)
        end
    end
    table.remove(families, place)
end

return giving_way
