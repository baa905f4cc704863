-- A worker's device with kernels loaded: turns cases into trials and runs them.

local arguments = require("generator.families.arguments")
local baseline = require("tuning_db.gate.reference.baseline")
local layout = require("tuning_db.gate.layout")
local lists = require("generator.lists")
local native = require("native")
local native_family = require("native_family")
local pack = require("tuning_db.compile.pack")
local reference = require("tuning_db.gate.reference")
local sizes = require("generator.families.sizes")
local value_types = require("generator.value_types")

-- As a float this is NaN, so whatever is computed from it shows.
local NAN_POISON = 0xff
local SEED = 1

-- A right 16-bit result may well equal a finite poison, unless that is huge: 61,280 as a half.
local HUGE_POISON = 0x7b

---@class Schedule
---@field lanes string
---@field waves string
---@field blocks string
---@field seed? integer

---@class RunSettings
---@field schedule? Schedule on the host
---@field grid? integer the most blocks in a launch
---@field unwatched? boolean a twin's accesses are not checked

---@class Bench
---@field facts DeviceFacts
---@field device Device
---@field is_host boolean
---@field max_bytes integer
---@field kernel Kernel the one that is pinned
---@field seed integer of the inputs
---@field private kernels Kernel[]
---@field private watched? Trial the pinned kernel has just been watched on it, as it gave the answers
---@field announce fun(note: {culprit?: string, doing: string, seconds?: number})
local Bench = {}
Bench.__index = Bench

