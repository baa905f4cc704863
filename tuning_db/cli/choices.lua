-- Turns the names that a user gave into families, types, targets, devices and variants.

local errors = require("tuning_db.support.errors")
local families = require("generator.families")
local lists = require("tuning_db.support.lists")
local native = require("native")
local space = require("generator.space")
local targets = require("generator.targets")

local choices = {}

---@generic T
---@param kind string
---@param names string[]
---@param known T[]
---@param key string
---@return T[]
local function look_up(kind, names, known, key)
    return lists.map(lists.unique(names), function(name)
        return lists.find(known, key, name)
            or errors.usage(
                "unknown %s '%s'; there are: %s",
                kind,
                name,
                table.concat(lists.unique(lists.pluck(known, key)), ", ")
            )
    end)
end

---@param routines string[] every family if empty
---@return Family[]
function choices.families(routines)
    return #routines == 0 and families or look_up("routine", routines, families, "routine")
end

--- Every name in a --shape must be one of those that the family's shapes have.
---@param family Family
---@param shape Shape
---@return string?
local function objection_to_shape(family, shape)
    local sample = family.shapes({ backend = "host", units = 1 })[1].shape
    for _, name in ipairs(lists.keys(shape)) do
        if not sample[name] then
            local names = table.concat(lists.keys(sample), ", ")
            return ("--shape: %s has no '%s'; there are: %s"):format(family.routine, name, names)
        end
    end
end

--- Leaves out what there is an objection to. That is wrong usage if the user named routines, or nothing is left.
---@generic T
---@param options {routines: string[]}
---@param list T[]
---@param objection_to fun(item: T): string?
---@return T[]
function choices.fitting(options, list, objection_to)
    local objections = lists.map(list, objection_to)
    if #objections == #list or #objections > 0 and #options.routines > 0 then
        errors.usage("%s", objections[1])
    end
    return lists.filter(list, function(item)
        return not objection_to(item)
    end)
end

---@param options {routines: string[], type?: string[], shape?: Shape}
---@return {family: Family, type: string}[]
function choices.typed_families(options)
    local all = {}
    local shaped = choices.fitting(options, choices.families(options.routines), function(family)
        return objection_to_shape(family, options.shape or {})
    end)
    for _, family in ipairs(shaped) do
        for _, type_name in ipairs(family.types) do
            all[#all + 1] = { family = family, type = type_name }
        end
    end
    local wanted = look_up("type", options.type or lists.pluck(all, "type"), all, "type")
    return lists.filter(all, function(typed)
        return lists.find(wanted, "type", typed.type)
    end)
end

--- A GPU that is not listed can be named if it is in this machine or in the database.
---@param names string[]
---@param store? Store
---@return Target[]
function choices.targets(names, store)
    local known = lists.extend({}, targets.listed)
    if #lists.map(names, targets.find) < #names then
        local devices = lists.extend(store and store:run("devices") or {}, (native.list_devices()))
        lists.extend(known, lists.map(devices, targets.of_device))
    end
    return look_up("target", names, known, "name")
end

---@param name? string the best one present if absent
---@return DeviceFacts
function choices.device(name)
    local facts, cause, is_malformed = native.find_device(name)
    if is_malformed then
        errors.usage("%s", cause)
    end
    return errors.check(facts, cause)
end

---@param variants Variant[]
---@return Variant[]
local function starters_of_every_shape(variants)
    local starters = {}
    for _, tuning in ipairs(variants[1].family.shapes({ backend = "host", units = 1 })) do
        lists.extend(starters, space.starters(space.candidates(variants, tuning), tuning.shape))
    end
    return starters
end

---@param builder Builder
---@param variants Variant[]
---@param name string
---@return Variant[]
local function variants_called(builder, variants, name)
    if name == "starters" then
        return starters_of_every_shape(variants)
    end
    local is_id = #name == 16 and name:find("^%x+$")
    return lists.filter(variants, function(variant)
        return name == "all"
            or name == variant.name
            or name == "baseline" and variant.is_baseline
            or is_id and name == builder:identify(variant)
    end)
end

---@param builder Builder
---@param options {routines: string[], type?: string[], shape?: Shape}
---@param target Target
---@param names string[]
---@return Variant[]
function choices.variants(builder, options, target, names)
    local spaces = lists.map(choices.typed_families(options), function(typed)
        return space.variants(typed.family, typed.type, target)
    end)
    local chosen = {}
    for _, name in ipairs(names) do
        local before = #chosen
        for _, variants in ipairs(spaces) do
            lists.extend(chosen, variants_called(builder, variants, name))
        end
        if #chosen == before then
            errors.usage(
                "%s has no variant '%s'; `hone best` and the database's `results` name them",
                target.name,
                name
            )
        end
    end
    return lists.unique(chosen)
end

return choices
