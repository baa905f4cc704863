-- The algorithms that eliminate a whole matrix in registers, in one launch. A family has its own thread.kc.

local matrices = import("../solver/matrices.lua")
local tile = import("tile.lua")

local doublings = matrices.doublings

-- Addresses, counters, the search and the pivot.
local OVERHEAD_REGISTERS = 40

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
local function thread(sizes)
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
local function wave(sizes)
    local algorithm = small.in_class(sizes, function(p)
        return p.threads // p.lanes
    end)
    return lists.merge(algorithm, {
        name = "wave",
        template = "../lu/in_registers.kc",
        parameters = {
            { name = "size", values = { 3, 4, 6, 8, 16, 24, 32 } },
            { name = "lanes", values = { 2, 4, 8, 16, 32 } },
            { name = "threads", values = { 64, 128 } },
        },
        allows = function(p, element, target)
            local held = math.ceil(p.size / p.lanes)
            return p.lanes < 2 * p.size
                and held <= 4
                and p.lanes * element.bytes >= 16
                and small.fits(held, p.size, p.threads, element, target)
        end,
        -- Fewer lanes repeat less of each step, until they no longer fill a sector of memory, or run out of registers.
        penalty = function(p, element)
            local ideal = math.max(p.size * p.size * element.bytes / 256, math.min(p.size, 8))
            return doublings(p.lanes, ideal) + p.threads / 1024
        end,
    })
end

---@param sizes string[] those that a class limits
---@param least_registers? integer that the family needs after the elimination
---@return table[]
function small.algorithms(sizes, least_registers)
    local one_item = small.in_class(sizes, function()
        return 1
    end)
    return { thread(sizes), wave(sizes), lists.merge(one_item, tile(least_registers or 0)) }
end

return small
