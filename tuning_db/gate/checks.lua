-- The gate's checks, as one device runs them on its pinned kernel. docs/gate.md explains them.

local lists = require("tuning_db.support.lists")
local problems = require("tuning_db.problems")

local FORCED_GRIDS = { 1, 3, 7 }
local REPEATS_UNDER_LOAD = 3

-- Left to itself, a launch would not split the items of a batch that fills the device.
local FORCED_PARTS = 3

-- A kernel that computes from NaN poison and writes the same bits back would go unseen. 0x3f is about 0.75.
local FINITE_POISON = 0x3f

local LAYOUTS = {
    { padding = 3, misaligned = true, poison = FINITE_POISON },
    { padding = 1, indirect = true },
    { tight = true },
    { tight = true, items = 1, poison = FINITE_POISON },
}

-- Between them, any two threads run in both orders.
---@type Schedule[]
local SCHEDULES = {
    { lanes = "reverse", waves = "reverse", blocks = "reverse" },
    { lanes = "reverse", waves = "forward", blocks = "forward" },
    { lanes = "forward", waves = "reverse", blocks = "forward" },
    { lanes = "forward", waves = "forward", blocks = "reverse" },
    { lanes = "reverse", waves = "reverse", blocks = "forward" },
    { lanes = "reverse", waves = "forward", blocks = "reverse" },
    { lanes = "forward", waves = "reverse", blocks = "reverse" },
    { lanes = "seeded", waves = "seeded", blocks = "seeded", seed = 1 },
    { lanes = "seeded", waves = "seeded", blocks = "seeded", seed = 2 },
}

local checks = {}

--- Raised whenever the checks or a problem's cases become stricter: older verdicts then no longer count.
checks.VERSION = 1

checks.WITHOUT_SCHEDULES = "the host-schedule check was not run: the kernel is for the vendor's compiler"

--- Each check raises a Finding to end the inspection.
---@class Inspection
---@field bench Bench
---@field kernel Kernel
---@field problem Problem
---@field serves Ranges
---@field summary Finding
---@field too_large string[] the shapes of cases that gave way to their twins for lack of memory
local Inspection = {}
Inspection.__index = Inspection

--- Two blocks, the second with one item: the smallest batch with a full block and a ragged one. The shapes of a
--- user's family are ragged themselves.
---@return integer
function Inspection:few_items()
    return self.kernel.own and 1 or self.kernel.items_per_block + 1
end

