-- Cholesky factorisation of a batch of matrices.

local blocked = require("generator.families.potrf_blocked")
local matrices = require("generator.families.matrices")

-- Each size class, with the n at which it is timed.
local CLASSES = {
    { size = 4, n = 4 },
    { size = 8, n = 8 },
    { size = 16, n = 16 },
    { size = 24, n = 24 },
    { size = 32, n = 32 },
    { size = 40, n = 37 },
    { size = 56, n = 50 },
    { size = 64, n = 64 },
    { size = 72, n = 70 },
    { size = 96, n = 96 },
    { size = 128, n = 128 },
}

local SIZE = { name = "size", values = {} }
for i, class in ipairs(CLASSES) do
    SIZE.values[i] = class.size
end

-- Addresses, counters and the pivot.
local OVERHEAD_REGISTERS = 32

-- The tile algorithm's code grows with the square of the columns that a thread holds; beyond this many, nvcc
-- takes minutes.
local MOST_TILE_COLUMNS = 48

-- A thread's entries times the size. Beyond this, unrolled panels outgrow the instruction caches.
local MOST_UNROLLED = 6500

---@param p table
---@return Ranges
local function up_to_size(p)
    return { n = { 1, p.size }, upper = p.upper and { p.upper, p.upper } }
end

---@param p table
---@return boolean
local function is_small(p)
    return p.size <= 16
end

---@param size integer
---@return integer
local function power_of_two_above(size)
    local power = 1
    while power < size do
        power = power * 2
    end
    return power
end

--- The entries that one thread of the tile algorithm holds, and those of them in its first column.
---@param p table
---@return integer, integer
local function tile_entries(p)
    local wide = math.max(p.rows, p.columns)
    local padded = (p.size + wide - 1) // wide * wide
    local entries = 0
    for c = (padded - p.size) // p.columns, padded // p.columns - 1 do
        entries = entries + padded // p.rows - c * p.columns // p.rows
    end
    return entries, padded // p.rows
end

---@type Algorithm
local tile = {
    name = "tile",
    template = "solver/potrf_tile.kc",
    parameters = {
        SIZE,
        { name = "upper", values = { 0, 1 } },
        { name = "rows", values = { 1, 2, 4, 8, 16, 32 } },
        { name = "columns", values = { 1, 2, 4, 8, 16, 32 } },
        { name = "threads", values = { 64, 128, 256 } },
    },
    allows = function(p, element, target)
        local group = p.rows * p.columns
        local along, across = matrices.grid_sides(p)
        local entries, column = tile_entries(p)
        return along >= across
            and along * element.bytes >= 16
            and along <= p.size
            and entries >= 3
            and p.size <= MOST_TILE_COLUMNS * p.columns
            and (entries + column) * element.bytes // 4 + OVERHEAD_REGISTERS <= target.registers
            and (group <= target.wave and p.threads <= 128 or p.threads == group)
    end,
    items_per_block = function(p)
        return p.threads // (p.rows * p.columns)
    end,
    serves = up_to_size,
    -- Fewer threads repeat less of each step, until registers limit how many matrices are in flight.
    penalty = function(p, element)
        local along, across = matrices.grid_sides(p)
        local registers = tile_entries(p) * element.bytes // 4
        local partial_sectors = along * element.bytes < 32 and 1 or 0
        return matrices.doublings(registers, 1.5 * p.size)
            + math.log(along / across, 2) / 4
            + partial_sectors
            + p.threads / 1024
    end,
    is_small = is_small,
}

