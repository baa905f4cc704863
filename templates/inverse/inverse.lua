-- Inverting a batch of general matrices.

local classes = import("../lu/classes.lua")
local lu = import("../lu/family.lua")
local matrices = import("../solver/matrices.lua")
local small = import("../lu/small.lua")

-- Copies A to C, and calls the winners of getrf and of getri on that.
local calls = {
    name = "calls",
    template = "copy.kc",
    parameters = { { name = "threads", values = { 128 } } },
    plan = function(plan, p, size)
        local ipiv = plan.workspace({ type = "index", rows = size.n, count = size.batch })
        local c, info = plan.arguments.c, plan.arguments.info
        local factors = { n = size.n, a = c, ipiv = ipiv, info = info, batch = size.batch }
        plan.launch({ grid = math.ceil(size.n * size.n / p.threads) * size.batch })
        plan.call("getrf", lists.merge(factors, { m = size.n }))
        plan.call("getri", factors)
    end,
}

return lu.family({
    routine = "inverse",
    doc = [[Writes the inverse of A to C, by elimination with partial pivoting. Both are n x n, and must not overlap.
        A is only read. Where `info` is not 0, C holds no inverse.]],
    arguments = {
        { name = "n" },
        lu.matrix("a", "in", "n"),
        lu.matrix("c", "out", "n"),
        matrices.INFO,
        { name = "batch" },
    },
    algorithms = lists.extend({ calls }, small.algorithms({ "n" })),
    baseline = { algorithm = "calls" },
    shapes = function(device)
        return lists.map(classes.small(device), classes.tuning)
    end,
    flops = lu.flops(function(size)
        return size.n * size.n * size.n
    end),
    check = lu.check(),
})
