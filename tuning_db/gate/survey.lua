-- Checks the kernels of a shipped library on one device, through workers that shipped.lua serves.

local Pool = require("tuning_db.gate.pool")
local Progress = require("tuning_db.support.progress")
local errors = require("tuning_db.support.errors")
local families = require("tuning_db.families")
local lists = require("generator.lists")
local native = require("native")
local shipped_kernels = require("tuning_db.gate.shipped_kernels")
local space = require("generator.space")
local tasks = require("tuning_db.support.tasks")
local wanted = require("tuning_db.families.wanted")

-- Judging results takes the CPU longer than making them takes a GPU, so several workers share one.
local MOST_WORKERS = { host = 16, gpu = 6 }

---@class Check
---@field action "light"|"brief"|"gate"|"call"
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
---@field private options table
---@field private described table<string, table> by id, what only its family knows of a kernel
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
    local survey = { library = library, facts = facts, seed = options.seed, pool = pool, options = options }
    return setmetatable(lists.merge(survey, { done = {}, described = {} }), Survey)
end

function Survey:__close()
    self.pool:close()
end

--- As a task.
---@param request table
---@return table
function Survey:ask(request)
    local worker <close> = self.pool:acquire()
    return worker:ask(lists.merge(request, {
        library = self.library,
        seed = self.seed,
        described = self.described[request.variant],
        routines = lists.pluck(families, "routine"),
    }))
end

function Survey:take_inventory()
    tasks.run(1, function()
        local reply = self:ask({ action = "inventory" })
        self.version, self.kernels = reply.version, reply.kernels
        for _, packed in ipairs(lists.values(reply.other_routines)) do
            errors.warn("the library's %s is left out: %s", packed.routine, wanted(packed))
        end
    end)
    self.described = shipped_kernels(self.kernels, self.facts, self.options)
end

--- Whether one of the names is a kernel's name, id or provenance, or `all`.
---@param kernel PackedRule
---@param names string[]
---@return boolean
function Survey.is_among(kernel, names)
    return lists.filter(names, function(name)
        return name == "all" or name == kernel.name or name == kernel.id or name == kernel.provenance
    end)[1] ~= nil
end

--- The kernel that the library picks for a call, or those of the `names` that serve it.
---@param routine string
---@param type_name string
---@param shape Shape
---@param names? string[]
---@return PackedRule[]
function Survey:kernels_for(routine, type_name, shape, names)
    local family = lists.filter(self.kernels, function(kernel)
        return kernel.routine == routine and kernel.type == type_name
    end)
    errors.check(family[1], ("%s has no %s%s for %s"):format(self.library, type_name, routine, self.facts.architecture))
    tasks.run(1, function()
        names = names or { self:ask({ action = "choose", variant = family[1].id, shape = shape }).id }
    end)
    return lists.filter(family, function(kernel)
        return Survey.is_among(kernel, assert(names)) and space.covers(kernel.serves, shape)
    end)
end

---@param kernel PackedRule
---@param action "light"|"brief"|"gate"|"call"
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
