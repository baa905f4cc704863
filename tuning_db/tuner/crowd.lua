-- Several workers on one GPU. Making inputs and judging results takes the CPU far longer than timing takes the GPU, so
-- the workers do that side by side. sharing.h keeps them off the GPU while one of them times a kernel.

local Allowance = require("tuning_db.tuner.allowance")
local Pool = require("tuning_db.gate.pool")
local files = require("tuning_db.support.files")
local lists = require("generator.lists")
local native = require("native")
local tasks = require("tuning_db.support.tasks")

-- Each worker holds a context, which takes some hundred megabytes of the GPU's memory.
local MOST_WORKERS, JOBS_PER_WORKER, MEMORY_PER_WORKER = 8, 2, 2 << 30

-- Of the host's memory. The team's worker is seldom needed, so it is stopped once it keeps more.
local MOST_BYTES_ASIDE = 256 << 20

-- The other workers may have taken the time that a variant lacked, or broken the GPU under it.
local DOUBTFUL = { crash = true, timeout = true }

---@class Crowd
---@field package team Team
---@field package pool Pool
---@field package allowance Allowance
---@field package bytes_per_worker integer
---@field package seated integer
---@field package outsiders integer requests that are waiting to have the GPU alone
---@field package turn? Turn the team's, while anyone is seated
---@field private locks Scratch
---@field private is_too_large table<string, boolean> by call, those that lacked memory even with the GPU empty
local Crowd = {}
Crowd.__index = Crowd

--- One of the workers, which is the holder's for one request.
---@class Seat
---@field package crowd Crowd
---@field package worker? Worker
---@field package claim Claim
local Seat = {}
Seat.__index = Seat

--- What all the workers may use together. The host keeps the inputs and the results of a single large matrix too.
---@param gpu_bytes integer that the tuner may use on the GPU
---@return integer
function Crowd.memory(gpu_bytes)
    local host <close> = native.open_device("host")
    return math.min(gpu_bytes, host:free_memory() // 2)
end

--- How many workers a machine can take.
---@param bytes integer
---@param jobs integer
---@return integer
function Crowd.size(bytes, jobs)
    return math.min(MOST_WORKERS, jobs // JOBS_PER_WORKER, bytes // MEMORY_PER_WORKER)
end

---@param team Team of one GPU
---@param bytes integer
---@param jobs integer
---@param options {timeout?: number}
---@return Crowd? crowd nil if there is room for only one worker
function Crowd.new(team, bytes, jobs, options)
    local size = Crowd.size(bytes, jobs)
    if size < 2 then
        return nil
    end
    local pool, locks = Pool.new(team.gpus[1].name, size, { timeout = options.timeout }), files.scratch()
    table.insert(pool.command, locks.path)
    local crowd = { team = team, pool = pool, locks = locks, bytes_per_worker = bytes // size, is_too_large = {} }
    return setmetatable(lists.merge(crowd, { allowance = Allowance.new(pool), seated = 0, outsiders = 0 }), Crowd)
end

function Crowd:__close()
    self.pool:close()
    self.locks:close()
end

--- Waits, as a task, for a free worker.
---@param host_bytes? integer about what the request will hold there
---@return Seat
function Crowd:acquire(host_bytes)
    local claim = { input_bytes = host_bytes or 0 }
    local _ <close> = tasks.on_close(function()
        self.allowance:withdraw(claim)
    end)
    return tasks.wait(function()
        if self.outsiders > 0 or not self.pool.idle[1] or not self.allowance:admits(claim) then
            return nil
        end
        self.turn = self.turn or self.team:try_acquire()
        if self.turn then
            self.seated = self.seated + 1
            return setmetatable({ crowd = self, worker = self.allowance:grant(claim), claim = claim }, Seat)
        end
    end)
end

--- Waits until all the seats are empty, and has the team's own worker answer.
---@package
---@param request table
---@param lacked_memory boolean then the crowd first gives back what it holds
---@return table finding
function Crowd:ask_alone(request, lacked_memory)
    self.outsiders = self.outsiders + 1
    local _ <close> = tasks.on_close(function()
        self.outsiders = self.outsiders - 1
    end)
    local turn <close> = self.team:acquire()
    local kernel = request.shape and request.kernels and request.kernels[1]
    local call = kernel and kernel.routine .. kernel.element.name .. native.encode(request.shape)
    -- Starting the workers again takes seconds, and every candidate of such a call would come here.
    if lacked_memory and not self.is_too_large[call] then
        self.allowance:stop_workers()
    end
    local finding = turn:ask(lists.merge(request, { wants_resident = true }))
    if (finding.resident_bytes or 0) > MOST_BYTES_ASIDE then
        turn:stop_worker()
    end
    if call and lacked_memory and finding.status == "skipped" then
        self.is_too_large[call] = true
    end
    return finding
end

--- The last to leave frees the GPU for other tuners.
function Seat:leave()
    local worker <close>, crowd = self.worker, self.crowd
    if not worker then
        return
    end
    self.worker, crowd.seated = nil, crowd.seated - 1
    crowd.allowance:release(self.claim)
    if crowd.seated == 0 then
        local _ <close> = crowd.turn
        crowd.turn = nil
    end
end

Seat.__close = Seat.leave

--- A setback for which the others may be to blame counts only if it happens again without them.
---@param request table
---@return table finding
function Seat:ask(request)
    -- Only a few of the gate's cases are huge, so the workers seldom need that memory at the same time.
    local terms = { max_bytes = request.action ~= "gate" and self.crowd.bytes_per_worker or nil, wants_resident = true }
    local has_answered, finding = pcall(self.worker.ask, self.worker, lists.merge(request, terms))
    self.crowd.allowance:note_resident(self.worker, has_answered and finding.resident_bytes or nil)
    local lacked_memory = not has_answered or finding.status == "skipped" or (finding.notes or {}).lacks_memory ~= nil
    if not (lacked_memory or DOUBTFUL[finding.status]) then
        return finding
    end
    self:leave()
    return self.crowd:ask_alone(request, lacked_memory)
end

return Crowd
