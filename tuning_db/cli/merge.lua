local errors = require("tuning_db.support.errors")
local lists = require("tuning_db.support.lists")
local merge = require("tuning_db.exchange.merge")

---@type Command
return {
    summary = "Add databases to another, all or nothing. The outcome is the same twice, and in any order.",
    operands = "DATABASE...",
    options = { "db", "out" },
    helps = { db = "the database to add to (default: hone.db)", out = "likewise; --db is then one more source" },
    example = "hone merge node1.db node2.db --db hone.db",
    run = function(options)
        local sources = lists.extend(options.routines, { options.out and options.db })
        if #sources == 0 then
            errors.usage("name the databases to merge")
        end
        local target = options.out or options.db or "hone.db"
        local before, after = merge(target, sources)
        print(("%s has %d results, %d of them new."):format(target, after, after - before))
    end,
}
