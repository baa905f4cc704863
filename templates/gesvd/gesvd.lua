-- The thin singular value decomposition of a batch of matrices, by one-sided Jacobi.

local blocked = import("blocked.lua")
local classes = import("classes.lua")
local level3 = import("../level3/common.lua")
local matrices = import("../solver/matrices.lua")
local qr_first = import("qr_first.lua")

-- What a random matrix takes.
local TYPICAL_SWEEPS = 8

-- In a compute unit, which leaves each thread of `global` 128 registers.
local RESIDENT_THREADS = 512

---@param size table
---@return integer
local function order_of(size)
    return math.min(size.m, size.n)
end

--- A factor has no entries unless the vectors are wanted; it is `opaque`, or the gate would ask that it be written even
--- then. A plan may pass a workspace for A, and pointers for these.
---@param name string
---@param rows fun(size: table): integer
---@param columns string|fun(size: table): integer
---@return table
local function factor(name, rows, columns)
    return level3.matrix(name, {
        direction = "out",
        rows = function(size)
            return size.vectors * rows(size)
        end,
        columns = columns,
        content = "opaque",
        indirect = "indirect_" .. name,
    })
end

local global = {
    name = "global",
    template = "global.kc",
    parameters = { { name = "lanes", values = { 4, 32 } }, { name = "threads", values = { 64, 256, 512 } } },
    allows = function(p)
        return (p.lanes == 4) == (p.threads == 64)
    end,
    plan = function(plan, p, size)
        local order = plan.let(order_of(size))
        local with = {
            all_w = plan.workspace({ rows = size.m, columns = size.n, count = size.batch }),
            all_v = plan.workspace({ rows = size.vectors * order, columns = order, count = size.batch }),
            all_squares = plan.workspace({ type = "real", rows = order, count = size.batch }),
        }
        plan.launch({ grid = size.batch, resident = RESIDENT_THREADS // p.threads, with = with })
    end,
    penalty = function(p, _, shape)
        return matrices.doublings(p.threads, 16 * order_of(shape))
    end,
}

local thread = {
    name = "thread",
    template = "thread.kc",
    parameters = {
        { name = "height", values = { 3, 4 } },
        { name = "width", values = { 3, 4 } },
        { name = "threads", values = { 64 } },
    },
    allows = function(p, element, target)
        return p.height == p.width and p.threads * (2 * p.height * p.width + 1) * element.bytes <= target.shared_bytes
    end,
    serves = classes.serves,
    items_per_block = function(p)
        return p.threads
    end,
    plan = function(plan, p, size)
        plan.launch({ grid = math.ceil(size.batch / p.threads), resident = 1 })
    end,
}

return lists.merge(matrices.FAMILY, {
    routine = "gesvd",
    section = [[Singular values. Matrices are column-major. All arrays are in device memory, the _batched forms' arrays
        of pointers too, and strides are in elements. No call waits for the stream.]],
    doc = [[Decomposes the m x n matrix A as U diag(S) VH. With k = min(m, n), S gets k values in descending order, U is
        m x k with orthonormal columns, and VH is k x n with orthonormal rows, whatever the rank. A is only read. If
        `vectors` is 0, U and VH are not touched, and may be NULL. The values lie a stride apart even in the _batched
        forms. info is 0, or 1 if A holds a NaN or an infinity, or 2 if the iteration did not converge.]],
    arguments = {
        { name = "vectors", choice = "flag" },
        { name = "m" },
        { name = "n" },
        level3.matrix("a", { direction = "in", rows = "m", columns = "n" }),
        {
            name = "s",
            public = "S",
            direction = "out",
            type = "real",
            rows = order_of,
            stride = "stride_s",
            count = "batch",
            indirect = false,
        },
        factor("u", function(size)
            return size.m
        end, order_of),
        factor("vh", order_of, "n"),
        matrices.INFO,
        { name = "batch" },
    },
    workspace = true,
    headers = {
        "../solver/arithmetic.h",
        "../level3/scalars.h",
        "../spectral/scaling.kc",
        "../spectral/rotation.kc",
        "views.kc",
    },
    algorithms = { global, thread, blocked, qr_first },
    baseline = { algorithm = "global", lanes = 4, threads = 64 },
    shapes = classes.shapes,
    flops = function(size, element)
        local order, length = order_of(size), math.max(size.m, size.n)
        local per_sweep = order * order * (4 * length + 3 * size.vectors * order)
        return TYPICAL_SWEEPS * per_sweep * size.batch * (element.complex and 4 or 1)
    end,
    -- Without vectors the factors are empty, and an empty operand leaves the usual count undefined.
    bytes = function(size, element)
        local entries = size.m * size.n + size.vectors * order_of(size) * (size.m + size.n)
        return (entries * element.bytes + order_of(size) * element.bytes // (element.complex and 2 or 1) + 4)
            * size.batch
    end,
    judge = { "judge.c", "judge/inputs.c", "../level3/judge/entries.c" },
    cases = "cases.lua",
    is_checkable = function(shape)
        return 1.0 * shape.m * shape.n * order_of(shape) <= 1 << 28
    end,
    check = {
        template = "check.kc",
        headers = { "../solver/arithmetic.h", "../level3/scalars.h", "../spectral/scaling.kc", "views.kc" },
        workspace = function()
            return 0
        end,
    },
})
