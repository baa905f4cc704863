-- Tables for people to read.

local lists = require("tuning_db.support.lists")
local native = require("native")

local tables = {}

---@param headings string[] one that starts with > is aligned to the right
---@param rows string[][]
function tables.print(headings, rows)
    local titles = lists.map(headings, function(heading)
        return (heading:gsub("^>", ""))
    end)
    local lines = lists.extend({ titles }, rows)
    local widths = {}
    for _, cells in ipairs(lines) do
        for i, cell in ipairs(cells) do
            widths[i] = math.max(widths[i] or 0, #cell)
        end
    end
    for _, cells in ipairs(lines) do
        local padded = {}
        for i, cell in ipairs(cells) do
            local padding = (" "):rep(widths[i] - #cell)
            padded[i] = headings[i]:find("^>") and padding .. cell or cell .. padding
        end
        print((table.concat(padded, "  "):gsub(" +$", "")))
    end
end

--- Rows of the database's `winners`, a table for each device, against their baselines.
---@param winners table[]
function tables.print_winners(winners)
    for position, device in ipairs(lists.unique(lists.pluck(winners, "device"))) do
        local rows, log_gain, gains = {}, 0, 0
        for _, winner in ipairs(winners) do
            local gain = winner.baseline_us and winner.baseline_us / winner.time_us
            if winner.device == device then
                rows[#rows + 1] = {
                    winner.routine,
                    winner.type,
                    lists.assignments(native.decode(winner.shape)),
                    ("%.1f"):format(winner.time_us),
                    ("%.1f%%"):format(100 * winner.spread_us / winner.time_us),
                    gain and ("%.1f"):format(winner.baseline_us) or "-",
                    gain and ("%.2fx"):format(gain) or "-",
                    winner.bound and ("%.2f"):format(winner.error / winner.bound) or "-",
                    winner.name,
                }
                log_gain, gains = log_gain + math.log(gain or 1), gains + (gain and 1 or 0)
            end
        end
        print(
            ("%sWinners on %s%s"):format(position > 1 and "\n" or "", device, device == "host" and " (CPU times)" or "")
        )
        tables.print(
            { "routine", "type", "shape", ">time us", ">spread", ">baseline us", ">gain", ">error/bound", "variant" },
            rows
        )
        if gains > 0 then
            print(("Geometric mean gain over the baseline: %.2fx"):format(math.exp(log_gain / gains)))
        end
    end
end

return tables
