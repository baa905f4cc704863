-- What a record holds of one tuned shape: its winner, the variants that came close, and its fallback.

local lists = require("generator.lists")

---@class RecordedTime
---@field name string
---@field variant string
---@field time_us number
---@field spread_us? number

---@class RecordedShape a line of the kind `contest`
---@field routine string
---@field type string
---@field shape Shape
---@field covers Ranges
---@field baseline? string its id
---@field baseline_us? number
---@field reserve? string the id of its fallback: the fastest of another algorithm, which has had only the quick check
---@field reserve_name? string
---@field reserve_us? number
---@field vendor_function? string
---@field vendor_us? number
---@field beside_vendor_us? number the winner's time in turns with the vendor's
---@field vendor_ceilings? Shape above any of these the range is the vendor's
---@field times RecordedTime[] the winner's, and then those of other shapes' winners that are as good
---@field near_winners? RecordedTime[] the fastest of the rest, which have had only the quick check
---@field earlier_fallback? RecordedTime of the record that this one has replaced; it is never written

local recorded_shapes = {}

--- A variant this close to the best is as good, and may take its place.
recorded_shapes.TOLERANCE = 1.02

--- A variant this close to the winner may be the better one on another GPU.
recorded_shapes.NEAR_WINNER_RANGE = 1.15

--- Further behind the winner than this, the winner of a wider range is likely to do better than a fallback.
recorded_shapes.FALLBACK_RANGE = 3

--- The vendor's time over the winner's, if that is known.
---@param recorded RecordedShape
---@return number?
function recorded_shapes.vendor_ratio(recorded)
    return recorded.vendor_us and recorded.vendor_us / (recorded.beside_vendor_us or recorded.times[1].time_us)
end

---@param recorded RecordedShape
---@param time RecordedTime
---@return boolean
function recorded_shapes.beats_baseline(recorded, time)
    return time.time_us < (recorded.baseline_us or math.huge)
end

--- Whether the baseline is a safer stand-in for the winner than a wider range's winner, which was never timed here.
---@param recorded RecordedShape
---@return boolean
function recorded_shapes.has_near_baseline(recorded)
    return (recorded.baseline_us or math.huge) <= recorded_shapes.FALLBACK_RANGE * recorded.times[1].time_us
end

---@param recorded RecordedShape
---@return RecordedTime?
function recorded_shapes.fallback(recorded)
    local time = { variant = recorded.reserve, name = recorded.reserve_name, time_us = recorded.reserve_us }
    return time.variant and time.name and time.time_us and time or nil
end

--- The near-winners and the fallback, the fastest first. Another GPU may be able to build none of those, so the
--- fallback of an earlier record comes last.
---@param recorded RecordedShape
---@return RecordedTime[]
function recorded_shapes.runners_up(recorded)
    local times = lists.extend({ recorded_shapes.fallback(recorded) }, recorded.near_winners or {})
    lists.sort_by(times, function(time)
        return time.time_us
    end)
    local earlier = recorded.earlier_fallback
    return lists.extend(times, { earlier and not lists.find(times, "name", earlier.name) and earlier or nil })
end

--- The winner's, those that are as good, and the runners-up's, with each variant once.
---@param recorded RecordedShape
---@return RecordedTime[]
function recorded_shapes.all_times(recorded)
    local times = lists.extend({}, recorded.times)
    for _, time in ipairs(recorded_shapes.runners_up(recorded)) do
        times[#times + 1] = not lists.find(times, "variant", time.variant) and time or nil
    end
    return times
end

return recorded_shapes
