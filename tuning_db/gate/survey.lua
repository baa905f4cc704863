-- Checks the kernels of a shipped library on one device, through workers that shipped.lua serves.

local Pool = require("tuning_db.tuner.pool")
local Progress = require("tuning_db.tuner.progress")
local lists = require("tuning_db.support.lists")
local native = require("native")
local tasks = require("tuning_db.support.tasks")

-- Judging results takes the CPU longer than making them takes a GPU, so several workers share one.
local MOST_WORKERS = { host = 16, gpu = 6 }

---@class Check
---@field action "brief"|"gate"|"call"
---@field variant string
---@field name string
---@field routine string
---@field provenance string
---@field source string
---@field shape? Shape
---@field status? string set once it has run, with the rest of its finding
---@field detail? string

---@class Survey
---@field library string
---@field facts DeviceFacts
---@field seed integer
---@field version string
---@field kernels PackedRule[]
---@field done Check[]
---@field private pool Pool
local Survey = {}
Survey.__index = Survey

---@param library string
---@param facts DeviceFacts
---@param options {seed: integer, timeout?: number, max_memory?: integer, shape?: Shape}
---@return Survey
function Survey.open(library, facts, options)
    local workers = math.min(native.cores, facts.backend == "host" and MOST_WORKERS.host or MOST_WORKERS.gpu)
    workers = (facts.integrated or options.shape) and 1 or workers
    -- Cases that need more run scaled down.
    local memory = options.max_memory or workers > 1 and 512 << 20 or nil
    local pool = Pool.new(facts.name, workers, { timeout = options.timeout, max_memory = memory })
    local survey = { library = library, facts = facts, seed = options.seed, pool = pool, done = {} }
    return setmetatable(survey, Survey)
end

function Survey:__close()
    self.pool:close()
end

---@private
---@param request table
---@return table
function Survey:ask(request)
    local worker <close> = self.pool:acquire()
    return worker:ask(lists.merge(request, { library = self.library, seed = self.seed }))
end

function Survey:take_inventory()
    tasks.run(1, function()
        local reply = self:ask({ action = "inventory" })
        self.version, self.kernels = reply.version, reply.kernels
    end)
end

--- The kernel that the library picks for a shape.
---@param sibling PackedRule any of the same routine and type
---@param shape Shape
---@return PackedRule
function Survey:choice_for(sibling, shape)
    local reply
    tasks.run(1, function()
        reply = self:ask({ action = "choose", variant = sibling.id, shape = shape })
    end)
    return assert(lists.find(self.kernels, "id", reply.variant))
end

---@param kernel PackedRule
---@param action "brief"|"gate"|"call"
---@param shape? Shape
---@return Check
function Survey.check_of(kernel, action, shape)
    return {
        action = action,
        shape = shape,
        variant = kernel.id,
        name = kernel.name,
        routine = kernel.routine,
        provenance = kernel.provenance,
        source = kernel.source,
    }
end

--- Adds to `done` those that finish in time.
---@param label string
---@param list Check[]
---@param deadline? number
function Survey:run(label, list, deadline)
    local progress <close> = Progress.new(label, 0, #list, deadline)
    tasks.each(list, #self.pool.idle, function(check)
        local finding = self:ask(check)
        finding.culprit, finding.digest, finding.time_us = nil, nil, nil
        table.insert(self.done, lists.merge(check, finding))
        progress.done = progress.done + 1
    end, progress)
end

return Survey
