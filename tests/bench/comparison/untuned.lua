-- Two hundred seeded shapes that the tuner does not time: odd sizes, padded leading dimensions, and any batch.

local elements = require("generator.elements")
local lists = require("generator.lists")

local MOST_BYTES, MOST_ITEMS, LARGEST_ORDER = 512 << 20, 1000000, 160

math.randomseed(11)

local function pick(...)
    return (select(math.random(select("#", ...)), ...))
end

-- Each factor of ten is as likely as any other.
local function between(low, high)
    return math.floor(low * (high / low) ^ math.random() + 0.5)
end

local function odd(low, high)
    return math.max(3, between(low, high) - 1 | 1)
end

-- The batches of a routine rise evenly from one item to a million, and the sizes are those that then fit.
local function batch_of(position, count)
    return math.floor(MOST_ITEMS ^ ((position - 1) / (count - 1)) + 0.5)
end

-- Every order is as likely as any other, since tiny matrices would show little but the launch.
local function matrices(routine, type_name, batch)
    local fitting = math.floor(math.sqrt(MOST_BYTES / batch / elements[type_name].bytes))
    local n = math.random(2, math.min(LARGEST_ORDER - 1, fitting)) | 1
    local point = { routine = routine, type = type_name, form = "pointers", batch = batch, n = n }
    point.lda, point.upper = n + math.random(0, math.min(7, n)), math.random(0, 1)
    return point
end

local potrf, others = {}, {}
for i = 1, 50 do
    potrf[i] = matrices("potrf", pick("s", "d", "c", "z"), batch_of(i, 50))
end
for i = 1, 10 do
    others[#others + 1] = matrices("potrs", pick("s", "d", "c", "z"), batch_of(i, 10))
end
for i = 1, 10 do
    local n, solves = odd(20, 1500), i > 5
    others[#others + 1] = {
        routine = solves and "sytrs" or "sytrf",
        type = "d",
        n = n,
        lda = n + math.random(0, 7),
        nrhs = solves and between(1, 100) or 1,
        upper = math.random(0, 1),
    }
end
for i = 1, 20 do
    local type_name, batch = pick("s", "d"), i <= 10 and 1 or batch_of(i - 9, 11)
    others[#others + 1] = {
        routine = pick("asum", "nrm2", "dot", "iamax", "rot"),
        type = type_name,
        form = batch == 1 and "plain" or pick("strided", "pointers"),
        batch = batch,
        n = odd(batch == 1 and 100 or 3, MOST_BYTES // batch // elements[type_name].bytes),
    }
end
for i = 1, 10 do
    local m = odd(30, 500000)
    others[#others + 1] = {
        routine = i <= 5 and "dense2sparse" or "sparse2dense",
        m = m,
        n = odd(30, math.min(500000, MOST_BYTES // m // 4)),
        row_major = math.random(0, 1),
        density = 0.2,
    }
end

--- Ten points of a routine, of which each has random sides that are odd and as long as `most_bytes` allow.
local function ten(routine, form, most_bytes, sizes_of)
    local points = {}
    for i = 1, 10 do
        -- A round million is a standard batch of these routines.
        local type_name, batch = pick("s", "d"), form == "plain" and 1 or math.min(batch_of(i, 10), MOST_ITEMS - 1)
        local fitting = math.floor(math.sqrt(most_bytes / batch / elements[type_name].bytes))
        local function side()
            return math.random(2, math.max(3, math.min(LARGEST_ORDER - 1, fitting))) | 1
        end
        points[i] = lists.merge({ routine = routine, type = type_name, form = form, batch = batch }, sizes_of(side))
    end
    return points
end

local function of_order(side)
    return { n = side() }
end

local function square(side)
    local n = side()
    return { m = n, n = n }
end

local function tall(side)
    local first, second = side(), side()
    return { m = math.max(first, second), n = math.min(first, second) }
end

local function joined(...)
    local points = {}
    for _, list in ipairs({ ... }) do
        lists.extend(points, list)
    end
    return points
end

-- The vendor's routines and the baselines take far longer over these than over a Cholesky factor.
local SOLVER_BYTES, SPECTRAL_BYTES = MOST_BYTES // 4, MOST_BYTES // 32

local lu = joined(
    ten("getrf", "pointers", SOLVER_BYTES, square),
    ten("gesv", "pointers", SOLVER_BYTES, of_order),
    ten("inverse", "pointers", SOLVER_BYTES, of_order),
    ten("getrs", "plain", SOLVER_BYTES, function()
        return { n = odd(20, 1500) }
    end)
)
local qr = joined(
    ten("geqrf", "pointers", SOLVER_BYTES, tall),
    ten("orgqr", "pointers", SOLVER_BYTES, function(side)
        local sizes = tall(side)
        return lists.merge(sizes, { k = sizes.n })
    end)
)
local syev = ten("syev", "strided", SPECTRAL_BYTES, function(side)
    return { n = side(), upper = 0, vectors = 1 }
end)
local gesvd = ten("gesvd", "strided", SPECTRAL_BYTES, function(side)
    local sizes = tall(side)
    -- cuSOLVER's batched routine has no thin U.
    return { m = sizes.m, n = sizes.m <= 32 and sizes.m or sizes.n, vectors = 1 }
end)
local level3 = joined(
    ten("gemm", "strided", SOLVER_BYTES, function(side)
        return { m = side(), n = side(), k = side() }
    end),
    ten("trsm", "pointers", SOLVER_BYTES, function(side)
        return { m = side(), n = side(), upper = 0 }
    end)
)

return {
    groups = {
        { name = "batched potrf", points = potrf },
        { name = "others", points = others },
        { name = "LU", points = lu },
        { name = "QR", points = qr },
        { name = "syev", points = syev },
        { name = "gesvd", points = gesvd },
        { name = "gemm and trsm", points = level3 },
    },
    all = joined(potrf, others, lu, qr, syev, gesvd, level3),
}
