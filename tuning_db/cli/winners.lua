-- Prints winners against their baselines and their devices' limits.

local foreign = require("tuning_db.queries.exchange.foreign")
local lists = require("generator.lists")
local output = require("tuning_db.cli.common.output")
local geometric_mean = require("tuning_db.support.statistics").geometric_mean
local text = require("tuning_db.support.text")

---@type Column[]
local COLUMNS = {
    { key = "device" },
    { key = "routine", heading = "routine" },
    { key = "type", heading = "type" },
    { key = "shape", heading = "shape" },
    { key = "time_us", heading = ">time us", format = "%.1f" },
    { key = "spread_us" },
    { key = "spread_share", heading = ">spread", format = "%.1f%%", scale = 100 },
    { key = "baseline_us", heading = ">baseline us", format = "%.1f" },
    { key = "gain", heading = ">gain", format = "%.2fx" },
    { key = "limit_share", heading = ">of limit", format = "%.0f%%", scale = 100 },
    { key = "limit", heading = "limit" },
    { key = "error" },
    { key = "bound" },
    { key = "error_share", heading = ">error/bound", format = "%.2f" },
    { key = "name", heading = "variant" },
    { key = "variant" },
    { key = "vendor_function" },
    { key = "vendor_us" },
    { key = "vendor_ratio" },
}

-- A table has these only where the vendor's library has been timed. The variant's long name stays last.
local WITH_VENDOR = lists.filter(COLUMNS, function(column)
    return column.key ~= "name"
end)
lists.extend(WITH_VENDOR, {
    { key = "vendor_us", heading = ">vendor us", format = "%.1f" },
    { key = "vendor_ratio", heading = ">vs vendor", format = "%.2fx" },
    lists.find(COLUMNS, "key", "name"),
})

---@param rows table[] of one device
local function print_table(rows)
    local gains, ratios = lists.pluck(rows, "gain"), lists.pluck(rows, "vendor_ratio")
    output.print("table", ratios[1] and WITH_VENDOR or COLUMNS, rows)
    for _, row in ipairs(rows) do
        if row.detail and row.detail:find(foreign.OBJECTIVE, 1, true) == 1 then
            local note = "%s was not tuned for time; the table shows its fastest result, with %s"
            print(text.printable(note:format(row.routine, row.detail)))
        end
    end
    if gains[1] then
        print(("Geometric mean gain over the baseline: %.2fx"):format(geometric_mean(gains)))
    end
    if ratios[1] then
        local lost = lists.filter(ratios, function(ratio)
            return ratio < 1
        end)
        local summary = "Against the vendor's library: %.2fx. The vendor is faster on %d of %d shapes, "
            .. "and `hone run` uses it for those."
        print(summary:format(geometric_mean(ratios), #lost, #ratios))
    end
end

local winners = {}

--- As a table, there is one for each device.
---@param format string
---@param rows table[] as leaders.annotate leaves them
function winners.print(format, rows)
    if format ~= "table" then
        output.print(format, COLUMNS, rows)
        return
    end
    local by_device = {}
    for _, row in ipairs(rows) do
        by_device[row.device] = lists.extend(by_device[row.device] or {}, { row })
    end
    for position, device in ipairs(lists.keys(by_device)) do
        local own = by_device[device]
        local note = device == "host" and " (CPU times)" or own[1].type == "" and " (imported, and not checked)" or ""
        print(("%sWinners on %s%s"):format(position > 1 and "\n" or "", text.printable(device), note))
        print_table(own)
    end
end

return winners
