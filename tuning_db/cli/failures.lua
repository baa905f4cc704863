local Store = require("tuning_db.store.database")
local cli_options = require("tuning_db.cli.common.options")
local lists = require("generator.lists")
local native = require("native")
local output = require("tuning_db.cli.common.output")
local selection = require("tuning_db.queries.selection")
local text = require("tuning_db.support.text")

local MOST_SHOWN = 20

local COLUMNS = lists.map(
    lists.words("status device routine type shape name variant passes_on detail reproduce"),
    function(key)
        return { key = key }
    end
)

---@param title string
---@param rows table[]
---@param most number
local function print_group(title, rows, most)
    print(("%s: %d"):format(text.printable(title), #rows))
    for i = 1, math.min(#rows, most) do
        local row = rows[i]
        local lines = {
            ("  %s on %s%s"):format(row.name, row.device, row.passes_on and ", but passes on " .. row.passes_on or ""),
            ("    %s%s"):format(row.status, row.detail and ": " .. row.detail or ""),
            row.reproduce and "    reproduce: " .. row.reproduce,
        }
        print(table.concat(lists.map(lines, text.printable), "\n"))
    end
    print(#rows > most and ("  and %d more, which --all shows\n"):format(#rows - most) or "")
end

---@param options table
local function failures(options)
    local format = output.format(options)
    local store <close> = Store.open(options.db or "hone.db", "read")
    local rows =
        store:run("selected_failures", lists.merge(selection.of(store, options), { is_sized = not not options.shape }))
    local groups = {}
    for _, row in ipairs(rows) do
        row.shape = row.shape and native.decode(row.shape)
        local title = row.passes_on and "Pass on one device and fail on another" or "Rejected as " .. row.status
        groups[title] = lists.extend(groups[title] or {}, { row })
    end
    if format ~= "table" then
        output.print(format, COLUMNS, rows)
        return
    end
    for _, title in ipairs(lists.keys(groups)) do
        print_group(title, groups[title], options.all and math.huge or MOST_SHOWN)
    end
    print(text.count(#rows, "rejection") .. ".")
end

---@type Command
return {
    summary = "List the rejected variants by reason, starting with those that pass on another device.",
    takes_routines = true,
    options = cli_options.of({ "db", "format", "all", "family" }, cli_options.FILTERS),
    helps = lists.merge(cli_options.STORED, { all = "list all, not 20 for each reason, as CSV and JSON always do" }),
    example = "hone failures nrm2 --device gfx1152",
    run = failures,
}
