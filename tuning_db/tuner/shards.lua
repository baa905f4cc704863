-- Divides a search among tasks that cannot talk to each other. Each deals out every shape's candidates in the same
-- way, and keeps its own hand. So shards are balanced however few the shapes, and however unlike their costs.

local lists = require("generator.lists")
local native = require("native")
local space = require("generator.space")

---@class Shard
---@field index integer from 1
---@field count integer

local shards = {}

--- Gives every shard as many as the others. Within that a variant stays with the shard that has compiled it.
---@param variants Variant[]
---@param count integer of shards
---@param dealt integer how many went before, which decides who gets the odd ones
---@param owners table<Variant, integer> updated
local function deal_evenly(variants, count, dealt, owners)
    local room = {}
    for position = dealt, dealt + #variants - 1 do
        room[position % count + 1] = (room[position % count + 1] or 0) + 1
    end
    local homeless = lists.filter(variants, function(variant)
        local owner = owners[variant]
        if (room[owner] or 0) == 0 then
            return true
        end
        room[owner] = room[owner] - 1
    end)
    local shard = dealt % count + 1
    for _, variant in ipairs(homeless) do
        while (room[shard] or 0) == 0 do
            shard = shard % count + 1
        end
        owners[variant], room[shard], shard = shard, room[shard] - 1, shard % count + 1
    end
end

--- To be called for each shape of a run in turn. What it deals depends on nothing that has been measured.
---@param shard Shard
---@return fun(variants: Variant[], tuning: TuningShape): table<Variant, boolean>
function shards.dealer(shard)
    local owners, defaults_dealt, others_dealt = {}, 0, 0
    return function(variants, tuning)
        local candidates = space.candidates(variants, tuning)
        local defaults, hand = space.defaults(candidates, tuning.shape), {}
        for _, variant in ipairs(defaults) do
            hand[variant] = false
        end
        local others = lists.filter(candidates, function(variant)
            return hand[variant] == nil
        end)
        -- In their own order, a shard could get only one value of the last parameter.
        lists.sort_by(others, function(variant)
            return native.hash(variant.name)
        end)
        -- Apart, since a quick or a short run gets no further than the default variants.
        deal_evenly(defaults, shard.count, defaults_dealt, owners)
        deal_evenly(others, shard.count, others_dealt, owners)
        defaults_dealt, others_dealt = defaults_dealt + #defaults, others_dealt + #others
        for _, variant in ipairs(candidates) do
            hand[variant] = owners[variant] == shard.index
        end
        if tuning.incumbent and hand[tuning.incumbent] == nil then
            hand[tuning.incumbent] = hand[defaults[1]]
        end
        return hand
    end
end

return shards
