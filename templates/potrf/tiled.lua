-- Cholesky factorisation with the matrix in the registers of a grid of threads: by columns, and by panels.

local matrices = import("../solver/matrices.lua")

-- Addresses, counters and the pivot.
local OVERHEAD_REGISTERS = 32

-- The tile algorithm's code grows with the square of the columns that a thread holds; beyond this many, nvcc
-- takes minutes.
local MOST_TILE_COLUMNS = 48

-- A thread's entries times the size. Beyond this, unrolled panels outgrow the instruction caches.
local MOST_UNROLLED = 6500

-- Beside a thread's entries. With fewer a capped kernel spills in its inner loop, and with more the cap does nothing.
local LEAST_SPARE_REGISTERS, MOST_SPARE_REGISTERS = 44, 76

local tiled = {}

--- The sides of a grid of threads along and across the direction in which memory is contiguous.
---@param p table with `upper`
---@return integer, integer
local function grid_sides(p)
    if p.upper == 1 then
        return p.columns, p.rows
    end
    return p.rows, p.columns
end

--- The entries that one thread holds, and those of them in its first column.
---@param p table
---@return integer, integer
local function held_entries(p)
    local wide = math.max(p.rows, p.columns)
    local padded = (p.size + wide - 1) // wide * wide
    local entries = 0
    for c = (padded - p.size) // p.columns, padded // p.columns - 1 do
        entries = entries + padded // p.rows - c * p.columns // p.rows
    end
    return entries, padded // p.rows
end

---@param p table
---@return integer
local function items_per_block(p)
    return p.threads // (p.rows * p.columns)
end

--- A few matrices take as long as one, which more threads finish sooner. Nothing for a batch that fills the device.
---@param p table
---@param upper integer
---@param shape Shape
---@param target Target
---@return number?
local function penalty_for_few(p, upper, shape, target)
    if target.backend == "host" or shape.batch > matrices.FEW then
        return nil
    end
    local group = p.size <= 8 and 16 or p.size <= 56 and 64 or upper == 1 and 256 or 128
    return matrices.doublings(p.rows * p.columns, group)
end

---@param size Parameter
---@return table
function tiled.tile(size)
    return {
        name = "tile",
        template = "tile.kc",
        parameters = {
            size,
            { name = "upper", values = { 0, 1 } },
            { name = "rows", values = { 1, 2, 4, 8, 16, 32 } },
            { name = "columns", values = { 1, 2, 4, 8, 16, 32 } },
            { name = "threads", values = { 64, 128, 256 } },
        },
        allows = function(p, element, target)
            local group = p.rows * p.columns
            local along, across = grid_sides(p)
            local entries, column = held_entries(p)
            return along >= across
                and along * element.bytes >= 16
                and along <= p.size
                and entries >= 3
                and p.size <= MOST_TILE_COLUMNS * p.columns
                and (entries + column) * element.bytes // 4 + OVERHEAD_REGISTERS <= target.registers
                and (group <= target.wave and p.threads <= 128 or p.threads == group)
        end,
        items_per_block = items_per_block,
        serves = function(p)
            return { n = { 1, p.size }, upper = { p.upper, p.upper } }
        end,
        -- Fewer threads repeat less of each step, until registers limit how many matrices are in flight.
        penalty = function(p, element, shape, target)
            local along, across = grid_sides(p)
            local registers = held_entries(p) * element.bytes // 4
            local partial_sectors = along * element.bytes < 32 and 1 or 0
            local is_lopsided = p.columns > p.rows and p.rows * p.columns > target.wave
            local ideal = (p.upper == 1 and element.name == "s" and target.backend ~= "host" and 0.8 or 1.5) * p.size
            local for_many = matrices.doublings(registers, ideal) + partial_sectors + (is_lopsided and 1 or 0)
            local for_few = penalty_for_few(p, p.upper, shape, target)
            return (for_few or for_many) + math.log(along / across, 2) / 4 + p.threads / 1024
        end,
        is_small = function(p)
            return p.size <= 16
        end,
    }
end

--- Only for the lower triangle: in the upper, the stores of a panel would be too short.
---@param size Parameter
---@return table
function tiled.panel(size)
    return {
        name = "panel",
        template = "panel.kc",
        parameters = {
            size,
            { name = "rows", values = { 4, 8, 16 } },
            { name = "columns", values = { 4, 8 } },
            { name = "width", values = { 2, 4 } },
            { name = "unrolled", values = { 0, 1 } },
            { name = "threads", values = { 64, 128, 256, 512 } },
        },
        -- The waves of a large block start together, and so share the fetching of unrolled code.
        allows = function(p, element, target)
            local group, entries, column = p.rows * p.columns, held_entries(p)
            local registers = entries * element.bytes // 4 + 4 * column + OVERHEAD_REGISTERS
            return (p.rows == p.columns or p.rows == 2 * p.columns)
                and p.width * element.bytes >= 16
                and column >= 4
                and (p.unrolled == 0 and p.threads <= 128 or p.unrolled == 1 and entries * p.size <= MOST_UNROLLED)
                and registers <= matrices.registers(p.threads, target)
                and 2 * items_per_block(p) * p.width * (column * p.rows + 4) * element.bytes <= target.shared_bytes
                and (group <= target.wave or p.threads == group)
        end,
        items_per_block = items_per_block,
        serves = function(p)
            return { n = { 1, p.size }, upper = { 0, 0 } }
        end,
        -- Every wave repeats the roots, which in double precision cost as much as the rest of a panel.
        penalty = function(p, element, shape, target)
            local entries_per_row = ({ s = 0.7, d = 1.2, c = 0.6, z = 0.4 })[element.name]
            local for_few = penalty_for_few(p, 0, shape, target)
            return (for_few or matrices.doublings(held_entries(p), entries_per_row * p.size))
                + math.abs(p.width - (element.bytes == 16 and 2 or 4)) / 8
                + ((for_few or p.size <= 32) and 1 - p.unrolled or p.unrolled) / 8
                + p.threads / 1024
        end,
    }
end

--- The same kernel, for which nvcc is held to fewer registers than it would take, so that more matrices are in flight.
---@param size Parameter
---@return table
function tiled.capped_panel(size)
    local panel = tiled.panel(size)
    return lists.merge(panel, {
        name = "capped_panel",
        parameters = lists.extend(lists.extend({}, panel.parameters), { { name = "registers", values = { 96, 128 } } }),
        allows = function(p, element, target)
            local spare = p.registers - held_entries(p) * element.bytes // 4
            return target.backend == "cuda"
                and p.threads <= 128
                and spare >= LEAST_SPARE_REGISTERS
                and spare <= MOST_SPARE_REGISTERS
                and panel.allows(p, element, target)
        end,
        may_spill = true,
        plan = function(plan, p, sizes)
            local grid = math.ceil(sizes.batch / items_per_block(p))
            plan.launch({ grid = grid, resident = 65536 // (p.threads * p.registers) })
        end,
    })
end

return tiled
