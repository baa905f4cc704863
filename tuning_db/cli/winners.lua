-- Prints winners against their baselines and their devices' limits.

local lists = require("tuning_db.support.lists")
local output = require("tuning_db.cli.output")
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
}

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
        output.print(format, COLUMNS, own)
        local gains, log_gain = lists.pluck(own, "gain"), 0
        for _, gain in ipairs(gains) do
            log_gain = log_gain + math.log(gain)
        end
        if gains[1] then
            print(("Geometric mean gain over the baseline: %.2fx"):format(math.exp(log_gain / #gains)))
        end
    end
end

return winners
