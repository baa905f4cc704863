-- Times kernels inside a worker. Every run has its inputs restored and the caches flushed.

local checks = require("tuning_db.gate.checks")
local lists = require("generator.lists")
local native = require("native")
local problems = require("tuning_db.gate.problems")
local ranking = require("tuning_db.tuner.ranking")
local targets = require("generator.targets")
local tasks = require("tuning_db.support.tasks")

local SCREENING_SAMPLES, FINAL_SAMPLES, VENDOR_SAMPLES = 5, 15, 7

-- A vendor's library loads its kernels on first use, from files of gigabytes.
local VENDOR_SECONDS = 120

-- A candidate this many times slower than the best gets no second sample.
local HOPELESS = 1.5

-- A GPU that also drives a display must be given back within a few frames.
local GENTLE_LAUNCH_US, GENTLE_PROBE_SHARE = 50000, 16

local PEAK_LAUNCH_US = 1000

local timing = {}

--- How the detail of a candidate ends that a gentle run has skipped.
timing.TOO_LONG = "which only --no-gentle allows"

--- Twice the GPU's last cache at least, and more than a CPU core's own.
---@param bench Bench
---@return integer
function timing.flush_bytes(bench)
    local facts = bench.facts
    local least = (bench.is_host and 4 or facts.integrated and 64 or 256) << 20
    local cache = math.max(facts.l2_bytes, targets.of_device(facts).last_cache_bytes or 0)
    return math.min(math.max(least, 2 * cache), bench.max_bytes // 4)
end

--- The other workers of a crowd keep off the GPU until this is closed.
---@return table
local function alone_on_gpu()
    native.claim_gpu()
    return tasks.on_close(native.leave_gpu)
end

---@class TimedProblem: Problem
---@field timed_inputs? string[] in place of the plain one, where the speed depends on the data

--- A sample of a shape's time is the mean of one run on each of these.
---@param bench Bench
---@param shape Shape
---@return Case[]
local function timed_cases(bench, shape)
    local problem = problems.of(bench.kernel) --[[@as TimedProblem]]
    return lists.map(problem.timed_inputs or { problem.plain_input }, function(input)
        local case = { shape = shape, input = input, items = shape[bench.kernel.extent] or 1 }
        return problems.on_example(bench.kernel, case)
    end)
end

---@param times_by_case number[][]
---@return number[] as many as the case with the fewest has
local function means(times_by_case)
    local samples = {}
    for _, times in ipairs(times_by_case) do
        for i = 1, math.min(table.unpack(lists.map(times_by_case, rawlen))) do
            samples[i] = (samples[i] or 0) + times[i] / #times_by_case
        end
    end
    return samples
end

--- Times a part of the batch to see whether all of it would hold the device too long.
---@param bench Bench
---@param case Case
---@return Finding? objection
local function probe_launch(bench, case)
    local part = lists.merge(case, { items = math.max(1, case.items // GENTLE_PROBE_SHARE) })
    local trial <close>, skip = bench:trial(part)
    local finding = skip or bench:run(assert(trial), part, {})
    if finding.status ~= "passed" then
        return finding
    end
    local expected = finding.time_us * case.items / part.items
    if expected > GENTLE_LAUNCH_US then
        local detail = ("one launch would take about %.0f ms, %s"):format(expected / 1000, timing.TOO_LONG)
        return { status = "skipped", detail = detail }
    end
end

--- The first run warms up, and its result is checked too.
---@param bench Bench
---@param case Case
---@param samples integer
---@param hopeless_us number one sample is enough of a run that takes longer
---@return Finding
---@return number[] times
local function sample(bench, case, samples, hopeless_us)
    local trial <close>, skip = bench:trial(case, timing.flush_bytes(bench))
    local checked, times = skip or bench:run(assert(trial), case, {}, "ends"), {}
    local _ <close> = alone_on_gpu()
    while checked.status == "passed" and #times < samples do
        local run = bench:run(assert(trial), case, {})
        if run.status ~= "passed" then
            return run, times
        end
        times[#times + 1] = run.time_us
        if math.min(checked.time_us, table.unpack(times)) > hopeless_us then
            break
        end
    end
    return checked, times
end

--- The quick check, then a few samples.
---@param bench Bench
---@param request {shape: Shape, best_us?: number, gentle?: boolean, samples?: integer, indirect?: boolean}
---@return Finding
function timing.screen(bench, request)
    local finding, cases, times = checks.quick(bench, request.shape), timed_cases(bench, request.shape), {}
    local hopeless_us = HOPELESS * #cases * (request.best_us or math.huge)
    for i, case in ipairs(cases) do
        case.indirect = request.indirect and true
        local objection = finding.status ~= "passed" and finding or request.gentle and probe_launch(bench, case)
        if objection then
            return objection
        end
        finding, times[i] = sample(bench, case, request.samples or SCREENING_SAMPLES, hopeless_us)
    end
    return finding.status == "passed" and lists.merge(finding, ranking.summarise(means(times))) or finding
end

--- Times the attached kernels in turns, so that drifting clocks and temperature touch all alike.
---@param bench Bench
---@param count integer
---@param case Case
---@return Finding? failure
---@return number[][] times of each kernel
local function take_turns(bench, count, case)
    local trial <close>, skip = bench:trial(case, timing.flush_bytes(bench))
    local _ <close> = alone_on_gpu()
    local times = {}
    for round = 0, FINAL_SAMPLES do
        for turn = 1, count do
            local position = (round + turn) % count + 1
            local run = skip or bench:pin(position) or bench:run(assert(trial), case, {})
            if run.status ~= "passed" then
                return run, times
            end
            times[position] = times[position] or {}
            times[position][round] = run.time_us -- round 0 warms up, and is not part of the list
        end
    end
    return nil, times
end

---@param bench Bench
---@param count integer of the attached kernels
---@param shape Shape
---@return Finding finding with `timings`, one per kernel, if all passed
function timing.compare(bench, count, shape)
    local times_by_case, timings = {}, {}
    for i, case in ipairs(timed_cases(bench, shape)) do
        local failure, times = take_turns(bench, count, case)
        if failure then
            return failure
        end
        times_by_case[i] = times
    end
    for position = 1, count do
        timings[position] = ranking.summarise(means(lists.pluck(times_by_case, position)))
    end
    return { status = "passed", timings = timings }
end

-- A step without a culprit ends the run if it crashes or hangs.
local LOADING_VENDOR = { doing = "loading the vendor's library", seconds = VENDOR_SECONDS }

---@param bench Bench
---@param _ table
---@param announce fun(step: table)
---@return Finding
function timing.find_vendor(bench, _, announce)
    announce(LOADING_VENDOR)
    bench.device:require_vendor()
    return { status = "passed" }
end

--- Times the pinned kernel and the vendor's function in turns, on the same operands in the form that it takes.
---@param bench Bench
---@param request {shape: Shape}
---@param announce fun(step: table)
---@return table finding with `vendor`, unless that has no function for such a call
function timing.against_vendor(bench, request, announce)
    local case, kernel = timed_cases(bench, request.shape)[1], bench.kernel
    announce(LOADING_VENDOR)
    local rival <close>, name, is_indirect =
        bench.device:new_rival(kernel.routine, kernel.element.name, bench:arguments(case))
    if not rival then
        return { status = "passed" }
    end
    case.indirect = is_indirect
    local trial <close>, skip = bench:trial(case, timing.flush_bytes(bench))
    local ours, theirs = {}, {}
    for round = 0, VENDOR_SAMPLES do
        local own = skip or bench:run(assert(trial), case, {})
        announce({ culprit = name, doing = name, seconds = VENDOR_SECONDS })
        local vendors = own.status == "passed" and assert(trial):run(rival) or own
        if vendors.status ~= "passed" then
            return vendors
        end
        ours[round], theirs[round] = own.time_us, vendors.time_us -- round 0 warms up
    end
    local vendor =
        { name = name, time_us = ranking.summarise(theirs).time_us, beside_us = ranking.summarise(ours).time_us }
    return { status = "passed", vendor = vendor }
end

--- The operations in a microsecond of the pinned `peak` kernel, on launches that grow to a few milliseconds.
---@param bench Bench
---@param request {operations_per_round: integer}
---@return table
function timing.peak(bench, request)
    local blocks, rounds, best = bench.facts.units * (bench.is_host and 1 or 16), 16, 0
    for _ = 1, 8 do
        local microseconds = bench.device:time_arithmetic(bench.kernel.element.name, blocks, rounds)
        best = math.max(best, blocks * rounds * request.operations_per_round / math.max(microseconds, 1))
        rounds = rounds * (microseconds < PEAK_LAUNCH_US and 4 or 1)
    end
    return { status = "passed", flops_per_us = best }
end

return timing
