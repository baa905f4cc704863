-- What a variant must show before it goes into a pack: it builds, fits its target, and has passed a gate.

local files = require("tuning_db.support.files")
local native = require("native")
local reproduce = require("tuning_db.gate.reproduce")
local kernel_resources = require("tuning_db.compile.resources")

---@class Approved
---@field variant Variant
---@field kernel Kernel
---@field compressed string its code object
---@field resources? Resources on AMD, of its most demanding kernel
---@field gate table where it passed, and with what error

---@param resources Resources
---@param kernel Kernel
---@param target Target
---@return Finding?
local function overrun(resources, kernel, target)
    if (resources.scratch_bytes > 0 or resources.spilled_registers > 0) and not kernel.may_use_scratch then
        local detail = "it spills %d of its registers, and uses %d bytes of scratch memory per thread"
        return { status = "spills", detail = detail:format(resources.spilled_registers, resources.scratch_bytes) }
    elseif resources.shared_bytes > target.shared_bytes then
        local detail = "%d bytes of shared memory; the target has %d"
        return { status = "over_limit", detail = detail:format(resources.shared_bytes, target.shared_bytes) }
    elseif resources.wave ~= target.wave then
        return { status = "wave_size", detail = ("it was compiled for waves of %d"):format(resources.wave) }
    end
end

---@param variant Variant
---@param finding Finding|RecordedVerdict
---@return string
local function objection_to(variant, finding)
    return ("%s for %s is rejected: %s: %s"):format(variant.name, variant.target.name, finding.status, finding.detail)
end

local approval = {}

---@param objection string
---@return boolean
function approval.is_about_spills(objection)
    return objection:find("^%S+ for %S+ is rejected: spills: ") ~= nil
end

--- All but the gate. As a task.
---@param builder Builder
---@param variant Variant
---@return {kernel: Kernel, object: string, resources?: Resources}?
---@return string? objection
function approval.build(builder, variant)
    local kernel, rejection = builder:kernel(variant)
    if not kernel then
        return nil, objection_to(variant, assert(rejection))
    end
    local object = files.read(kernel.object)
    -- An object that hipcc has bundled shows no metadata.
    local is_readable = kernel.plan.kernels[1]
        and variant.target.backend == "hip"
        and (not variant.algorithm.vendor or native.amd_metadata(object))
    local resources = is_readable and kernel_resources.on_amd(kernel, object, variant.target) or nil
    local flaw = resources and overrun(resources, kernel, variant.target)
    if flaw then
        return nil, objection_to(variant, flaw)
    end
    return { kernel = kernel, object = object, resources = resources }
end

---@param builder Builder
---@param variant Variant
---@param gate fun(): Finding|RecordedVerdict
---@param place string where that runs or ran
---@return Approved?
---@return string? objection
function approval.approve(builder, variant, gate, place)
    local built, objection = approval.build(builder, variant)
    if not built then
        return nil, objection
    end
    local finding = gate()
    if finding.status ~= "passed" then
        local command = variant.family.shapes and "\n  reproduce: " .. reproduce(builder, variant) or ""
        return nil, objection_to(variant, finding) .. command
    end
    return {
        variant = variant,
        kernel = built.kernel,
        compressed = native.compress(built.object),
        resources = built.resources,
        gate = {
            status = finding.status,
            on = place,
            cases = finding.cases,
            error = finding.error,
            bound = finding.bound,
            detail = finding.detail,
        },
    }
end

return approval
