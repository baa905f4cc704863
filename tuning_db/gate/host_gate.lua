-- The gate on the host executor, for a variant of any target: its twin there has the target's wave size and
-- limits. This finds races that a GPU happens to hide, and checks variants for GPUs that are not present.

local Pool = require("tuning_db.tuner.pool")
local checks = require("tuning_db.gate.checks")
local files = require("tuning_db.support.files")
local lists = require("tuning_db.support.lists")
local native = require("native")
local space = require("generator.space")
local targets = require("generator.targets")

-- A worker holds about 50 MiB, and the tuner as a whole must stay small.
local MOST_WORKERS = 16

-- This only lets a kernel for the vendor's compiler go on to its device, whose verdict is the one that counts.
local NOT_RUN = { status = "passed", cases = 0, detail = checks.WITHOUT_SCHEDULES }

---@param variant Variant
---@return Variant
local function twin_of(variant)
    return space.retarget(variant, targets.on_host(variant.target))
end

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
    local finding, wave = self.pool:ask(self.builder, twin, request), twin.target.wave
    if finding.status ~= "passed" and finding.status ~= "skipped" and wave ~= targets.host.wave then
        local narrow = targets.on_host(twin.target)
        narrow.wave = targets.host.wave
        local other = lists.find(space.variants(twin.family, twin.element.name, narrow), "name", twin.name)
        if other and self.pool:ask(self.builder, other, request).status == "passed" then
            local detail = "right in waves of %d, %s in waves of %d; %s"
            finding.detail = detail:format(narrow.wave, finding.status, wave, finding.detail)
            finding.status = "wave_size"
        end
    end
    return finding
end

--- Any request to a worker, for the variant's twin. Nothing is remembered.
---@param variant Variant
---@param request table
---@return Finding
function HostGate:run(variant, request)
    return variant.algorithm.vendor and NOT_RUN or self:judge(twin_of(variant), request)
end

--- A pass is remembered in the cache, under the identities of the twins that took part.
---@private
---@param twins Variant[]
---@param examine fun(): Finding
---@return Finding
function HostGate:remembered(twins, examine)
    local ids = lists.map(twins, function(twin)
        return (self.builder:identify(twin))
    end)
    local path = ("%s/%s.gate%d.json"):format(self.builder.cache, table.concat(ids, "-"), checks.VERSION)
    if native.file_kind(path) then
        local readable, remembered = pcall(native.decode, files.read(path))
        if readable then
            return remembered
        end
    end
    local finding = examine()
    if finding.status == "passed" then
        files.write(path, native.encode(finding))
    end
    return finding
end

--- The whole gate.
---@param variant Variant
---@return Finding
function HostGate:verdict(variant)
    if variant.algorithm.vendor then
        return NOT_RUN
    end
    local twin = twin_of(variant)
    return self:remembered({ twin }, function()
        return self:judge(twin, { action = "gate", serves = variant.serves })
    end)
end

--- Runs a baseline under the numerics checks.
---@param variants Variant[] the baseline, and then the kernels of those checks
---@return Finding
function HostGate:numerics_verdict(variants)
    local twins = lists.map(variants, twin_of)
    return self:remembered(twins, function()
        local kernels = {}
        for i, twin in ipairs(twins) do
            local kernel, rejection = self.builder:kernel(twin)
            if not kernel then
                return assert(rejection)
            end
            kernels[i] = kernel
        end
        local worker <close> = self.pool:acquire()
        return worker:ask({ action = "numerics", kernels = kernels })
    end)
end

return HostGate
