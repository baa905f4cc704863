-- One tuning run on one kind of device: sets up a search for each shape, and shares the budget between the searches
-- and the finals.

local Crowd = require("tuning_db.tuner.crowd")
local History = require("tuning_db.tuner.history")
local HostGate = require("tuning_db.gate.host_gate")
local Ledger = require("tuning_db.tuner.ledger")
local ShapeSearch = require("tuning_db.tuner.shape_search")
local Team = require("tuning_db.tuner.team")
local add_imported = require("tuning_db.families.imported")
local callees = require("tuning_db.tuner.callees")
local comparison = require("tuning_db.tuner.vendor.comparison")
local errors = require("tuning_db.support.errors")
local exploration = require("tuning_db.tuner.exploration")
local footprint = require("tuning_db.tuner.footprint")
local run_finals = require("tuning_db.tuner.finals")
local lists = require("generator.lists")
local measure_peaks = require("tuning_db.tuner.peaks")
local native = require("native")
local shards = require("tuning_db.tuner.shards")
local space = require("generator.space")
local targets = require("generator.targets")
local tasks = require("tuning_db.support.tasks")
local tune_in_order = require("tuning_db.tuner.order")

-- The finals and the gate are left this share of the time, or less once they have shown that they need less.
-- What they do not use is shared out again.
local FINALS_SHARE = 0.5
local SHORTEST_ROUND_SECONDS = 1

---@class TuningOptions
---@field quick? boolean
---@field budget? number seconds
---@field evaluations? integer the most candidates on a shape
---@field iters? integer the samples of a candidate in the search
---@field gentle? boolean
---@field no_gentle? boolean
---@field no_records? boolean
---@field retry? boolean
---@field retime? boolean
---@field remeasure? boolean
---@field vendor? boolean
---@field timeout? number
---@field max_memory? integer
---@field finals? boolean
---@field shard? Shard
---@field shard_label? string what a shard's run says of itself in the database
---@field out? string

---@class Workload the shapes to tune of one family in one type
---@field family Family
---@field type string
---@field shapes TuningShape[]
---@field variants? Variant[] filled in by the run
---@field weight? number how much of a budget its shapes deserve, at most 1
---@field hand? table<Variant, boolean> the variants that take part, if not all

---@class TuningRun
---@field facts DeviceFacts
---@field options TuningOptions
---@field is_gentle boolean
---@field builder Builder
---@field host_gate HostGate
---@field pool Team a worker on each GPU
---@field crowd? Crowd more of them, on a single GPU
---@field ledger Ledger
---@field copy_bytes_per_us number
---@field searches ShapeSearch[]
---@field earlier_winners table[]
---@field recorded_callees? fun(variants: Variant[]): {shape: Shape, covers: Ranges, variant: Variant}[]
---@field history History
---@field in_gate table<Variant, boolean>
---@field private is_cleared table<integer|string, boolean> by the id of a problem or a variant
local Run = {}
Run.__index = Run

--- Waits, as a task, for a worker that checks and times candidates.
---@param search? ShapeSearch whose shape it will time
---@return Turn|Seat
function Run:acquire_worker(search)
    if not self.crowd then
        return self.pool:acquire()
    end
    return self.crowd:acquire(search and footprint.on_host(search.baseline.family, search.tuning.shape, search.element))
end

--- The database's rows for the search's candidates as they are now. A rejected variant has no time.
---@param search ShapeSearch
---@return {id: string, variant: Variant, status: string, time_us?: number, spread_us?: number, origin?: integer}[]
function Run:measurements(search)
    local rows, is_measured = self.ledger:run("measurements", { problem = search.problem }), {}
    for _, row in ipairs(rows) do
        is_measured[row.name] = true
    end
    local by_id = self.builder:identify_all(lists.filter(search.candidates, function(variant)
        return is_measured[variant.name]
    end))
    local origins = {}
    for _, row in ipairs(self.ledger:run("origins", { problem = search.problem })) do
        origins[row.variant] = row.run
    end
    return lists.map(rows, function(row)
        row.origin = origins[row.variant]
        row.id, row.variant, row.time_us = row.variant, by_id[row.variant], row.rejected == 0 and row.time_us or nil
        return row.variant and row
    end)
end

--- Once for each shape and variant, so that what fails in this run is not tried over and over.
---@private
---@param search ShapeSearch
function Run:forget_old_setbacks(search)
    for _, row in ipairs(self:measurements(search)) do
        if not self.is_cleared[row.id] then
            self.ledger:forget_setbacks(row.id, self.options.retry)
        end
        self.is_cleared[row.id] = true
    end
end

--- So that the views can tell the results of earlier builds from those that still count.
---@private
---@param search ShapeSearch
---@param by_name table<string, Variant> all of its family
function Run:note_present_builds(search, by_name)
    for _, row in ipairs(self.ledger:run("measurements", { problem = search.problem })) do
        local present = by_name[row.name] and self.builder:identify(by_name[row.name]) or ""
        if present ~= row.variant then
            self.ledger:run("put_build", { routine = search.routine, name = row.name, variant = present })
        end
    end
end

