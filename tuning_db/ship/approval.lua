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
        local detail = "%d spilled registers, and %d bytes of scratch memory per thread"
        return { status = "spills", detail = detail:format(resources.spilled_registers, resources.scratch_bytes) }
    elseif resources.shared_bytes > target.shared_bytes then
        local detail = "%d bytes of shared memory; the target has %d"
        return { status = "over_limit", detail = detail:format(resources.shared_bytes, target.shared_bytes) }
    elseif resources.wave ~= target.wave then
        return { status = "wave_size", detail = ("it was compiled for waves of %d"):format(resources.wave) }
    end
end

---@param builder Builder
---@param variant Variant
---@param gate fun(): Finding|RecordedVerdict
---@param place string where that runs or ran
---@return Approved?
---@return string? objection
return function(builder, variant, gate, place)
    local kernel, rejection = builder:kernel(variant)
    local object = kernel and files.read(kernel.object)
    -- An object that hipcc has bundled shows no metadata.
    local is_readable = object
        and assert(kernel).plan.kernels[1]
        and variant.target.backend == "hip"
        and (not variant.algorithm.vendor or native.amd_metadata(object))
    local resources = kernel and is_readable and kernel_resources.on_amd(kernel, assert(object), variant.target) or nil
    local flaw = rejection or resources and overrun(resources, assert(kernel), variant.target)
    local finding = flaw or gate()
    if finding.status ~= "passed" then
        local objection = "%s for %s is rejected: %s: %s"
        objection = objection:format(variant.name, variant.target.name, finding.status, finding.detail)
        local can_show = not flaw and variant.family.shapes
        return nil, objection .. (can_show and "\n  reproduce: " .. reproduce(builder, variant) or "")
    end
    return {
        variant = variant,
        kernel = assert(kernel),
        compressed = native.compress(assert(object)),
        resources = resources,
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
