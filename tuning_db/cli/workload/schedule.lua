-- Tunes a workload's shapes: times what the library does now, then shares the budget by the time spent.

local Progress = require("tuning_db.support.progress")
local exploration = require("tuning_db.tuner.exploration")
local run_finals = require("tuning_db.tuner.finals")
local lists = require("generator.lists")
local native = require("native")
local space = require("generator.space")
local tasks = require("tuning_db.support.tasks")

-- Of the time that is left. The rest of a pass is for the defaults, finals and the gate, or is shared out again.
local SURVEY_SHARE, SEARCH_SHARE = 0.25, 0.5
local SHORTEST_SEARCH_SECONDS = 1

--- Times the incumbent or, where that is too slow, the best guess. If neither can run, nothing else is tried.
---@param run TuningRun
---@param errand Errand
---@param search ShapeSearch
local function weigh(run, errand, search)
    local tuning = search.tuning
    local guess = space.defaults(space.candidates(search.candidates, tuning), tuning.shape)[2]
    for _, variant in ipairs(lists.unique({ tuning.incumbent, guess })) do
        if not lists.find(run:measurements(search), "variant", variant) then
            exploration.evaluate(run, search, variant)
        end
        local row = lists.find(run:measurements(search), "variant", variant)
        if row and row.time_us then
            errand.spent_us, errand.left_out = errand.count * row.time_us, nil
            return
        elseif row and row.status == "skipped" and variant == (guess or variant) then
            local detail = run.ledger:run("workload_detail", { problem = search.problem, variant = row.id })[1].detail
            errand.left_out = detail:gsub("^.-, input [^:]*: ", "")
        end
    end
end

---@param run TuningRun
---@param errands Errand[]
---@param deadline? number
local function survey(run, errands, deadline)
    run:set_up_searches(lists.pluck(errands, "workload"))
    local progress <close> = Progress.new(run.ledger.device_name .. ": timing before tuning", 0, #errands, deadline)
    local taken = 0
    tasks.each(errands, 2 * run.builder.jobs, function(errand)
        taken = taken + 1
        weigh(run, errand, run.searches[taken])
        progress.done = progress.done + 1
    end, progress)
    run.builder:cancel()
end

--- What the survey has not reached is taken to be as far from its guess as the rest.
---@param errands Errand[]
---@return table<Errand, number>
local function weights_of(errands)
    local weights, measured, guessed = {}, 0, 0
    for _, errand in ipairs(errands) do
        measured, guessed = measured + (errand.spent_us or 0), guessed + (errand.spent_us and errand.guess_us or 0)
    end
    for _, errand in ipairs(errands) do
        weights[errand] = errand.spent_us or errand.guess_us * (measured > 0 and measured / guessed or 1)
    end
    return weights
end

--- First a winner among the default variants, so that a search which is cut short still leaves one.
---@param run TuningRun
---@param errand Errand
---@param seconds number to search for
---@param deadline number
---@return boolean finished
local function give_turn(run, errand, seconds, deadline)
    local workloads = { errand.workload }
    if not errand.has_started then
        errand.has_started = true
        if not errand.spent_us then
            survey(run, { errand }, deadline)
        end
        if errand.left_out then
            return true
        elseif native.now() >= deadline or not run:tune_in_rounds(workloads, deadline, { quick = true }) then
            return false
        end
    end
    run:set_up_searches(workloads)
    local is_searched = run.searches[1]:remaining() == 0
    if not is_searched and seconds < SHORTEST_SEARCH_SECONDS then
        return false
    elseif not is_searched then
        local limit = native.now() + math.min(seconds, SEARCH_SHARE * (deadline - native.now()))
        is_searched = exploration.explore(run, limit)
        run.builder:cancel()
        return run_finals(run, deadline) and is_searched
    end
    return run_finals(run, deadline)
end

---@param run TuningRun
---@param open Errand[] the heaviest first
---@param weights table<Errand, number>
---@param deadline number
---@return boolean finished
local function share_budget(run, open, weights, deadline)
    while open[1] and deadline - native.now() > SHORTEST_SEARCH_SECONDS do
        local heaviest, total, seconds = open[1], 0, SEARCH_SHARE * (deadline - native.now())
        for _, errand in ipairs(open) do
            total = total + weights[errand]
        end
        open = lists.filter(open, function(errand)
            local least = errand == heaviest and SHORTEST_SEARCH_SECONDS or 0
            local share = math.max(least, seconds * weights[errand] / total)
            return native.now() >= deadline or not give_turn(run, errand, share, deadline)
        end)
    end
    return not open[1]
end

--- Sorts the errands, the heaviest first, and leaves the run with the searches of those that have one.
---@param run TuningRun
---@param errands Errand[]
---@param deadline? number
---@return boolean finished
return function(run, errands, deadline)
    ---@return Errand[]
    local function possible()
        return lists.filter(errands, function(errand)
            return not errand.left_out
        end)
    end
    survey(run, possible(), deadline and native.now() + SURVEY_SHARE * (deadline - native.now()))
    local weights = weights_of(errands)
    lists.sort_by(errands, function(errand)
        return -weights[errand]
    end)
    local finished = deadline and share_budget(run, possible(), weights, deadline)
        or not deadline and run:tune_in_rounds(lists.pluck(possible(), "workload"))
    run:set_up_searches(lists.pluck(possible(), "workload"))
    for position, errand in ipairs(possible()) do
        errand.search = run.searches[position]
    end
    return finished
end
