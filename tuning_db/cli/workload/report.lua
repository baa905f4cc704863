-- What a workload holds, and what tuning has gained on it.

local errors = require("tuning_db.support.errors")
local lists = require("generator.lists")
local native = require("native")
local tables = require("tuning_db.cli.common.tables")

local MOST_NAMED, MOST_SHAPES_NAMED = 30, 3

local report = {}

---@param count number
---@param noun string
---@return string
local function counted(count, noun)
    return ("%.15g %s%s"):format(count, noun, count == 1 and "" or "s")
end

---@param calls Call[]
---@return number
local function sum(calls)
    local total = 0
    for _, call in ipairs(calls) do
        total = total + call.calls
    end
    return total
end

---@param calls Call[]
---@return string
function report.amount(calls)
    return ("%s of %s"):format(counted(sum(calls), "call"), counted(#calls, "shape"))
end

--- The first few, with their counts.
---@param calls Call[]
---@param most integer
---@return string
local function named(calls, most)
    local names = lists.map(table.move(calls, 1, most, 1, {}), function(call)
        return ("%s (%.15g)"):format(call.name or call.key, call.calls)
    end)
    return table.concat(names, ", ") .. (#calls > most and (" and %d more"):format(#calls - most) or "")
end

---@param reading Reading
function report.print_reading(reading)
    for _, mistake in ipairs(reading.mistakes) do
        errors.warn("%s:%d: %s", reading.path, mistake.number, mistake.cause)
    end
    print(("The workload has %s that hone serves."):format(report.amount(reading.served)))
    for _, reason in ipairs(lists.unique(lists.pluck(reading.others, "reason"))) do
        local calls = lists.filter(reading.others, function(call)
            return call.reason == reason
        end)
        lists.sort_by(calls, function(call)
            return -call.calls
        end)
        print(("  %s, %s: %s"):format(counted(sum(calls), "other call"), reason, named(calls, MOST_NAMED)))
    end
    if reading.mistake_count > 0 then
        local shown = #reading.mistakes
        local more = reading.mistake_count > shown and ("; the first %d are named"):format(shown)
        print(("  %s could not be understood%s."):format(counted(reading.mistake_count, "line"), more or ""))
    end
    for _, note in ipairs(reading.notes) do
        print("  " .. note)
    end
end

---@param reading Reading
---@return string
function report.why_empty(reading)
    if reading.others[1] or reading.mistakes[1] then
        return reading.path .. " has no call that hone can tune"
    end
    return reading.path
        .. " has no calls; expected a HONE_TRACE file, a bench or profile log of rocBLAS, a bench log of rocSOLVER,"
        .. " or a CSV file with a heading such as routine,type,n,batch,calls"
end

---@param run TuningRun
---@param errand Errand
---@param winners table<string, table>
---@return {before_us: number?, after_us: number, variant: string}? outcome
---@return string? reason why there is no gain to tell
local function outcome_of(run, errand, winners)
    local search = errand.search
    local winner = search and winners[search.routine .. search.element.name .. native.encode(search.tuning.shape)]
    if not search or not winner then
        return nil, errand.left_out and "not tuned: " .. errand.left_out or "no winner yet"
    end
    local before = lists.find(run:measurements(search), "variant", search.tuning.incumbent)
    local before_us = before and before.time_us
    return { before_us = before_us, after_us = winner.time_us, variant = winner.name },
        not before_us and "the variant that ran before has no time here (it may be too slow)" or nil
end

--- Only the shape that was timed counts towards the gain, never the others of its group.
---@param run TuningRun
---@param errands Errand[]
function report.print_gains(run, errands)
    local winners, rows, compared, left_out, before_us, after_us = {}, {}, {}, {}, 0, 0
    for _, winner in ipairs(run.ledger:run("winners")) do
        if winner.device == run.ledger.device_name then
            winners[winner.routine .. winner.type .. winner.shape] = winner
        end
    end
    ---@param reason string
    ---@param calls Call[]
    local function leave_out(reason, calls)
        left_out[reason] = calls[1] and lists.extend(left_out[reason] or {}, calls) or left_out[reason]
    end
    for _, errand in ipairs(errands) do
        local call, outcome, reason = errand.calls[1], outcome_of(run, errand, winners)
        if reason then
            leave_out(reason, errand.calls)
        elseif outcome then
            leave_out("near a tuned shape, but not timed", table.move(errand.calls, 2, #errand.calls, 1, {}))
            table.insert(compared, call)
            before_us, after_us = before_us + call.calls * outcome.before_us, after_us + call.calls * outcome.after_us
        end
        rows[#rows + 1] = outcome and {
            call.family.routine,
            call.type,
            lists.assignments(call.shape),
            ("%.15g"):format(call.calls),
            outcome.before_us and ("%.1f"):format(outcome.before_us) or "-",
            ("%.1f"):format(outcome.after_us),
            outcome.before_us and ("%.2fx"):format(outcome.before_us / outcome.after_us) or "-",
            outcome.variant,
        }
    end
    print(("\nThe workload on %s, the heaviest first"):format(run.ledger.device_name))
    if rows[1] then
        tables.print({ "routine", "type", "shape", ">calls", ">before us", ">after us", ">gain", "variant" }, rows)
    end
    if compared[1] then
        local total = "Expected gain: %.2fx, from %.6g ms to %.6g ms, on %s."
        print(total:format(before_us / after_us, before_us / 1000, after_us / 1000, report.amount(compared)))
    else
        print("The gain is unknown: no shape has a time both before and after tuning.")
    end
    for _, reason in ipairs(lists.keys(left_out)) do
        local calls = left_out[reason]
        local examples = named(calls, MOST_SHAPES_NAMED)
        print(("  The gain leaves out %s, %s: %s"):format(report.amount(calls), reason, examples))
    end
end

return report
