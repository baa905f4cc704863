-- What the solver families share.

local matrices = {}

--- No square matrix of a higher order fits into a 64-bit address space, so kernels count rows in an int.
matrices.LARGEST_ORDER = (1 << 31) - 1

--- So many matrices leave most of a GPU idle.
matrices.FEW = 500

--- What a solver's family starts from.
matrices.FAMILY = {
    types = { "s", "d", "c", "z" },
    forms = { "plain", "batched", "strided_batched" },
    convention = "lapack",
    section = [[Solvers. All arrays are in device memory, the _batched forms' arrays of pointers too, and strides are
        in elements. A is n x n and column-major; its other triangle and its padding are neither read nor written.]],
}

matrices.UPLO = { name = "upper", public = "uplo", choice = "fill" }
matrices.INFO = { name = "info", direction = "out", type = "int", count = "batch", content = "status" }

--- A batch of matrices of n rows. Of square ones only a triangle is used.
---@param name string
---@param direction "in"|"inout"
---@param columns string
---@param stride? string
---@return table
function matrices.operand(name, direction, columns, stride)
    return {
        name = name,
        public = name:upper(),
        direction = direction,
        rows = "n",
        columns = columns,
        leading = "ld" .. name,
        stride = stride or ("stride_" .. name),
        count = "batch",
        triangle = columns == "n" and "upper" or nil,
    }
end

--- They lie side by side even where the matrices are behind pointers.
---@param direction "in"|"out"
---@return table
function matrices.pivots(direction)
    return {
        name = "ipiv",
        direction = direction,
        type = "index",
        rows = "n",
        stride = "stride_ipiv",
        count = "batch",
        indirect = false,
    }
end

--- How many different factors a solve has: with strides of 0, all items have the same.
---@param has_pivots boolean
---@return fun(size: table): integer
function matrices.factors_in(has_pivots)
    return function(size)
        local strides = formula.equal(size.stride_a, 0) * (has_pivots and formula.equal(size.stride_ipiv, 0) or 1)
        return formula.choose(strides * (1 - size.indirect), 1, size.batch)
    end
end

--- Its workspace holds each factor, and then two columns for each matrix or right-hand side.
---@param factors fun(size: table): integer how many different ones a call has
---@param is_solve? boolean
---@return table
function matrices.check(factors, is_solve)
    return {
        template = "../solver/check.kc",
        headers = { "../solver/arithmetic.h" },
        workspace = function(size, element)
            return (factors(size) * size.n + 2 * size.batch * (is_solve and size.nrhs or 1)) * size.n * element.bytes
        end,
        amplifies_errors = is_solve,
    }
end

matrices.CHECK_OF_FACTORS = matrices.check(function(size)
    return size.batch
end)

--- Of a factorisation of one triangle.
---@param size table
---@param element Element
---@return integer
function matrices.factorisation_flops(size, element)
    return size.n * (size.n + 1) * (2 * size.n + 1) // 6 * size.batch * (element.complex and 4 or 1)
end

--- A judge of the solvers, with the inputs that they share.
---@param file string
---@return string[]
function matrices.judge(file)
    return {
        file,
        "../solver/judge/square.c",
        "../solver/judge/hermitian_inputs.c",
        "../solver/judge/symmetric_inputs.c",
    }
end

--- What follows the arguments of cuSOLVER's and hipSOLVER's functions that take any type, and of their queries.
matrices.WORKSPACES, matrices.NEEDS = " work work_bytes host_work host_bytes info", " needed_bytes needed_host_bytes"

--- The host keeps several whole matrices, however the device's memory is limited.
---@param n integer
---@param columns integer
---@return boolean
function matrices.is_checkable(n, columns)
    return math.max(n, columns) <= (1 << 28) // n
end

--- The registers that each of a block's threads may have; a compute unit has at least 2^16.
---@param threads integer
---@param target Target
---@return integer
function matrices.registers(threads, target)
    return math.min(target.registers, 65536 // threads)
end

--- The waves that one of NVIDIA's compute units holds. Each of its four schedulers has 512 registers for a lane.
---@param registers integer of a thread
---@return integer
function matrices.resident_waves(registers)
    return 4 * math.min(16, 64 // math.ceil(registers / 8))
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
