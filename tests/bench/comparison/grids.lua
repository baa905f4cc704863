-- The points that are compared, in groups, each with the goal that the project holds it to.

local here = debug.getinfo(1, "S").source:match("^@(.*/)")
local ceilings = dofile(here .. "ceilings.lua")
local lists = require("generator.lists")
local untuned = dofile(here .. "untuned.lua")

local GIB = 1 << 30
local BYTES = { s = 4, d = 8 }

-- Every combination of one table from each list, merged.
local function product(...)
    local points = { {} }
    for _, choices in ipairs({ ... }) do
        local longer = {}
        for _, point in ipairs(points) do
            for _, choice in ipairs(choices) do
                longer[#longer + 1] = lists.merge(point, choice)
            end
        end
        points = longer
    end
    return points
end

local function each(key, ...)
    return lists.map({ ... }, function(value)
        return { [key] = value }
    end)
end

local function batches(batch, ...)
    return product(each("n", ...), { { batch = batch } })
end

local function at_least(ratio)
    return function(point)
        return point.ratio >= ratio
    end
end

local REAL, COMPLEX, TRIANGLES = each("type", "s", "d"), each("type", "c", "z"), each("upper", 0, 1)
local SMALL = lists.extend(batches(100000, 8, 16, 32), batches(10000, 50, 64, 70))
local PADDED = {
    { n = 13, lda = 16, batch = 100000 },
    { n = 37, lda = 41, batch = 10000 },
    { n = 61, lda = 64, batch = 10000 },
}
local LARGE = lists.extend(batches(10000, 128), batches(2000, 256))
-- By the order of the matrices, for LU, QR and level 3.
local FULL_BATCHES = {
    [3] = 1000000,
    [8] = 100000,
    [16] = 100000,
    [32] = 100000,
    [50] = 10000,
    [64] = 10000,
    [128] = 2000,
    [256] = 500,
    [512] = 200,
}
local ONE_MATRIX = product(TRIANGLES, each("n", 64, 256, 1024, 4096), { { type = "d" } })
local VECTOR_ROUTINES = each("routine", "asum", "nrm2", "dot", "iamax", "rot")
local DENSE = product(
    each("density", 0.01, 0.3),
    { { m = 1024, n = 1024 }, { m = 16384, n = 16384 }, { m = 1 << 22, n = 64 } },
    each("row_major", 1, 0)
)

local groups = {}

-- `goal` has its text, and any of a least geometric `mean` of the ratios, a least mean `share` of the limit, a test of
-- `every` point, and a `ceiling` on a point's time. A goal that `needs_no_peer` needs every point's ceiling, if any.
local function add(name, goal, ...)
    groups[#groups + 1] = { name = name, goal = goal, points = product(...) }
end

local function batched(routine, form, upper)
    return { { routine = routine, form = form, upper = upper } }
end

for upper, triangle in ipairs({ "lower", "upper" }) do
    local mean = triangle == "lower" and 8.5 or 8
    local goal = { text = mean .. "x; each 4x", mean = mean, every = at_least(4) }
    for _, form in ipairs({ "pointers", "strided" }) do
        local name = ("Batched potrf, %s, %s"):format(triangle, form)
        add(name, goal, batched("potrf", form, upper - 1), REAL, SMALL)
    end
end
for upper, triangle in ipairs({ "lower", "upper" }) do
    local goal = { text = "4x", mean = 4 }
    add("Batched potrf, complex, " .. triangle, goal, batched("potrf", "pointers", upper - 1), COMPLEX, SMALL)
end
local TWICE = { text = "each 2x", every = at_least(2) }
add("Batched potrf, padded", TWICE, batched("potrf", "pointers"), TRIANGLES, REAL, PADDED)
add("Batched potrf, n = 128 and 256", TWICE, batched("potrf", "pointers"), TRIANGLES, REAL, LARGE)
add("Batched potrs", { text = "3x", mean = 3 }, batched("potrs", "pointers"), TRIANGLES, REAL, SMALL)

add("One potrf", {
    text = "each 1x; 0.6x from n = 1,024",
    every = function(point)
        return point.ratio >= (point.n <= 256 and 1 or 0.6)
    end,
}, each("routine", "potrf"), ONE_MATRIX)
add("One sytrf", {
    text = "each 3x; 1.5x at n = 4,096",
    every = function(point)
        return point.ratio >= (point.n <= 1024 and 3 or 1.5)
    end,
}, each("routine", "sytrf"), ONE_MATRIX)
add("One sytrs", { text = "each 10x", every = at_least(10) }, each("routine", "sytrs"), ONE_MATRIX, each("nrhs", 1, 64))

local LARGE_ORDERS = each("n", 512, 2048, 4096, 8192, 16384)
add(
    "Batched potrf, 300 of n = 150 and 400",
    { text = "3x", mean = 3 },
    batched("potrf", "pointers", 0),
    REAL,
    batches(300, 150, 400)
)
add("One large potrf", {
    text = "each 1x; 0.85x above n = 2,048",
    every = function(point)
        return point.ratio >= (point.n <= 2048 and 1 or 0.85)
    end,
}, each("routine", "potrf"), REAL, LARGE_ORDERS)
local ONCE = { text = "each 1x", every = at_least(1) }
add("One large potrs", ONCE, each("routine", "potrs"), REAL, LARGE_ORDERS, each("nrhs", 1, 256))

--- Batches of square matrices, with each of `keys` set to the order.
---@param keys string[]
---@param ... integer orders
---@return table[]
local function squares(keys, ...)
    return lists.map({ ... }, function(n)
        local point = { batch = FULL_BATCHES[n] }
        for _, key in ipairs(keys) do
            point[key] = n
        end
        return point
    end)
end

--- The same points, with as many rows as columns.
---@param points table[]
---@return table[]
local function with_rows(points)
    return lists.map(points, function(point)
        return lists.merge(point, { m = point.n })
    end)
end

local GETRF, GEQRF = batched("getrf", "pointers"), batched("geqrf", "pointers")
local FROM_8, FROM_256 = squares({ "m", "n" }, 8, 16, 32, 50, 64, 128), squares({ "m", "n" }, 256, 512)
local FROM_3 = squares({ "n" }, 3, 8, 16, 32, 50, 64, 128)
add("LU: getrf, n = 8 to 128", {
    text = "3.5x; on an H100 none behind MAGMA or cuSolverDx",
    mean = 3.5,
    ceiling = ceilings.quoted(1, ceilings.BEST_GETRF),
}, GETRF, REAL, FROM_8)
add("LU: gesv, n = 3 to 128", { text = "6x", mean = 6 }, batched("gesv", "pointers"), REAL, FROM_3)
add("LU: inverse, n = 3 to 128", { text = "7x", mean = 7 }, batched("inverse", "pointers"), REAL, FROM_3)
add("LU: getrf, n = 256 and 512", { text = "2.5x", mean = 2.5 }, GETRF, REAL, FROM_256)
local ONE_LU = each("n", 256, 1024, 4096, 8192)
add("LU: one getrf", {
    text = "each 1x; 0.7x above n = 1,024",
    every = function(point)
        return point.ratio >= (point.n <= 1024 and 1 or 0.7)
    end,
}, each("routine", "getrf"), REAL, with_rows(ONE_LU))
add("LU: one getrs", ONCE, each("routine", "getrs"), REAL, ONE_LU)

add("QR: geqrf, n = 8 to 128", {
    text = "10x; on an H100 none 10% behind cuSolverDx",
    mean = 10,
    ceiling = ceilings.quoted(1.1, ceilings.CUSOLVERDX_GEQRF),
}, GEQRF, REAL, FROM_8)
add("QR: orgqr, n = 8 to 128", {
    text = "each at most 1.5 times geqrf's time",
    needs_no_peer = true,
    ceiling = ceilings.own(1.5, "geqrf"),
}, batched("orgqr", "pointers"), REAL, squares({ "m", "n", "k" }, 8, 16, 32, 50, 64, 128))
add("QR: geqrf, n = 256 and 512", { text = "15x", mean = 15 }, GEQRF, REAL, FROM_256)
add("QR: geqrf, 128 x 8", { text = "2.5x", mean = 2.5 }, GEQRF, REAL, { { m = 128, n = 8, batch = 50000 } })
add("QR: geqrf, 1,024 x 32", { text = "10x", mean = 10 }, GEQRF, REAL, { { m = 1024, n = 32, batch = 2000 } })

local SYEV = { { routine = "syev", form = "strided", upper = 0, vectors = 1 } }
local GESVD = { { routine = "gesvd", form = "strided", vectors = 1 } }
local UP_TO_32 = batches(10000, 3, 8, 16, 32)
add("Batched syev, n = 3 to 32", {
    text = "6x; on an H100 none behind cuSolverDx",
    mean = 6,
    ceiling = ceilings.quoted(1, ceilings.CUSOLVERDX_SYEV),
}, SYEV, REAL, UP_TO_32)
add("Batched syev, n = 50 and 64", { text = "2.5x", mean = 2.5 }, SYEV, REAL, batches(500, 50, 64))
add("Batched syev, n = 128", { text = "1.2x", mean = 1.2 }, SYEV, REAL, batches(500, 128))
add("Batched gesvd, n = 3 to 32", {
    text = "30x; on an H100 each 3x MAGMA",
    mean = 30,
    ceiling = ceilings.quoted(1 / 3, ceilings.MAGMA_GESVD),
}, GESVD, REAL, with_rows(UP_TO_32))
add("Batched gesvd, n = 64 and 128", {
    text = "on an H100 each 2x MAGMA",
    needs_no_peer = true,
    ceiling = ceilings.quoted(1 / 2, ceilings.MAGMA_GESVD),
}, GESVD, REAL, with_rows(batches(500, 64, 128)))
local TALL = { { m = 60, n = 3, batch = 10000 }, { m = 512, n = 16, batch = 500 } }
add("Batched gesvd, tall", { text = "50x", mean = 50 }, GESVD, REAL, TALL)

local cubes, half_cubes, systems = {}, {}, {}
for _, n in ipairs({ 3, 8, 16, 32, 50, 64, 128 }) do
    local batch = FULL_BATCHES[n]
    cubes[#cubes + 1] = n <= 64 and { m = n, n = n, k = n, batch = batch } or nil
    half_cubes[#half_cubes + 1] = n >= 16 and n <= 64 and n ~= 50 and cubes[#cubes] or nil
    lists.extend(systems, { { m = n, n = 1, batch = batch }, { m = n, n = n, batch = batch } })
end
local TRANSPOSED_HALVES = { { type = "h", trans_a = 1 } }
add(
    "Batched gemm",
    { text = "75% of the limit; each 0.95x", share = 0.75, every = at_least(0.95) },
    batched("gemm", "strided"),
    lists.extend(product(REAL, cubes), product(TRANSPOSED_HALVES, half_cubes))
)
local SKINNY = { { m = 4096, n = 1, k = 4096 }, { m = 14336, n = 16, k = 4096 } }
add("Skinny f16 gemm", { text = "1.15x", mean = 1.15 }, each("routine", "gemm"), TRANSPOSED_HALVES, SKINNY)
local LARGE_CUBES = lists.map({ 1024, 4096, 8192 }, function(n)
    return { m = n, n = n, k = n }
end)
add("One gemm", { text = "0.8x", mean = 0.8 }, each("routine", "gemm"), REAL, LARGE_CUBES)
local batched_trsm = batched("trsm", "pointers", 0)
add("Batched trsm", { text = "3x; each 1x", mean = 3, every = at_least(1) }, batched_trsm, REAL, systems)

local vectors, vector_batches = {}, {}
for _, type_name in ipairs({ "s", "d" }) do
    local most, typed = GIB // BYTES[type_name], each("type", type_name)
    local routines = { table.unpack(VECTOR_ROUTINES, 1, type_name == "s" and 5 or 4) }
    lists.extend(vectors, product(typed, routines, each("n", 1 << 10, 1 << 16, 1 << 20, 1 << 24, most)))
    for _, n in ipairs({ 64, 1024, 65536 }) do
        lists.extend(vector_batches, product(typed, VECTOR_ROUTINES, batches(most // n, n)))
    end
end
add("Level 1", {
    text = "1.3x; none 3% and 0.5 µs slower; 92% of the limit at 1 GiB",
    mean = 1.3,
    every = function(point)
        local keeps_up = point.hone_us <= math.max(1.03 * point.peer_us, point.peer_us + 0.5)
        return keeps_up and (point.n * BYTES[point.type] < GIB or point.share >= 0.92)
    end,
}, vectors)
add("Level 1, batches of 1 GiB", {
    text = "each 80% of the limit",
    needs_no_peer = true,
    every = function(point)
        return point.share >= 0.8
    end,
}, each("form", "strided", "pointers"), vector_batches)

local THIRD_OF_LIMIT = {
    text = "each a third of the limit at 1 GiB",
    every = function(point)
        return point.m * point.n * BYTES.s < GIB or point.share >= 1 / 3
    end,
}
local OTHER_FORMATS = each("format", "csc", "coo", "coo_aos", "ell", "blocked_ell")
local TO_SPARSE, TO_DENSE = each("routine", "dense2sparse"), each("routine", "sparse2dense")
add("Dense to CSR", { text = "3x; each 1x", mean = 3, every = at_least(1) }, TO_SPARSE, DENSE)
add("CSR to dense", { text = "1.8x; each 1x", mean = 1.8, every = at_least(1) }, TO_DENSE, DENSE)
add("Dense to other formats", THIRD_OF_LIMIT, TO_SPARSE, DENSE, OTHER_FORMATS)
add("Other formats to dense", THIRD_OF_LIMIT, TO_DENSE, DENSE, OTHER_FORMATS)

local KEEPS_UP = {
    text = "each 0.95x",
    every = function(point)
        return not point.ratio or point.ratio >= 0.95
    end,
}
for position, group in ipairs(untuned.groups) do
    add("Untuned " .. group.name, position == 1 and ONCE or KEEPS_UP, group.points)
end

return {
    groups = groups,
    untuned = untuned.all,
    -- The size of a copy, the order of a product, and what is written to flush the caches.
    copy_bytes = GIB,
    product_order = 4096,
    flush_bytes = 256 << 20,
}
