-- Which calls hone keeps under preloading, where the vendor's library has been timed beside a winner.

local lists = require("generator.lists")
local recorded_shapes = require("tuning_db.store.recorded_shapes")
local tuned_shapes = require("tuning_db.ship.tuned_shapes")

local vendor_ranges = {}

--- What the target's vendor leaves of a shape's range, by its times here or else in the narrowest range around.
---@param list TunedShape[] of one family and type
---@param tuned TunedShape
---@param target Target
---@return Ranges? kept the shape's own `covers` if that is all of it, and nothing if it is none
function vendor_ranges.kept(list, tuned, target)
    local around = lists.filter(list, function(other)
        return other.device == tuned.device and other.recorded.vendor_us and tuned_shapes.is_hidden({ other }, tuned)
    end)
    local witness, kept = tuned.recorded.vendor_us and tuned or around[1], tuned.recorded.covers
    if not witness or tuned.device.backend ~= target.backend then
        return kept
    end
    for size, ceiling in pairs(witness.recorded.vendor_ceilings or {}) do
        if kept[size] and ceiling < kept[size][1] then
            return nil
        elseif kept[size] and ceiling < kept[size][2] then
            kept = lists.merge(kept, { [size] = { kept[size][1], ceiling } })
        end
    end
    return recorded_shapes.vendor_ratio(witness.recorded) >= 1 and kept or nil
end

return vendor_ranges
