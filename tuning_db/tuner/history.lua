-- Gives a shape's search what the database holds of the same candidates on other devices.

local architecture_of = require("generator.targets.models")
local lists = require("generator.lists")
local native = require("native")

-- The search heeds no more.
local MOST_DEVICES = 8

-- Fewer results, as a quick run or a record leaves, say little more than their winner, which is tried anyway.
local LEAST_RESULTS = 12

-- Bounds the reading where few problems have the search's candidates.
local MOST_PROBLEMS_READ = 3 * MOST_DEVICES

-- How far away these count, in doublings of a size. Another tuner's sizes cannot be matched with the family's.
local OTHER_ARCHITECTURE, OTHER_TUNER = 0.5, 1

---@class HistorySource one device's results on one problem
---@field device integer
---@field problem integer
---@field architecture? string
---@field shape Shape
---@field is_imported boolean from another tuner
---@field times? table<string, number> kept if imported, since they may be many and serve every shape

---@class History
---@field private store Store
---@field private device_name string the one that is being tuned
---@field private architecture string
---@field private sources table<string, HistorySource[]> by routine and type
local History = {}
History.__index = History

---@param store Store
---@param device_name string as it is stored
---@param architecture string
---@return History
function History.new(store, device_name, architecture)
    local history = { store = store, device_name = device_name, architecture = architecture, sources = {} }
    return setmetatable(history, History)
end

--- Other tuners know a family by its kernel's name.
---@param family Family
---@return string[]
local function names_of(family)
    local names = { family.routine }
    for _, algorithm in ipairs(family.algorithms) do
        for _, kernel in ipairs(algorithm.vendor and lists.values(algorithm.kernels) or {}) do
            lists.extend(names, { kernel, kernel:match("^[%w_:]*") })
        end
    end
    return names
end

--- The largest problem comes first, so that it speaks for another tuner's device, as it does in shipping.
---@private
---@param family Family
---@param type_name string another tuner's results have an empty one
---@return HistorySource[]
function History:sources_of(family, type_name)
    local key = family.routine .. " " .. type_name
    if not self.sources[key] then
        local sources = self.store:run("history_sources", {
            routines = native.encode(type_name == "" and names_of(family) or { family.routine }),
            type = type_name,
            name = self.device_name,
            least = LEAST_RESULTS,
        })
        for _, source in ipairs(sources) do
            source.shape, source.is_imported = native.decode(source.shape), type_name == ""
            source.architecture = source.is_imported and architecture_of(source.architecture) or source.architecture
        end
        self.sources[key] = lists.sort_by(sources, function(source)
            local product = 1.0
            for _, size in pairs(source.shape) do
                product = product * size
            end
            return -product
        end)
    end
    return self.sources[key]
end

--- What a configuration has in common with the same one elsewhere. Other tuners may write a truth as 1 or 0, and leave
--- out the algorithm and the parameters that have one value.
---@param algorithm Algorithm
---@param configuration table
---@param ignored Parameters
---@return string? key nil if it is no configuration of the algorithm
local function key_of(algorithm, configuration, ignored)
    if (configuration.algorithm or algorithm.name) ~= algorithm.name then
        return nil
    end
    local parts, is_named = { algorithm.name }, configuration.algorithm ~= nil
    for _, parameter in ipairs(algorithm.parameters) do
        local value = configuration[parameter.name]
        is_named = is_named or value ~= nil
        if value == nil and #parameter.values == 1 then
            value = parameter.values[1]
        end
        if value == nil then
            return nil
        elseif type(value) == "boolean" then
            value = value and 1 or 0
        end
        if ignored[parameter.name] == nil then
            parts[#parts + 1] = tostring(math.type(value) and math.tointeger(value) or value)
        end
    end
    return is_named and table.concat(parts, "\n") or nil
end

--- Of several results for one configuration, as from two builds, the fastest counts.
---@private
---@param source HistorySource
---@param family Family
---@param ignored Parameters
---@return table<string, number> times by key; infinite for a rejection
function History:read(source, family, ignored)
    local times = {}
    for row in self.store:each("history_times", { device = source.device, problem = source.problem }) do
        local configuration = native.decode(row.parameters)
        for _, algorithm in ipairs(type(configuration) == "table" and family.algorithms or {}) do
            local key = key_of(algorithm, configuration, row.is_baseline == 0 and ignored or {})
            if key then
                times[key] = math.min(times[key] or math.huge, row.time_us or math.huge)
            end
        end
    end
    return times
end

--- The parameters that a shape fixes, such as its size class, do not tell its variants from those of another shape.
--- The baseline is exempt from them, so it is known by all its parameters.
---@private
---@param source HistorySource
---@param search ShapeSearch
---@param keys table<boolean, string[]> of the candidates, by whether the source is imported; filled in as needed
---@return table<integer, number>? times by the candidates' positions; nil if there are too few
function History:times_for(source, search, keys)
    local ignored = source.is_imported and {} or search.tuning.fixed
    local by_key = source.times or self:read(source, search.baseline.family, ignored)
    source.times = source.is_imported and by_key or nil
    keys[source.is_imported] = keys[source.is_imported]
        or lists.map(search.candidates, function(variant)
            return assert(key_of(variant.algorithm, variant.parameters, variant.is_baseline and {} or ignored))
        end)
    local times, count = {}, 0
    for position, key in ipairs(keys[source.is_imported]) do
        times[position], count = by_key[key], count + (by_key[key] and 1 or 0)
    end
    return count >= LEAST_RESULTS and times or nil
end

--- The results of the nearest devices, each on its nearest shape that has enough of the search's candidates.
---@param search ShapeSearch
---@return table<integer, number>[] times of each device, by the candidates' positions; infinite for a rejection
function History:of(search)
    local family, type_name = search.baseline.family, search.element.name
    local sources = lists.extend(lists.extend({}, self:sources_of(family, type_name)), self:sources_of(family, ""))
    lists.sort_by(sources, function(source)
        local distance = source.is_imported and OTHER_TUNER or search:distance(type_name, source.shape)
        return distance + (source.architecture == self.architecture and 0 or OTHER_ARCHITECTURE)
    end)
    local found, is_heard, keys, reads = {}, {}, {}, 0
    for _, source in ipairs(sources) do
        if #found < MOST_DEVICES and reads < MOST_PROBLEMS_READ and not is_heard[source.device] then
            local times = self:times_for(source, search, keys)
            found[#found + 1], is_heard[source.device], reads = times, times ~= nil, reads + 1
        end
    end
    return found
end

return History
