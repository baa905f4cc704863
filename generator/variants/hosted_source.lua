-- What a `source` gets on the host executor: the macros by which it knows its target, and an entry for each kernel.

local lists = require("generator.lists")
local plans = require("generator.variants.plans")
local targets = require("generator.targets")

-- The host as a target of its own passes for one of these, which have its wave size.
local STAND_INS = { hip = "gfx1100", cuda = "sm_80" }

local hosted_source = {}

--- These need no compiler for the target. Where there is one, it is asked about any others that a source tests.
---@param target Target
---@param wave integer
---@return table<string, integer>
local function macros_of(target, wave)
    if target.backend == "cuda" then
        return { __CUDACC__ = 1, __NVCC__ = 1, __CUDA_ARCH__ = 10 * math.tointeger(target.name:match("%d+")) }
    end
    return {
        __HIP__ = 1,
        __HIPCC__ = 1,
        __HIP_DEVICE_COMPILE__ = 1,
        __HIP_PLATFORM_AMD__ = 1,
        __AMDGCN__ = 1,
        __AMDGPU__ = 1,
        __AMDGCN_WAVEFRONT_SIZE = wave,
        __AMDGCN_WAVEFRONT_SIZE__ = wave,
        [("__%s__"):format(target.name)] = 1,
        [("__%s__"):format(target.name:sub(1, -3):upper())] = 1,
    }
end

---@param variant Variant
---@return string
function hosted_source.prelude(variant)
    local target = variant.target.original or variant.target
    if target.backend == "host" then
        local is_hip = assert(variant.algorithm.vendor).path:find("%.hip")
        target = assert(targets.find(STAND_INS[is_hip and "hip" or "cuda"]))
    end
    local macros = lists.merge(macros_of(target, variant.target.wave), {
        HONE_ON_HOST = 1,
        HONE_OBSERVED = variant.target.original and 1 or 0,
        HONE_WAVE = variant.target.wave,
    })
    return table.concat(lists.map(lists.keys(macros), function(name)
        return ("#define %s %d\n"):format(name, macros[name])
    end)) .. "#include <cuda_runtime.h>\n"
end

---@param number integer of a kernel in its plan
---@return string
function hosted_source.symbol(number)
    return "hone_entry" .. number
end

--- A variable that the family fills must keep its symbol.
---@param variant Variant
---@return string[] lines
function hosted_source.entries(variant)
    local lines, passing = { '#line 1 "prelude/entry"' }, variant.algorithm.passing
    for _, constant in ipairs(passing and passing.constants or {}) do
        table.insert(lines, ("extern decltype(%s) %s HONE_EXPORTED;"):format(constant.symbol, constant.symbol))
    end
    for number, kernel in ipairs(plans.of(variant).kernels) do
        table.insert(lines, ("HONE_ENTRY(%d, %s)"):format(number, variant.algorithm.kernels[kernel.name]))
    end
    return lines
end

return hosted_source
