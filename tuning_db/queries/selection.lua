-- The devices and problems of a database that a question's filters leave.

local device_names = require("tuning_db.support.device_names")
local errors = require("tuning_db.support.errors")
local families = require("tuning_db.families")
local lists = require("generator.lists")
local names = require("generator.names")
local native = require("native")
local space = require("generator.space")

---@class Filters
---@field routines string[]
---@field type? string[]
---@field device? string a stored name, an architecture or a model
---@field shape? Shape

--- As JSON lists of ids, for `IN (SELECT value FROM json_each(:devices))`.
---@class Selection
---@field devices string
---@field problems string
---@field kinds string of [routine, type]

local selection = {}

---@param store Store
---@param name? string
---@return table[] devices
function selection.devices(store, name)
    local all = store:run("devices")
    if not name then
        return all
    end
    local models = store:run("models")
    local described = lists.map(all, function(device)
        return lists.merge(device, { model = (lists.find(models, "device", device.id) or {}).model })
    end)
    local named = lists.map(device_names.matching(described, name), function(device)
        return lists.find(all, "id", device.id)
    end)
    if #named == 0 then
        errors.fail("%s has no device '%s'; %s", store.path, name, names.advice(name, device_names.all(described)))
    end
    return named
end

---@param kind string
---@param given? string[] all if absent or empty
---@param known string[]
---@return fun(name: string): boolean
local function one_of(kind, given, known)
    local is_known, is_given = {}, {}
    for _, name in ipairs(known) do
        is_known[name] = true
    end
    for _, name in ipairs(given or {}) do
        is_given[name] = is_known[name] or errors.usage("unknown %s '%s'; %s", kind, name, names.advice(name, known))
    end
    return function(name)
        return not next(is_given) or is_given[name]
    end
end

--- A problem stands for the sizes that its winner covers; without one, only for its own.
---@param problem table
---@param wanted Shape
---@return boolean
local function stands_for(problem, wanted)
    local shape = native.decode(problem.shape)
    for name, value in pairs(wanted) do
        if not shape[name] or not problem.covers and shape[name] ~= value then
            return false
        end
    end
    return not problem.covers or space.covers(native.decode(problem.covers), wanted)
end

--- The routines, types and names of sizes that can be asked for: hone's own, and those that were imported.
---@param store Store
---@return {routine: string, type: string, shape: Shape}[]
local function kinds_of(store)
    local kinds = {}
    for _, family in ipairs(families) do
        local shape = family.shapes({ backend = "host", units = 1 })[1].shape
        for _, type_name in ipairs(family.types) do
            kinds[#kinds + 1] = { routine = family.routine, type = type_name, shape = shape }
        end
    end
    for _, row in ipairs(store:run("kinds_of_problem")) do
        kinds[#kinds + 1] = lists.merge(row, { shape = native.decode(row.shape) })
    end
    return kinds
end

---@param list any[]
---@return string
local function json_list(list)
    return list[1] and native.encode(list) or "[]"
end

---@param store Store
---@param filters Filters
---@return Selection
function selection.of(store, filters)
    local kinds, sizes = kinds_of(store), {}
    local has_routine = one_of("routine", filters.routines, lists.pluck(kinds, "routine"))
    kinds = lists.filter(kinds, function(kind)
        return has_routine(kind.routine)
    end)
    local has_type = one_of("type", filters.type, lists.pluck(kinds, "type"))
    for _, kind in ipairs(kinds) do
        lists.extend(sizes, lists.keys(kind.shape))
    end
    one_of("size", lists.keys(filters.shape or {}), sizes)

    local devices = json_list(lists.pluck(selection.devices(store, filters.device), "id"))
    local wanted = lists.map(kinds, function(kind)
        return has_type(kind.type) and { kind.routine, kind.type } or nil
    end)
    local rows =
        store:run("problems_of_kinds", { kinds = json_list(wanted), devices = filters.shape and devices or "[]" })
    local problems = lists.filter(rows, function(problem)
        return not filters.shape or stands_for(problem, filters.shape)
    end)
    return {
        devices = devices,
        kinds = json_list(wanted),
        problems = json_list(lists.unique(lists.pluck(problems, "id"))),
    }
end

return selection
