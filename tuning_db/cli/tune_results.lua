-- What `hone tune` prints of a run.

local files = require("tuning_db.support.files")
local lists = require("generator.lists")
local native = require("native")
local ninja = require("generator.ninja")
local notes = require("tuning_db.gate.notes")
local output = require("tuning_db.cli.common.output")
local statistics = require("tuning_db.support.statistics")
local text = require("tuning_db.support.text")
local timing = require("tuning_db.tuner.timing")

local EXAMPLES_SHOWN = 3

---@type Column[]
local COLUMNS = {
    { key = "routine", heading = "routine" },
    { key = "types", heading = "types" },
    { key = "shapes", heading = ">shapes" },
    { key = "winners", heading = ">winners" },
    { key = "gain", heading = ">mean gain", format = "%.2fx" },
    { key = "most_gain", heading = ">most", format = "%.2fx" },
}
local VENDOR_COLUMNS = {
    { key = "vendor_ratio", heading = ">vs vendor", format = "%.2fx" },
    { key = "losses", heading = ">vendor is faster" },
}

local results = {}

--- Counts what did not pass among this run's candidates, and shows a few that were wrong.
---@param run TuningRun
---@return boolean baselines_stand
---@return boolean is_held_back by gentleness
function results.print_setbacks(run)
    local candidates, counts, shown, baselines_stand = {}, {}, 0, true
    local skipped, is_held_back = nil, false
    for _, search in ipairs(run.searches) do
        for _, row in ipairs(run:measurements(search)) do
            candidates[row.id] = true
        end
    end
    for _, row in ipairs(run.ledger:run("setbacks", { name = run.ledger.device_name })) do
        if candidates[row.variant] then
            local is_wrong = row.status ~= "skipped" and row.status ~= "spills"
            local stops_shipping = is_wrong and row.is_baseline == 1
            counts[row.status] = (counts[row.status] or 0) + 1
            is_held_back = is_held_back or (row.detail or ""):find(timing.TOO_LONG, 1, true) ~= nil
            skipped = skipped or row.status == "skipped" and row or nil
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
    if skipped then
        print(("Skipped %s: %s"):format(skipped.name, skipped.detail))
    end
    return baselines_stand, is_held_back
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
    if count_with(notes.LACKS_MEMORY) > 0 then
        local note = "For %s the gate skipped cases that do not fit into --max-memory; the database's `detail` "
            .. "column names them."
        print(note:format(text.count(count_with(notes.LACKS_MEMORY), "winner")))
    end
    for _, concern in ipairs(notes.of_concern(winners)) do
        print(("For %s."):format(concern))
    end
end

---@param routine string
---@param searches ShapeSearch[] its own
---@param winners table[] likewise
---@return table row
local function summary_of(routine, searches, winners)
    local gains = lists.map(winners, function(winner)
        return winner.baseline_us and winner.baseline_us / winner.time_us
    end)
    local ratios = lists.pluck(winners, "vendor_ratio")
    local losses = lists.filter(ratios, function(ratio)
        return ratio < 1
    end)
    return {
        routine = routine,
        types = table.concat(lists.unique(lists.pluck(lists.pluck(searches, "element"), "name")), ","),
        shapes = #searches,
        winners = #winners,
        gain = statistics.geometric_mean(gains),
        most_gain = gains[1] and math.max(table.unpack(gains)),
        vendor_ratio = statistics.geometric_mean(ratios),
        losses = ratios[1] and ("%d of %d"):format(#losses, #ratios),
    }
end

--- A line for each routine.
---@param run TuningRun
---@return boolean has_winners
function results.print_routines(run)
    local tuned, searches, winners, all = {}, {}, {}, {}
    for _, search in ipairs(run.searches) do
        local key = search.routine .. search.element.name .. native.encode(search.tuning.shape)
        searches[search.routine] = lists.extend(searches[search.routine] or {}, { not tuned[key] and search or nil })
        tuned[key] = true
    end
    for _, winner in ipairs(run.ledger:run("winners")) do
        if winner.device == run.ledger.device_name and tuned[winner.routine .. winner.type .. winner.shape] then
            winners[winner.routine] = lists.extend(winners[winner.routine] or {}, { winner })
            table.insert(all, lists.merge(winner, { shape = native.decode(winner.shape) }))
        end
    end
    local rows = lists.map(lists.keys(searches), function(routine)
        return summary_of(routine, searches[routine], winners[routine] or {})
    end)
    print_notes(all)
    if #all < #lists.keys(tuned) then
        print(("%d of %d shapes have no winner."):format(#lists.keys(tuned) - #all, #lists.keys(tuned)))
    end
    local note = run.facts.backend == "host" and " (CPU times)" or ""
    print(("Winners on %s%s, and their gains over the baselines"):format(run.ledger.device_name, note))
    output.print(
        "table",
        lists.extend(lists.extend({}, COLUMNS), lists.pluck(rows, "losses")[1] and VENDOR_COLUMNS or {}),
        rows
    )
    return all[1] ~= nil
end

--- The rows of the view `results` for the run's candidates as they are now, whichever run has measured them.
---@param run TuningRun
---@return table[]
function results.rows(run)
    local rows = {}
    for _, search in ipairs(run.searches) do
        local is_candidate = {}
        for _, row in ipairs(run:measurements(search)) do
            is_candidate[row.id] = true
        end
        local found = run.ledger:run("results_of_problem", { problem = search.problem, name = run.ledger.device_name })
        for _, row in ipairs(found) do
            row.shape, row.parameters = native.decode(row.shape), native.decode(row.parameters)
            row.detail = row.detail and text.valid(row.detail)
            row.reproduce = row.reproduce and text.valid(row.reproduce)
            row.error = row.error and row.error < math.huge and row.error or nil
            rows[#rows + 1] = is_candidate[row.variant] and row or nil
        end
    end
    return rows
end

---@param path string
---@param rows table[]
function results.write(path, rows)
    files.write(path, ("[%s]\n"):format(table.concat(lists.map(rows, native.encode), ",\n")))
end

---@param command string
---@param options table
---@param path string of the database
---@return string
local function command_line(command, options, path)
    local words = lists.extend({ "hone", command }, path ~= "hone.db" and { "--db", path } or {})
    for _, file in ipairs(command == "ship" and options.family or {}) do
        lists.extend(words, { "--family", file })
    end
    return ninja.command_line(
        lists.extend(words, command == "ship" and options.templates and { "--templates", options.templates } or {})
    )
end

---@param options table
---@param path string of the database
---@param can_ship boolean otherwise a baseline was rejected
function results.print_next_command(options, path, can_ship)
    if can_ship then
        print(
            ("Each winner: %s\nNext: %s"):format(
                command_line("best", options, path),
                command_line("ship", options, path)
            )
        )
    else
        print("Next: " .. command_line("failures", options, path))
    end
end

return results
