-- The order of a run's rounds: the first passes of a short budget, and in each pass the callees before their callers.

local callees = require("tuning_db.tuner.callees")
local compile_ahead = require("tuning_db.tuner.compile_ahead")
local lists = require("generator.lists")
local native = require("native")
local priorities = require("tuning_db.tuner.priorities")

--- Callees first, each group with a share of the budget by its shapes.
---@param run TuningRun
---@param workloads Workload[]
---@param has_winners table<string, boolean> by type and routine, as the run began
---@param deadline? number
---@param options? TuningOptions in place of the run's
---@param in_order? boolean each round may take all the time that is left
---@return boolean finished
---@return ShapeSearch[]
local function tune_groups(run, workloads, has_winners, deadline, options, in_order)
    local groups, left = {}, 0
    for _, group in ipairs(callees.first(workloads)) do
        local rounds = run.options.finals and { group }
            or callees.rounds(group, function(workload)
                return has_winners[workload.type .. workload.family.routine]
            end)
        for _, round in ipairs(rounds) do
            groups[#groups + 1], left = round, left + priorities.count_shapes(round)
        end
    end
    local finished, searches = true, {}
    for _, group in ipairs(groups) do
        local shapes = priorities.count_shapes(group)
        local part = in_order and 1 or shapes / math.max(left, 1)
        local share = deadline and priorities.share(deadline - native.now(), part, options or run.options)
        local is_finished = run:tune_in_rounds(group, share and native.now() + share, options)
        left = left - shapes
        -- The groundwork's shapes are searched again later, with all their candidates.
        if not (group[1] and group[1].hand) then
            finished, searches = finished and is_finished, lists.extend(searches, run.searches)
        end
    end
    return finished, searches
end

---@param run TuningRun
---@param workloads Workload[]
---@param deadline? number
---@return boolean finished
return function(run, workloads, deadline)
    local has_winners, options = {}, run.options
    run.earlier_winners = run.ledger:run("winners")
    for _, workload in ipairs(workloads) do
        local rules = callees.stored_winners(run, workload.variants)
        has_winners[workload.type .. workload.family.routine] = next(rules) ~= nil
    end
    local defaults_only = lists.merge(options, { quick = true })
    local seconds = deadline and not options.finals and deadline - native.now() or math.huge
    local passes = priorities.first_passes(workloads, seconds, function(workload)
        return callees.called_by(workload)[1] ~= nil
    end)
    for position, pass in ipairs(passes) do
        if native.now() < deadline then
            compile_ahead(run.builder, { pass, passes[position + 1] }, function()
                -- Once every routine has a winner, a round that is finished gains more than several that are cut short.
                tune_groups(run, pass, has_winners, deadline, defaults_only, position > 1)
            end)
        end
    end
    local finished
    finished, run.searches = tune_groups(run, workloads, has_winners, deadline)
    return finished
end
