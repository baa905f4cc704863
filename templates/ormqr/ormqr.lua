-- Applies the Q of a batch of QR factorisations to other matrices.

local algorithms = import("algorithms.lua")
local level3 = import("../level3/common.lua")
local qr = import("../qr/common.lua")

local ANY = math.maxinteger

-- Up to so many columns are tuned like one, and up to so many reflectors like a panel of geqrf.
local FEW_COLUMNS, FEW_REFLECTORS = 3, 64

--- A kernel takes every operation, so one is timed.
---@param device {backend: string, units: integer}
---@return table[]
local function shapes(device)
    local list, on_host = {}, device.backend == "host"
    local function add(shape, covers, more)
        list[#list + 1] = lists.merge({ shape = shape, covers = covers, quick = false }, more or {})
    end
    for _, height in ipairs(on_host and { 8 } or algorithms.HEIGHTS) do
        for _, n in ipairs({ 1, math.min(height, height < 1024 and 128 or 16) }) do
            local batch = on_host and 32 or device.units * math.min(512, (1 << 19) // (height * math.max(n, 32)))
            local covers = { side = { 0, 0 }, m = { height > 8 and height // 2 + 1 or 1, height } }
            covers.n = n > 1 and { FEW_COLUMNS + 1, ANY } or { 1, FEW_COLUMNS }
            covers.k = n > 1 and height > 128 and { 1, FEW_REFLECTORS } or nil
            local shape = { m = height, n = n, k = math.min(height, height < 1024 and 32 or 16), batch = batch }
            add(shape, covers, { fixed = { height = height }, quick = height == 8 or n > 1 and height >= 128 })
        end
    end
    if on_host then
        return list
    end
    add({ m = 4096, n = 1, k = 128, batch = 1 }, { side = { 0, 0 }, n = { 1, FEW_COLUMNS } })
    add({ side = 1, m = 32, n = 32, k = 32, batch = 64 * device.units }, { side = { 1, 1 }, n = { 1, 64 } })
    for side = 0, 1 do
        add({ side = side, m = 2048, n = 2048, k = 128, batch = 1 }, { side = { side, side } }, { quick = true })
    end
    return list
end

local HEADERS = lists.extend(lists.extend({}, qr.HEADERS), { "product.h" })

return lists.merge(qr.FAMILY, {
    routine = "ormqr",
    functions = qr.functions("ormqr", "unmqr"),
    doc = [[The m x n matrix C becomes op(Q) C (HONE_LEFT) or C op(Q) (HONE_RIGHT), where Q is the product of the k
        reflectors that geqrf has left in A and tau. A has m rows on the left side and n on the right, and k must not be
        more. Every type takes all three operations. C must not overlap the reflectors.]],
    arguments = {
        { name = "side", choice = "side" },
        { name = "trans", choice = "operation" },
        { name = "m" },
        { name = "n" },
        { name = "k", at_most = algorithms.order_of },
        level3.matrix("a", { direction = "in", rows = algorithms.order_of, columns = "k" }),
        qr.taus("in", "k"),
        -- A plan may have the reflectors in its workspace, while C is behind pointers.
        level3.matrix("c", { direction = "inout", rows = "m", columns = "n", indirect = "indirect_c" }),
        { name = "batch" },
    },
    headers = HEADERS,
    algorithms = { algorithms.teams, algorithms.tile, algorithms.blocked },
    baseline = { algorithm = "teams", lanes = 8, threads = 64 },
    shapes = shapes,
    flops = function(size, element)
        local order = algorithms.order_of(size)
        return 2 * size.k * (2 * order - size.k) * (size.m + size.n - order) * size.batch * (element.complex and 4 or 1)
    end,
    check = qr.check(HEADERS),
})
