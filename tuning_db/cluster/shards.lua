-- Divides a search among tasks that cannot talk to each other. Each deals out every shape's candidates in the same
-- way, and keeps its own hand. So shards are balanced however few the shapes, and however unlike their costs.

local cli_options = require("tuning_db.cli.options")
local lists = require("tuning_db.support.lists")
local native = require("native")
local ninja = require("generator.ninja")
local space = require("generator.space")
local text = require("tuning_db.support.text")

---@class Shard
---@field index integer from 1
---@field count integer

local shards = {}

---@param words string[]
---@return string line for a shell
function shards.command_line(words)
    return table.concat(lists.map(words, ninja.shell_quote), " ")
end

--- The words of `hone tune` that follow a search by shards, less the database. Without a budget they also measure
--- whatever no shard has on that kind of device.
---@param options table
---@param ... string more options to leave out
---@return string[]
function shards.finishing_words(options, ...)
    local words = cli_options.words_without(options, "shard", "slurm", "db", "out", "status", "budget", ...)
    return lists.extend(words, { options.budget and "--finals" or nil })
end

--- What a shard's run says of itself in the database, for `hone merge` to read.
---@param options table
---@return string
function shards.label(options)
    local command = text.valid(shards.command_line(shards.finishing_words(options)))
    return ("shard %d/%d, then %s"):format(options.shard.index, options.shard.count, command)
end

---@param process string of a shard's run
---@return Shard
---@return string words that finish its search, for a shell
function shards.read_label(process)
    local index, count, words = process:match(" shard (%d+)/(%d+), then (.*)")
    return { index = math.tointeger(index), count = math.tointeger(count) }, words
end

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
    local owners, starters_dealt, others_dealt = {}, 0, 0
    return function(variants, tuning)
        local candidates = space.candidates(variants, tuning)
        local starters, hand = space.starters(candidates, tuning.shape), {}
        for _, variant in ipairs(starters) do
            hand[variant] = false
        end
        local others = lists.filter(candidates, function(variant)
            return hand[variant] == nil
        end)
        -- In their own order, a shard could get only one value of the last parameter.
        lists.sort_by(others, function(variant)
            return native.hash(variant.name)
        end)
        -- Apart, since a quick or a short run gets no further than the starters.
        deal_evenly(starters, shard.count, starters_dealt, owners)
        deal_evenly(others, shard.count, others_dealt, owners)
        starters_dealt, others_dealt = starters_dealt + #starters, others_dealt + #others
        for _, variant in ipairs(candidates) do
            hand[variant] = owners[variant] == shard.index
        end
        if tuning.incumbent and hand[tuning.incumbent] == nil then
            hand[tuning.incumbent] = hand[starters[1]]
        end
        return hand
    end
end

return shards
