-- What a set of samples says, and when one variant has beaten another.

local lists = require("generator.lists")

local FINALISTS, FINALIST_RANGE = 3, 1.25
local LEAST_MARGIN = 0.01

-- Times from different nodes or GPUs compare only roughly, so the best of each is heard too.
local MOST_ORIGINS, ORIGIN_RANGE = 16, 4

local ranking = {}

---@param values number[]
---@return number
local function median(values)
    local sorted = lists.extend({}, values)
    table.sort(sorted)
    return (sorted[(#sorted + 1) // 2] + sorted[#sorted // 2 + 1]) / 2
end

--- The median, and the median distance from it.
---@param times number[]
---@return {time_us: number, spread_us: number, samples: integer}
function ranking.summarise(times)
    local middle = median(times)
    local distances = lists.map(times, function(time)
        return math.abs(time - middle)
    end)
    return { time_us = middle, spread_us = median(distances), samples = #times }
end

---@class Entry
---@field variant Variant
---@field time_us number
---@field spread_us number
---@field origin? integer the run that timed it, if that was one of several that shared the search

---@param entries Entry[]
---@return Entry[]
local function fastest_first(entries)
    return lists.sort_by(lists.extend({}, entries), function(entry)
        return entry.time_us
    end)
end

--- The few fastest, and the current winner however slow it seemed. After a shared search also the fastest of
--- each origin, and the baseline, so that the gain over it is that on one device.
---@param entries Entry[]
---@param current? Variant
---@return Entry[]
function ranking.finalists(entries, current)
    local sorted, taken, is_heard, origins = fastest_first(entries), 0, {}, 0
    return lists.filter(sorted, function(entry)
        local leads_origin = entry.origin and not is_heard[entry.origin] and origins < MOST_ORIGINS
        if leads_origin then
            is_heard[entry.origin], origins = true, origins + 1
        end
        taken = taken + 1
        return entry.variant == current
            or taken <= FINALISTS and entry.time_us <= FINALIST_RANGE * sorted[1].time_us
            or leads_origin and entry.time_us <= ORIGIN_RANGE * sorted[1].time_us
            or entry.origin and entry.variant.is_baseline
    end)
end

--- The fastest replaces the current winner only if it is faster by more than the noise in both measurements.
---@param entries Entry[]
---@param current? Variant
---@return Entry
function ranking.winner(entries, current)
    local fastest, to_beat = fastest_first(entries)[1], lists.find(entries, "variant", current)
    if not to_beat then
        return fastest
    end
    local margin = math.max(LEAST_MARGIN * to_beat.time_us, to_beat.spread_us + fastest.spread_us)
    return fastest.time_us < to_beat.time_us - margin and fastest or to_beat
end

return ranking
