-- The product of two batches of matrices.

local algorithms = import("algorithms.lua")
local level3 = import("../level3/common.lua")

local ANY = math.maxinteger

-- The n at which a size class is timed, where that is not its largest.
local TIMED_AT = { [56] = 50 }

-- A batch of fewer is tuned like one matrix.
local MANY = 16

--- An extent of a factor, which its operation picks.
---@param operation string
---@param as_it_is string
---@param transposed string
---@return fun(size: table): integer
local function extent(operation, as_it_is, transposed)
    return function(size)
        return formula.choose(formula.equal(size[operation], 0), size[as_it_is], size[transposed])
    end
end

--- Only the skinny algorithms depend on a transpose, so the others are timed without one.
---@param device {backend: string, units: integer}
---@return table[]
local function shapes(device)
    local list, on_host = {}, device.backend == "host"
    local function add_product(m, n, k, batch, covers, more)
        local shape = { m = m, n = n, k = k, batch = batch }
        list[#list + 1] = lists.merge({ shape = shape, covers = covers, quick = false }, more or {})
    end
    local function add_cube(n, batch, covers, more)
        add_product(n, n, n, batch, covers, more)
    end
    for _, size in ipairs(on_host and { 8 } or algorithms.SMALL_SIZES) do
        local per_unit = size <= 4 and 10000 or size <= 32 and 1000 or 100
        local batch = on_host and 256 or math.min(device.units, 100) * per_unit
        local side = 16 << formula.doublings(16, size)
        local more = { fixed = { size = size, rows = side, columns = side }, quick = size & size - 1 == 0 }
        add_cube(TIMED_AT[size] or size, batch, { m = { 1, size }, n = { 1, size } }, more)
    end
    if on_host then
        add_cube(64, 1, { batch = { 1, ANY } })
        return list
    end
    add_cube(128, 16 * device.units, { m = { 1, 192 }, n = { 1, 192 }, batch = { MANY, ANY } })
    -- The largest tiles would leave most of the device idle on a small batch, and square ones waste half of a narrow C.
    -- Small batches have odd sides, because most small matrices cannot be copied in whole packs.
    local few, some = { 1, 63 }, { 64, 512 }
    add_product(47, 127, 95, 16, { m = { 1, 64 }, n = { 65, 192 }, batch = few })
    add_product(95, 95, 95, 8, { m = { 65, 192 }, n = { 1, 192 }, batch = few })
    add_product(47, 127, 95, 128, { m = { 1, 64 }, n = { 65, 192 }, batch = some })
    add_product(95, 127, 95, 128, { m = { 65, 96 }, n = { 1, 192 }, batch = some })
    add_product(127, 127, 95, 128, { m = { 97, 192 }, n = { 1, 192 }, batch = some })
    add_product(16, 48, 48, math.min(device.units, 100) * 100, { m = { 1, 32 }, n = { 33, 64 } })
    add_cube(256, 1, { m = { 65, 512 }, n = { 17, 512 }, batch = { 1, MANY - 1 } })
    add_cube(1024, 1, { m = { 65, 1536 }, n = { 17, 1536 }, batch = { 1, 3 } })
    add_cube(4096, 1, { batch = { 1, ANY } }, { quick = true })
    add_product(4096, 256, 4096, 1, { m = { 513, 8192 }, n = { 17, 256 }, batch = { 1, 3 } })
    for transposed = 0, 1 do
        for _, band in ipairs({ { 1, 1 }, { 2, 4 }, { 5, 16 } }) do
            list[#list + 1] = {
                shape = { trans_a = transposed, m = band[2] == 16 and 14336 or 4096, n = band[2], k = 4096, batch = 1 },
                covers = { trans_a = { transposed, 2 * transposed }, trans_b = { 0, 0 }, m = { 65, ANY }, n = band },
                quick = band[1] == 1,
            }
        end
    end
    return list
end

local HEADERS = { "../solver/arithmetic.h", "../level3/scalars.h", "../level3/factors.h", "operands.h" }

return lists.merge(level3.FAMILY, {
    routine = "gemm",
    types = { "s", "d", "c", "z", "h", "b" },
    doc = [[C becomes alpha op(A) op(B) + beta C, where op(A) is m x k and op(B) is k x n. If beta is 0, C need not be
        set. If alpha is 0, A and B are not read; if k is 0, they may be NULL. C must not overlap them.

        hgemm takes f16 and bgemm bf16. Their sums, alpha and beta are floats, and each entry of C is rounded once.]],
    arguments = {
        { name = "trans_a", choice = "operation" },
        { name = "trans_b", choice = "operation" },
        { name = "m" },
        { name = "n" },
        { name = "k" },
        level3.scalar("alpha"),
        level3.matrix("a", {
            direction = "in",
            rows = extent("trans_a", "m", "k"),
            columns = extent("trans_a", "k", "m"),
            scaled_by = "alpha",
        }),
        level3.matrix("b", {
            direction = "in",
            rows = extent("trans_b", "k", "n"),
            columns = extent("trans_b", "n", "k"),
            scaled_by = "alpha",
        }),
        level3.scalar("beta"),
        level3.matrix("c", { direction = "inout", rows = "m", columns = "n", scaled_by = "beta" }),
        { name = "batch" },
    },
    headers = HEADERS,
    algorithms = {
        algorithms.registers,
        algorithms.fetched,
        algorithms.tiles,
        algorithms.small,
        algorithms.skinny,
        algorithms.skinny_tiles,
    },
    baseline = {
        algorithm = "registers",
        rows = 32,
        columns = 32,
        depth = 8,
        own_rows = 4,
        own_columns = 4,
        stages = 1,
        tight = 0,
    },
    shapes = shapes,
    flops = function(size, element)
        return 2 * size.m * size.n * size.k * size.batch * (element.complex and 4 or 1)
    end,
    -- It is timed with a beta of 0.
    bytes = function(size, element)
        return (size.m * size.k + size.k * size.n + size.m * size.n) * size.batch * element.bytes
    end,

    judge = { "judge.c", "../level3/judge/entries.c" },
    cases = "cases.lua",
    check = { template = "check.kc", headers = HEADERS },
    is_checkable = function(shape)
        return math.max(shape.m, shape.n) * 1.0 * math.max(shape.k, math.min(shape.m, shape.n)) <= 1 << 28
    end,
})
