-- What `hone tune` prints of a run.

local leaders = require("tuning_db.queries.leaders")
local lists = require("generator.lists")
local native = require("native")
local notes = require("tuning_db.gate.notes")
local winner_table = require("tuning_db.cli.winners")

local EXAMPLES_SHOWN = 3

local results = {}

--- Counts what did not pass among this run's candidates, and shows a few that were wrong.
---@param run TuningRun
---@return boolean baselines_stand
function results.print_setbacks(run)
    local candidates, counts, shown, baselines_stand = {}, {}, 0, true
    for _, contest in ipairs(run.contests) do
        for _, row in ipairs(run:measurements(contest)) do
            candidates[row.id] = true
        end
    end
    for _, row in ipairs(run.ledger:run("setbacks", { name = run.ledger.device_name })) do
        if candidates[row.variant] then
            local is_wrong = row.status ~= "skipped" and row.status ~= "spills"
            local stops_shipping = is_wrong and row.is_baseline == 1
            counts[row.status] = (counts[row.status] or 0) + 1
            baselines_stand = baselines_stand and not stops_shipping
            if stops_shipping or is_wrong and shown < EXAMPLES_SHOWN then
                shown = shown + 1
                print(("Rejected %s: %s: %s\n  reproduce: %s"):format(row.name, row.status, row.detail, row.reproduce))
            end
        end
    end
    if next(counts) then
        print(("Variants that did not pass: %s"):format((lists.assignments(counts):gsub("=", " "):gsub(",", ", "))))
    end
    return baselines_stand
end

--- What the winners' verdicts leave open.
---@param winners table[]
local function print_notes(winners)
    ---@param note string
    ---@return integer
    local function count_with(note)
        return #lists.filter(lists.pluck(winners, "gate_detail"), function(detail)
            return detail:find(note, 1, true)
        end)
    end
    if count_with(notes.FOR_VENDOR) > 0 then
        print(("For %d winners %s."):format(count_with(notes.FOR_VENDOR), notes.FOR_VENDOR))
    end
    if count_with(notes.LACKS_MEMORY) > 0 then
        local note = "For %d winners the gate skipped cases that do not fit into --max-memory; `detail` names them."
        print(note:format(count_with(notes.LACKS_MEMORY)))
    end
    for _, concern in ipairs(notes.of_concern(winners)) do
        print(("For %s."):format(concern))
    end
end

---@param run TuningRun
function results.print_winners(run)
    local tuned = {}
    for _, contest in ipairs(run.contests) do
        tuned[contest.routine .. contest.element.name .. native.encode(contest.tuning.shape)] = true
    end
    local winners = lists.filter(run.ledger:run("winners"), function(winner)
        return winner.device == run.ledger.device_name and tuned[winner.routine .. winner.type .. winner.shape]
    end)
    winner_table.print("table", leaders.annotate(run.ledger.store, winners))
    print_notes(winners)
    if #winners < #run.contests then
        print(("%d of %d shapes have no winner."):format(#run.contests - #winners, #run.contests))
    end
end

return results
