-- One kernel's way through some of the gate's checks: it runs cases, compares their results, and keeps the summary.

local gate_shapes = require("tuning_db.gate.generic.shapes")
local lists = require("generator.lists")
local notes = require("tuning_db.gate.notes")
local problems = require("tuning_db.gate.problems")
local sampling = require("tuning_db.gate.sampling")

local REPEATS_UNDER_LOAD = 3

local ALIGNMENT_ADVICE = "give the array an `alignment`, if its callers keep one"

-- A probe must get this far into an operand, if the same blocks get as far at a size that 32 bits can count.
local FAR_SHARE, SMALL_SHARE = 0.5, 0.75

--- Each check raises a Finding to end the inspection.
---@class Inspection
---@field bench Bench
---@field kernel Kernel
---@field problem Problem
---@field serves Ranges
---@field summary Finding
---@field notes Notes
---@field too_large string[] the shapes of cases that gave way to smaller ones for lack of memory
---@field scaled_down string[] the sizes that were not run in full for another reason
---@field checked Shape[]
---@field is_heavy? boolean even its smallest calls are too large for the host to run them in every case
local Inspection = {}
Inspection.__index = Inspection

-- Between them, any two threads run in both orders.
---@type Schedule[]
Inspection.SCHEDULES = {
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

--- Two blocks, the second with one item: the smallest batch with a full block and a ragged one. Shapes that grow
--- are ragged themselves.
---@return integer
function Inspection:few_items()
    return self.problem.grow and 1 or self.kernel.items_per_block + 1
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

--- Sums that have no fixed order need only be judged alike.
---@param first Finding
---@param other Finding
---@return boolean
function Inspection:differ(first, other)
    if self.kernel.judging.is_unordered then
        return not other.digest or (first.status == "passed") ~= (other.status == "passed")
    end
    return other.digest ~= first.digest
end

--- For results that differ, but are both right.
---@param first Finding
---@param other Finding
---@return string
function Inspection:advice_on_order(first, other)
    local is_close = first.status == "passed" and other.status == "passed" and not self.kernel.judging.cases
    return is_close and " (if its sums have no fixed order, give the family `unordered = true`)" or ""
end

---@param trial Trial
---@param case Case
---@param settings RunSettings
---@param first Finding
---@param schedules Schedule[]
function Inspection:compare_schedules(trial, case, settings, first, schedules)
    for position, schedule in ipairs(schedules) do
        -- Only a path that depends on atomic operations can make other accesses, so two orders are watched.
        local reordered = { grid = settings.grid, schedule = schedule, unwatched = position > 1 }
        local other = self.bench:run(trial, case, reordered, "all")
        if self:differ(first, other) then
            -- The order is to blame only if the first order gives the same bits again.
            if other.digest then
                self:compare_repeats(trial, case, settings, first)
            end
            local wrong = other.status ~= "passed" and other or first
            local symptom = wrong.detail or self.bench:describe(case, reordered)
            error(other.digest and lists.merge(wrong, {
                status = "race",
                detail = "the result depends on the order in which threads run; "
                    .. symptom
                    .. self:advice_on_order(first, other),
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
        local other = self.bench:run(trial, case, lists.merge(settings, { unwatched = true }), "all")
        if self:differ(first, other) then
            local symptom = other.detail or first.detail or self.bench:describe(case, settings)
            error(other.digest and {
                status = "nondeterministic",
                detail = ("run %d gave other bits than run 1; %s%s"):format(
                    run,
                    symptom,
                    self:advice_on_order(first, other)
                ),
            } or other)
        end
    end
end

---@param case Case
---@return Case
function Inspection.scale_down(case)
    local smaller = lists.merge(case, { shape = lists.merge(case.shape, assert(case.smaller)) })
    smaller.smaller = nil
    return smaller
end

---@param case Case
---@param finding Finding
---@return Finding
local function advised(case, finding)
    return lists.merge(finding, { detail = case.advice and ("%s (%s)"):format(finding.detail, case.advice) })
end

---@class CheckOptions: RunSettings
---@field schedules? Schedule[] the host must give the same bits under these
---@field blame? table<string, string> what a reason for rejection means in this check

--- On the host a wrong result is tried under every schedule, which tells a race from a plain mistake.
---@private
---@param trial Trial
---@param case Case
---@param options CheckOptions
---@return Finding
function Inspection:judge(trial, case, options)
    local finding = self.bench:run(trial, case, options, "all")
    if finding.digest and self.bench.is_host and not options.schedule then
        local schedules = finding.status ~= "passed" and Inspection.SCHEDULES or options.schedules or {}
        self:compare_schedules(trial, case, options, finding, schedules)
    end
    if finding.digest and case.under_load then
        self:compare_repeats(trial, case, options, finding)
    end
    return finding
end

---@private
---@param case Case
---@param options CheckOptions
---@return Finding?
---@return boolean is_run
function Inspection:run_whole(case, options)
    local trial <close>, objection = self.bench:trial(case)
    return trial and self:judge(trial, case, options) or objection, trial ~= nil
end

---@param case Case
---@param options? CheckOptions
function Inspection:check(case, options)
    options = options or {}
    case = lists.merge({ items = case.under_load and self:items_to_fill(case) or self:few_items() }, case)
    case = self.kernel.judging.skips.random and problems.on_example(self.kernel, case) or case
    local may_sample = self.bench.is_host and (self.is_heavy or case.example)
    local finding = may_sample and gate_shapes.is_heavy(self.kernel, case.shape) and sampling.check(self, case, options)
    local is_run = true
    if not finding then
        finding, is_run = self:run_whole(case, options)
    end
    if not finding then
        return
    elseif not is_run and case.smaller then
        table.insert(self.too_large, lists.assignments(case.shape))
        self:check(Inspection.scale_down(case), options)
        return
    elseif finding.status == "skipped" and (case.far or case.blocks or case.most_steps) then
        local steps = case.far and "offsets beyond 32 bits" or case.live and "batch=" .. case.live.batch
        table.insert(self.scaled_down, steps or lists.assignments(case.shape))
        return
    elseif finding.status ~= "passed" then
        local is_misaligned = (case.misaligned or case.tight or case.padding) and finding.detail:find("is not aligned")
        case.advice = is_misaligned and ALIGNMENT_ADVICE or case.advice
        finding.status = options.blame and options.blame[finding.status] or finding.status
        error(advised(case, finding))
    end
    local summary = self.summary
    summary.cases = summary.cases + 1
    self.checked[#self.checked + 1] = not case.blocks and case.shape or nil
    if finding.bound and (not summary.bound or finding.error / finding.bound > summary.error / summary.bound) then
        summary.error, summary.bound = finding.error, finding.bound
    end
end

--- A position that wraps round at 2^32 may stay in bounds, but then it falls short.
---@param probe Probe
function Inspection:probe(probe)
    local reaches = {}
    for i, case in ipairs({ probe.large, probe.small }) do
        local finding
        finding, reaches[i] = self.bench:probe(case)
        local control = finding.status ~= "passed" and probe.control
        if finding.status == "skipped" or control and self.bench:probe(control).status ~= "passed" then
            table.insert(self.scaled_down, lists.assignments(probe.large.shape))
            return
        elseif finding.status ~= "passed" then
            error(advised(probe.large, finding))
        end
    end
    for position, near in ipairs(reaches[1][1] and reaches[2] or {}) do
        local far = reaches[1][position]
        local falls_short = far.extent > 1 << 33 and far.furthest > 0 and far.furthest < FAR_SHARE * far.extent
        if falls_short and near.furthest > SMALL_SHARE * near.extent then
            local detail = "%s: of the %d elements of `%s`, none past %d is touched, though the last ones are at %s"
            local name, small = self.kernel.arguments[position].name, lists.assignments(probe.small.shape)
            detail = detail:format(self.bench:describe(probe.large), far.extent, name, far.furthest, small)
            error(advised(probe.large, { status = "skips_items", detail = detail }))
        end
    end
    self.summary.cases = self.summary.cases + 1
end

--- Notes a shape that was asked for, unless some case has had it.
---@param asked Shape
function Inspection:expect(asked)
    local wanted = lists.assignments(asked)
    for _, shape in ipairs(self.checked) do
        if lists.assignments(lists.merge(shape, asked)) == lists.assignments(shape) then
            return
        end
    end
    table.insert(self.scaled_down, 1, wanted)
end

---@param heading string
---@param shapes string[]
---@return string?
local function listed(heading, shapes)
    return shapes[1] and ("%s: %s"):format(heading, table.concat(lists.unique(shapes), " and "))
end

---@param bench Bench
---@param serves Ranges
---@param steps fun(inspection: Inspection)
---@return Finding
function Inspection.run(bench, serves, steps)
    local inspection = setmetatable({
        bench = bench,
        kernel = bench.kernel,
        problem = problems.of(bench.kernel),
        serves = serves,
        summary = { status = "passed", cases = 0 },
        notes = {},
        too_large = {},
        scaled_down = {},
        checked = {},
    }, Inspection)
    local smallest_calls = inspection.problem.smallest_calls
    for _, shape in ipairs(smallest_calls and smallest_calls(serves, bench.kernel) or {}) do
        inspection.is_heavy = inspection.is_heavy or gate_shapes.is_heavy(bench.kernel, shape)
    end
    local passed, rejection = pcall(steps, inspection)
    if not passed and not (type(rejection) == "table" and rejection.status) then
        error(rejection, 0)
    end
    return not passed and rejection
        or notes.add(inspection.summary, inspection.notes, {
            lacks_memory = listed(notes.LACKS_MEMORY, inspection.too_large),
            scaled_down = listed(notes.SCALED_DOWN, inspection.scaled_down),
        })
end

return Inspection
