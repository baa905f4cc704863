-- Reads the shapes that a family file wants tuned, and gives each the calls that its winner will serve.

local arguments = require("generator.families.arguments")
local lists = require("generator.lists")
local sandbox = require("generator.families.sandbox")
local sizes = require("generator.families.sizes")

---@class TuningShape
---@field shape Shape
---@field covers Ranges the calls that its winner will serve
---@field fixed Parameters candidates that have these parameters must have these values
---@field quick boolean part of a quick run
---@field without_baseline? boolean it would hold the device for seconds here, so it is not timed
---@field earlier? string[] the names of the variants that did best here before, the winner first
---@field incumbent? Variant in a workload, what the library has picked here so far; it defends the title
---@field is_unproven? boolean a user's shape, on which a right kernel may well miss the deadline

local shapes = {}

---@param given Declared
---@param sized Sized
---@return Shape
function shapes.read_one(given, sized)
    local scalars, shape = arguments.of_shape(sized.arguments), {}
    given:only(lists.pluck(scalars, "name"))
    for _, scalar in ipairs(scalars) do
        local kind = (scalar.choice and "whole" or "count") .. (scalar.default and "?" or "")
        shape[scalar.name] = given:get(scalar.name, kind) or scalar.default
    end
    local objection, name = sizes.objection(sized, shape)
    if objection then
        given:fail(name, "%s", objection)
    end
    return shape
end

--- An entry is its sizes and choices alone, or has them as `shape`.
---@param entry Declared
---@param sized Sized
---@param parameters string[] the names of all
---@return table tuning whose `covers` may be missing
local function read_entry(entry, sized, parameters)
    local is_full, names = type(entry.fields.shape) == "table", lists.pluck(arguments.of_shape(sized.arguments), "name")
    local shape = shapes.read_one(is_full and entry:record("shape") or entry, sized)
    if not is_full then
        return { shape = shape, fixed = {}, quick = true }
    end
    entry:only({ "shape", "covers", "fixed", "quick", "without_baseline" })
    local tuning = { shape = shape, fixed = {}, quick = entry:get("quick", "boolean?") ~= false }
    tuning.without_baseline = entry:get("without_baseline", "boolean?")
    local fixed = entry:inner(entry:get("fixed", "table?") or {}, "fixed")
    fixed:only(parameters)
    for key in pairs(fixed.fields) do
        tuning.fixed[key] = fixed:get(key, "number|string|boolean")
    end
    if entry.fields.covers then
        local covers = entry:record("covers")
        covers:only(names)
        tuning.covers = {}
        for size in pairs(covers.fields) do
            local range = covers:list(size, function(list, position)
                return list:get(position, "whole")
            end)
            if #range ~= 2 or range[1] > shape[size] or range[2] < shape[size] then
                covers:fail(size, "expected { lowest, highest }, around the shape's %s of %d", size, shape[size])
            end
            tuning.covers[size] = range
        end
    end
    return tuning
end

--- Up to half way, in proportion, to the next shape in each size. The narrowest rule wins, so these may nest, and
--- the heaviest shape takes whatever is left. A choice narrows a rule only if the shapes differ in it.
---@param sized Sized
---@param shape Shape
---@param all Shape[]
---@return Ranges
local function covers_of(sized, shape, all)
    local covers, peers = {}, all
    for _, scalar in ipairs(sized.arguments) do
        local name = scalar.name
        if scalar.choice and lists.unique(lists.pluck(all, name))[2] then
            covers[name] = { shape[name], shape[name] }
            peers = lists.filter(peers, function(other)
                return other[name] == shape[name]
            end)
        end
    end
    for _, size in ipairs(arguments.sizes(sized.arguments)) do
        local highest, name, value = math.maxinteger, size.name, shape[size.name]
        for _, other in ipairs(shape == peers[#peers] and {} or peers) do
            highest = other[name] > value and math.min(highest, math.floor(math.sqrt(1.0 * value * other[name])))
                or highest
        end
        covers[name] = { 1, math.max(value, highest) }
    end
    return covers
end

--- The lightest first. On the host, shapes are scaled down; of those that become alike, the last stays.
---@param entries table[]
---@param sized Sized
---@param is_host boolean
---@return TuningShape[]
local function complete(entries, sized, is_host)
    local ordered = lists.sort_by(lists.extend({}, entries), function(entry)
        return sizes.work(sized, entry.shape)
    end)
    local list, places, all = {}, {}, lists.pluck(ordered, "shape")
    for _, entry in ipairs(ordered) do
        local covers = entry.covers or covers_of(sized, entry.shape, all)
        local shape = sizes.shrink(sized, entry.shape, is_host and sizes.HOST_WORK or math.huge, covers)
        local key = lists.assignments(shape)
        places[key] = places[key] or #list + 1
        list[places[key]] = lists.merge(entry, { shape = shape, covers = covers })
    end
    return list
end

--- Without `shapes`, a family is tuned at its examples, or at the one shape that its defaults give.
---@param family Family
---@return Shape[]?
local function implied_shapes(family)
    local scalars = arguments.of_shape(family.arguments)
    return family.examples and lists.pluck(family.examples, "shape")
        or #lists.pluck(scalars, "default") == #scalars and { {} }
        or nil
end

---@param family Declared
---@param sized Family
---@param algorithms Algorithm[]
---@return fun(device: {backend: string, units: integer}): TuningShape[]
function shapes.read(family, sized, algorithms)
    local parameters = {}
    for _, algorithm in ipairs(algorithms) do
        lists.extend(parameters, lists.pluck(algorithm.parameters, "name"))
    end
    ---@param holder Declared
    ---@return table[]
    local function entries_of(holder)
        return holder:list("shapes", function(list, position)
            local entry = read_entry(list:record(position), sized, parameters)
            local known = lists.map(lists.pluck(sized.examples or {}, "shape"), lists.assignments)
            if sized.skips.random and not lists.has(known, lists.assignments(entry.shape)) then
                list:fail(
                    position,
                    "the family skips random inputs, but no example has %s",
                    lists.assignments(entry.shape)
                )
            end
            return entry
        end)
    end
    local implied = family.fields.shapes == nil and implied_shapes(sized)
    local given = implied or family:get("shapes", "list|function")
    local listed = type(given) == "table" and entries_of(implied and family:inner({ shapes = implied }) or family)
    local place = family:inner({}, "shapes")
    return function(device)
        local facts = sandbox.view({ backend = device.backend, units = device.units }, "fact of the device")
        local entries = listed or entries_of(place:inner({ shapes = family.sources:call(given, facts) }))
        return complete(entries, sized, device.backend == "host" and not sized.skips.random)
    end
end

return shapes
