-- The last resort for a related GPU's shape whose fast variants do not fit the target: the same algorithm with one
-- parameter a step away. A block may have to grow to a whole wave there, or a tile to be shared among more threads.

local lists = require("generator.lists")
local recorded_shapes = require("tuning_db.store.recorded_shapes")
local space = require("generator.space")

--- What is next to a wrong variant is suspect too.
---@param tuned TunedShape
---@param time RecordedTime
---@param variants Variant[]
---@param refusals Refusals
---@return boolean
local function is_good_but_unfit(tuned, time, variants, refusals)
    return (tuned.spilling[time.name] or not space.named(variants, time.name))
        and recorded_shapes.beats_baseline(tuned.recorded, time)
        and not refusals:objection(time, tuned.device.architecture, { [time.variant] = true })
end

--- Those of the fastest variant that is not allowed on the target or spills there. They have no recorded times.
---@param tuned TunedShape
---@param variants Variant[] all of the family on the target
---@param refusals Refusals
---@return Candidate[] in the order of the speed that the family expects
return function(tuned, variants, refusals)
    local recorded, fitting = tuned.recorded, {}
    for _, time in ipairs(recorded_shapes.all_times(recorded)) do
        if not fitting[1] and is_good_but_unfit(tuned, time, variants, refusals) then
            fitting = lists.filter(space.neighbours(variants, time.name), function(variant)
                return space.serves_all(variant, recorded.covers)
                    and not (variant.is_baseline or tuned.spilling[variant.name])
                    and not refusals:objection_to_winner(variant, tuned.device, {})
            end)
        end
    end
    lists.sort_by(fitting, function(variant)
        return space.penalty(variant, recorded.shape)
    end)
    return lists.map(fitting, function(variant)
        return { variant = variant, time = { name = variant.name }, is_neighbour = true }
    end)
end
