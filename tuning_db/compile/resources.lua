-- What a variant's kernels need: on AMD from the MessagePack note that the loader reads, on NVIDIA from the driver or,
-- without a GPU, from the cubin.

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

-- What a multiprocessor holds. Its shared memory is what one block may ask for, and a part that each block reserves.
-- From sm_90 on, a kernel's section of shared memory includes that part.
local MULTIPROCESSORS = {
    sm_75 = { waves = 32, blocks = 16, reserved_bytes = 0 },
    sm_80 = { waves = 64, blocks = 32, reserved_bytes = 1024 },
    sm_86 = { waves = 48, blocks = 16, reserved_bytes = 1024 },
    sm_89 = { waves = 48, blocks = 24, reserved_bytes = 1024 },
    sm_90 = { waves = 64, blocks = 32, reserved_bytes = 1024, is_in_section = true },
    sm_100 = { waves = 64, blocks = 32, reserved_bytes = 1024, is_in_section = true },
    sm_120 = { waves = 48, blocks = 24, reserved_bytes = 1024, is_in_section = true },
}
local NVIDIA_REGISTERS, NVIDIA_REGISTER_STEP, NVIDIA_SHARED_STEP = 512, 8, 128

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

--- To a multiple of the step, and to one step at least.
---@param amount integer
---@param step integer
---@return integer
local function rounded_up(amount, step)
    return math.ceil(math.max(amount, 1) / step) * step
end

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
    local registers = rounded_up(needs.registers, unit.register_step)
    -- RDNA has scalar registers for every wave.
    local by_scalars = needs.wave == 64 and CDNA_SCALARS // math.max(needs.scalar_registers, 1) or unit.waves
    return math.min(math.ceil(blocks * waves_per_block / SIMDS), unit.registers // registers, by_scalars)
end

local resources = { SIMDS = SIMDS }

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

--- The same for NVIDIA, as far as a cubin tells. Nothing for an unlisted target.
---@param object string its bytes
---@param launched PlanKernel
---@param target Target
---@return {registers: integer, shared_bytes: integer, scratch_bytes: integer, occupancy: integer}?
function resources.in_cubin(object, launched, target)
    local found, unit = native.code_functions(object)[launched.symbol], MULTIPROCESSORS[target.name]
    if not (found and found.registers and unit) then
        return nil
    end
    local static_bytes = math.max(0, (found.shared_bytes or 0) - (unit.is_in_section and unit.reserved_bytes or 0))
    local shared_bytes = static_bytes + (launched.pool_bytes or 0)
    local waves_per_block = math.ceil(launched.block[1] * launched.block[2] * launched.block[3] / target.wave)
    local bytes_per_block = rounded_up(shared_bytes + unit.reserved_bytes, NVIDIA_SHARED_STEP)
    local blocks = math.min(
        unit.blocks,
        unit.waves // waves_per_block,
        SIMDS * (NVIDIA_REGISTERS // rounded_up(found.registers, NVIDIA_REGISTER_STEP)) // waves_per_block,
        (target.most_shared_bytes + unit.reserved_bytes) // bytes_per_block
    )
    return {
        registers = found.registers,
        shared_bytes = shared_bytes,
        scratch_bytes = found.scratch_bytes or 0,
        occupancy = math.ceil(blocks * waves_per_block / SIMDS),
    }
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
