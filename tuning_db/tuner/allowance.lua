-- The share of the host's memory that the workers of a crowd have together. It covers the inputs of their requests,
-- and what each worker holds between requests: its context, its heap, and whatever a judge has kept.

local lists = require("generator.lists")
local native = require("native")

-- With the tuner's own process and the workers of the gate on the host, this makes 4 GiB.
local MOST_BYTES = 2560 << 20

-- What a worker takes when it has just opened a GPU, and a request beside its inputs.
local NEW_WORKER_BYTES, REQUEST_BYTES = 128 << 20, 32 << 20

-- Small requests would never leave room for a large one. So once in this time, they wait for it.
local PRECEDENCE_SECONDS = 10

--- A request's part of the allowance.
---@class Claim
---@field input_bytes integer
---@field bytes? integer with those of its worker, once it has one

---@class Allowance
---@field precedence_seconds number
---@field private pool Pool
---@field private resident table<Worker, integer> the bytes of the workers that run, as they last reported them
---@field private claimed_bytes integer
---@field private first? Claim no other is admitted before it
---@field private last_precedence number
local Allowance = {}
Allowance.__index = Allowance

---@param pool Pool
---@return Allowance
function Allowance.new(pool)
    local state = { pool = pool, resident = {}, claimed_bytes = 0, last_precedence = native.now() }
    return setmetatable(lists.merge(state, { precedence_seconds = PRECEDENCE_SECONDS }), Allowance)
end

--- Whether the claim fits beside those that have a worker. One that exceeds the whole allowance goes alone.
---@param claim Claim
---@return boolean
function Allowance:admits(claim)
    if self.first and self.first ~= claim then
        return false
    end
    local bytes = NEW_WORKER_BYTES + REQUEST_BYTES + claim.input_bytes
    local fits = self.claimed_bytes == 0 or self.claimed_bytes + bytes <= MOST_BYTES
    if not fits and native.now() >= self.last_precedence + self.precedence_seconds then
        self.first = claim
    end
    return fits
end

--- For a claim that waits no longer.
---@param claim Claim
function Allowance:withdraw(claim)
    if self.first == claim then
        self.first, self.last_precedence = nil, native.now()
    end
end

--- Puts the idle workers in order of size, so that the pool hands out one that runs if it can.
---@private
---@return integer bytes of them all, with a new one if none runs
function Allowance:weigh_idle()
    local bytes = 0
    for _, worker in ipairs(self.pool.idle) do
        bytes = bytes + (self.resident[worker] or 0)
    end
    lists.sort_by(self.pool.idle, function(worker)
        return self.resident[worker] or 0
    end)
    return math.max(bytes, NEW_WORKER_BYTES)
end

--- Gives an admitted claim an idle worker, and stops as many of the others as it needs the room of.
---@param claim Claim
---@return Worker
function Allowance:grant(claim)
    local idle, bytes = self.pool.idle, REQUEST_BYTES + claim.input_bytes
    while self.claimed_bytes + bytes + self:weigh_idle() > MOST_BYTES and self.resident[idle[#idle]] do
        idle[#idle]:stop()
        self.resident[idle[#idle]] = nil
    end
    local worker = assert(self.pool:try_acquire())
    claim.bytes = bytes + (self.resident[worker] or NEW_WORKER_BYTES)
    self.claimed_bytes = self.claimed_bytes + claim.bytes
    return worker
end

---@param claim Claim one that was granted
function Allowance:release(claim)
    self.claimed_bytes = self.claimed_bytes - claim.bytes
end

---@param worker Worker
---@param bytes? integer nil if it has stopped
function Allowance:note_resident(worker, bytes)
    self.resident[worker] = bytes
end

function Allowance:stop_workers()
    self.pool:close()
    self.resident = {}
end

return Allowance
