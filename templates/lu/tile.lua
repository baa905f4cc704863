-- The algorithm in which a block holds a matrix in register tiles. tile.kc has the layout.

local matrices = import("../solver/matrices.lua")

local doublings = matrices.doublings

-- Addresses and counters, and the numbers that make a multiplier.
local OVERHEAD_REGISTERS, OVERHEAD_ELEMENTS = 20, 8

-- The most blocks that a compute unit holds.
local MOST_RESIDENT = 32

--- A grid that would not fill a wave is widened, so that a winner also serves GPUs with larger waves.
---@param p table
---@param target Target
---@return integer
local function threads_of(p, target)
    return math.max(p.rows * p.columns, target.wave)
end

---@param p table
---@param target Target
---@return integer rows
---@return integer columns
local function tile_of(p, target)
    return math.ceil(p.size / p.rows), math.ceil(p.size * p.rows / threads_of(p, target))
end

--- A thread has its tile, and in the first wave its rows of a panel.
---@param p table
---@param element Element
---@param target Target
---@return integer
local function registers(p, element, target)
    local own_rows, own_columns = tile_of(p, target)
    local of_panel = (math.ceil(p.size / target.wave) + 1) * p.panel
    return (own_rows * own_columns + of_panel + OVERHEAD_ELEMENTS) * element.bytes // 4 + OVERHEAD_REGISTERS
end

---@param least_registers integer that the family needs after the elimination
---@return table
return function(least_registers)
    return {
        name = "tile",
        template = "../lu/in_registers.kc",
        parameters = {
            { name = "size", values = { 24, 32, 56, 64, 96, 128 } },
            { name = "rows", values = { 8, 16, 32 } },
            { name = "columns", values = { 4, 8, 16 } },
            { name = "panel", values = { 2, 4, 8 } },
        },
        block = threads_of,
        allows = function(p, element, target)
            local own_rows, own_columns = tile_of(p, target)
            return p.panel <= math.min(p.columns, 32 // element.bytes)
                and own_rows >= 2
                and own_rows <= 8
                and own_columns <= 16
                and math.ceil(p.size / p.columns) * own_rows * element.bytes >= 64
                and registers(p, element, target) <= matrices.registers(threads_of(p, target), target)
        end,
        -- A step mostly waits, so the matrices in flight count for more than a few spilled registers.
        may_spill = true,
        plan = function(plan, p, size, element, target)
            local waves = matrices.resident_waves(math.max(registers(p, element, target), least_registers))
            local resident = math.max(1, waves * target.wave // threads_of(p, target))
            plan.launch({ grid = size.batch, resident = math.min(resident, MOST_RESIDENT) })
        end,
        penalty = function(p, element, _, target)
            local own_rows, own_columns = tile_of(p, target)
            local padding = own_rows * own_columns * threads_of(p, target) / (p.size * p.size)
            return doublings(own_rows * own_columns * element.bytes, 400)
                + doublings(padding, 1)
                + doublings(p.panel, p.size > 64 and 8 or 4) / 2
                + p.rows / 64
        end,
    }
end
