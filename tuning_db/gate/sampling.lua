-- A call that is too large for the host executor, as when a kernel's sizes are compiled in. Some of its blocks run on
-- the whole arrays. All their accesses are watched, and what they write is judged wherever there is an answer.

local baseline = require("tuning_db.gate.reference.baseline")
local gate_shapes = require("tuning_db.gate.generic.shapes")
local layout = require("tuning_db.gate.layout")
local lists = require("generator.lists")
local native_family = require("native_family")
local sizes = require("generator.families.sizes")
local value_types = require("generator.value_types")

-- In basic blocks of the kernel's code: a sample, which is watched in a few seconds; a brief one, for the baseline's
-- answers and for further layouts; and the most for one block.
local SAMPLE_STEPS, BRIEF_STEPS, BLOCK_STEPS = 1 << 27, 1 << 25, 1 << 29

-- The executor's limit; and the two ends with a neighbour in x and in y, which a sample has unless its blocks are slow.
local MOST_BLOCKS, ENOUGH_BLOCKS = 24, 4

-- A call runs whole after all if it has no more steps than a sample, and no more work than this.
local WHOLE_WORK = 1 << 24

-- A reference is not even tried on more operations.
local MOST_REFERENCE_FLOPS = 1 << 36

-- The host holds each array about five times, and a trial's limit is a quarter of what is free.
local MEMORY_SHARE = 0.5

local SECONDS = 120

-- What is wrong even if other blocks would have finished the results.
local DAMAGE = { out_of_bounds = true, input_changed = true }

local sampling = {}

--- The first and the last block, their neighbours, the other corners, and pairs in between. The places are shares of
--- the grid, so that another variant's blocks write some of the same outputs.
---@param grid integer[]
---@return integer[] blocks counted over all axes, the most telling first
function sampling.blocks_of(grid)
    local blocks = {}
    ---@param shares number[]
    ---@param axis? integer along which its neighbour is meant
    local function add(shares, axis)
        local block = 0
        for i = #grid, 1, -1 do
            local place = math.min(math.floor(shares[i] * grid[i]), grid[i] - 1)
            local step = i ~= axis and 0 or place + 1 < grid[i] and 1 or place > 0 and -1 or 0
            block = block * grid[i] + place + step
        end
        table.insert(blocks, block)
    end
    add({ 0, 0, 0 })
    add({ 1, 1, 1 })
    for _, share in ipairs({ 0, 1 }) do
        for axis = 1, 3 do
            add({ share, share, share }, axis)
        end
    end
    for corner = 1, 6 do
        add({ corner & 1, corner >> 1 & 1, corner >> 2 })
    end
    for seed = 1, MOST_BLOCKS do
        -- Multiples of irrational numbers spread evenly.
        local shares = { seed * 0.8191725 % 1, seed * 0.6710436 % 1, seed * 0.5497005 % 1 }
        add(shares)
        add(shares, seed % 2 + 1)
    end
    return lists.unique(blocks)
end

--- The grid of the largest launch, and whether there are others.
---@param kernel Kernel
---@param shape Shape
---@param limit? integer
---@return integer[] grid
---@return boolean has_stages
local function grid_of(kernel, shape, limit)
    local largest, total, launches = gate_shapes.blocks_at(kernel, shape)
    local launch = lists.find(launches, "blocks", largest) or { grid = {} }
    local most = launch.kernel and launch.kernel.loops and limit or math.maxinteger
    local grid = lists.map({ 1, 2, 3 }, function(axis)
        return math.min(math.floor(launch.grid[axis] or 1), most)
    end)
    return grid, total > largest or not launch.kernel
end

--- A limit on the grid at which each block takes three turns.
---@param kernel Kernel
---@param shape Shape
---@return integer?
function sampling.forced_grid(kernel, shape)
    return gate_shapes.loops(kernel) and (math.max(table.unpack((grid_of(kernel, shape)))) + 2) // 3 or nil
end

---@class Sample
---@field case Case with its blocks
---@field total integer the blocks of the grid
---@field steps number of one
---@field obstacle? string why its results cannot be judged

