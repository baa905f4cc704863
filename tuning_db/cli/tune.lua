local Builder = require("tuning_db.compile.builder")
local Run = require("tuning_db.tuner.run")
local Status = require("tuning_db.cli.cluster.status")
local campaign = require("tuning_db.cli.cluster.campaign")
local choices = require("tuning_db.cli.common.choices")
local cli_options = require("tuning_db.cli.common.options")
local errors = require("tuning_db.support.errors")
local in_force = require("tuning_db.ship.in_force")
local kinds = require("tuning_db.cli.cluster.kinds")
local lists = require("generator.lists")
local native = require("native")
local plan_errands = require("tuning_db.cli.workload.plan")
local read_workload = require("tuning_db.cli.workload.reader")
local report = require("tuning_db.cli.workload.report")
local results = require("tuning_db.cli.tune_results")
local schedule = require("tuning_db.cli.workload.schedule")
local shard_commands = require("tuning_db.cli.cluster.shard_commands")
local space = require("generator.space")
local targets = require("generator.targets")
local task_databases = require("tuning_db.cli.cluster.task_databases")
local with_earlier_winners = require("tuning_db.tuner.earlier_winners")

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
        local objection = "%s is not tuned at %s: no tuned shape covers it, so the baseline runs there"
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
    errors.check(calls[1], "the routines, types and sizes that you gave match no call in " .. reading.path)
    if #calls < #reading.served then
        print(("The filters leave %s."):format(report.amount(calls)))
    end
    return calls, workloads
end

---@param run TuningRun
---@param workloads Workload[]
---@param deadline? number
---@return boolean finished
local function tune_standard_shapes(run, workloads, deadline)
    -- With --remeasure the earlier winners are all that is timed.
    local defended = run.options.remeasure and workloads or in_force.with_incumbents(run, workloads)
    return (run.options.shard and run.search or run.tune_in_order)(run, defended, deadline)
end

---@param calls Call[]
---@param options table
---@return fun(run: TuningRun, called: Workload[], deadline?: number): boolean
local function workload_first(calls, options)
    return function(run, called, deadline)
        local errands = plan_errands(run, called, calls)
        local finished = schedule(run, errands, deadline)
        report.print_gains(run, errands)
        if finished and (deadline or options.finals) then
            if deadline then
                print("The rest of the budget goes to the standard shapes of these routines.")
            end
            local own_searches = run.searches
            local standard = in_force.with_incumbents(run, standard_shapes(run.facts, called, options))
            finished = run:tune_in_rounds(standard, deadline)
            lists.extend(run.searches, own_searches)
        end
        return finished
    end
end

--- A shard has no time of what runs now, so it weighs the calls by the guess.
---@param calls Call[]
---@param options table
---@return fun(run: TuningRun, called: Workload[], deadline?: number): boolean
local function workload_shard(calls, options)
    return function(run, called, deadline)
        local errands = lists.filter(plan_errands(run, called, calls), function(errand)
            return errand.workload
        end)
        local weighed = lists.map(errands, function(errand)
            return lists.merge(errand.workload, { weight = errand.guess_us / errands[1].guess_us })
        end)
        local finished, own_searches = run:search(weighed, deadline), run.searches
        if finished and deadline then
            finished = tune_standard_shapes(run, standard_shapes(run.facts, called, options), deadline)
            lists.extend(run.searches, own_searches)
        end
        return finished
    end
end

---@param run TuningRun
---@param finished boolean
---@param options table
---@return {baselines_stand: boolean, has_winners: boolean, is_stuck: boolean}
local function print_outcome(run, finished, options)
    local baselines_stand, is_held_back = results.print_setbacks(run)
    if not baselines_stand then
        errors.warn("a baseline was rejected, so nothing can ship for %s", run.ledger.device_name)
    end
    local has_winners = not options.shard and results.print_routines(run)
    -- What lacked memory may find it next time, but the same run would be as gentle again.
    local is_stuck = finished and is_held_back and not (has_winners or options.shard)
    if not finished then
        print("The budget ran out; run the same command again to continue.")
    elseif is_stuck then
        errors.warn("every candidate is too slow for a gentle run, so there is no winner: run it with --no-gentle")
    end
    return { baselines_stand = baselines_stand, has_winners = has_winners, is_stuck = is_stuck }
end

