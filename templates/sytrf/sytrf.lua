-- Bunch-Kaufman factorisation of a batch of symmetric matrices.

local matrices = import("../solver/matrices.lua")
local product = import("../level3/product.lua")

local SIZES = { 8, 16, 32, 64 }

local blocked = {
    name = "blocked",
    may_spill = true,
    kernels = { panel = "panel.kc", update = "update.kc" },
    parameters = {
        { name = "panel", values = { 8, 16, 32 } },
        { name = "threads", values = { 64, 128, 256, 512 } },
    },
    span = function(p)
        return p.panel
    end,
    -- Each panel is factorised by one launch, and taken off the rest by the next. workspace.kc has the layout.
    plan = function(plan, p, size, element, target)
        local side = p.threads >= 512 and not element.complex and 64 or 32
        local tile = { rows = side, columns = side, depth = 8, stages = 3 }
        local columns = 2 * (math.min(size.n, p.panel) + 3)
        local workspace = plan.workspace({ rows = size.n, columns = columns, count = size.batch })
        plan.loop(math.ceil(size.n / p.panel), function(turn)
            local with, rest =
                { turn = turn, workspace = workspace }, plan.let(math.max(size.n - (turn + 1) * p.panel, 0))
            local tiles = plan.let(math.ceil(rest / side))
            plan.launch({ kernel = "panel", grid = size.batch, with = with, resident = 1 })
            plan.launch({
                kernel = "update",
                grid = tiles * tiles * size.batch,
                block = 4 * side,
                shared_bytes = product.tile_pool_bytes(product.with_registers, tile, element, target),
                resident = element.complex and 1 or 128 // side,
                with = with,
            })
        end)
    end,
    penalty = function(p, _, shape)
        return matrices.doublings(p.threads, shape.batch == 1 and shape.n or shape.n / 2)
            + matrices.doublings(p.panel, 16)
    end,
}

local shared = {
    name = "shared",
    template = "shared.kc",
    may_spill = true,
    parameters = { { name = "size", values = SIZES }, { name = "threads", values = { 32, 64, 128, 256 } } },
    allows = function(p, element, target)
        local bytes = (p.size * (p.size + 1) // 2 + 6 * p.size) * element.bytes + 16 * p.threads
        return p.threads >= target.wave and p.threads <= 8 * p.size and bytes <= target.shared_bytes
    end,
    serves = function(p)
        return { n = { 1, p.size } }
    end,
    penalty = function(p, _, shape)
        return matrices.doublings(p.threads, p.size * (shape.batch == 1 and 4 or 1))
    end,
    is_small = function()
        return true
    end,
}

--- One kernel serves both triangles at the same speed, so only the lower is timed.
---@param device {backend: string, units: integer}
---@return TuningShape[]
local function shapes(device)
    local entries, list = {}, {}
    for i, size in ipairs(SIZES) do
        entries[i] = { size, size }
    end
    local above = device.backend == "host" and { { 96 } } or { { 128, 160 }, { 256, 512 }, { 1024 } }
    for _, band in ipairs(matrices.bands(1, table.move(above, 1, #above, #entries + 1, entries))) do
        for position, batch in ipairs(matrices.batches_or_one(device, band.n)) do
            list[#list + 1] = {
                shape = { n = band.n, upper = 0, batch = batch.count },
                covers = { n = { band.low, band.high }, batch = batch.covers },
                fixed = { size = band.high },
                quick = position == 1 or band.n >= 256,
            }
        end
    end
    return list
end

return lists.merge(matrices.FAMILY, {
    routine = "sytrf",
    doc = [[Bunch-Kaufman factorisation in place: A = L D L^T (HONE_LOWER) or A = U D U^T (HONE_UPPER), where D has
        1 x 1 and 2 x 2 blocks. A complex A is symmetric, not Hermitian.

        The factor and the n pivots of each matrix are stored as LAPACK's sytrf stores them, counting from 1.
        `info` has one int per matrix: 0, or the position of the first 1 x 1 pivot met that is zero or NaN.
        After a zero the factorisation is still complete, but sytrs would divide by it.]],
    arguments = {
        matrices.UPLO,
        { name = "n" },
        matrices.operand("a", "inout", "n", "stride"),
        { name = "lda" },
        { name = "stride", public = "stride_A" },
        matrices.pivots("out"),
        matrices.INFO,
        { name = "batch" },
    },
    workspace = true,
    headers = { "../solver/arithmetic.h", "pivot_search.h" },
    algorithms = { blocked, shared },
    baseline = { algorithm = "blocked", panel = 16, threads = 64 },
    shapes = shapes,
    flops = matrices.factorisation_flops,

    judge = matrices.judge("judge.c"),
    cases = "cases.lua",
    check = matrices.CHECK_OF_FACTORS,
    is_checkable = function(shape)
        return matrices.is_checkable(shape.n, shape.n)
    end,

    vendors = {
        { library = "rocsolver", widths = { 32 } },
        {
            library = "cusolver",
            name = "?sytrf",
            parameters = "uplo n A lda ipiv work work_elements info",
            query = "n A lda needed_elements",
        },
    },
})
