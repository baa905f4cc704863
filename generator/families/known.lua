-- Reads the parameters that a family file knows to be good on some targets.

local arguments = require("generator.families.arguments")
local lists = require("generator.lists")
local names = require("generator.names")
local parameters = require("generator.families.parameters")
local targets = require("generator.targets")

--- Parameters that are good on some targets, though hone has not timed them there.
---@class Known
---@field targets string[]
---@field types string[]
---@field covers Ranges
---@field choices {parameters: Parameters, time_us?: number}[] the best first
---@field entry? integer its place in the family's `known`
---@field device? string on which another tuner timed them
---@field shape? Shape at which it did, in that tuner's words

local known = {}

--- Every size has a range, as in a tuned shape, so that a measured winner can be seen to cover it all.
---@param family Family
---@return Ranges
function known.all_sizes(family)
    local covers = {}
    for _, size in ipairs(arguments.sizes(family.arguments)) do
        covers[size.name] = { 1, math.maxinteger }
    end
    return covers
end

---@param declared Declared
---@return string[]
local function read_targets(declared)
    local listed, found = lists.pluck(targets.listed, "name"), {}
    local given = declared:get("targets", "string|list")
    for _, word in ipairs(type(given) == "string" and { given } or declared:texts("targets")) do
        local pattern = "^" .. word:gsub("%p", "%%%0"):gsub("%%%*", ".*") .. "$"
        local matching = lists.filter(listed, function(name)
            return name:find(pattern)
        end)
        if not matching[1] then
            declared:fail("targets", "there is no target %q; %s", word, names.advice(word, listed))
        end
        lists.extend(found, matching)
    end
    return found
end

---@param declared Declared
---@param family Family
---@return Ranges
local function read_covers(declared, family)
    local given, covers = declared:inner(declared:get("covers", "table?") or {}, "covers"), known.all_sizes(family)
    given:only(lists.pluck(arguments.of_shape(family.arguments), "name"))
    for name in pairs(given.fields) do
        covers[name] = given:list(name, function(list, position)
            return list:get(position, "whole")
        end)
        if #covers[name] ~= 2 or covers[name][1] > covers[name][2] then
            given:fail(name, "expected { lowest, highest } for %s", name)
        end
    end
    return covers
end

--- What it leaves out is as in the baseline, or in another algorithm the first that is listed.
---@param declared Declared
---@param family Family
---@return Parameters
local function read_values(declared, family)
    local given, usual = declared:record("parameters"), family.baseline.algorithm
    local name = given:choice("algorithm", lists.pluck(family.algorithms, "name"), usual)
    local list = assert(lists.find(family.algorithms, "name", name)).parameters
    given:only(lists.extend({ "algorithm" }, lists.pluck(list, "name")))
    local values = parameters.read_chosen(given, list, name == usual and family.baseline or {}, "the known")
    values.algorithm = name
    return values
end

---@param declared Declared the family's file
---@param family Family with its algorithms and its baseline
---@return Known[]
function known.read(declared, family)
    return declared:list("known", function(list, position)
        local entry = list:record(position)
        entry:only({ "targets", "parameters", "types", "covers" })
        local types = entry:texts("types", family.types)
        return {
            targets = read_targets(entry),
            types = types[1] and types or family.types,
            covers = read_covers(entry, family),
            choices = { { parameters = read_values(entry, family) } },
            entry = position,
        }
    end, true)
end

return known