---@param options table
---@return integer
local function tune_here(options)
    local deadline, status = options.budget and native.now() + options.budget, Status.open(options.status)
    local found = kinds.called(options.device)
    local chosen = options.kind and { lists.find(found, "name", options.kind) } or found
    status:update({ devices = lists.pluck(chosen, "name") })
    if not chosen[1] then
        errors.fail("--kind %s: this machine has only %s", options.kind, table.concat(lists.pluck(found, "name"), ", "))
    end
    options.shard_label = options.shard and shard_commands.label(options)
    local calls, called
    if options.workload then
        calls, called = wanted_calls(options)
    end
    local conduct = calls and (options.shard and workload_shard or workload_first)(calls, options)
        or tune_standard_shapes
    local workloads, builders, jobs = {}, {}, math.ceil((options.jobs or native.cores) / #chosen)
    for _, kind in ipairs(chosen) do
        workloads[kind] = called and lists.map(called, lists.merge) or workloads_for(kind.gpus[1], options)
        builders[kind] = Builder.new(lists.merge(options, { jobs = jobs }))
    end
    local compiled, baselines_stand, all_finished, has_winners, is_stuck = 0, true, true, false, false
    local rows = {}
    local store <close> = task_databases.open(options.db or "hone.db", options.out)
    local all_worked = kinds.each_at_once(chosen, function(kind)
        local builder <close> = builders[kind]
        if options.remeasure then
            workloads[kind] = with_earlier_winners(workloads[kind], store, kind.name, options)
        end
        local run, finished = Run.tune(store, builder, kind.gpus, workloads[kind], options, deadline, function(run, ...)
            in_force.offer_callees(run)
            return conduct(run, ...)
        end)
        local outcome = print_outcome(run, finished, options)
        baselines_stand, is_stuck = baselines_stand and outcome.baselines_stand, is_stuck or outcome.is_stuck
        has_winners = has_winners or outcome.has_winners
        compiled, all_finished = compiled + builder.compiled, all_finished and finished
        lists.extend(rows, options.results and results.rows(run) or {})
        return not next(run.pool.causes)
    end)
    if options.results then
        results.write(options.results, rows)
    end
    io.stderr:write(("compiled %d variants; results are in %s\n"):format(compiled, store.path))
    if options.shard then
        print("A shard picks no winners. Join the shards with `hone merge`, which prints the next step.")
    elseif (has_winners or not baselines_stand) and not options.status then
        results.print_next_command(options, store.path, baselines_stand)
    end
    local code = all_worked and baselines_stand and not is_stuck and 0 or 1
    status:update({ is_complete = all_worked, is_out_of_budget = not all_finished, code = code })
    return code
end

---@param options table
local function refuse_conflicts(options)
    local conflicts = { "slurm shard", "slurm out", "slurm status", "slurm finals", "slurm results", "shard finals" }
    for _, pair in ipairs(lists.extend(conflicts, { "remeasure slurm", "remeasure workload", "remeasure finals" })) do
        local first, second = table.unpack(lists.words(pair))
        if options[first] and options[second] then
            errors.usage("--%s and --%s do not go together", first, second)
        end
    end
    if options.gentle and options.no_gentle then
        errors.usage("--gentle and --no-gentle do not go together")
    elseif options.passed_on and not options.slurm then
        errors.usage("the words after -- are for sbatch, and need --slurm N")
    end
end

---@param options table
---@return integer
local function tune(options)
    refuse_conflicts(options)
    if not options.slurm then
        return tune_here(options)
    end
    -- What can be found wrong without a device should not wait in the queue first.
    choices.typed_families(options)
    Builder.describing(options, targets.host)
    if options.device and options.device ~= "all" then
        local _, cause, is_malformed = native.find_device(options.device)
        if is_malformed then
            errors.usage("%s", cause)
        end
    end
    if options.workload then
        wanted_calls(options)
    end
    local code = campaign(options)
    if code == 0 then
        results.print_next_command(options, options.db or "hone.db", true)
    end
    return code
end

---@type Command
return {
    summary = "Find the fastest correct variant for each shape on a device, and store the results in the database.",
    takes_routines = true,
    passes_on = true,
    options = cli_options.of(
        { "quick", "budget", "workload", "db", "max-memory", "timeout", "gentle", "no-gentle", "retry" },
        { "retime", "remeasure", "vendor", "slurm", "shard", "finals", "out", "status", "kind" },
        { "evaluations", "iters", "results", "no-records" },
        cli_options.FILTERS,
        cli_options.COMPILING
    ),
    helps = {
        ["no-records"] = "do not start from the winners in the built-in records",
        out = "write to this database, which starts as a copy of --db",
        iters = "how many times to time each candidate in the search (default: 5)",
        device = "host, hip:N, cuda:N, or all for every GPU (default: HONE_DEVICE, a GPU, or host)",
    },
    example = "hone tune nrm2 --type s,d --budget 10m",
    run = tune,
}
