-- The commands that finish a search by shards, and how a shard's run records them.

local cli_options = require("tuning_db.cli.common.options")
local lists = require("generator.lists")
local ninja = require("generator.ninja")
local text = require("tuning_db.support.text")

local shard_commands = {}

--- The words of `hone tune` that follow a search by shards, less the database. Without a budget they also measure
--- whatever no shard has on that kind of device.
---@param options table
---@param ... string more options to leave out
---@return string[]
function shard_commands.finishing_words(options, ...)
    local words = cli_options.words_without(options, "shard", "slurm", "db", "out", "status", "budget", ...)
    return lists.extend(words, { options.budget and "--finals" or nil })
end

--- What a shard's run says of itself in the database, for `hone merge` to read.
---@param options table
---@return string
function shard_commands.label(options)
    local command = text.valid(ninja.command_line(shard_commands.finishing_words(options)))
    return ("shard %d/%d, then %s"):format(options.shard.index, options.shard.count, command)
end

---@param process string of a shard's run
---@return Shard
---@return string words that finish its search, for a shell
function shard_commands.read_label(process)
    local index, count, words = process:match(" shard (%d+)/(%d+), then (.*)")
    return { index = math.tointeger(index), count = math.tointeger(count) }, words
end

return shard_commands
