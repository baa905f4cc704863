-- Where hone counts as faster than the vendor, for the routines that preloading takes over only there. Those are the
-- ones with a vendors.lua: a winner's range says too little, since it often holds both a batch and one large matrix.

local lists = require("generator.lists")
local recorded_shapes = require("tuning_db.store.recorded_shapes")
local takeover_of = require("tuning_db.tuner.vendor.takeover")

-- A narrower lead holds only for the very shape that was timed.
local CLEAR_RATIO = 1.1

--- The same choices, sizes down to just over half, and of a batch also any more items; all within the winner's range.
---@param family Family
---@param recorded RecordedShape
---@return Ranges
local function around(family, recorded)
    local ranges, is_clear = lists.merge(recorded.covers), recorded_shapes.vendor_ratio(recorded) >= CLEAR_RATIO
    for name, value in pairs(recorded.shape) do
        local is_exact = not is_clear or value == 0 or (lists.find(family.arguments, "name", name) or {}).choice
        local covered = ranges[name] or { 0, math.maxinteger }
        local high = name == family.batch and value > 1 and covered[2] or value
        ranges[name] = is_exact and { value, value } or { math.max(covered[1], value // 2 + 1), high }
    end
    return ranges
end

--- A call in one of these is still forwarded if the vendor was timed to be faster on its winner's range.
---@param baseline Variant of the family, in the type and for the target
---@param shapes TunedShape[]
---@return Ranges[]
return function(baseline, shapes)
    local takeover = takeover_of(baseline.family)
    local presumed = lists.map(takeover and takeover.presumed or {}, function(lead)
        local ranges = lists.merge(lead)
        ranges.types = nil
        return (not lead.types or lead.types:find(baseline.element.name)) and ranges or nil
    end)
    local timed = lists.map(takeover and shapes or {}, function(tuned)
        local is_same_vendor = tuned.device.backend == baseline.target.backend
        local ratio = is_same_vendor and recorded_shapes.vendor_ratio(tuned.recorded) or 0
        return ratio >= 1 and around(baseline.family, tuned.recorded) or nil
    end)
    return lists.extend(presumed, timed)
end
