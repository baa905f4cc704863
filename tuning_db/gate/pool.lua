-- The workers of one device, seen from the tuner: started on demand, watched, and replaced when they fail.

local Process = require("tuning_db.support.process")
local errors = require("tuning_db.support.errors")
local lists = require("generator.lists")
local native = require("native")
local tasks = require("tuning_db.support.tasks")

-- Opening a GPU can take this long when its driver has to wake up or recover.
local START_SECONDS = 120

-- A scheduler kills the processes of a job one by one. If the tuner's turn is to come, it comes within this time.
local KILLED, KILL_GRACE_SECONDS = 128 + 9, 2

-- A longer gap between two looks at a worker means that the whole job may have been suspended.
local PAUSE_SECONDS = 1

-- After these the worker's memory or its GPU context cannot be trusted.
local TAINTING = { crash = true, timeout = true, out_of_bounds = true }

---@class Worker
---@field private pool Pool
---@field private process? Process
---@field private is_busy boolean
---@field lock? file*
local Worker = {}
Worker.__index = Worker

---@class Pool
---@field command string[]
---@field timeout number seconds that one step may take
---@field start_seconds? number shortens the time that a worker has for its first word
---@field idle Worker[]
---@field private lock? string
---@field private workers Worker[]
local Pool = {}
Pool.__index = Pool

---@param device string
---@param size integer
---@param options {timeout?: number, max_memory?: integer, lock?: string} the lock is a file
---@return Pool
function Pool.new(device, size, options)
    local pool = setmetatable({
        -- Not the program's path: rebuilding it must not change the workers of a run.
        command = { "/proc/self/exe", "worker", device, options.max_memory and tostring(options.max_memory) },
        timeout = options.timeout or 10,
        lock = options.lock,
        idle = {},
        workers = {},
    }, Pool)
    for i = 1, size do
        pool.workers[i] = setmetatable({ pool = pool, is_busy = false }, Worker)
        pool.idle[i] = pool.workers[i]
    end
    return pool
end

--- A free worker, which is the caller's until it is closed. With a lock there is none while another tuner takes
--- a step: two at once on one device would spoil each other's times.
---@return Worker?
function Pool:try_acquire()
    local worker = self.idle[#self.idle]
    if worker and self.lock then
        local lock = errors.check(io.open(self.lock, "a"))
        if not native.try_lock(lock) then
            lock:close()
            return nil
        end
        worker.lock = lock
    end
    return table.remove(self.idle)
end

--- Waits for one.
---@return Worker
function Pool:acquire()
    return tasks.wait(function()
        return self:try_acquire()
    end)
end

--- Builds a variant, and puts a request about it to the next free worker.
---@param builder Builder
---@param variant Variant
---@param request table
---@return Finding
function Pool:ask(builder, variant, request)
    local kernel, rejection = builder:kernel(variant)
    if not kernel then
        return assert(rejection)
    end
    local worker <close> = self:acquire()
    return worker:ask(lists.merge(request, { kernels = { kernel } }))
end

function Pool:close()
    for _, worker in ipairs(self.workers) do
        worker:stop()
    end
end

Pool.__close = Pool.close

function Worker:stop()
    if self.process then
        self.process:stop("KILL")
    end
    self.process, self.is_busy = nil, false
end

function Worker:__close()
    if self.is_busy then
        self:stop()
    end
    if self.lock then
        self.lock:close()
    end
    table.insert(self.pool.idle, self)
end

--- Follows the worker's announcements until it replies, ends or misses a deadline.
---@private
---@return table
function Worker:await_reply()
    local process, step, heard, looked = assert(self.process), {}, native.now(), native.now()
    local reply = tasks.wait(function()
        local now = native.now()
        local has_ended, finding = process:poll(), nil
        heard, looked = heard + (now - looked > PAUSE_SECONDS and now - looked - PAUSE_SECONDS or 0), now
        process.output = process.output:gsub("(.-)\n", function(line)
            local message = native.decode(line)
            if message.fatal then
                errors.fail("%s", message.fatal)
            end
            step, finding = message.doing and message or step, message.reply
            heard = now
            return ""
        end)
        local patience = step.doing and math.max(step.seconds or 0, self.pool.timeout)
            or math.min(START_SECONDS, self.pool.start_seconds or START_SECONDS)
        if finding or not (has_ended or now > heard + patience) then
            return finding
        elseif not step.doing then
            errors.fail("the worker for %s did not start: %s", self.pool.command[3], process.ending or "no answer")
        end
        local cause = process.ending or ("no answer in %g s"):format(patience)
        if not step.culprit then
            errors.fail("%s: %s", step.doing, cause)
        end
        return { status = has_ended and "crash" or "timeout", detail = step.doing .. ": " .. cause }
    end, process.socket)
    reply.culprit = step.culprit
    return reply
end

---@param request table
---@return table finding
function Worker:ask(request)
    if self.is_busy or not self.process or self.process:poll() then
        self:stop()
        self.process = Process.start(self.pool.command, true)
    end
    self.is_busy = true
    native.send(self.process.socket, native.encode(request) .. "\n")
    local finding = self:await_reply()
    if self.process.code == KILLED then
        tasks.sleep(KILL_GRACE_SECONDS)
    end
    self.is_busy = false
    if TAINTING[finding.status] then
        self:stop()
    end
    return finding
end

return Pool
