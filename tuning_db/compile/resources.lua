-- What a variant's kernels need: on AMD from the MessagePack note that the loader reads, on NVIDIA from the driver.

local errors = require("tuning_db.support.errors")
local lists = require("generator.lists")
local native = require("native")

local KEYS = {
    registers = ".vgpr_count",
    scalar_registers = ".sgpr_count",
    threads = ".max_flat_workgroup_size",
    shared_bytes = ".group_segment_fixed_size",
    scratch_bytes = ".private_segment_fixed_size",
    spilled_registers = ".vgpr_spill_count",
    scalars_in_lanes = ".sgpr_spill_count",
    wave = ".wavefront_size",
}

local SIMDS, CDNA_SCALARS = 4, 800

---@class Resources
---@field registers integer
---@field scalar_registers integer
---@field threads integer
---@field shared_bytes integer
---@field scratch_bytes integer for each thread
---@field spilled_registers integer
---@field scalars_in_lanes integer scalar values that wait in the lanes of a vector register, not in memory
---@field wave integer
---@field occupancy? integer the waves that a SIMD can hold; not for an unlisted target

---@param needs Resources
---@param unit ComputeUnit
---@return integer
local function occupancy(needs, unit)
    local waves_per_block = math.ceil(needs.threads / needs.wave)
    local blocks = math.min(
        SIMDS * unit.waves // waves_per_block,
        unit.shared_kib * 1024 // math.max(needs.shared_bytes, 1),
        waves_per_block > 1 and unit.barriers or math.maxinteger
    )
    local registers = math.ceil(math.max(needs.registers, 1) / unit.register_step) * unit.register_step
    -- RDNA has scalar registers for every wave.
    local by_scalars = needs.wave == 64 and CDNA_SCALARS // math.max(needs.scalar_registers, 1) or unit.waves
    return math.min(math.ceil(blocks * waves_per_block / SIMDS), unit.registers // registers, by_scalars)
end

local resources = {}

---@param object string its bytes
---@param symbol string
---@param target Target
---@return Resources
function resources.of_symbol(object, symbol, target)
    local kernels, needs = errors.check(native.amd_metadata(object))["amdhsa.kernels"] or {}, {}
    local kernel = errors.check(lists.find(kernels, ".name", symbol), "the code object has no kernel called " .. symbol)
    for name, key in pairs(KEYS) do
        needs[name] = errors.check(kernel[key], "the code object's metadata has no " .. key)
    end
    needs.occupancy = target.unit and occupancy(needs, target.unit)
    return needs
end

--- The most that any of them needs, and the least occupancy.
---@param list table[]
---@return Resources
local function most_of(list)
    local most = {}
    for _, needs in ipairs(list) do
        for name, amount in pairs(needs) do
            most[name] = (name == "occupancy" and math.min or math.max)(most[name] or amount, amount)
        end
    end
    return most
end

---@param kernel Kernel
---@param object string its bytes
---@param target Target
---@return Resources
function resources.on_amd(kernel, object, target)
    return most_of(lists.map(kernel.plan.kernels, function(launched)
        return resources.of_symbol(object, launched.symbol, target)
    end))
end

--- An NVIDIA multiprocessor has four schedulers, which stand for SIMDs.
---@param device Device on which the kernel is pinned
---@param kernel Kernel
---@return Resources
function resources.on_nvidia(device, kernel)
    local pools = lists.map(kernel.plan.kernels, function(launched)
        return launched.pool_bytes or 0
    end)
    return most_of(lists.map(device:needs(kernel.routine, kernel.element.name, pools), function(needs)
        local waves = needs.blocks_per_unit * math.ceil(needs.threads / kernel.wave)
        return lists.merge(needs, { occupancy = math.ceil(waves / SIMDS) })
    end))
end

return resources
