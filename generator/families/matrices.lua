-- What the solver families share.

local matrices = {}

--- No square matrix of a higher order fits into a 64-bit address space, so kernels count rows in an int.
matrices.LARGEST_ORDER = (1 << 31) - 1

--- A batch of matrices of n rows. Of square ones only a triangle is used.
---@param name string
---@param direction "in"|"inout"
---@param columns string
---@param stride string
---@return Argument
function matrices.operand(name, direction, columns, stride)
    return {
        name = name,
        direction = direction,
        type = "element",
        rows = "n",
        columns = columns,
        leading = "ld" .. name,
        stride = stride,
        count = "batch",
        indirect = "indirect",
        triangle = columns == "n" and "upper" or nil,
    }
end

---@type Argument
matrices.INFO = { name = "info", direction = "out", type = "int", count = "batch", content = "status" }

matrices.CHECK = { template = "checks/solver.kc", headers = { "solver/arithmetic.h" } }

---@param direction "in"|"inout"
---@return Argument
function matrices.pivots(direction)
    return { name = "ipiv", direction = direction, type = "index", rows = "n", stride = "stride_ipiv", count = "batch" }
end

--- The host keeps several whole matrices, however the device's memory is limited.
---@param shape Shape
---@return boolean
function matrices.is_checkable(shape)
    return math.max(shape.n, shape.nrhs or 0) <= (1 << 28) // shape.n
end

--- The registers that each of a block's threads may have; a compute unit has at least 2^16.
---@param threads integer
---@param target Target
---@return integer
function matrices.registers(threads, target)
    return math.min(target.registers, 65536 // threads)
end

--- The sides of a grid of threads along and across the direction in which memory is contiguous.
---@param p table
---@return integer, integer
function matrices.grid_sides(p)
    if p.upper == 1 then
        return p.columns, p.rows
    end
    return p.rows, p.columns
end

--- How far a value is from the one that is guessed to be best.
---@param value number
---@param ideal number
---@return number
function matrices.doublings(value, ideal)
    return math.abs(math.log(value / ideal, 2))
end

---@class Band orders that one winner serves
---@field n integer at which it is timed
---@field low integer
---@field high integer

--- Consecutive bands from `low` on; each entry gives the n that is timed, and the highest that it stands for.
---@param low integer
---@param entries integer[][]
---@return Band[]
function matrices.bands(low, entries)
    local bands = {}
    for i, entry in ipairs(entries) do
        bands[i] = { n = entry[1], low = low, high = entry[2] or matrices.LARGEST_ORDER }
        low = bands[i].high + 1
    end
    return bands
end

--- A batch that fills the device and serves any and, on a GPU, one matrix that stands for a few.
---@param device {backend: string, units: integer}
---@param n integer
---@return {count: integer, covers: integer[]}[]
function matrices.batches(device, n)
    if device.backend == "host" then
        return { { count = math.max(1, 256 // n), covers = { 1, math.maxinteger } } }
    end
    return {
        { count = device.units * math.max(1, math.min(256, (1 << 20) // (n * n))), covers = { 1, math.maxinteger } },
        { count = 1, covers = { 1, math.max(1, device.units // 4) } },
    }
end

--- The same, except that at the largest orders one matrix stands for any batch.
---@param device {backend: string, units: integer}
---@param n integer
---@return {count: integer, covers: integer[]}[]
function matrices.batches_or_one(device, n)
    return n < 1024 and matrices.batches(device, n) or { { count = 1, covers = { 1, math.maxinteger } } }
end

return matrices