---@param name string
---@param max_bytes? integer half of what is free if absent
---@param announce fun(note: {culprit: string, doing: string}) called before anything that may not return
---@return Bench
function Bench.open(name, max_bytes, announce)
    local device = native.open_device(name)
    local facts = assert(native.find_device(name))
    local is_host = facts.backend == "host"
    -- Memory that the system shares with the device is not the tuner's to fill.
    local share = (is_host or facts.integrated) and math.min(device:free_memory() // 4, 1 << 30)
    return setmetatable({
        facts = facts,
        device = device,
        is_host = is_host,
        max_bytes = max_bytes or share or device:free_memory() // 2,
        seed = SEED,
        announce = announce,
    }, Bench)
end

---@param kernels Kernel[]
function Bench:attach(kernels)
    local tables, all, is_packed, is_ruled = {}, {}, {}, {}
    local function add_kernel(kernel)
        all[#all + 1], is_packed[kernel.id] = not is_packed[kernel.id] and kernel or nil, true
    end
    local function add_table(decisions)
        local sample = decisions.rules[1].kernel
        local family = sample.element.name .. sample.routine
        tables[#tables + 1], is_ruled[family] = not is_ruled[family] and decisions or nil, true
        lists.map(lists.pluck(decisions.rules, "kernel"), add_kernel)
    end
    local needed = lists.extend(lists.extend({}, kernels), lists.pluck(lists.pluck(kernels, "judging"), "baseline"))
    lists.map(needed, add_kernel)
    -- Plans and the numerics checks find their kernels through rules.
    for _, callees in ipairs(lists.pluck(needed, "callees")) do
        lists.map(callees, add_table)
    end
    for _, kernel in ipairs(needed) do
        if kernel.is_baseline then
            add_table({ units = 0, rules = { { kernel = kernel, provenance = "baseline", covers = {} } } })
        end
    end
    self.kernels = kernels
    self.device:attach(pack.write(all, tables))
end

--- Makes a kernel the one that cases are laid out for.
---@param kernel Kernel
function Bench:take_up(kernel)
    local judging = kernel.judging
    self.kernel = kernel
    if judging and judging.object and not judging.is_compared then
        native_family.adopt_judge(kernel.routine, judging.object)
    end
end

--- Forces a kernel of the attached packs.
---@param kernel Kernel
---@return Finding? rejection
---@return integer? scratch_bytes
function Bench:load(kernel)
    self:take_up(kernel)
    self.announce({ culprit = kernel.id, doing = "loading" })
    local scratch_bytes, cause, lacks_memory = self.device:pin(kernel.id)
    return not scratch_bytes and { status = lacks_memory and "skipped" or "crash", detail = cause } or nil,
        scratch_bytes
end

--- The same for a candidate, which must not spill.
---@param position integer among the attached kernels
---@return Finding? rejection
function Bench:pin(position)
    local rejection, scratch_bytes = self:load(self.kernels[position])
    local spills = not rejection and scratch_bytes > (self.kernel.most_spilled_bytes or 0)
    if spills and not (self.kernel.is_baseline or self.kernel.may_use_scratch) then
        return { status = "spills", detail = ("%d bytes of scratch memory per thread"):format(scratch_bytes) }
    end
    return rejection
end

---@private
---@param values Shape
---@return integer[]
function Bench:slots(values)
    return sizes.slots(self.kernel.arguments, self.kernel.element, values)
end

---@param case Case
---@return integer[]
function Bench:arguments(case)
    return self:slots(select(2, layout.scalars(self.kernel, case)))
end

---@param case Case
---@return integer
function Bench:bytes_per_item(case)
    local elements, values = 0, layout.scalars(self.kernel, case)
    for _, operand in ipairs(self.kernel.arguments) do
        elements = elements + (values[operand.stride] or operand.direction and 1 or 0)
    end
    return elements * self.kernel.element.bytes
end

---@param case Case
---@param settings? RunSettings
---@return string
function Bench:describe(case, settings)
    local words = { lists.assignments(select(2, layout.scalars(self.kernel, case))), "input " .. case.input }
    local grid = settings and settings.grid or case.grid
    words[#words + 1] = case.misaligned and (case.only and ("`%s` "):format(case.only) or "") .. "misaligned" or nil
    words[#words + 1] = case.seed and "seed " .. case.seed or nil
    words[#words + 1] = case.parts and self.kernel.span > 0 and ("at most %d parts"):format(case.parts) or nil
    words[#words + 1] = grid and "grid of " .. grid or nil
    words[#words + 1] = case.blocks and "only chosen blocks" or nil
    words[#words + 1] = case.only_launch and "only launch " .. case.only_launch or nil
    if settings and settings.schedule then
        words[#words + 1] = "schedule " .. lists.assignments(settings.schedule)
    end
    return table.concat(words, ", ")
end

--- Runs the baseline on a trial, and keeps its results.
---@private
---@param trial Trial
---@param case Case
---@param values Shape
---@return Trial?
---@return Finding? objection
function Bench:with_answers(trial, case, values)
    local has_answers, objection = baseline.consult(self, case, values, function(own)
        local finding = self:run(trial, own, {})
        local learnt = finding.status == "passed" and baseline.learn(trial)
        return learnt
                and lists.merge(learnt, { detail = learnt.detail and self:describe(own) .. ": " .. learnt.detail })
            or finding
    end)
    if not has_answers then
        trial:close()
    end
    self.watched = self.kernel.is_baseline and trial or nil
    return has_answers and trial or nil, objection
end

---@param case Case
---@param flush_bytes? integer
---@return Trial?
---@return Finding? objection if it does not fit, or a baseline fails it; nothing if there is no answer to such a case
function Bench:trial(case, flush_bytes)
    local on_host, placed = layout.scalars(self.kernel, case)
    local note, live =
        { culprit = self.kernel.id, doing = self:describe(case), seconds = case.seconds }, case.live or {}
    local plan = {
        routine = self.kernel.routine,
        type = self.kernel.element.name,
        input = case.input,
        scalars = self:slots(on_host),
        placed = self:slots(placed),
        shifts = layout.shifts(self.kernel, case),
        first_live = live.first,
        live_run = live.run,
        live_period = live.period,
        seed = case.seed or self.seed,
        poison = case.poison and arguments.has_halves(self.kernel.arguments, self.kernel.element) and HUGE_POISON
            or case.poison
            or NAN_POISON,
        tight = case.tight,
        sparse = (case.far or case.blocks) ~= nil,
        has_duplicates = case.has_duplicates,
        may_read_unwritten_shared = self.kernel.judging.skips.unwritten_shared,
        skips_blocks = case.blocks ~= nil or case.is_sampled,
        is_sampled = case.is_sampled,
        has_stages = case.has_stages,
        flush_bytes = flush_bytes,
        max_bytes = self.max_bytes,
    }
    local trial, cause
    if self.kernel.judging.is_compared then
        trial, cause = reference.trial(self, case, plan, on_host)
        self.announce(note)
    else
        self.announce(note)
        trial, cause = self.device:new_trial(plan)
    end
    if trial and not case.is_sampled and baseline.is_needed(self.kernel) then
        return self:with_answers(trial, case, on_host)
    end
    return trial, cause and { status = "skipped", detail = note.doing .. ": " .. cause } or nil
end

--- Readies the device for one call.
---@private
---@param case Case
---@param settings RunSettings
---@return string doing
function Bench:begin(case, settings)
    local doing = self:describe(case, settings)
    self.announce({ culprit = self.kernel.id, doing = doing, seconds = case.seconds })
    self.device:limit_grid(settings.grid or case.grid)
    self.device:force_parts(case.parts)
    if self.is_host then
        local order = settings.schedule or {}
        self.device:schedule(
            order.lanes or "forward",
            order.waves or "forward",
            order.blocks or "forward",
            order.seed or SEED
        )
        self.device:choose_blocks(table.unpack(case.blocks or {}))
    end
    return doing
end

--- Runs a trial once. A rejection's detail says on what.
---@param trial Trial
---@param case Case
---@param settings RunSettings
---@param inspect? "all"|"ends"
---@return Finding
---@return integer? steps this and the next are what Trial:observe gives
---@return boolean? has_global_atomics
function Bench:run(trial, case, settings, inspect)
    local doing = self:begin(case, settings)
    local is_repeated = self.watched == trial and not (settings.grid or settings.schedule)
    local is_watched = not (settings.unwatched or case.unwatched or is_repeated)
    local finding, steps, has_global_atomics
    if self.kernel.is_twin then
        finding, steps, has_global_atomics = trial:observe(is_watched, case.most_steps, case.ignores_lines)
    else
        finding = trial:run()
    end
    if inspect and finding.status == "passed" then
        finding = lists.merge(finding, trial:inspect(inspect == "ends"))
    end
    finding.detail = finding.detail and doing .. ": " .. finding.detail
    return finding, steps, has_global_atomics
end

--- Runs a twin's chosen blocks; gate/probe.h says what for.
---@param case Case
---@return Finding
---@return {furthest: integer, extent: integer}[] reaches by argument
function Bench:probe(case)
    local doing, kernel = self:begin(case, {}), self.kernel
    local fillings = kernel.judging.is_compared and reference.prepare_probe(kernel, (layout.scalars(kernel, case)))
        or lists.map(kernel.arguments, function(argument)
            local held = case.input == "ones" and value_types(argument.type, kernel.element)
            return held and sizes.bits(held, 1) or 0
        end)
    local finding, reaches = self.device:probe({
        routine = self.kernel.routine,
        type = self.kernel.element.name,
        input = case.input,
        scalars = self:arguments(case),
        fillings = fillings,
        only_launch = case.only_launch,
        skipped_launch = case.skipped_launch,
        unclamped = case.unclamped,
        may_read_unwritten_shared = kernel.judging.skips.unwritten_shared,
    })
    finding.detail = finding.detail and doing .. ": " .. finding.detail
    return finding, reaches
end

return Bench