--- Starts from what the database knows, so that nothing is measured twice.
---@param workloads Workload[]
---@param options? TuningOptions in place of the run's
function Run:set_up_searches(workloads, options)
    local deal = self.options.shard and shards.dealer(self.options.shard)
    local device_seconds = {}
    for _, search in ipairs(self.searches or {}) do
        device_seconds[search.problem] = search.device_seconds
    end
    self.searches, self.earlier_winners = {}, self.ledger:run("winners")
    self.ledger.store:transaction(function()
        for _, workload in ipairs(workloads) do
            local variants, by_name = assert(workload.variants), {}
            for _, variant in ipairs(variants) do
                by_name[variant.name] = variant
            end
            for _, tuning in ipairs(workload.shapes) do
                local problem = self.ledger:add_problem(workload.family, variants[1].element, tuning.shape)
                local hand = deal and deal(variants, tuning) or workload.hand
                local search = ShapeSearch.new(problem, variants, tuning, options or self.options, hand)
                search.weight = workload.weight or search.weight
                search.device_seconds = device_seconds[problem] or search.device_seconds
                self.searches[#self.searches + 1] = search.candidates[1] and search or nil
                if not self.is_cleared[problem] then
                    self:forget_old_setbacks(search)
                    self:note_present_builds(search, by_name)
                end
                self.is_cleared[problem] = true
            end
        end
    end)
    for _, search in ipairs(self.searches) do
        for _, row in ipairs(self:measurements(search)) do
            search:report(row.variant, row.time_us)
        end
    end
end

--- All that a shard does: its times are not those of the other shards' devices, so it names no winner.
---@param workloads Workload[]
---@param deadline? number
---@return boolean finished
function Run:search(workloads, deadline)
    self:set_up_searches(workloads)
    local searched = exploration.explore(self, deadline)
    self.builder:cancel()
    return searched
end

---@param workloads Workload[]
---@param deadline? number
---@param options? TuningOptions in place of the run's
---@return boolean finished
function Run:tune_in_rounds(workloads, deadline, options)
    local finals_seconds = math.huge
    repeat
        self:set_up_searches(workloads, options)
        self.searches = lists.filter(self.searches, function(search)
            return search.tried > 0 or not self.options.finals
        end)
        local search_deadline = deadline
            and deadline - math.min(finals_seconds, FINALS_SHARE * (deadline - native.now()))
        local searched = exploration.explore(self, search_deadline)
        self.builder:cancel()
        local started = native.now()
        local settled = run_finals(self, deadline)
        finals_seconds = 2 * (native.now() - started) + SHORTEST_ROUND_SECONDS
        if searched or not settled then
            return searched and settled
        end
    until deadline - native.now() < SHORTEST_ROUND_SECONDS
    return false
end

Run.tune_in_order = tune_in_order

--- A mistake in a user's kernel is told at once, not after every candidate has failed for it.
---@param builder Builder
---@param baseline Variant
local function require_build(builder, baseline)
    tasks.run(1, function()
        local _, rejection = builder:kernel(baseline)
        if rejection then
            errors.fail("the baseline, %s, does not compile:\n%s", baseline.name, rejection.detail)
        end
    end)
end

--- Tunes, and returns the run for its results.
---@param store Store
---@param builder Builder
---@param gpus DeviceFacts[] identical ones
---@param workloads Workload[]
---@param options TuningOptions
---@param deadline? number
---@param conduct? fun(run: TuningRun, workloads: Workload[], deadline?: number): boolean in place of tune_in_order
---@return TuningRun run
---@return boolean finished false if the budget ran out first
function Run.tune(store, builder, gpus, workloads, options, deadline, conduct)
    local facts = gpus[1]
    local target = targets.of_device(facts)
    local compiler = builder:compiler(target)
    local host_gate <close> = HostGate.new(builder, options)
    -- Nodes that share a cache have GPUs at the same addresses.
    local pool <close> = Team.new(gpus, ("%s/device-%s"):format(builder.cache, Ledger.boot()), options)
    local run = setmetatable({
        facts = facts,
        options = options,
        is_gentle = options.gentle or facts.integrated and not options.no_gentle,
        builder = builder,
        host_gate = host_gate,
        pool = pool,
        in_gate = {},
        is_cleared = {},
    }, Run)
    local descriptions = pool:roll_call({ action = "describe" })
    run.copy_bytes_per_us = descriptions[pool.gpus[1]].bytes_per_us
    local is_task = (options.shard or options.finals or options.out) ~= nil
    run.ledger = Ledger.begin(store, builder, pool, {
        compiler = compiler.version,
        descriptions = descriptions,
        part = options.shard_label or gpus[2] and ("one of %d GPUs"):format(#gpus) or nil,
        is_task = is_task,
    })
    run.history = History.new(store, run.ledger.device_name, facts.architecture)
    builder.rules_for = callees.winners(run)
    pool.suspects, pool.is_wary = run.ledger.suspects, is_task or #gpus > 1
    -- A crowd would blur which variant has broken a GPU, and could neither be gentle nor keep to a limit on memory.
    local may_crowd = facts.backend ~= "host" and not (pool.is_wary or run.is_gentle or options.max_memory)
    local max_bytes = descriptions[pool.gpus[1]].max_bytes
    local crowd <close> = may_crowd and Crowd.new(pool, Crowd.memory(max_bytes), builder.jobs, options) or nil
    run.crowd = crowd
    if options.vendor then
        comparison.require_library(run)
    end
    measure_peaks(run, target)
    add_imported(store, lists.pluck(workloads, "family"))
    for _, workload in ipairs(workloads) do
        workload.variants = space.variants(workload.family, workload.type, target)
        if not workload.family.is_built_in then
            require_build(builder, space.baseline(workload.variants))
        end
    end
    return run, (conduct or Run.tune_in_order)(run, workloads, deadline)
end

return Run
