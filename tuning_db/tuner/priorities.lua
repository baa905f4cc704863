-- What a run does first, so that a budget which ends early has gone where it gains the most.

local footprint = require("tuning_db.tuner.footprint")
local lists = require("generator.lists")
local sizes = require("generator.families.sizes")

-- On a large GPU, about what a shape needs for its default variants, its finals and its gate.
local SECONDS_PER_SHAPE = 2

-- However few its shapes, a round waits about this long for a compiler and a gate. It may take so much of what is left.
local ROUND_SECONDS, ROUND_SHARE = 60, 1 / 5

-- From this size an item's inputs take seconds to make, and few workers may hold them at once. With fewer operations
-- for each byte, a baseline already runs near the speed of memory.
local HUGE_ITEM_BYTES, STREAMING_FLOPS_PER_BYTE = 128 << 20, 1

local priorities = {}

---@param workloads Workload[]
---@return integer
function priorities.count_shapes(workloads)
    local count = 0
    for _, workload in ipairs(workloads) do
        count = count + #workload.shapes
    end
    return count
end

---@param workloads Workload[]
---@param is_wanted fun(workload: Workload, tuning: TuningShape): boolean
---@return Workload[]
local function narrowed(workloads, is_wanted)
    return lists.map(workloads, function(workload)
        local shapes = lists.filter(workload.shapes, function(tuning)
            return is_wanted(workload, tuning)
        end)
        return shapes[1] and lists.merge(workload, { shapes = shapes })
    end)
end

--- Such a shape costs the most and gains the least.
---@param workload Workload
---@param tuning TuningShape
---@return boolean
local function streams_huge_items(workload, tuning)
    local family, shape, element = workload.family, tuning.shape, workload.variants[1].element
    return footprint.of_item(family, shape, element) >= HUGE_ITEM_BYTES
        and sizes.flops(family, shape, element) < STREAMING_FLOPS_PER_BYTE * sizes.bytes(family, shape, element)
end

-- The routines that call no other need only one round for their complex types, and the others build on them.
local PASSES = {
    { is_complex = false, is_main = true },
    { is_complex = true, is_main = true, is_caller = false },
    { is_complex = false, is_main = false },
    { is_complex = true, is_main = true, is_caller = true },
    { is_complex = true, is_main = false },
}

--- The parts of a run that get their default variants and their winners, in this order, before any shape is searched
--- further. A default gains several times over the baseline, and a search a few tenths more. There are none if the
--- budget is ample, since the gate would then only check winners that are soon replaced. A routine that calls others
--- has its main shapes again with its other ones, because the callees' other shapes get their winners only then.
---@param workloads Workload[]
---@param seconds number
---@param calls_others fun(workload: Workload): boolean
---@return Workload[][]
function priorities.first_passes(workloads, seconds, calls_others)
    if seconds >= SECONDS_PER_SHAPE * priorities.count_shapes(workloads) then
        return {}
    end
    local has_real, is_caller = {}, {}
    for _, workload in ipairs(workloads) do
        is_caller[workload] = calls_others(workload) or false
        has_real[workload.family] = has_real[workload.family] or not workload.variants[1].element.complex
    end
    return lists.map(PASSES, function(pass)
        local part = narrowed(workloads, function(workload, tuning)
            local is_complex = has_real[workload.family] and workload.variants[1].element.complex or false
            local has_other_turn = pass.is_caller ~= nil and pass.is_caller ~= is_caller[workload]
            if is_complex ~= pass.is_complex or has_other_turn then
                return false
            elseif tuning.quick then
                return pass.is_main or is_caller[workload]
            end
            return not pass.is_main and not streams_huge_items(workload, tuning)
        end)
        return part[1] and part or nil
    end)
end

--- The time that a round may take. One that tries only the default variants ends as soon as it has, so it can be
--- allowed more than its part.
---@param seconds number that are left
---@param part number of the work that is left
---@param options TuningOptions
---@return number
function priorities.share(seconds, part, options)
    local least = options.quick and math.min(ROUND_SECONDS, ROUND_SHARE * seconds) or 0
    return math.max(least, seconds * part)
end

--- The first shape of every routine, then the second of every routine, and so on.
---@param searches ShapeSearch[]
---@return ShapeSearch[]
function priorities.in_turns(searches)
    local taken, turn_of = {}, {}
    for _, search in ipairs(searches) do
        taken[search.routine] = (taken[search.routine] or 0) + 1
        turn_of[search] = taken[search.routine]
    end
    return lists.sort_by(lists.extend({}, searches), function(search)
        return turn_of[search]
    end)
end

return priorities
