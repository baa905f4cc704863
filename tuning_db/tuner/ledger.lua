-- What one tuning run writes. Each result is committed as it arrives, and whatever is about to run is marked
-- as started first, so that a candidate which takes the machine down is known afterwards.

local GATE_VERSION = require("tuning_db.gate.version")
local attempts = require("tuning_db.tuner.attempts")
local device_names = require("tuning_db.support.device_names")
local files = require("tuning_db.support.files")
local lists = require("generator.lists")
local native = require("native")
local sizes = require("generator.families.sizes")
local reproduce = require("tuning_db.gate.reproduce")
local tasks = require("tuning_db.support.tasks")

---@class Ledger
---@field store Store
---@field device_name string as it is stored
---@field runs table<DeviceFacts, integer> each GPU has its own, so that a result names the one that gave it
---@field suspects table<string, boolean> the variants that were running when a task or a GPU stopped
---@field private builder Builder
---@field private team Team
---@field private is_task? boolean
---@field private keys {device: integer, run: integer, gate_version: integer}
local Ledger = {}
Ledger.__index = Ledger

---@param path string
---@return string?
local function first_line(path)
    local file <close> = io.open(path)
    return file and file:read("l")
end

--- A pid with its start time, which no later process shares. nil if it has ended.
---@param pid integer|string
---@return string?
local function process_mark(pid)
    local stat = first_line(("/proc/%s/stat"):format(pid)) or ""
    local state, started = stat:match(".*%) (%S)" .. (" %S+"):rep(18) .. " (%d+)")
    return state and state ~= "Z" and pid .. "@" .. started or nil
end

---@param address string
---@return string? id vendor:device
local function pci_id(address)
    local directory = "/sys/bus/pci/devices/" .. address:lower()
    local vendor, device = first_line(directory .. "/vendor"), first_line(directory .. "/device")
    return vendor and device and vendor:sub(3) .. ":" .. device:sub(3)
end

--- A GPU that passes for another architecture is kept apart from it.
---@param facts DeviceFacts
---@return string name
---@return string? gfx_override
function Ledger.stored_name(facts)
    local override = facts.backend == "hip" and files.environment("HSA_OVERRIDE_GFX_VERSION") or nil
    return device_names.stored(facts) .. (override and "-overridden" or ""), override
end

--- Settles what runs that have died left marked. A baseline gets another chance unless the machine went down.
---@param store Store
---@param device integer
---@param boot string
local function settle_dead_runs(store, device, boot)
    for _, run in ipairs(store:run("unfinished_runs", { device = device })) do
        if run.boot ~= boot or process_mark(run.process:match("%d+")) ~= run.process:match("%S+") then
            attempts.settle(store, run.id)
            if run.boot == boot then
                store:run_on_both("unmark_baselines", { run = run.id })
            end
            store:run_on_both("condemn", { run = run.id })
        end
    end
end

--- Tells this machine from the others, and from itself before a restart.
---@return string
function Ledger.boot()
    return first_line("/proc/sys/kernel/random/boot_id") or "unknown"
end

---@class RunFacts
---@field compiler string
---@field descriptions table<DeviceFacts, {bytes_per_us: number}>
---@field part? string of a shared search; it is stored after the process
---@field is_task? boolean a scheduler may kill it, through no fault of a candidate

---@param store Store
---@param builder Builder
---@param team Team
---@param run RunFacts
---@return Ledger
function Ledger.begin(store, builder, team, run)
    local name, override = Ledger.stored_name(team.gpus[1])
    local values = {
        stored_name = name,
        gfx_override = override,
        compiler = run.compiler,
        hone_version = native.version,
        boot = Ledger.boot(),
        process = table.concat({ process_mark(native.pid) or tostring(native.pid), run.part }, " "),
    }
    local ledger =
        { store = store, builder = builder, team = team, device_name = name, runs = {}, is_task = run.is_task }
    store:transaction(function()
        values.device = store:run("add_device", lists.merge(team.gpus[1], values))[1].id
        settle_dead_runs(store, values.device, values.boot)
        for _, facts in ipairs(team.gpus) do
            local own = { pci_id = pci_id(facts.pci), copy_bytes_per_us = run.descriptions[facts].bytes_per_us }
            ledger.runs[facts] = store:run("add_run", lists.merge(facts, values, own))[1].id
        end
    end)
    ledger.keys = { device = values.device, run = ledger.runs[team.gpus[1]], gate_version = GATE_VERSION }
    ledger.suspects = attempts.suspects(store, values.device)
    return setmetatable(ledger, Ledger)
end

--- Runs a statement with the device among its parameters, and the run of the GPU that this task used last.
---@param name string
---@param ... table
---@return table[]
function Ledger:run(name, ...)
    return self.store:run(name, lists.merge(self.keys, { run = self.runs[self.team:last_used()] }, ...))
end