---@type Algorithm
local panel = {
    name = "panel",
    template = "solver/potrf_panel.kc",
    parameters = {
        SIZE,
        { name = "rows", values = { 4, 8, 16 } },
        { name = "columns", values = { 4, 8 } },
        { name = "width", values = { 2, 4 } },
        { name = "unrolled", values = { 0, 1 } },
        { name = "threads", values = { 64, 128 } },
    },
    allows = function(p, element, target)
        local group = p.rows * p.columns
        local entries, column = tile_entries(p)
        return (p.rows == p.columns or p.rows == 2 * p.columns)
            and p.width * element.bytes >= 16
            and column >= 4
            and (p.unrolled == 0 or entries * p.size <= MOST_UNROLLED)
            and entries * element.bytes // 4 + 4 * column + OVERHEAD_REGISTERS <= target.registers
            and (group <= target.wave or p.threads == group)
    end,
    items_per_block = function(p)
        return p.threads // (p.rows * p.columns)
    end,
    serves = function(p)
        return { n = { 1, p.size }, upper = { 0, 0 } }
    end,
    -- Every wave repeats the roots, which in double precision cost as much as the rest of a panel.
    penalty = function(p, element)
        local entries_per_row = ({ s = 0.7, d = 1.2, c = 0.6, z = 0.4 })[element.name]
        return matrices.doublings(tile_entries(p), entries_per_row * p.size)
            + math.abs(p.width - (element.bytes == 16 and 2 or 4)) / 8
            + (p.size <= 32 and 1 - p.unrolled or p.unrolled) / 8
            + p.threads / 1024
    end,
}

---@type Algorithm
local wave = {
    name = "wave",
    template = "solver/potrf_wave.kc",
    parameters = { SIZE, { name = "threads", values = { 64, 256 } } },
    allows = function(p, element, target)
        return p.size <= target.wave and p.size * element.bytes // 4 + OVERHEAD_REGISTERS <= target.registers // 2
    end,
    items_per_block = function(p)
        return p.threads // power_of_two_above(p.size)
    end,
    serves = up_to_size,
    is_small = is_small,
}

---@type Algorithm
local thread = {
    name = "thread",
    template = "solver/potrf_thread.kc",
    parameters = { SIZE, { name = "threads", values = { 64, 128 } } },
    allows = function(p, element, target)
        return p.size * (p.size + 1) // 2 * element.bytes // 4 + OVERHEAD_REGISTERS <= target.registers
    end,
    items_per_block = function(p)
        return p.threads
    end,
    serves = up_to_size,
    is_small = is_small,
}

---@type Algorithm
local shared = {
    name = "shared",
    template = "solver/potrf_block.kc",
    parameters = { SIZE, { name = "threads", values = { 32, 64, 128 } } },
    allows = function(p, element, target)
        return p.size * (p.size + 1) // 2 * element.bytes <= target.shared_bytes
            and p.threads == math.max(target.wave, power_of_two_above(p.size))
    end,
    serves = up_to_size,
    is_small = function()
        return true
    end,
}

---@type Algorithm
local global = {
    name = "global",
    template = "solver/potrf_block.kc",
    parameters = { { name = "threads", values = { 128 } } },
}

--- Every class and triangle, with a batch that fills the device and, on a GPU, one that does not; then the
--- blocked sizes.
---@param device {backend: string, units: integer}
---@return TuningShape[]
local function shapes(device)
    local list = {}
    for i, class in ipairs(CLASSES) do
        local full = math.min(device.units, 100) * (class.size <= 32 and 1000 or 100)
        local batches =
            { { batch = full, up_to = math.maxinteger }, { batch = device.units, up_to = 4 * device.units } }
        if device.backend == "host" then
            batches = { { batch = 2048 // class.size, up_to = math.maxinteger } }
        end
        for upper = 0, 1 do
            for position, batch in ipairs(batches) do
                list[#list + 1] = {
                    shape = { n = class.n, upper = upper, batch = batch.batch },
                    covers = {
                        n = { i > 1 and CLASSES[i - 1].size + 1 or 1, class.size },
                        upper = { upper, upper },
                        batch = { 1, batch.up_to },
                    },
                    fixed = { size = class.size },
                    quick = position == 1,
                }
            end
        end
    end
    local above = blocked.shapes(device, CLASSES[#CLASSES].size + 1)
    return table.move(above, 1, #above, #list + 1, list)
end

---@type Family
return {
    routine = "potrf",
    types = { "s", "d", "c", "z" },
    arguments = {
        { name = "upper" },
        { name = "n" },
        matrices.operand("a", "inout", "n", "stride"),
        { name = "lda" },
        { name = "stride" },
        { name = "indirect" },
        matrices.INFO,
        { name = "batch" },
        { name = "step" },
    },
    extent = "batch",
    algorithms = { global, shared, thread, wave, blocked.right, blocked.left, tile, panel },
    baseline = { algorithm = "global", threads = 128 },
    check = matrices.CHECK,
    shapes = shapes,
    is_checkable = matrices.is_checkable,
}
