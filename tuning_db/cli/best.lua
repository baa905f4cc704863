local Store = require("tuning_db.store.database")
local across = require("tuning_db.queries.across")
local cli_options = require("tuning_db.cli.common.options")
local errors = require("tuning_db.support.errors")
local leaders = require("tuning_db.queries.leaders")
local lists = require("generator.lists")
local output = require("tuning_db.cli.common.output")
local winners = require("tuning_db.cli.winners")

---@param store Store
---@param format string
---@param options table
local function print_across(store, format, options)
    if options.device then
        errors.usage("give --across or --device, not both")
    end
    local rows, devices = across(store, options, options.across)
    errors.check(rows[1], ("%s have no timed shape in common"):format(table.concat(devices, " and ")))
    local columns = {
        { key = "routine", heading = "routine" },
        { key = "type", heading = "type" },
        { key = "shape", heading = "shape" },
        { key = "shared", heading = ">timed on all" },
        { key = "worst", heading = ">worst", format = "%.2fx" },
    }
    for position, device in ipairs(devices) do
        table.insert(columns, { key = position, name = "on " .. device, heading = ">" .. device, format = "%.2fx" })
    end
    if format == "table" then
        print("The variant that comes nearest to the best on every device. Ratios are its time / the device's best.")
    end
    output.print(format, lists.extend(columns, { { key = "name", heading = "variant" } }), rows)
end

---@type Command
return {
    summary = "Show the winners in the database.",
    takes_routines = true,
    options = cli_options.of({ "db", "format", "family", "across" }, cli_options.FILTERS),
    helps = cli_options.STORED,
    example = "hone best nrm2 --type s -n 50",
    run = function(options)
        local format = output.format(options)
        local store <close> = Store.open(options.db or "hone.db", "read")
        if options.across then
            return print_across(store, format, options)
        end
        local rows = leaders.of(store, options)
        winners.print(format, rows)
        if #rows == 0 and format == "table" then
            print(("%s has no winner that matches; `hone tune` finds them."):format(store.path))
        end
    end,
}
