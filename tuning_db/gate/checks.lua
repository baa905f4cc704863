-- The gate's checks, as one device runs them on its pinned kernel. docs/gate.md explains them.

local Inspection = require("tuning_db.gate.inspection")
local gate_shapes = require("tuning_db.gate.generic.shapes")
local layout_cases = require("tuning_db.gate.layout_cases")
local lists = require("generator.lists")
local native = require("native")
local notes = require("tuning_db.gate.notes")
local sampling = require("tuning_db.gate.sampling")

local FORCED_GRIDS = { 1, 3, 7 }

-- Left to itself, a launch would not split the items of a batch that fills the device.
local FORCED_PARTS = 3

-- A kernel that computes from NaN poison and writes the same bits back would go unseen. 0x3f is about 0.75.
local FINITE_POISON = 0x3f

local LAYOUTS = {
    { padding = 3, misaligned = 1, poison = FINITE_POISON },
    { padding = 1, indirect = true },
    { tight = true },
    { tight = true, items = 1, poison = FINITE_POISON },
}

-- As in operand.h.
local KINDS_OF_ITEM = 12

local REVERSED = { Inspection.SCHEDULES[1] }

-- Without a race, only atomic operations can make a result depend on the order.
local FEW_SCHEDULES = { Inspection.SCHEDULES[1], Inspection.SCHEDULES[#Inspection.SCHEDULES] }

local LARGE_ADVICE = 'give a size its `most`, or the family `skips = { "large" }`, if no call is so large'

local checks = {}

--- The observer sees a race in any order, so only a kernel that it has not watched is run in reverse as well.
---@param inspection Inspection
---@return Schedule[]?
local function reversal(inspection)
    return not (inspection.kernel.is_twin or inspection.kernel.has_passed_as_twin) and REVERSED or nil
end

---@param inspection Inspection
local function check_accuracy(inspection)
    local problem, kernel = inspection.problem, inspection.kernel
    -- The varied items are plain ones of which some fail, so that a status is checked at every size.
    local input = lists.find(kernel.arguments, "content", "status") and problem.varied_input or problem.plain_input
    for _, shape in ipairs(problem.sweep(inspection.serves, kernel)) do
        inspection:check({ shape = shape, input = input }, { schedules = reversal(inspection) })
        inspection:check({ shape = shape, input = problem.hard_input, items = 1, unwatched = problem.is_oblivious })
    end
end

---@param inspection Inspection
---@param case Case
local function check_grids(inspection, case)
    local loops = gate_shapes.loops(inspection.kernel)
    for _, grid in ipairs(FORCED_GRIDS) do
        -- Two full turns and a ragged third, so that every block meets an item after one of another kind.
        local items = math.max(2 * grid, 4) * inspection.kernel.items_per_block + 1
        inspection:check(lists.merge(case, { items = items }), loops and {
            grid = grid,
            -- The observer has seen the same turns in the smaller grids.
            unwatched = grid == FORCED_GRIDS[#FORCED_GRIDS] and not inspection.problem.grow,
            schedules = grid == 1 and reversal(inspection) or nil,
            blame = { unwritten = "skips_items", inaccurate = "stale_state" },
        } or nil)
    end
end

---@param inspection Inspection
local function check_corners(inspection)
    local problem = inspection.problem
    local schedules = reversal(inspection) and Inspection.SCHEDULES or FEW_SCHEDULES
    for _, shape in ipairs(problem.corners(inspection.serves, inspection.kernel)) do
        local case = { shape = shape, input = problem.varied_input, parts = FORCED_PARTS }
        inspection:check(lists.merge(case, { under_load = true }), { schedules = schedules })
        for _, layout in ipairs(LAYOUTS) do
            inspection:check(lists.merge(case, layout))
        end
        check_grids(inspection, case)
    end
end

---@param inspection Inspection
local function check_edges(inspection)
    local kernel, is_host = inspection.kernel, inspection.bench.is_host
    for _, case in ipairs(inspection.problem.edges(inspection.serves, kernel)) do
        ---@type CheckOptions
        local options = { blame = { inaccurate = "edge_input" }, schedules = reversal(inspection) }
        if case.items and is_host and not case.grid then
            -- What a batch that is past a GPU's grid limit comes to on the host.
            local items = math.min(case.items, math.max(4 * kernel.items_per_block + 1, KINDS_OF_ITEM))
            lists.extend(inspection.scaled_down, { items < case.items and "batch=" .. case.items or nil })
            options.grid, case.items = 3, items
        end
        if case.smaller and is_host then
            for _, name in ipairs(lists.keys(case.smaller)) do
                table.insert(inspection.scaled_down, name .. "=" .. case.shape[name])
            end
            case = Inspection.scale_down(case)
        end
        inspection:check(case, options)
    end
end

---@param inspection Inspection
local function check_layouts(inspection)
    for _, case in ipairs(layout_cases.near(inspection.kernel, inspection.serves)) do
        inspection:check(lists.merge({ parts = FORCED_PARTS }, case))
    end
end

---@param inspection Inspection
local function check_far(inspection)
    local problem, kernel = inspection.problem, inspection.kernel
    local advice = not kernel.judging.cases and LARGE_ADVICE or nil
    if kernel.judging.skips.large or not kernel.is_twin then
        return
    end
    for _, case in ipairs(layout_cases.far(inspection.bench, inspection.serves)) do
        inspection:check(lists.merge(case, { advice = advice }))
    end
    for _, probe in ipairs(problem.probes and problem.probes(inspection.serves, kernel) or {}) do
        inspection:probe({ small = probe.small, large = lists.merge(probe.large, { advice = advice }) })
    end
end

---@param inspection Inspection
local function check_examples(inspection)
    local examples = inspection.problem.examples
    for _, case in ipairs(examples and examples(inspection.serves, inspection.kernel) or {}) do
        inspection:check(lists.merge(case, { items = 1 }), { schedules = REVERSED })
    end
end

--- In place of the usual cases, of which each would take seconds. A device gets a few more than the host.
---@param inspection Inspection
local function check_heavy(inspection)
    local problem, kernel, is_host = inspection.problem, inspection.kernel, inspection.bench.is_host
    for _, shape in ipairs(problem.corners(inspection.serves, kernel)) do
        local case = { shape = shape, input = problem.plain_input, items = 1 }
        local grid = sampling.forced_grid(kernel, shape)
        inspection:check(lists.merge(case, { under_load = true }), { schedules = REVERSED })
        inspection:check(lists.merge(case, { padding = 3, misaligned = 1 }), { grid = grid })
        if not is_host then
            inspection:check(lists.merge(case, { input = problem.hard_input, tight = true, poison = FINITE_POISON }))
        end
    end
    for _, case in ipairs(is_host and {} or problem.edges(inspection.serves, kernel)) do
        if case.input == problem.plain_input then
            inspection:check(lists.merge(case, { items = 1 }), { blame = { inaccurate = "edge_input" } })
        end
    end
    inspection.notes.few_cases = is_host and notes.FEW_CASES_ON_HOST or notes.FEW_CASES
end

local USUAL_STEPS = { check_accuracy, check_corners, check_layouts, check_edges, check_far }

--- What a candidate must pass before it is timed.
---@param bench Bench
---@param shape Shape
---@return Finding
function checks.quick(bench, shape)
    return Inspection.run(bench, {}, function(inspection)
        local problem = inspection.problem
        local small = problem.shrink and problem.shrink(shape, bench.kernel) or shape
        local case = { shape = small, input = problem.varied_input, padding = 1, parts = FORCED_PARTS }
        if not (inspection.is_heavy and gate_shapes.is_heavy(bench.kernel, small)) then
            inspection:check(case, { schedules = REVERSED })
            return
        end
        -- The timed call is judged next, and would only be run twice.
        local finding = sampling.probe(inspection, case)
        if finding.status ~= "passed" and finding.status ~= "skipped" then
            error(finding)
        end
    end)
end

--- What a variant must pass before it ships.
---@param bench Bench
---@param serves Ranges
---@param asked? Shape the verdict says so if no case has these sizes
---@return Finding
function checks.full(bench, serves, asked)
    return Inspection.run(bench, serves, function(inspection)
        local problem, kernel = inspection.problem, inspection.kernel
        local conclude = problem.begin and problem.begin(kernel)
        native.forget_lines()
        if kernel.judging.skips.random and not problem.corners(serves, kernel)[1] then
            error({ status = "skipped", detail = "it serves none of the examples, and its family skips random inputs" })
        end
        check_examples(inspection)
        for _, step in ipairs(inspection.is_heavy and { check_heavy } or USUAL_STEPS) do
            step(inspection)
        end
        if kernel.is_twin and kernel.plan.kernels[1] then
            local lines = native.unreached_lines()
            inspection.notes.unreached = "its lines could not be traced"
            if lines then
                inspection.notes.unreached = notes.unreached(lines)
            end
        end
        local judging = assert(kernel.judging)
        if judging.by_baseline and not (judging.baseline or judging.examples or judging.is_unordered) then
            -- It has only been compared with itself.
            inspection.summary.error, inspection.summary.bound = nil, nil
        end
        inspection:expect(asked or bench.is_host and kernel.judging.largest or {})
        inspection.notes = lists.merge(inspection.notes, conclude and conclude() or {})
    end)
end

--- A variant's most demanding shape, several times over with the device full.
---@param bench Bench
---@param serves Ranges
---@return Finding
function checks.brief(bench, serves)
    return Inspection.run(bench, serves, function(inspection)
        local problem = inspection.problem
        local shape = problem.corners(serves, bench.kernel)[1]
        local case = { shape = shape, input = problem.varied_input, parts = FORCED_PARTS, under_load = true }
        inspection:check(case, { schedules = REVERSED })
    end)
end

--- Two blocks that take several turns: little enough for a sanitizer, which sees a race without any load.
---@param bench Bench
---@param serves Ranges
---@return Finding
function checks.light(bench, serves)
    return Inspection.run(bench, serves, function(inspection)
        local problem = inspection.problem
        local corners = problem.corners(serves, bench.kernel)
        local items = problem.grow and 1 or 3 * bench.kernel.items_per_block + 1
        for i, layout in ipairs({ { tight = true }, { padding = 1, indirect = true } }) do
            local case = { shape = corners[i] or corners[1], input = problem.varied_input, items = items }
            inspection:check(lists.merge(case, layout, { parts = FORCED_PARTS }), { grid = 2 })
        end
    end)
end

--- One call as a program makes it, several times over on each kind of input.
---@param bench Bench
---@param shape Shape
---@return Finding
function checks.call(bench, shape)
    return Inspection.run(bench, {}, function(inspection)
        local problem, items = inspection.problem, shape[inspection.kernel.extent] or 1
        -- Whoever names a call wants all of it run.
        inspection.is_heavy = false
        for _, input in ipairs(lists.unique({ problem.plain_input, problem.varied_input, problem.hard_input })) do
            local case = { shape = shape, input = input, items = items, under_load = true }
            inspection:check(case, { schedules = REVERSED })
        end
    end)
end

--- The kernels of the numerics checks must accept right results, and leave them and their surroundings alone.
---@param bench Bench with a baseline pinned, and those kernels after it
---@return Finding
function checks.numerics(bench)
    bench.device:verify_results(true)
    local finding = Inspection.run(bench, {}, function(inspection)
        local problem = inspection.problem
        for i, shape in ipairs(problem.corners({}, bench.kernel)) do
            local case = lists.merge({ shape = shape, input = problem.plain_input }, LAYOUTS[(i - 1) % #LAYOUTS + 1])
            inspection:check(case)
            inspection:check(lists.merge(case, { input = problem.varied_input }))
        end
    end)
    local warning = bench.device:verify_results(false)
    return warning ~= "" and { status = "inaccurate", detail = warning } or finding
end

--- Accuracy alone under one schedule: what a GPU that happened to run in that order would show.
---@param bench Bench
---@param serves Ranges
---@param schedule Schedule
---@return Finding
function checks.under_schedule(bench, serves, schedule)
    return Inspection.run(bench, serves, function(inspection)
        for _, shape in ipairs(inspection.problem.sweep(serves, bench.kernel)) do
            local case = { shape = shape, input = inspection.problem.plain_input }
            inspection:check(case, { schedule = schedule, unwatched = true })
        end
    end)
end

return checks
