-- Solving with a batch of triangular matrices.

local algorithms = import("algorithms.lua")
local level3 = import("../level3/common.lua")
local matrices = import("../solver/matrices.lua")

local ANY = math.maxinteger

-- Up to so many right-hand sides are tuned like one.
local FEW_SIDES = 2

local LEAST_HALVED = 64

--- A kernel takes every triangle, transpose and diagonal, so one of each is timed. On the right side, few right-hand
--- sides are too rare to have small shapes of their own.
---@param device {backend: string, units: integer}
---@return table[]
local function shapes(device)
    local list, on_host = {}, device.backend == "host"
    for right = 0, on_host and 0 or 1 do
        local order, sides = algorithms.names_on(right)
        local function add(band, count, counts, batch, quick, trans)
            list[#list + 1] = {
                shape = { side = right, trans = trans, [order] = band.n, [sides] = count, batch = batch.count },
                covers = {
                    side = { right, right },
                    [order] = { band.low, band.high },
                    [sides] = counts,
                    batch = batch.covers,
                },
                fixed = { size = band.high },
                quick = quick and right == 0,
            }
        end
        local classes = lists.map(on_host and { 8 } or algorithms.SIZES, function(size)
            return { size, size }
        end)
        for _, band in ipairs(matrices.bands(1, classes)) do
            local batch = matrices.batches(device, band.n)[1]
            if right == 0 then
                add(band, 1, { 1, FEW_SIDES }, batch, true)
            end
            add(band, band.n, { right == 0 and FEW_SIDES + 1 or 1, ANY }, batch, not on_host)
            -- Halving pays only where its products fill the device.
            if right == 0 and band.n >= LEAST_HALVED then
                add(band, 4, { FEW_SIDES + 1, 8 }, batch, false)
                local few = { count = math.min(16, device.units), covers = { 1, device.units } }
                add(band, band.n, { FEW_SIDES + 1, ANY }, few, false)
            end
        end
        local large = on_host and { { 64 } } or { { 256, 256 }, { 512, 768 }, { 2048 } }
        for _, band in ipairs(matrices.bands(classes[#classes][1] + 1, large)) do
            for _, batch in ipairs(matrices.batches_or_one(device, band.n)) do
                -- Variants differ most where the triangle's rows lie side by side, as in the second half of potrs.
                add(band, 1, { 1, 8 }, batch, false, batch.count == 1 and 1 - right or 0)
                add(band, math.min(band.n, 256), { 9, ANY }, batch, band.n > 512)
            end
        end
    end
    return list
end

local HEADERS = { "../solver/arithmetic.h", "../level3/scalars.h", "system.h" }

return lists.merge(level3.FAMILY, {
    routine = "trsm",
    types = { "s", "d", "c", "z" },
    doc = [[Solves op(A) X = alpha B (HONE_LEFT) or X op(A) = alpha B (HONE_RIGHT), where A is triangular. X overwrites
        B, which is m x n. The other triangle is not read, and nor is the diagonal with HONE_UNIT. If alpha is 0, so is
        X, whatever A and B hold. A zero on the diagonal gives Inf or NaN, and no error.]],
    arguments = {
        { name = "side", choice = "side" },
        matrices.UPLO,
        { name = "trans", choice = "operation" },
        { name = "diag", choice = "diagonal" },
        { name = "m" },
        { name = "n" },
        level3.scalar("alpha"),
        level3.matrix("a", {
            direction = "in",
            rows = algorithms.order_of,
            columns = algorithms.order_of,
            triangle = "upper",
            unit_diagonal = "diag",
            scaled_by = "alpha",
        }),
        level3.matrix("b", { direction = "inout", rows = "m", columns = "n", scaled_by = "alpha" }),
        { name = "batch" },
    },
    headers = HEADERS,
    algorithms = { algorithms.panels, algorithms.strips, algorithms.halves, algorithms.wave, algorithms.columns },
    baseline = { algorithm = "panels", panel = 32, sides = 8, threads = 128 },
    shapes = shapes,
    flops = function(size, element)
        return algorithms.order_of(size) * size.m * size.n * size.batch * (element.complex and 4 or 1)
    end,

    judge = { "judge.c", "../level3/judge/entries.c" },
    cases = "cases.lua",
    check = { template = "check.kc", headers = HEADERS, amplifies_errors = true },
    is_checkable = function(shape)
        return matrices.is_checkable(algorithms.system_of(shape))
    end,
})
