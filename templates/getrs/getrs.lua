-- Solving with the LU factors of a batch of matrices.

local classes = import("../lu/classes.lua")
local lu = import("../lu/family.lua")
local matrices = import("../solver/matrices.lua")
local small = import("../lu/small.lua")
local steps = import("../lu/steps.lua")

-- The wave algorithm's code grows with the square of the rows that a lane holds.
local MOST_OWN_ROWS = 4

-- The interchanges, L and then U, each triangle by the winner of trsm; for a transposed system, the other way round.
local triangles = {
    name = "triangles",
    kernels = { interchange = "interchange.kc" },
    parameters = { { name = "threads", values = { 64, 256 } } },
    plan = function(plan, p, size)
        local is_transposed = plan.let(math.min(size.trans, 1))
        local function interchange_if(truth, is_backwards)
            local all = { lines = size.nrhs, count = size.n, is_backwards = is_backwards }
            plan.when(truth, function()
                steps.interchange(plan, p.threads, size.batch, all)
            end)
        end
        interchange_if(1 - is_transposed, 0)
        for _, upper in ipairs({ is_transposed, 1 - is_transposed }) do
            local system = { side = 0, upper = upper, trans = size.trans, diag = 1 - upper, m = size.n, n = size.nrhs }
            local operands = { alpha = 1, a = plan.arguments.a, b = plan.arguments.b, batch = size.batch }
            plan.call("trsm", lists.merge(system, operands))
        end
        interchange_if(is_transposed, 1)
    end,
}

---@param p table
---@return integer
local function items_per_block(p)
    return p.threads // p.lanes
end

local wave = lists.merge(small.in_class({ "n" }, items_per_block), {
    name = "wave",
    template = "wave.kc",
    parameters = {
        classes.SIZE,
        { name = "lanes", values = { 2, 4, 8, 16, 32, 64 } },
        { name = "threads", values = { 64, 128 } },
    },
    allows = function(p, _, target)
        return p.lanes <= target.wave and p.lanes < 2 * p.size and p.size <= MOST_OWN_ROWS * p.lanes
    end,
    penalty = function(p)
        return matrices.doublings(p.size / p.lanes, p.size <= 8 and 1 or 2) + matrices.doublings(p.threads, 128) / 4
    end,
})

return lu.family({
    routine = "getrs",
    doc = [[Solves op(A) X = B with the factors and pivots of hone's getrf or of LAPACK's. X overwrites B, which is n x
        nrhs. A and ipiv are only read, so strides of 0 give every item the same factors. A pivot that is not from 1 to
        n stands for no interchange.]],
    arguments = {
        { name = "trans", choice = "operation" },
        { name = "n" },
        { name = "nrhs", default = 1 },
        lu.matrix("a", "in", "n"),
        matrices.pivots("in"),
        lu.matrix("b", "inout", "nrhs"),
        { name = "batch" },
    },
    algorithms = { triangles, wave },
    baseline = { algorithm = "triangles", threads = 64 },
    -- A kernel takes every operation, and only the plain one is timed.
    shapes = function(device)
        local large = lists.map(classes.large(device, classes.LARGEST + 1, {}, { { 1024 } }), function(class)
            return classes.tuning(class, { trans = 0, nrhs = 1 })
        end)
        return lists.extend(classes.with_few_sides(device, { trans = 0 }), large)
    end,
    flops = lu.flops(function(size)
        return size.n * size.n * size.nrhs
    end),
    check = lists.merge(lu.check("nrhs"), { amplifies_errors = true }),
})
