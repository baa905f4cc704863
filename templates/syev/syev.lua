-- Eigenvalues and eigenvectors of a batch of symmetric or Hermitian matrices.

local classes = import("classes.lua")
local divided = import("divided.lua")
local level3 = import("../level3/common.lua")
local matrices = import("../solver/matrices.lua")
local qr = import("../qr/common.lua")
local tridiagonal = import("tridiagonal.lua")

-- Addresses, counters, and the rotations of a round.
local OVERHEAD_REGISTERS = 48

local thread = {
    name = "thread",
    template = "thread.kc",
    parameters = { classes.size(2, 8), { name = "threads", values = { 64, 128 } } },
    allows = function(p, element, target)
        local held = p.size * (3 * p.size + 1) // 2 * element.bytes // 4
        return held + OVERHEAD_REGISTERS * (element.complex and 2 or 1) <= target.registers
            and p.threads * (p.size * p.size | 1) * element.bytes <= target.shared_bytes
    end,
    items_per_block = function(p)
        return p.threads
    end,
    serves = classes.up_to_size,
    plan = function(plan, p, size)
        plan.launch({ grid = math.ceil(size.batch / p.threads), resident = 1 })
    end,
    penalty = function(p)
        return p.threads
    end,
}

return lists.merge(matrices.FAMILY, {
    routine = "syev",
    functions = qr.functions("syev", "heev"),
    section = [[Eigenvalues. Matrices are column-major. All arrays are in device memory, the _batched forms' arrays of
        pointers too, and strides are in elements. The values lie a stride apart even in the _batched forms. No call
        waits for the stream.]],
    doc = [[The eigenvalues W, in ascending order, of the symmetric or Hermitian n x n matrix A. Only the triangle that
        `uplo` names is read, and the imaginary part of the diagonal is ignored. If `vectors` is 1, all of A is
        overwritten with orthonormal eigenvectors, column j for W[j]. If it is 0, A is left as it is.

        `info` has one int per matrix: 0, or 1 if the matrix holds NaN or Inf, or its iteration did not converge. That
        item's outputs are then unspecified.]],
    arguments = {
        { name = "vectors", choice = "flag" },
        matrices.UPLO,
        { name = "n", most = matrices.LARGEST_ORDER },
        level3.matrix("a", { direction = "inout", rows = "n", columns = "n" }),
        {
            name = "w",
            public = "W",
            direction = "out",
            type = "real",
            rows = "n",
            stride = "stride_w",
            count = "batch",
            indirect = false,
        },
        matrices.INFO,
        { name = "batch" },
    },
    workspace = true,
    headers = lists.extend(
        lists.extend({}, qr.HEADERS),
        { "../spectral/scaling.kc", "../spectral/rotation.kc", "values.h" }
    ),
    algorithms = { tridiagonal.global, tridiagonal.streamed, tridiagonal.shared, thread, divided },
    baseline = { algorithm = "global", lanes = 128, depth = 4 },
    shapes = classes.shapes,
    -- The usual count for tridiagonalisation and the QL iteration.
    flops = function(size, element)
        local cubed = size.n * size.n * size.n
        return (4 * cubed // 3 + size.vectors * (23 * cubed // 3) + 1) * size.batch * (element.complex and 3 or 1)
    end,

    judge = { "judge.c", "judge/inputs.c", "../level3/judge/entries.c" },
    cases = "cases.lua",
    check = {
        template = "check.kc",
        headers = { "../solver/arithmetic.h", "../level3/scalars.h", "../spectral/scaling.kc", "../qr/norms.h" },
    },
    is_checkable = function(shape)
        return matrices.is_checkable(shape.n, shape.n)
    end,
})
