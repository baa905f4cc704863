-- Puts near-identical calls together where there are too many to tune each.

local elements = require("generator.elements")
local lists = require("generator.lists")
local sizes = require("generator.families.sizes")

local MOST_GROUPS = 100

-- Ever coarser grids, in cells per doubling of a size. The last lets sizes differ by 41%.
local GRIDS = { 16, 8, 4, 2 }

-- Rough speeds, which only order the calls until they have been timed.
local LAUNCH_US = 5
local GPU, HOST = { bytes = 1e6, flops = 5e6 }, { bytes = 1e3, flops = 1e3 }

---@class Group
---@field calls Call[] the heaviest first, which is the one that is timed
---@field count number of all their calls
---@field guess_us number the time of them all, not measured
---@field is_too_light? boolean

local groups = {}

--- In floating point, since a file may hold any sizes.
---@param call Call
---@return number bytes
---@return number flops
function groups.work(call)
    local element = elements[call.type]
    return 0.0 + sizes.bytes(call.family, call.shape, element), sizes.flops(call.family, call.shape, element)
end

--- Where, in each size, a cell must end: at the ends of what standard shapes cover, and around those shapes.
---@param standard TuningShape[]
---@return table<string, integer[]>
local function edges_of(standard)
    local edges = {}
    for _, tuning in ipairs(standard) do
        for name, size in pairs(tuning.shape) do
            local range = tuning.covers[name] or { size, size }
            edges[name] = lists.unique(lists.extend(edges[name] or {}, { size - 1, size, range[1] - 1, range[2] }))
        end
    end
    return edges
end

--- Cells do not overlap, and each lies wholly inside or outside what any standard shape covers.
---@param call Call
---@param edges table<string, integer[]>
---@param grid integer
---@return string
local function cell_of(call, edges, grid)
    local cell = {}
    for name, size in pairs(call.shape) do
        local passed = 0
        for _, edge in ipairs(edges[name]) do
            passed = passed + (size > edge and 1 or 0)
        end
        cell[name] = passed .. ":" .. math.floor(grid * math.log(size + 1.0, 2))
    end
    return call.family.routine .. " " .. call.type .. lists.assignments(cell)
end

---@param calls Call[]
---@param facts {backend: string, units: integer}
---@return Group[] groups the heaviest first
function groups.of(calls, facts)
    local speeds, guesses, edges, list = facts.backend == "host" and HOST or GPU, {}, {}, {}
    for _, call in ipairs(calls) do
        local bytes, flops = groups.work(call)
        guesses[call] = call.calls * (LAUNCH_US + bytes / speeds.bytes + flops / speeds.flops)
        edges[call.family] = edges[call.family] or edges_of(call.family.shapes(facts))
    end
    local sorted = lists.sort_by(lists.extend({}, calls), function(call)
        return -guesses[call]
    end)
    for _, grid in ipairs(GRIDS) do
        local by_cell = {}
        list = {}
        for _, call in ipairs(sorted) do
            local cell = #calls <= MOST_GROUPS and call.key or cell_of(call, edges[call.family], grid)
            local group = by_cell[cell] or { calls = {}, count = 0, guess_us = 0 }
            list[#list + 1], by_cell[cell] = not by_cell[cell] and group or nil, group
            group.count, group.guess_us = group.count + call.calls, group.guess_us + guesses[call]
            table.insert(group.calls, call)
        end
        if #list <= MOST_GROUPS then
            break
        end
    end
    lists.sort_by(list, function(group)
        return -group.guess_us
    end)
    for position, group in ipairs(list) do
        group.is_too_light = position > MOST_GROUPS
    end
    return list
end

return groups
