-- The gate on the host executor, for a variant of any target. Its twin there has the target's wave size, limits and
-- macros, and runs under the observer. This finds what a GPU happens to hide, and checks variants for GPUs that are not
-- present.

local GATE_VERSION = require("tuning_db.gate.version")
local Pool = require("tuning_db.gate.pool")
local cache = require("tuning_db.compile.cache")
local lists = require("generator.lists")
local modelling = require("tuning_db.gate.modelling")
local native = require("native")
local notes = require("tuning_db.gate.notes")
local space = require("generator.space")
local targets = require("generator.targets")

-- A worker holds about 50 MiB, and the tuner as a whole must stay small.
local MOST_WORKERS = 16

--- This only lets a kernel go on to its device, whose verdict is the one that counts.
---@param finding Finding
---@param obstacle? string
---@return Finding
local function pending_gpu(finding, obstacle)
    obstacle = obstacle or finding.notes and finding.notes.unmodelled
    return lists.merge(notes.add(finding, { unmodelled = obstacle }), { needs_gpu = obstacle })
end

local NOT_RUN = { status = "passed", cases = 0 }

---@class HostGate
---@field private builder Builder
---@field private pool Pool
local HostGate = {}
HostGate.__index = HostGate

---@param builder Builder
---@param options {timeout?: number}
---@return HostGate
function HostGate.new(builder, options)
    local pool = Pool.new("host", math.min(builder.jobs, MOST_WORKERS), { timeout = options.timeout })
    return setmetatable({ builder = builder, pool = pool }, HostGate)
end

function HostGate:__close()
    self.pool:close()
end

--- A kernel that fails only because waves are not 32 lanes wide gets that as its reason.
---@private
---@param twin Variant
---@param request table
---@return Finding
function HostGate:judge(twin, request)
    request = lists.merge(request, { has_passed_as_twin = not twin.target.original })
    local finding, wave = self.pool:ask(self.builder, twin, request), twin.target.wave
    if finding.status ~= "passed" and finding.status ~= "skipped" and wave ~= targets.host.wave then
        local narrow = targets.twin_of(lists.merge(twin.target.original, { wave = targets.host.wave }))
        local other = lists.find(space.variants(twin.family, twin.element.name, narrow), "name", twin.name)
        other = other and lists.merge(other, { predefined = twin.predefined, baseline = twin.baseline })
        if other and self.pool:ask(self.builder, other, request).status == "passed" then
            local detail = "right in waves of %d, %s in waves of %d; %s"
            finding.detail = detail:format(narrow.wave, finding.status, wave, finding.detail)
            finding.status = "wave_size"
        end
    end
    return finding
end

--- A pass is remembered in the cache, under the identities of the kernels that took part.
---@private
---@param kernels Variant[]
---@param examine fun(): Finding
---@return Finding
function HostGate:remembered(kernels, examine)
    local ids = lists.map(kernels, function(variant)
        return (self.builder:identify(variant))
    end)
    local path = ("%s/%s.gate%x.json"):format(self.builder.cache, table.concat(ids, "-"), GATE_VERSION)
    local remembered = cache.read(path)
    local finding = remembered and native.decode(remembered) or examine()
    if not remembered and finding.status == "passed" then
        cache.write(path, native.encode(finding))
    end
    return finding
end

--- Puts a request to a variant's twin and, if the host is its target, to the very code that would ship.
---@private
---@param variant Variant
---@param ask fun(kernel: Variant): Finding
---@return Finding
function HostGate:examine(variant, ask)
    local twin, code = modelling.twin_of(self.builder, variant)
    local obstacle, can_run = modelling.obstacle(self.builder, variant, twin, code)
    local baseline = self.builder:judging_baseline(variant)
    if baseline and (can_run or not obstacle) then
        twin.baseline, code = modelling.twin_of(self.builder, baseline)
        local other, runs = modelling.obstacle(self.builder, baseline, twin.baseline, code)
        obstacle, can_run = obstacle or other and other .. ", in its baseline", runs or not other
    end
    local finding = obstacle and not can_run and NOT_RUN or ask(twin)
    if finding.status == "passed" and variant.target.backend == "host" then
        local itself = ask(variant)
        return itself.status == "passed" and finding or itself
    end
    return pending_gpu(finding, obstacle)
end

--- Any request to a worker. Nothing is remembered.
---@param variant Variant
---@param request table
---@return Finding
function HostGate:run(variant, request)
    return self:examine(variant, function(kernel)
        return self:judge(kernel, request)
    end)
end

--- The whole gate.
---@param variant Variant
---@return Finding
function HostGate:verdict(variant)
    return self:examine(variant, function(kernel)
        return self:remembered({ kernel }, function()
            return self:judge(kernel, { action = "gate", serves = variant.serves })
        end)
    end)
end

---@private
---@param variants Variant[]
---@return Finding
function HostGate:check_numerics(variants)
    return self:remembered(variants, function()
        local kernels = {}
        for i, variant in ipairs(variants) do
            local kernel, rejection = self.builder:kernel(variant)
            if not kernel then
                return assert(rejection)
            end
            kernels[i] = kernel
        end
        local worker <close> = self.pool:acquire()
        return worker:ask({ action = "numerics", kernels = kernels })
    end)
end

--- Runs a baseline under the numerics checks.
---@param variants Variant[] the baseline, and then the kernels of those checks
---@return Finding
function HostGate:numerics_verdict(variants)
    local finding = self:check_numerics(lists.map(variants, function(variant)
        return (modelling.twin_of(self.builder, variant))
    end))
    return finding.status == "passed" and variants[1].target.backend == "host" and self:check_numerics(variants)
        or finding
end

return HostGate
