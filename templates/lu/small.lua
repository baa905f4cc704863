-- The algorithms that eliminate a whole matrix in registers, in one launch. A family has its own thread.kc and tile.kc.

local classes = import("classes.lua")
local matrices = import("../solver/matrices.lua")

local doublings = matrices.doublings

-- Addresses, counters, the search and the pivot.
local OVERHEAD_REGISTERS = 40

-- A kernel's code grows with the square of the columns that a thread holds, and must fit the instruction caches.
local MOST_OWN_COLUMNS = 32

local small = {}

--- The plan of one launch. Left to itself, nvcc spills a few registers of some kernels to fit one more block.
---@param items_per_block fun(p: table): integer
---@return fun(plan: table, p: table, size: table, element: Element)
function small.one_launch(items_per_block)
    return function(plan, p, size, element)
        plan.launch({ grid = math.ceil(size.batch / items_per_block(p)), resident = element.complex and 1 or nil })
    end
end

--- Whether a thread's part of the matrix fits into its registers, with what a step needs beside it.
---@param own_rows integer
---@param own_columns integer
---@param threads integer
---@param element Element
---@param target Target
---@return boolean
function small.fits(own_rows, own_columns, threads, element, target)
    local registers = own_rows * ((own_columns + 1) * element.bytes // 4 + 2)
    return registers + OVERHEAD_REGISTERS <= matrices.registers(threads, target)
end

---@param p table
---@return integer
local function threads_of(p)
    return p.threads
end

---@param p table
---@return integer
local function grids_of(p)
    return p.threads // (p.rows * p.columns)
end

---@param p table
---@return integer rows
---@return integer columns
local function tile_of(p)
    return math.ceil(p.size / p.rows), math.ceil(p.size / p.columns)
end

--- What an algorithm that is compiled for a size class starts from.
---@param sizes string[] those that the class limits
---@param items_per_block fun(p: table): integer
---@return table
function small.in_class(sizes, items_per_block)
    return {
        items_per_block = items_per_block,
        plan = small.one_launch(items_per_block),
        serves = function(p)
            local ranges = {}
            for _, name in ipairs(sizes) do
                ranges[name] = { 1, p.size }
            end
            return ranges
        end,
        is_small = function(p)
            return p.size <= 8
        end,
    }
end

---@param sizes string[] those that a class limits
---@return table
function small.thread(sizes)
    return lists.merge(small.in_class(sizes, threads_of), {
        name = "thread",
        template = "thread.kc",
        parameters = { { name = "size", values = { 3, 4, 6, 8 } }, { name = "threads", values = { 64, 128, 256 } } },
        allows = function(p, element, target)
            return small.fits(p.size, p.size + 1, p.threads, element, target)
                and p.threads * (p.size * p.size | 1) * element.bytes <= target.shared_bytes
        end,
        penalty = function(p)
            return doublings(p.threads, p.size <= 4 and 128 or 64)
        end,
    })
end

---@param sizes string[] those that a class limits
---@return table
function small.tile(sizes)
    return lists.merge(small.in_class(sizes, grids_of), {
        name = "tile",
        template = "tile.kc",
        parameters = {
            classes.SIZE,
            { name = "rows", values = { 2, 4, 8, 16, 32, 64 } },
            { name = "columns", values = { 1, 2, 4, 8, 16 } },
            { name = "threads", values = { 64, 128, 256, 512 } },
        },
        allows = function(p, element, target)
            local group, own_rows, own_columns = p.rows * p.columns, tile_of(p)
            return p.rows <= target.wave
                and p.rows < 2 * p.size
                and p.rows >= 2 * p.columns
                and p.rows * element.bytes >= 16
                and own_rows <= 8
                and own_columns <= MOST_OWN_COLUMNS
                and (p.columns == 1 or own_columns >= 8)
                and small.fits(own_rows, own_columns, p.threads, element, target)
                and (group <= target.wave and p.threads <= 128 or p.threads == group)
        end,
        -- Fewer threads repeat less of each step, until registers limit how many matrices are in flight.
        penalty = function(p, element)
            local own_rows, own_columns = tile_of(p)
            local ideal = math.min(math.max(p.size, p.size * p.size / 8), element.complex and 32 or 64)
            local padding = own_rows * p.rows * own_columns * p.columns / (p.size * p.size)
            local partial_sectors = p.rows * element.bytes < 32 and 1 or 0
            return doublings(own_rows * own_columns, ideal)
                + doublings(padding, 1)
                + partial_sectors
                + doublings(p.columns, 1) / 4
                + p.threads / 1024
        end,
    })
end

return small
