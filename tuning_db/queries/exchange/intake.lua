-- Puts what a file holds into an empty database, which is then merged like any other.

local elements = require("generator.elements")
local families = require("tuning_db.families")
local lists = require("generator.lists")
local native = require("native")
local ninja = require("generator.ninja")
local recorded_shapes = require("tuning_db.store.recorded_shapes")
local sizes = require("generator.families.sizes")
local space = require("generator.space")
local targets = require("generator.targets")

local RUN_FACTS = { "date", "model", "pci_id", "pci_address", "driver_version", "compiler" }

---@class Intake
---@field private store Store
---@field private known table<string, any> what has been added, by a key
local Intake = {}
Intake.__index = Intake

---@param store Store
---@return Intake
function Intake.new(store)
    return setmetatable({ store = store, known = {} }, Intake)
end

---@private
---@param key string
---@param make fun(): any
---@return any
function Intake:once(key, make)
    self.known[key] = self.known[key] or make()
    return self.known[key]
end

---@private
---@param device table
---@param facts table of the run
---@return {device: integer, run: integer}
function Intake:keys(device, facts)
    local run = { bytes_per_us = device.bytes_per_us }
    for _, name in ipairs(RUN_FACTS) do
        run[name] = facts[name]
    end
    return self:once("run " .. device.name .. native.encode(run), function()
        run.device = self.store:run("add_device", lists.merge(device, { stored_name = device.name }))[1].id
        local keys = { device = run.device, run = self.store:run("import_run", run)[1].id }
        self.store:run("put_peaks", lists.merge(device, keys))
        return keys
    end)
end

---@private
---@param given {routine: string, type: string, shape: Shape}
---@return integer id
function Intake:problem(given)
    local row = { routine = given.routine, type = given.type, shape = native.encode(given.shape) }
    return self:once("problem " .. native.encode(row), function()
        local work, family = {}, lists.find(families, "routine", given.routine)
        for _, unit in ipairs({ "bytes", "flops" }) do
            local is_counted, count = pcall(sizes[unit], family, given.shape, elements[given.type])
            work[unit] = is_counted and count < math.huge and count or 0
        end
        return self.store:run("add_problem", lists.merge(row, work))[1].id
    end)
end

--- The family's longest algorithm that fits, or else the first word.
---@param family Family
---@param name string a variant's
---@return string?
local function algorithm_in_name(family, name)
    local rest = name:match("^.-_%a_(.*)") .. "_"
    local fitting = lists.filter(lists.pluck(family.algorithms, "name"), function(algorithm)
        return rest:sub(1, #algorithm + 1) == algorithm .. "_"
    end)
    table.sort(fitting)
    return fitting[#fitting] or rest:match("^%a+")
end

--- A verdict or a time only names a variant, and its family knows the rest.
---@private
---@param device table
---@param given {variant: string, name: string, parameters?: table}
function Intake:variant(device, given)
    local routine, type_name = given.name:match("^(.-)_([sdczhb])_")
    routine, type_name = routine or given.name:match("^%w*"), type_name or ""
    local family = not given.parameters and elements[type_name] and lists.find(families, "routine", routine)
    local by_name = family
        and self:once(("space %s %s %s"):format(routine, type_name, device.name), function()
            local variants = {}
            for _, variant in ipairs(space.variants(family, type_name, targets.of_device(device))) do
                variants[variant.name] = variant
            end
            return variants
        end)
    -- Of a variant that the family does not list, only the name is left. Its algorithm tells a fallback from a winner.
    local unlisted = { algorithm = family and algorithm_in_name(family, given.name) or nil }
    local row = lists.merge(
        { routine = routine, type = type_name, parameters = unlisted, is_baseline = false },
        by_name and by_name[given.name] or {},
        given
    )
    row.id, row.target, row.parameters = given.variant, device.architecture, native.encode(row.parameters)
    self.store:run("add_variant", row)
end

---@private
---@param given table
function Intake:resources(given)
    if given.registers and given.shared_bytes then
        self.store:run("put_resources", given)
    end
end

---@param device table
---@param result RecordedResult
---@param statement? "import_best_result" otherwise the first of two stays
function Intake:result(device, result, statement)
    self:variant(device, result)
    self:resources(result)
    local row = lists.merge(result, self:keys(device, result), { problem = self:problem(result) })
    row.time_us = result.status == "passed" and result.time_us or nil
    self.store:run(statement or "import_result", row)
end

---@private
---@param record Record
---@param recorded RecordedShape
function Intake:tuned_shape(record, recorded)
    local device, baseline = record.device, record.verdicts[recorded.baseline]
    local times = recorded_shapes.all_times(recorded)
    if baseline and recorded.baseline_us then
        table.insert(times, { name = baseline.name, variant = baseline.variant, time_us = recorded.baseline_us })
    end
    for _, time in ipairs(times) do
        local problem = { routine = recorded.routine, type = recorded.type, shape = recorded.shape, status = "passed" }
        self:result(device, lists.merge(device, problem, time))
    end
    local winner = lists.merge(self:keys(device, device), {
        problem = self:problem(recorded),
        variant = times[1].variant,
        baseline = recorded.baseline or "",
        covers = native.encode(recorded.covers),
        field = "imported",
    })
    self.store:run("put_title", winner)
    self.store:run("put_standing", winner)
    if recorded.vendor_us then
        local timing = { name = recorded.vendor_function or "", time_us = recorded.vendor_us, problem = winner.problem }
        timing.beside_us, timing.variant = recorded.beside_vendor_us, recorded.beside_vendor_us and winner.variant
        timing.ceilings = recorded.vendor_ceilings and native.encode(recorded.vendor_ceilings)
        self.store:run("put_vendor_time", lists.merge(timing, self:keys(device, device)))
    end
end

--- It names the kind of device, so that a machine without one refuses, and does not pass the variant on another.
---@param device table
---@param name string a variant's
---@return string
local function reproduce_recorded(device, name)
    local routine = name:match("^(.-)_[sdczhb]_") or name
    return ninja.command_line({ "hone", "verify", routine, "--variant", name, "--device", device.architecture })
end

---@param record Record
function Intake:record(record)
    local device = record.device
    for _, result in ipairs(record.results or {}) do
        self:result(device, result)
    end
    for _, verdict in ipairs(lists.values(record.verdicts)) do
        self:variant(device, { variant = verdict.variant, name = verdict.name })
        self:resources(verdict)
        local reproduce = reproduce_recorded(device, verdict.name)
        -- Without a gate's version, it only repeats the rejection of one of the results.
        if verdict.gate_version or not record.results then
            self.store:run(
                "put_verdict",
                lists.merge({ gate_version = 0, reproduce = reproduce }, verdict, self:keys(device, device))
            )
        end
    end
    for _, recorded in ipairs(record.contests) do
        self:tuned_shape(record, recorded)
    end
end

return Intake
