local Store = require("tuning_db.store.database")
local cli_options = require("tuning_db.cli.common.options")
local compare = require("tuning_db.queries.comparison").changes
local errors = require("tuning_db.support.errors")
local leaders = require("tuning_db.queries.leaders")
local lists = require("generator.lists")
local native = require("native")
local output = require("tuning_db.cli.common.output")
local selection = require("tuning_db.queries.selection")
local values = require("tuning_db.cli.common.option_values")

local TOLERANCE = 0.03

---@type Column[]
local COLUMNS = {
    { key = "change", heading = "change" },
    { key = "device", heading = "device" },
    { key = "routine", heading = "routine" },
    { key = "type", heading = "type" },
    { key = "shape", heading = "shape" },
    { key = "before_us", heading = ">before us", format = "%.1f" },
    { key = "after_us", heading = ">after us", format = "%.1f" },
    { key = "ratio", heading = ">ratio", format = "%.2f" },
    { key = "before_error", heading = ">error/bound before", format = "%.2f" },
    { key = "after_error", heading = ">after", format = "%.2f" },
    { key = "before_name" },
    { key = "after_name", heading = "variant after" },
}

---@class Side
---@field winners table[]
---@field rejected table<string, string> the reasons, by device and name
---@field is_database boolean

--- A run's number, a database, or else a device of --db.
---@param word string
---@param filters table
---@return Side
local function side_called(word, filters)
    local run = values.whole_number(word)
    local is_database = not run and (native.file_kind(word) or word:find("/") or word:find("%.db$")) and true or false
    local store <close> = Store.open(is_database and word or filters.db or "hone.db", "read")
    filters = lists.merge(filters, { device = not (run or is_database) and word or filters.device })
    local chosen = selection.of(store, filters)
    local side = { is_database = is_database, rejected = {} }
    if run then
        local runs = store:run("run_numbers")
        errors.check(runs[run], ("%s has runs 1 to %d; the SQL view tuning_runs lists them"):format(store.path, #runs))
        side.winners =
            leaders.annotate(store, store:run("selected_history", lists.merge(chosen, { run = run })), filters.shape)
        return side
    end
    side.winners = leaders.of(store, filters)
    local devices = lists.unique(lists.pluck(side.winners, "device"))
    if not is_database and #devices > 1 then
        errors.usage("'%s' stands for several devices; name one of: %s", word, table.concat(devices, ", "))
    end
    for _, row in ipairs(store:run("selected_failures", lists.merge(chosen, { is_sized = false }))) do
        side.rejected[(is_database and row.device or "") .. " " .. row.name] = row.status
    end
    return side
end

---@param rows table[]
---@return string
local function summary_of(rows)
    local counts = {}
    for _, row in ipairs(rows) do
        counts[row.change] = (counts[row.change] or 0) + 1
    end
    return table.concat(
        lists.map(lists.keys(counts), function(change)
            return ("%d %s"):format(counts[change], change)
        end),
        "; "
    ) .. "."
end

---@param options table
---@return integer
local function diff(options)
    local format, words = output.format(options), options.routines
    if #words < 2 then
        errors.usage("expected BEFORE and AFTER: two databases, two devices, or the numbers of two runs")
    end
    local filters = lists.merge(options, { routines = { table.unpack(words, 3) } })
    local before, after = side_called(words[1], filters), side_called(words[2], filters)
    local devices =
        { #lists.unique(lists.pluck(before.winners, "device")), #lists.unique(lists.pluck(after.winners, "device")) }
    local rows =
        compare(before.winners, after.winners, options.tolerance or TOLERANCE, devices[1] > 1 or devices[2] > 1)
    for _, row in ipairs(rows) do
        local reason = row.change == "only before"
            and after.rejected[(after.is_database and row.device or "") .. " " .. row.name]
        row.change, row.is_worse = reason and "rejected as " .. reason or row.change, row.is_worse or reason
    end
    errors.check(
        lists.pluck(rows, "ratio")[1] or lists.pluck(rows, "is_worse")[1],
        "nothing to compare: no shape has a winner in both"
    )
    local shown = lists.filter(rows, function(row)
        return options.all or format ~= "table" or row.is_worse or row.change == "faster"
    end)
    lists.sort_by(shown, function(row)
        return row.is_worse and -(row.ratio or math.huge) or 1 / (row.ratio or 1)
    end)
    if shown[1] then
        output.print(format, COLUMNS, shown)
    end
    if format == "table" then
        print(summary_of(rows))
    end
    return lists.pluck(rows, "is_worse")[1] and 1 or 0
end

---@type Command
return {
    summary = "Compare the winners of two databases, devices or runs (by number); exit with 1 if any became worse.",
    operands = "BEFORE AFTER [ROUTINE...]",
    options = cli_options.of({ "db", "format", "tolerance", "all" }, cli_options.FILTERS),
    helps = lists.merge(cli_options.STORED, { all = "also list unchanged shapes, as CSV and JSON always do" }),
    example = "hone diff old.db hone.db nrm2 --tolerance 5",
    run = diff,
}