--- What was skipped or did not compile may have lacked memory or disk space, and is safe to try again. What
--- crashed, hung or was interrupted is tried again only on request.
---@param id string a variant's
---@param retry? boolean
function Ledger:forget_setbacks(id, retry)
    self.store:run_on_both("forget_setbacks", lists.merge(self.keys, { variant = id, retry = retry or false }))
end

---@param family Family
---@param element Element
---@param shape Shape
---@return integer id
function Ledger:add_problem(family, element, shape)
    return self:run("add_problem", {
        routine = family.routine,
        type = element.name,
        shape = native.encode(shape),
        bytes = sizes.bytes(family, shape, element),
        flops = sizes.flops(family, shape, element),
    })[1].id
end

---@param variant Variant
---@return string id
function Ledger:add_variant(variant)
    local id = self.builder:identify(variant)
    self:run("add_variant", {
        id = id,
        routine = variant.family.routine,
        type = variant.element.name,
        name = variant.name,
        target = variant.target.name,
        parameters = native.encode(variant.parameters),
        is_baseline = variant.is_baseline,
    })
    return id
end

---@param variant Variant
---@return string? reason for which it was rejected on this device, on any problem
function Ledger:rejection(variant)
    local row = self:run("rejection", { variant = self.builder:identify(variant) })[1]
    return row and row.status
end

---@private
---@param variant Variant
---@param search? ShapeSearch
---@return table
function Ledger:row(variant, search)
    return {
        variant = self.builder:identify(variant),
        problem = search and search.problem,
        reproduce = reproduce(self.builder, variant, self.team:last_used().name, search and search.tuning.shape),
    }
end

---@private
---@param variant Variant
---@return string? detail of its mark
function Ledger:attempt(variant)
    local is_second = self.suspects[self.builder:identify(variant)] and not variant.is_baseline
    return self.is_task and (is_second and attempts.SECOND or attempts.FIRST) or nil
end

--- Runs `work` with a mark in the database, which is taken back if the tuner stops it in good order.
---@private
---@param row table
---@param work fun(): Finding
---@param finish string the statement that replaces the mark with the finding
---@param unmark string
---@return Finding
function Ledger:while_marked(row, work, finish, unmark)
    local is_stored = false
    local _ <close> = tasks.on_close(function()
        if not is_stored then
            self:run(unmark, row)
        end
    end)
    local finding = work()
    self.store:transaction(function()
        self:run(finish, finding, row)
        if finding.resources then
            self:run("put_resources", finding.resources, row)
        end
    end)
    is_stored = true
    return finding
end

---@param variant Variant
---@param search ShapeSearch
---@param work fun(): Finding
---@return Finding? finding nil if another tuner has taken the measurement
function Ledger:measure(variant, search, work)
    local row = self:row(variant, search)
    local is_ours = self.store:transaction(function()
        self:add_variant(variant)
        local started = self:run("start_measurement", row)[1]
        if started and self.is_task then
            self:run("note_attempt", row, { detail = self:attempt(variant) })
        end
        return started
    end)
    return is_ours and self:while_marked(row, work, "finish_measurement", "unmark_measurement")
end

--- Replaces a measurement that had passed.
---@param variant Variant
---@param search ShapeSearch
---@param finding Finding
function Ledger:reject(variant, search, finding)
    self:run("finish_measurement", finding, self:row(variant, search))
end

---@param variant Variant
---@return string? status of the present gate; "started" only while another tuner runs it
function Ledger:verdict(variant)
    local row = self:run("verdict", { variant = self.builder:identify(variant) })[1]
    return row and row.status
end

---@param variant Variant
---@param finding Finding
function Ledger:put_verdict(variant, finding)
    self:add_variant(variant)
    self:run("put_verdict", finding, self:row(variant))
end

---@param variant Variant
---@param work fun(): Finding
---@return Finding
function Ledger:gate(variant, work)
    self:put_verdict(variant, { status = "started", detail = self:attempt(variant) })
    return self:while_marked(self:row(variant), work, "put_verdict", "unmark_verdict")
end

--- The shape's stored winner. The database keeps winners in the table `titles`.
---@param search ShapeSearch
---@return {variant: string, name: string, field: string}? winner `field` is a hash of the candidates that it beat
function Ledger:winner(search)
    return self:run("title", { problem = search.problem })[1]
end

---@param winner Variant
---@param search ShapeSearch
---@param entries_hash string of the candidates that it beat
function Ledger:put_winner(winner, search, entries_hash)
    self.store:transaction(function()
        local row = {
            problem = search.problem,
            variant = self.builder:identify(winner),
            baseline = self:add_variant(search.baseline),
            covers = native.encode(search.tuning.covers),
            field = entries_hash,
            -- Whichever GPU held the finals, so that one run of the history has all the winners.
            run = self.keys.run,
        }
        for _, statement in ipairs({ "put_title", "note_skipped_cases", "supersede_standings", "put_standing" }) do
            self:run(statement, row)
        end
    end)
end

return Ledger
