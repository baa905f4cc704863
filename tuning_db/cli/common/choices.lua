-- Turns the names that a user gave into families, types, targets, devices and variants.

local advice = require("generator.names").advice
local arguments = require("generator.families.arguments")
local device_names = require("tuning_db.support.device_names")
local errors = require("tuning_db.support.errors")
local families = require("tuning_db.families")
local lists = require("generator.lists")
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
        local more = kind == "routine" and ". A family of your own needs its --family FILE" or ""
        return lists.find(known, key, name)
            or errors.usage("unknown %s '%s'; %s%s", kind, name, advice(name, lists.pluck(known, key)), more)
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
---@param with_layout? boolean leading dimensions and increments are allowed too
---@return string?
local function objection_to_shape(family, shape, with_layout)
    local known = lists.pluck(arguments.of_shape(family.arguments), "name")
    known = lists.unique(lists.extend(known, with_layout and lists.pluck(family.arguments, "leading") or {}))
    table.sort(known)
    for _, name in ipairs(lists.keys(shape)) do
        if not lists.has(known, name) then
            return ("--shape: %s has no '%s'; there are: %s"):format(family.routine, name, table.concat(known, ", "))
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
---@param with_layout? boolean
---@return {family: Family, type: string}[]
function choices.typed_families(options, with_layout)
    local all = {}
    local shaped = choices.fitting(options, choices.families(options.routines), function(family)
        return objection_to_shape(family, options.shape or {}, with_layout)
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

--- A GPU that is not listed can be named if it is in this machine, or among the `devices` that have been tuned.
---@param names string[]
---@param devices? table[]
---@return Target[]
function choices.targets(names, devices)
    local known = lists.extend({}, targets.listed)
    if #lists.map(names, targets.find) < #names then
        local others = lists.extend(lists.extend({}, devices or {}), (native.list_devices()))
        lists.extend(known, lists.map(others, targets.of_device))
    end
    return look_up("target", names, known, "name")
end

--- The targets of `amd` or `all` that the compilers know. It is an error if they know no GPU.
---@param builder Builder
---@param group string
---@return string[] names
local function members_of(builder, group)
    local names, first_cause = {}, nil
    for _, target in ipairs(targets.listed) do
        if target.backend == "hip" or group == "all" and target.backend == "cuda" then
            local is_known, cause = pcall(builder.compiler, builder, target)
            names[#names + 1], first_cause = is_known and target.name or nil, first_cause or not is_known and cause
            if not is_known then
                errors.warn("left out %s: %s", target.name, errors.message(cause))
            end
        end
    end
    return names[1] and lists.extend(names, { group == "all" and "host" or nil }) or error(first_cause)
end

--- Likewise, with `amd` and `all`, in a fixed order. A target that is named must have a compiler.
---@param builder Builder
---@param names string[]
---@param devices? table[]
---@return Target[]
function choices.buildable_targets(builder, names, devices)
    local expanded = {}
    for _, name in ipairs(names) do
        lists.extend(expanded, (name == "amd" or name == "all") and members_of(builder, name) or { name })
    end
    table.sort(expanded)
    local chosen = choices.targets(expanded, devices)
    for _, target in ipairs(chosen) do
        builder:compiler(target)
    end
    return chosen
end

--- An architecture or a model stands for the first such device of this machine.
---@param name? string the best one present if absent
---@return DeviceFacts
function choices.device(name)
    local facts, cause, is_malformed = native.find_device(name)
    if not (is_malformed and name) then
        if is_malformed then
            errors.usage("%s", cause)
        end
        return errors.check(facts, cause)
    end
    local present = native.list_devices()
    facts = device_names.matching(present, name)[1]
    if not facts and (name:find("^gfx%x+$") or name:find("^sm_%d+$")) then
        errors.fail("this machine has no %s; it has %s", name, table.concat(lists.pluck(present, "architecture"), ", "))
    end
    return facts or errors.usage("%s, or the architecture or model of a GPU in `hone devices`", cause)
end

---@param variants Variant[]
---@return Variant[]
local function defaults_of_every_shape(variants)
    local defaults = {}
    for _, tuning in ipairs(variants[1].family.shapes({ backend = "host", units = 1 })) do
        lists.extend(defaults, space.defaults(space.candidates(variants, tuning), tuning.shape))
    end
    return defaults
end

---@param builder Builder
---@param variants Variant[]
---@param name string
---@return Variant[]
local function variants_called(builder, variants, name)
    -- "starters" is an older name, which scripts may still use.
    if name == "defaults" or name == "starters" then
        return defaults_of_every_shape(variants)
    end
    local is_id, named = #name == 16 and name:find("^%x+$"), space.named(variants, name)
    return lists.filter(variants, function(variant)
        return name == "all"
            or variant == named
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
                "%s has no variant '%s'; give baseline, defaults, all, or a name that `hone best` or `hone sql` shows",
                target.name,
                name
            )
        end
    end
    return lists.unique(chosen)
end

--- A family that only moves its numbers has one type for both 16-bit formats.
---@param family? Family
---@param type_name string
---@return string
function choices.type_in(family, type_name)
    return type_name == "b" and family and family.declarations and "h" or type_name
end

return choices
