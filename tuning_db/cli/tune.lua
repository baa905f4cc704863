local Builder = require("tuning_db.compile.builder")
local Run = require("tuning_db.tuner.run")
local Store = require("tuning_db.store.database")
local choices = require("tuning_db.cli.choices")
local cli_options = require("tuning_db.cli.options")
local errors = require("tuning_db.support.errors")
local leaders = require("tuning_db.query.leaders")
local lists = require("tuning_db.support.lists")
local native = require("native")
local plan_errands = require("tuning_db.workload.plan")
local read_workload = require("tuning_db.workload.reader")
local report = require("tuning_db.workload.report")
local schedule = require("tuning_db.workload.schedule")
local space = require("generator.space")
local winner_table = require("tuning_db.cli.winners")

local EXAMPLES_SHOWN = 3

--- "all" is every GPU, or the host if there is none.
---@param name? string
---@return DeviceFacts[]
local function devices_called(name)
    if name ~= "all" then
        return { choices.device(name) }
    end
    local devices, troubles = native.list_devices()
    local gpus = lists.filter(devices, function(facts)
        return facts.backend ~= "host"
    end)
    errors.check(#gpus > 0 or #troubles == 0, troubles[1])
    for _, trouble in ipairs(troubles) do
        errors.warn("%s", trouble)
    end
    return #gpus > 0 and gpus or devices
end

--- A --shape picks the tuned shapes that stand for its values.
---@param tuning TuningShape
---@param options table
---@return boolean
local function is_wanted(tuning, options)
    return space.covers(tuning.covers, options.shape or {}) and (tuning.quick or not options.quick)
end

---@param facts DeviceFacts
---@param typed_families {family: Family, type: string}[]
---@param options table
---@return Workload[]
local function standard_shapes(facts, typed_families, options)
    return lists.map(typed_families, function(typed)
        local shapes = lists.filter(typed.family.shapes(facts), function(tuning)
            return is_wanted(tuning, options)
        end)
        return lists.merge(typed, { shapes = shapes })
    end)
end

---@param facts DeviceFacts
---@param options table
---@return Workload[]
local function workloads_for(facts, options)
    local workloads = standard_shapes(facts, choices.typed_families(options), options)
    return choices.fitting(options, workloads, function(workload)
        local objection = "%s is not tuned at %s: its baseline serves that"
        return #workload.shapes == 0 and objection:format(workload.family.routine, lists.assignments(options.shape))
            or nil
    end)
end

--- The calls of the --workload that the filters leave.
---@param options table
---@return Call[] calls
---@return Workload[] workloads their families and types, with no shapes yet
local function wanted_calls(options)
    local typed_families, calls, workloads = choices.typed_families(options), {}, {}
    local reading = read_workload(options.workload)
    report.print_reading(reading)
    for _, typed in ipairs(typed_families) do
        local own = lists.filter(reading.served, function(call)
            return call.family == typed.family
                and call.type == typed.type
                and native.encode(lists.merge(call.shape, options.shape or {})) == native.encode(call.shape)
        end)
        lists.extend(calls, own)
        workloads[#workloads + 1] = own[1] and lists.merge(typed, { shapes = {} }) or nil
    end
    errors.check(reading.served[1], report.why_empty(reading))
    errors.check(calls[1], "the routines, types and sizes that were asked for leave no call of " .. reading.path)
    if #calls < #reading.served then
        print(("The filters leave %s."):format(report.amount(calls)))
    end
    return calls, workloads
end

--- Counts what did not pass among this run's candidates, and shows a few that were wrong.
---@param run TuningRun
---@return boolean baselines_stand
local function print_setbacks(run)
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

---@param run TuningRun
local function print_winners(run)
    local tuned = {}
    for _, contest in ipairs(run.contests) do
        tuned[contest.routine .. contest.element.name .. native.encode(contest.tuning.shape)] = true
    end
    local winners = lists.filter(run.ledger:run("winners"), function(winner)
        return winner.device == run.ledger.device_name and tuned[winner.routine .. winner.type .. winner.shape]
    end)
    winner_table.print("table", leaders.annotate(run.ledger.store, winners))
    local scaled_down = #lists.pluck(winners, "gate_detail")
    if scaled_down > 0 then
        local note = "For %d winners the gate skipped cases that do not fit into --max-memory; `detail` names them."
        print(note:format(scaled_down))
    end
    if #winners < #run.contests then
        print(("%d of %d shapes have no winner."):format(#run.contests - #winners, #run.contests))
    end
end

---@param calls Call[]
---@param options table
---@return fun(run: TuningRun, called: Workload[], deadline?: number): boolean
local function workload_first(calls, options)
    return function(run, called, deadline)
        local errands = plan_errands(run, called, calls)
        local finished = schedule(run, errands, deadline)
        print_winners(run)
        report.print_gains(run, errands)
        if finished and deadline then
            print("The rest of the budget goes to the standard shapes of these routines.")
            local own_contests = run.contests
            finished = run:hold_rounds(standard_shapes(run.facts, called, options), deadline)
            print_winners(run)
            lists.extend(run.contests, own_contests)
        end
        return finished
    end
end

---@param options table
---@return integer
local function tune(options)
    local deadline = options.budget and native.now() + options.budget
    local devices = devices_called(options.device)
    local calls, called
    if options.workload then
        calls, called = wanted_calls(options)
    end
    local workloads = lists.map(devices, function(facts)
        return called or workloads_for(facts, options)
    end)
    local builder <close> = Builder.new(options)
    local store <close> = Store.open(options.db or "hone.db", "write")
    local code = 0
    for i, facts in ipairs(devices) do
        local share = deadline and native.now() + (deadline - native.now()) / (#devices - i + 1)
        local conduct = calls and workload_first(calls, options)
        local run, finished = Run.tune(store, builder, facts, workloads[i], options, share, conduct)
        if not calls then
            print_winners(run)
        end
        if not print_setbacks(run) then
            errors.warn("a baseline was rejected, so nothing can ship for this device")
            code = 1
        end
        if not finished then
            print("The budget ran out; the same command goes on from here.")
        end
    end
    io.stderr:write(("compiled %d variants; results are in %s\n"):format(builder.compiled, store.path))
    return code
end

---@type Command
return {
    summary = "Check and time variants on a device (host, hip:N, cuda:N or all), into the database.",
    takes_routines = true,
    options = cli_options.of(
        { "quick", "budget", "workload", "db", "max-memory", "timeout", "gentle", "retry", "retime", "vendor" },
        cli_options.FILTERS,
        cli_options.COMPILING
    ),
    example = "hone tune potrf --type s,d --budget 10m",
    run = tune,
}