--- The steps of a kernel's first block, by shape and limit on the grid.
---@type table<Kernel, table<string, integer?>>
local measured = setmetatable({}, { __mode = "k" })

--- Runs the pinned kernel's first block, to choose as many as can be afforded. At a shape that it has had, in another
--- layout, the sample is brief.
---@param bench Bench
---@param trial Trial
---@param case Case
---@param settings RunSettings
---@param is_brief? boolean
---@return Sample
---@return Finding
local function choose(bench, trial, case, settings, is_brief)
    local grid, has_stages = grid_of(bench.kernel, case.shape, settings.grid)
    local known, key = measured[bench.kernel] or {}, lists.assignments(case.shape) .. " " .. (settings.grid or "")
    local finding, steps = { status = "passed" }, known[key]
    is_brief = is_brief or steps ~= nil
    if not steps then
        finding, steps = bench:run(trial, lists.merge(case, { blocks = { 0 }, most_steps = BLOCK_STEPS }), settings)
    end
    measured[bench.kernel], known[key] = known, steps
    local affordable = steps and (is_brief and BRIEF_STEPS or SAMPLE_STEPS) // math.max(steps, 1) or 0
    local fewest = (affordable >= 2 and ENOUGH_BLOCKS or 2) // (is_brief and 2 or 1)
    local blocks = table.move(sampling.blocks_of(grid), 1, math.min(math.max(affordable, fewest), MOST_BLOCKS), 1, {})
    return {
        case = lists.merge(case, { blocks = blocks, most_steps = 2 * BLOCK_STEPS }),
        total = grid[1] * grid[2] * grid[3],
        steps = steps or math.huge,
        obstacle = has_stages and "they pass through several launches"
            or not steps and "only a twin shows whether its blocks share them"
            or nil,
    },
        finding
end

---@param bench Bench
---@param trial Trial
---@param sample Sample
---@param settings RunSettings
---@return Finding
local function run(bench, trial, sample, settings)
    local finding, _, has_global_atomics = bench:run(trial, sample.case, settings)
    sample.obstacle = sample.obstacle or has_global_atomics and "its blocks work on them together" or nil
    return finding
end

--- Has a sample of the baseline's blocks give the answers.
---@param bench Bench
---@param trial Trial
---@param case Case
---@return Finding? rejection
local function learn(bench, trial, case)
    local _, objection = baseline.consult(bench, case, (layout.scalars(bench.kernel, case)), function(own)
        local sample, finding = choose(bench, trial, own, {}, true)
        finding = finding.status == "passed" and run(bench, trial, sample, {}) or finding
        return finding.status == "passed" and not sample.obstacle and baseline.learn(trial) or finding
    end)
    return objection and objection.status ~= "skipped" and objection or nil
end

--- With the reference's answers, if it gives them soon.
---@param bench Bench
---@param case Case
---@return Trial?
---@return string? obstacle
local function trial_of(bench, case)
    local kernel = bench.kernel
    local flops = kernel.flops and sizes.evaluate(kernel.arguments, kernel.flops, case.shape) or 0
    local has_reference = kernel.judging.reference_file and kernel.is_twin
    local trial = has_reference
        and flops <= MOST_REFERENCE_FLOPS
        and bench:trial(lists.merge(case, { is_speculative = true }))
    return trial or bench:trial(lists.merge(case, { is_unsolved = true })),
        not trial and has_reference and "the reference is too slow or fails at this size" or nil
end

