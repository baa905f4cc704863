-- Identical GPUs with a worker each. A step goes to whichever is free, and one that stops working is left out.

local Pool = require("tuning_db.gate.pool")
local attempts = require("tuning_db.tuner.attempts")
local errors = require("tuning_db.support.errors")
local lists = require("generator.lists")
local native = require("native")
local tasks = require("tuning_db.support.tasks")

-- A broken GPU gives these to any candidate.
local ALARMING = { crash = true, timeout = true }

-- Once a GPU has answered a roll call, the others get this many times as long, and the timeout of a step.
local SLOWEST_ANSWER = 3

---@class Team
---@field gpus DeviceFacts[] those that work
---@field causes table<DeviceFacts, string> why the others do not
---@field is_wary? boolean an error, a crash or a timeout stands only if the GPU passes a checkup afterwards
---@field suspects table<string, boolean> variants that a GPU or a task has stopped under in an earlier run
---@field package shunned table<string, boolean> likewise in this run; they are kept from the other GPUs
---@field package checkups table<string, table> by action, requests that a sound GPU passes
---@field package users table<thread, DeviceFacts>
---@field private pools table<DeviceFacts, Pool>
---@field private first DeviceFacts
---@field private last_cause? string
local Team = {}
Team.__index = Team

--- One GPU, which is the holder's until it is closed.
---@class Turn
---@field private team Team
---@field private gpu DeviceFacts
---@field private worker Worker
local Turn = {}
Turn.__index = Turn

---@param gpus DeviceFacts[]
---@param lock_stem string the start of their lock files' paths
---@param options {timeout?: number, max_memory?: integer}
---@return Team
function Team.new(gpus, lock_stem, options)
    local pools = {}
    for _, gpu in ipairs(gpus) do
        local lock = ("%s-%s.lock"):format(lock_stem, gpu.pci ~= "" and gpu.pci or gpu.name)
        pools[gpu] = Pool.new(gpu.name, 1, lists.merge(options, { lock = lock }))
    end
    return setmetatable({
        gpus = lists.extend({}, gpus),
        first = gpus[1],
        pools = pools,
        users = setmetatable({}, { __mode = "k" }),
        causes = {},
        checkups = {},
        suspects = {},
        shunned = {},
    }, Team)
end

function Team:__close()
    for _, pool in pairs(self.pools) do
        pool:close()
    end
end

---@package
---@param gpu DeviceFacts
---@param cause string
function Team:dismiss(gpu, cause)
    if self.causes[gpu] then
        return
    end
    self.gpus = lists.filter(self.gpus, function(other)
        return other ~= gpu
    end)
    self.causes[gpu], self.last_cause = cause, cause
    if self.gpus[1] then
        errors.warn("%s (%s) has stopped working, and the others go on without it: %s", gpu.name, gpu.pci, cause)
    end
end

--- The GPU that the calling task had last.
---@return DeviceFacts
function Team:last_used()
    return self.users[coroutine.running()] or self.gpus[1] or self.first
end

--- The GPU that has been idle the longest, if any is idle. It is an error if none is left.
---@return Turn?
function Team:try_acquire()
    errors.check(self.gpus[1], self.last_cause)
    for position, gpu in ipairs(self.gpus) do
        local worker = self.pools[gpu]:try_acquire()
        if worker then
            table.insert(self.gpus, table.remove(self.gpus, position))
            return setmetatable({ team = self, gpu = gpu, worker = worker }, Turn)
        end
    end
end

--- Waits for one, as a task.
---@return Turn
function Team:acquire()
    local turn = tasks.wait(function()
        return self:try_acquire()
    end)
    self.users[coroutine.running()] = turn.gpu
    return turn
end

--- Builds a variant, and puts a request about it to the next free GPU.
---@type fun(self: Team, builder: Builder, variant: Variant, request: table): Finding
Team.ask = Pool.ask

--- A worker that cannot start or go on gives no finding, but the cause.
---@param worker Worker
---@param request table
---@return table? finding
---@return string? cause why it is no pass
local function try(worker, request)
    local answered, finding = pcall(worker.ask, worker, request)
    if not answered then
        return nil, errors.message(finding)
    end
    return finding, finding.status ~= "passed" and ("%s: %s"):format(finding.status, finding.detail) or nil
end

--- Puts a request to every GPU at once. One that breaks on what another passes is left out.
---@param request table
---@return table<DeviceFacts, table> replies of those that passed
function Team:roll_call(request)
    local gpus, replies, alarms, started = lists.extend({}, self.gpus), {}, {}, native.now()
    tasks.each(gpus, #gpus, function(gpu)
        local worker <close> = self.pools[gpu]:acquire()
        local finding, cause = try(worker, request)
        if not cause then
            replies[gpu], self.checkups[request.action] = finding, request
            for _, pool in pairs(self.pools) do
                pool.start_seconds = SLOWEST_ANSWER * (native.now() - started) + pool.timeout
            end
        elseif not finding then
            self:dismiss(gpu, cause)
        elseif ALARMING[finding.status] then
            alarms[gpu] = cause
        end
    end)
    for _, gpu in ipairs(gpus) do
        self.pools[gpu].start_seconds = nil
        if alarms[gpu] and next(replies) then
            self:dismiss(gpu, alarms[gpu])
        end
    end
    errors.check(self.gpus[1], self.last_cause)
    return replies
end

function Turn:__close()
    local _ <close> = self.worker
end

--- Frees its memory. The next request starts it again.
function Turn:stop_worker()
    self.worker:stop()
end

---@private
---@return string? cause why the GPU is broken
function Turn:check_up()
    for _, request in ipairs(lists.values(self.team.checkups)) do
        local _, cause = try(self.worker, request)
        if cause then
            return cause
        end
    end
end

---@param kernel Kernel
---@return Finding
local function cut_short(kernel)
    return { status = "skipped", detail = attempts.CUT_SHORT, culprit = kernel.id }
end

--- Whether the candidate broke the GPU or only found it broken is not known, so it is kept from the others, and
--- blamed if the same happens in the next run. A baseline is trusted.
---@private
---@param request table
---@param finding Finding after which the GPU has failed its checkup
---@return Finding? finding nil if another GPU is to be asked
function Turn:judge_last_step(request, finding)
    local kernel = lists.find(request.kernels or {}, "id", finding.culprit)
    if not kernel or kernel.is_baseline then
        return nil
    elseif self.team.suspects[finding.culprit] then
        return finding
    end
    self.team.shunned[finding.culprit] = true
    return cut_short(kernel)
end

--- A request that finds its GPU broken goes to another, as a whole.
---@param request table
---@return table finding
function Turn:ask(request)
    local team = self.team
    for _, kernel in ipairs(request.kernels or {}) do
        if team.shunned[kernel.id] then
            return cut_short(kernel)
        end
    end
    if not team.is_wary then
        return self.worker:ask(request)
    elseif not team.causes[self.gpu] then
        local finding, message = try(self.worker, request)
        local cause = (not finding or ALARMING[finding.status]) and self:check_up()
        if not cause then
            return errors.check(finding, message)
        end
        team:dismiss(self.gpu, cause)
        finding = finding and self:judge_last_step(request, finding)
        if finding then
            return finding
        end
    end
    local other <close> = team:acquire()
    return other:ask(request)
end

return Team
