local Store = require("tuning_db.store.database")
local cli_options = require("tuning_db.cli.common.options")
local leaders = require("tuning_db.queries.leaders")
local output = require("tuning_db.cli.common.output")
local winners = require("tuning_db.cli.winners")

---@type Command
return {
    summary = "Show the winners in the database.",
    takes_routines = true,
    options = cli_options.of({ "db", "format", "family" }, cli_options.FILTERS),
    helps = cli_options.STORED,
    example = "hone best nrm2 --type s -n 50",
    run = function(options)
        local format = output.format(options)
        local store <close> = Store.open(options.db or "hone.db", "read")
        local rows = leaders.of(store, options)
        winners.print(format, rows)
        if #rows == 0 and format == "table" then
            print(("%s has no winner that matches; `hone tune` finds them."):format(store.path))
        end
    end,
}
