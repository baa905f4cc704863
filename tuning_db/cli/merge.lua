local Store = require("tuning_db.store.database")
local errors = require("tuning_db.support.errors")
local lists = require("generator.lists")
local merge = require("tuning_db.queries.exchange.merge")
local ninja = require("generator.ninja")
local shard_commands = require("tuning_db.cli.cluster.shard_commands")
local text = require("tuning_db.support.text")

---@param store Store
---@param words string of a search by shards
---@param count integer
---@return string[] shards that have no run in the database
local function missing_shards(store, words, count)
    local is_present, missing = {}, {}
    for _, row in ipairs(store:run("shard_runs")) do
        local shard, own_words = shard_commands.read_label(row.process)
        is_present[shard.index] = is_present[shard.index] or own_words == words and shard.count == count
    end
    for index = 1, count do
        missing[#missing + 1] = not is_present[index] and index .. "/" .. count or nil
    end
    return missing
end

--- Says which searches by shards have no winners yet, and what names them.
---@param path string
local function print_unfinished(path)
    local store <close> = Store.open(path, "read")
    local searches = {}
    for _, row in ipairs(store:run("awaiting_finals")) do
        local shard, words = shard_commands.read_label(row.process)
        local key = row.device .. " " .. words
        searches[key] = searches[key] or { device = row.device, words = words, count = shard.count, problems = {} }
        searches[key].problems[row.problem] = true
    end
    for _, search in ipairs(lists.values(searches)) do
        local missing, shapes = missing_shards(store, search.words, search.count), #lists.keys(search.problems)
        if missing[1] then
            print(("These shards have not been merged: %s."):format(table.concat(missing, ", ")))
        end
        local advice = "Winners are still to be named for %s on %s. On one such device, run:"
        print(advice:format(text.count(shapes, "shape"), text.printable(search.device)))
        print("  " .. text.printable(("hone tune %s --db %s"):format(search.words, ninja.shell_quote(path))))
    end
end

---@type Command
return {
    summary = "Add databases to another, all or nothing. Their order does not matter, nor does merging one twice.",
    operands = "DATABASE...",
    options = { "db", "out" },
    helps = {
        db = "the database to add to (default: hone.db)",
        out = "add to this database instead; --db is then one more source",
    },
    example = "hone merge node1.db node2.db --db hone.db",
    run = function(options)
        local sources = lists.extend(options.routines, { options.out and options.db })
        if #sources == 0 then
            errors.usage("name the databases to merge")
        end
        local target = options.out or options.db or "hone.db"
        local before, after = merge(target, sources)
        print(("%s has %d results, %d of them new."):format(target, after, after - before))
        print_unfinished(target)
    end,
}
