-- Several workers on one GPU, for the gate. It spends most of its time judging on the CPU and times nothing, so its
-- runs can share a turn at the device.

local Pool = require("tuning_db.gate.pool")
local tasks = require("tuning_db.support.tasks")

-- Each worker holds a context, which takes some hundred megabytes of the GPU's memory.
local MOST_WORKERS, JOBS_PER_WORKER, MEMORY_PER_WORKER = 8, 2, 2 << 30

---@class Crowd
---@field private team Team
---@field private pool Pool
---@field private members integer requests that are on the device, or waiting for it
---@field private turn? Turn
---@field private is_opening? boolean a member is waiting for the turn
local Crowd = {}
Crowd.__index = Crowd

--- How many workers a GPU can take.
---@param max_bytes integer that the tuner may use there
---@param jobs integer
---@return integer
function Crowd.size(max_bytes, jobs)
    return math.min(MOST_WORKERS, jobs // JOBS_PER_WORKER, max_bytes // MEMORY_PER_WORKER)
end

---@param team Team of one GPU
---@param size integer
---@param timeout? number
---@return Crowd
function Crowd.new(team, size, timeout)
    local pool = Pool.new(team.gpus[1].name, size, { timeout = timeout })
    return setmetatable({ team = team, pool = pool, members = 0 }, Crowd)
end

function Crowd:__close()
    self.pool:close()
end

--- As a task. Runs `work` with a worker of its own, once nothing is being timed. The last to finish frees the device.
---@generic T
---@param work fun(worker: Worker): T
---@return T
function Crowd:share(work)
    local worker <close> = self.pool:acquire()
    self.members = self.members + 1
    local _ <close> = tasks.on_close(function()
        self.members = self.members - 1
        if self.members == 0 then
            local _ <close> = self.turn
            self.turn = nil
        end
    end)
    tasks.wait(function()
        return not self.is_opening
    end)
    if not self.turn then
        self.is_opening = true
        local _ <close> = tasks.on_close(function()
            self.is_opening = false
        end)
        self.turn = self.team:acquire()
    end
    return work(worker)
end

return Crowd