--- Twice what the device can hold at once, by threads or by registers.
---@param case Case
---@return integer
function Inspection:items_to_fill(case)
    local units, kernel = self.bench.facts.units, self.kernel
    local by_threads = units * math.min(32, 2048 // kernel.threads) * kernel.items_per_block
    local by_bytes = math.min(units * 256 * 1024, self.bench.max_bytes // 4) // self.bench:bytes_per_item(case)
    return self.bench.is_host and self:few_items() or 2 * math.max(units, math.min(by_threads, by_bytes)) + 1
end

---@param trial Trial
---@param case Case
---@param settings RunSettings
---@param first Finding
---@param schedules Schedule[]
function Inspection:compare_schedules(trial, case, settings, first, schedules)
    for _, schedule in ipairs(schedules) do
        local reordered = { grid = settings.grid, schedule = schedule }
        local other = self.bench:run(trial, case, reordered, "all")
        if other.digest ~= first.digest then
            -- The order is to blame only if the first order gives the same bits again.
            if other.digest then
                self:compare_repeats(trial, case, settings, first)
            end
            local wrong = other.status ~= "passed" and other or first
            local symptom = wrong.detail or self.bench:describe(case, reordered)
            error(other.digest and lists.merge(wrong, {
                status = "race",
                detail = "the result depends on the order in which threads run; " .. symptom,
            }) or other)
        end
    end
end

---@param trial Trial
---@param case Case
---@param settings RunSettings
---@param first Finding
function Inspection:compare_repeats(trial, case, settings, first)
    for run = 2, REPEATS_UNDER_LOAD do
        local other = self.bench:run(trial, case, settings, "all")
        if other.digest ~= first.digest then
            local symptom = other.detail or first.detail or self.bench:describe(case, settings)
            error(other.digest and {
                status = "nondeterministic",
                detail = ("run %d gave other bits than run 1; %s"):format(run, symptom),
            } or other)
        end
    end
end

---@param case Case
---@return Case
local function twin_of(case)
    local twin = lists.merge(case, { shape = lists.merge(case.shape, assert(case.twin)) })
    twin.twin = nil
    return twin
end

---@class CheckOptions: RunSettings
---@field schedules? Schedule[] the host must give the same bits under these
---@field blame? table<string, string> what a reason for rejection means in this check

--- On the host a wrong result is tried under every schedule, which tells a race from a plain mistake.
---@param case Case
---@param options? CheckOptions
function Inspection:check(case, options)
    options = options or {}
    case = lists.merge({ items = case.under_load and self:items_to_fill(case) or self:few_items() }, case)
    local trial <close>, skip = self.bench:trial(case)
    if not trial and case.twin then
        table.insert(self.too_large, lists.assignments(case.shape))
        self:check(twin_of(case), options)
        return
    elseif not trial then
        error(skip)
    end
    local finding = self.bench:run(trial, case, options, "all")
    if finding.digest and self.bench.is_host and not options.schedule then
        local schedules = finding.status ~= "passed" and SCHEDULES or options.schedules or { SCHEDULES[1] }
        self:compare_schedules(trial, case, options, finding, schedules)
    end
    if finding.digest and case.under_load then
        self:compare_repeats(trial, case, options, finding)
    end
    if finding.status ~= "passed" then
        finding.status = options.blame and options.blame[finding.status] or finding.status
        error(finding)
    end
    local summary = self.summary
    summary.cases = summary.cases + 1
    if finding.bound and (not summary.bound or finding.error / finding.bound > summary.error / summary.bound) then
        summary.error, summary.bound = finding.error, finding.bound
    end
end

function Inspection:accuracy()
    for _, shape in ipairs(self.problem.sweep(self.serves, self.kernel)) do
        self:check({ shape = shape, input = self.problem.plain_input })
        self:check({ shape = shape, input = self.problem.hard_input, items = 1 }, { schedules = {} })
    end
end

---@param shape Shape
function Inspection:grids(shape)
    for _, grid in ipairs(FORCED_GRIDS) do
        -- Two full turns and a ragged third, so that every block meets an item after one of another kind.
        local items = math.max(2 * grid, 4) * self.kernel.items_per_block + 1
        self:check({ shape = shape, input = self.problem.varied_input, items = items, parts = FORCED_PARTS }, {
            grid = grid,
            schedules = grid > 1 and {} or nil,
            blame = { unwritten = "skips_items", inaccurate = "stale_state" },
        })
    end
end

function Inspection:corners()
    for _, shape in ipairs(self.problem.corners(self.serves, self.kernel)) do
        local case = { shape = shape, input = self.problem.varied_input, parts = FORCED_PARTS }
        self:check(lists.merge(case, { under_load = true }), { schedules = SCHEDULES })
        for _, layout in ipairs(LAYOUTS) do
            self:check(lists.merge(case, layout), { schedules = {} })
        end
        self:grids(shape)
    end
end

function Inspection:edges()
    for _, case in ipairs(self.problem.edges(self.serves, self.kernel)) do
        ---@type CheckOptions
        local options = { blame = { inaccurate = "edge_input" } }
        if case.items and self.bench.is_host then
            -- The scaled-down twin of a batch that is past a GPU's grid limit.
            options.grid, case.items = 3, math.min(case.items, 4 * self.kernel.items_per_block + 1)
        end
        self:check(case.twin and self.bench.is_host and twin_of(case) or case, options)
    end
end

---@param bench Bench
---@param serves Ranges
---@param steps fun(inspection: Inspection)
---@return Finding
local function inspect(bench, serves, steps)
    local inspection = setmetatable({
        bench = bench,
        kernel = bench.kernel,
        problem = problems(bench.kernel.routine),
        serves = serves,
        summary = { status = "passed", cases = 0 },
        too_large = {},
    }, Inspection)
    local passed, rejection = pcall(steps, inspection)
    if not passed and not (type(rejection) == "table" and rejection.status) then
        error(rejection, 0)
    end
    if #inspection.too_large > 0 then
        local shapes = table.concat(lists.unique(inspection.too_large), " and ")
        inspection.summary.detail = ("skipped for lack of memory, and only run scaled down: %s"):format(shapes)
    end
    if bench.kernel.own and bench.kernel.own.is_for_vendor then
        inspection.summary.detail = checks.WITHOUT_SCHEDULES
    end
    return passed and inspection.summary or rejection
end

--- What a candidate must pass before it is timed.
---@param bench Bench
---@param shape Shape
---@return Finding
function checks.quick(bench, shape)
    return inspect(bench, {}, function(inspection)
        local problem = inspection.problem
        local small = problem.shrink and problem.shrink(shape, bench.kernel) or shape
        inspection:check({ shape = small, input = problem.varied_input, padding = 1, parts = FORCED_PARTS })
    end)
end

--- What a variant must pass before it ships.
---@param bench Bench
---@param serves Ranges
---@return Finding
function checks.full(bench, serves)
    return inspect(bench, serves, function(inspection)
        inspection:accuracy()
        inspection:corners()
        inspection:edges()
    end)
end

--- A variant's most demanding shape, several times over with the device full.
---@param bench Bench
---@param serves Ranges
---@return Finding
function checks.brief(bench, serves)
    return inspect(bench, serves, function(inspection)
        local problem = inspection.problem
        local shape = problem.corners(serves, bench.kernel)[1]
        inspection:check({ shape = shape, input = problem.varied_input, parts = FORCED_PARTS, under_load = true })
    end)
end

--- Two blocks that take several turns: little enough for a sanitizer, which sees a race without any load.
---@param bench Bench
---@param serves Ranges
---@return Finding
function checks.light(bench, serves)
    return inspect(bench, serves, function(inspection)
        local problem = inspection.problem
        local corners = problem.corners(serves, bench.kernel)
        local items = bench.kernel.own and 1 or 3 * bench.kernel.items_per_block + 1
        for i, layout in ipairs({ { tight = true }, { padding = 1, indirect = true } }) do
            local case = { shape = corners[i] or corners[1], input = problem.varied_input, items = items }
            inspection:check(lists.merge(case, layout, { parts = FORCED_PARTS }), { grid = 2, schedules = {} })
        end
    end)
end

--- One call as a program makes it, several times over on each kind of input.
---@param bench Bench
---@param shape Shape
---@return Finding
function checks.call(bench, shape)
    return inspect(bench, {}, function(inspection)
        local problem, items = inspection.problem, shape[inspection.kernel.extent] or 1
        for _, input in ipairs(lists.unique({ problem.plain_input, problem.varied_input, problem.hard_input })) do
            inspection:check({ shape = shape, input = input, items = items, under_load = true })
        end
    end)
end

--- The kernels of the numerics checks must accept right results, and leave them and their surroundings alone.
---@param bench Bench with a baseline pinned, and those kernels after it
---@return Finding
function checks.numerics(bench)
    bench.device:verify_results(true)
    local finding = inspect(bench, {}, function(inspection)
        local problem = inspection.problem
        for i, shape in ipairs(problem.corners({})) do
            local case = lists.merge({ shape = shape, input = problem.plain_input }, LAYOUTS[(i - 1) % #LAYOUTS + 1])
            inspection:check(case, { schedules = {} })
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
    return inspect(bench, serves, function(inspection)
        for _, shape in ipairs(inspection.problem.sweep(serves, bench.kernel)) do
            inspection:check({ shape = shape, input = inspection.problem.plain_input }, { schedule = schedule })
        end
    end)
end

return checks
