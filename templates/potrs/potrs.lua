-- Solving with the Cholesky factors of a batch of matrices.

local matrices = import("../solver/matrices.lua")
local solve = import("../solver/solves.lua")

-- Each size class of the wave algorithm, after the n at which it is timed.
local CLASSES = { { 8, 8 }, { 16, 16 }, { 24, 24 }, { 32, 32 }, { 37, 40 }, { 50, 52 }, { 64, 64 }, { 70, 72 } }

local SIZE = { name = "size", values = {} }
for i, class in ipairs(CLASSES) do
    SIZE.values[i] = class[2]
end

-- The wave algorithm's code grows with the rows that a lane holds.
local MOST_ROWS_PER_LANE = 5

local wave = {
    name = "wave",
    template = "wave.kc",
    parameters = {
        SIZE,
        { name = "lanes", values = { 2, 4, 8, 16, 32, 64 } },
        { name = "threads", values = { 32, 64, 128 } },
    },
    allows = function(p, element, target)
        local bytes = p.threads // p.lanes * (p.size * (p.size + 1) // 2 * element.bytes + 128)
        return p.lanes <= math.min(p.size, target.wave)
            and p.size <= MOST_ROWS_PER_LANE * p.lanes
            and p.threads >= target.wave
            and bytes <= target.shared_bytes
    end,
    items_per_block = function(p)
        return p.threads // p.lanes
    end,
    serves = function(p)
        return { n = { 1, p.size } }
    end,
    penalty = function(p)
        return matrices.doublings(p.size / p.lanes, p.size <= 16 and 1 or 2) + matrices.doublings(p.threads, 64) / 4
    end,
    is_small = function(p)
        return p.size <= 16
    end,
}

-- L and then L^H, or U^H and then U, each by the winner of trsm.
local triangles = {
    name = "triangles",
    serves = function()
        return { n = { 1, matrices.LARGEST_ORDER } }
    end,
    plan = function(plan, _, size)
        local sizes = { side = 0, upper = size.upper, diag = 0, m = size.n, n = size.nrhs, batch = size.batch }
        for _, conjugates in ipairs({ size.upper, 1 - size.upper }) do
            local operands = { trans = 2 * conjugates, alpha = 1, a = plan.arguments.a, b = plan.arguments.b }
            plan.call("trsm", lists.merge(sizes, operands))
        end
    end,
}

local TYPED = "uplo n nrhs A lda B ldb info"

local LARGE = { { 256, 512 }, { 1024 } }

return solve({ small = CLASSES, large = LARGE, has_classes = true, algorithms = { triangles, wave } }, {
    routine = "potrs",
    doc = [[Solves A X = B with the factor that potrf left in A. X overwrites B, which is n x nrhs. A is only read, so
        a stride_A of 0 gives every item the same factor.]],
    vendors = {
        { library = "rocsolver" },
        {
            library = "hipsolver",
            name = "?potrsBatched",
            form = "batched",
            parameters = TYPED .. " batch",
            clears_info = "each",
        },
        {
            library = "cusolver",
            name = "Xpotrs",
            parameters = "params uplo n nrhs data_type A lda other_type B ldb info",
            clears_info = "one",
        },
        { library = "cusolver", name = "?potrs", parameters = TYPED, clears_info = "one" },
        {
            library = "cusolver",
            name = "?potrsBatched",
            form = "batched",
            parameters = TYPED .. " batch",
            clears_info = "one",
            most = { nrhs = 1 },
        },
    },
})
