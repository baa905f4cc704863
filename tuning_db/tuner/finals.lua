-- Naming winners: the finalists are timed again side by side, and the fastest must pass the full gate.

local Progress = require("tuning_db.support.progress")
local callees = require("tuning_db.tuner.callees")
local lists = require("generator.lists")
local native = require("native")
local notes = require("tuning_db.gate.notes")
local priorities = require("tuning_db.tuner.priorities")
local ranking = require("tuning_db.tuner.ranking")
local tasks = require("tuning_db.support.tasks")
local vendor_comparison = require("tuning_db.tuner.vendor.comparison")

local INCUMBENT_RANGE = 2

-- A plan may have become this many times faster, if its callees have got winners since it was timed.
local CALLER_RANGE = 8

--- On the host executor first: it names the cause better, and a hang there costs less.
---@param run TuningRun
---@param variant Variant
local function run_gate(run, variant)
    local kernel, rejection = run.builder:kernel(variant)
    local finding = rejection or run.host_gate:verdict(variant)
    if finding.status ~= "passed" or run.facts.backend == "host" then
        run.ledger:put_verdict(variant, finding)
        return
    end
    local worker <close> = run:acquire_worker()
    run.ledger:gate(variant, function()
        return notes.after_twin(worker:ask({ action = "gate", kernels = { kernel }, serves = variant.serves }), finding)
    end)
end

---@param run TuningRun
---@param variant Variant
---@return boolean
local function passes_gate(run, variant)
    tasks.wait(function()
        return not run.in_gate[variant]
    end)
    local status = run.ledger:verdict(variant)
    if not status or status == "started" then
        run.in_gate[variant] = true
        local _ <close> = tasks.on_close(function()
            run.in_gate[variant] = nil
        end)
        run_gate(run, variant)
    end
    return run.ledger:verdict(variant) == "passed"
end

--- The candidates that are still in the running, with those that other tuners have measured.
---@param run TuningRun
---@param search ShapeSearch
---@return Entry[] entries
---@return string entries_hash of those, and of the winners that they call
local function remaining_entries(run, search)
    local entries = lists.filter(run:measurements(search), function(entry)
        return entry.time_us and run.ledger:verdict(entry.variant) ~= "skipped"
    end)
    local ids = lists.pluck(entries, "id")
    for _, entry in ipairs(entries) do
        lists.extend(ids, callees.winners_behind(run.builder, entry.variant))
    end
    ids = lists.unique(ids)
    table.sort(ids)
    return entries, ("%016x"):format(native.hash(table.concat(ids)))
end

--- Updates the finalists' times, unless one of them fails.
---@param run TuningRun
---@param search ShapeSearch
---@param finalists Entry[]
---@return boolean all_passed
local function time_again(run, search, finalists)
    local kernels = {}
    for i, entry in ipairs(finalists) do
        local kernel, rejection = run.builder:kernel(entry.variant, true)
        if not kernel then
            run.ledger:reject(entry.variant, search, assert(rejection))
            return false
        end
        kernels[i] = callees.as_winner(kernel, search.tuning.covers)
    end
    local worker <close> = run:acquire_worker(search)
    local finding = worker:ask({ action = "compare", kernels = kernels, shape = search.tuning.shape })
    if finding.status ~= "passed" then
        local culprit = assert(lists.find(finalists, "id", finding.culprit))
        run.ledger:reject(culprit.variant, search, search:excuse(finding))
        return false
    end
    run.ledger.store:transaction(function()
        for i, timing in ipairs(finding.timings) do
            finalists[i] = lists.merge(finalists[i], timing)
            run.ledger:run("retime", timing, { problem = search.problem, variant = kernels[i].id })
        end
    end)
    return true
end

--- What the library picks now. One that is far behind is not timed again: on a user's shape that could take minutes.
---@param search ShapeSearch
---@param entries Entry[]
---@return Variant?
local function competitive_incumbent(search, entries)
    local entry = lists.find(entries, "variant", search.tuning.incumbent)
    return entry and search.best and entry.time_us <= INCUMBENT_RANGE * search.best.time_us and entry.variant or nil
end

--- The fastest plan that calls other families' winners, which may be newer than its time.
---@param run TuningRun
---@param search ShapeSearch
---@param entries Entry[]
---@return Entry?
local function caller_to_retry(run, search, entries)
    local callers = lists.filter(entries, function(entry)
        return search.best
            and entry.time_us <= CALLER_RANGE * search.best.time_us
            and callees.winners_behind(run.builder, entry.variant)[1]
    end)
    return lists.sort_by(callers, function(entry)
        return entry.time_us
    end)[1]
end

---@param run TuningRun
---@param search ShapeSearch
---@return boolean settled false if a finalist fell out, and the rest must be compared again
local function settle(run, search)
    local entries, entries_hash = remaining_entries(run, search)
    local stored = run.ledger:winner(search)
    -- By name, so that the current winner is still the one to beat after its template has been edited.
    local current = stored and lists.find(search.candidates, "name", stored.name)
    if #entries == 0 then
        return true
    end
    local is_unchanged = stored and stored.field == entries_hash and not run.options.retime
    local winner = current and is_unchanged and passes_gate(run, current) and current
    if not winner then
        current = current or competitive_incumbent(search, entries)
        local finalists = ranking.finalists(entries, current)
        finalists = lists.unique(lists.extend(finalists, { stored and caller_to_retry(run, search, entries) }))
        winner = time_again(run, search, finalists) and ranking.winner(finalists, current or search.baseline).variant
        if not (winner and passes_gate(run, winner)) then
            return false
        end
    end
    run.ledger:put_winner(winner, search, entries_hash)
    return true
end

---@param run TuningRun
---@param deadline? number
---@return boolean finished
local function name_winners(run, deadline)
    local progress <close> = Progress.new(run.ledger.device_name .. ": finals and gate", 0, #run.searches, deadline)
    return tasks.each(priorities.in_turns(run.searches), 2 * run.builder.jobs, function(search)
        -- A baseline ships whether or not it wins.
        if search.best and not run.in_gate[search.baseline] and not run.ledger:rejection(search.baseline) then
            passes_gate(run, search.baseline)
        end
        repeat
            local settled = settle(run, search)
        until settled
        progress.done = progress.done + 1
    end, progress)
end

---@param run TuningRun
---@param deadline? number
---@return boolean finished
return function(run, deadline)
    -- Its workers would idle through the next search, which needs their memory. They start again on demand.
    local _ <close> = run.host_gate
    return name_winners(run, deadline) and (not run.options.vendor or vendor_comparison.time_all(run, deadline))
end