--- Judges what the sample has written, and runs it in the other order, which must give the same bits.
---@param inspection Inspection
---@param trial Trial
---@param sample Sample
---@param options CheckOptions
---@return Finding
---@return string outcome
local function judge(inspection, trial, sample, options)
    local bench, judging = inspection.bench, assert(inspection.kernel.judging)
    local first = trial:inspect()
    local written, judged = native_family.sample_counts()
    local doing = bench:describe(sample.case, options)
    first = sample.obstacle and not DAMAGE[first.status] and { status = "passed", digest = first.digest }
        or lists.merge(first, { detail = first.detail and doing .. ": " .. first.detail })
    if first.status == "passed" and options.schedules and not judging.is_unordered then
        local settings = { grid = options.grid, schedule = inspection.SCHEDULES[1], unwatched = true }
        local other = bench:run(trial, sample.case, settings)
        if other.status ~= "passed" then
            return other, ""
        elseif trial:inspect().digest ~= first.digest then
            local detail = "the result depends on the order in which threads run; "
                .. bench:describe(sample.case, settings)
            return { status = "race", detail = detail .. inspection:advice_on_order(first, first) }, ""
        end
    end
    return first,
        sample.obstacle and "their results were not judged, since " .. sample.obstacle
            or judged == 0 and "their results were not judged"
            or ("%d of the %d numbers that they wrote were judged"):format(judged, written)
end

--- Without memory for the arrays, or time for more.
---@param inspection Inspection
---@param case Case
---@return Finding
function sampling.probe(inspection, case)
    local kernel = inspection.kernel
    local takes_constants = kernel.judging.is_compared
        and not (kernel.judging.makes_inputs or kernel.judging.skips.random)
    if not (kernel.is_twin and takes_constants) then
        return { status = "skipped", detail = lists.assignments(case.shape) .. " is too large for the host" }
    end
    local blocks = table.move(sampling.blocks_of((grid_of(kernel, case.shape))), 1, MOST_BLOCKS, 1, {})
    return (inspection.bench:probe({ shape = case.shape, input = "constant", items = 1, blocks = blocks }))
end

--- The first that an inspection gets is its note.
---@param inspection Inspection
---@param case Case
---@param format string
---@param ... any
local function note(inspection, case, format, ...)
    inspection.notes.sampled = inspection.notes.sampled
        or ("%s is too large for the host: %s"):format(lists.assignments(case.shape), format:format(...))
end

---@param inspection Inspection
---@param case Case
---@param options CheckOptions
---@return Finding? finding none if the call is short enough to run whole
function sampling.check(inspection, case, options)
    local bench, kernel = inspection.bench, inspection.kernel
    case =
        lists.merge(case, { is_sampled = true, seconds = SECONDS, has_stages = select(2, grid_of(kernel, case.shape)) })
    local bytes = sizes.total(kernel.arguments, case.shape, function(operand)
        return (value_types(operand.type, kernel.element) or { bytes = 1 }).bytes
    end)
    if bytes > MEMORY_SHARE * bench.max_bytes then
        note(inspection, case, "it lacks the memory, so a few blocks only started there, on constant inputs")
        return sampling.probe(inspection, case)
    end
    local trial <close>, unanswered = trial_of(bench, case)
    if not trial then
        return { status = "skipped", detail = bench:describe(case) .. ": the host has no memory left for it" }
    end
    local sample, finding = choose(bench, trial, case, options)
    local blocks = select(2, gate_shapes.blocks_at(kernel, case.shape))
    local is_short = sample.steps * blocks <= SAMPLE_STEPS
    if finding.status == "passed" and is_short and not unanswered and sizes.work(kernel, case.shape) <= WHOLE_WORK then
        return nil
    end
    sample.obstacle = sample.obstacle or not kernel.judging.is_compared and "a judge needs all of them" or unanswered
    local asks_baseline = not sample.obstacle and kernel.judging.baseline and baseline.is_needed(kernel)
    finding = finding.status == "passed"
            and (asks_baseline and learn(bench, trial, case) or run(bench, trial, sample, options))
        or finding
    if finding.status == "skipped" then
        note(inspection, case, "its blocks did not end there, so only their first accesses were watched")
        return { status = "passed" }
    end
    local outcome = "their results were not judged, since " .. (sample.obstacle or "")
    if finding.status == "passed" and kernel.judging.is_compared then
        finding, outcome = judge(inspection, trial, sample, options)
    end
    note(inspection, case, "only %d of its %d blocks ran there, and %s", #sample.case.blocks, sample.total, outcome)
    return finding
end

return sampling
