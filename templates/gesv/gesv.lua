-- Solving a batch of general systems.

local classes = import("../lu/classes.lua")
local lu = import("../lu/family.lua")
local matrices = import("../solver/matrices.lua")
local small = import("../lu/small.lua")

-- The substitutions keep parts of a triangle in flight, however small the tile was.
local SOLVING_REGISTERS = 96

-- The winners of getrf and of getrs.
local calls = {
    name = "calls",
    plan = function(plan, _, size)
        local factors = { n = size.n, a = plan.arguments.a, ipiv = plan.arguments.ipiv, batch = size.batch }
        plan.call("getrf", lists.merge(factors, { m = size.n, info = plan.arguments.info }))
        plan.when(formula.less(0, size.nrhs), function()
            plan.call("getrs", lists.merge(factors, { trans = 0, nrhs = size.nrhs, b = plan.arguments.b }))
        end)
    end,
}

return lu.family({
    routine = "gesv",
    doc = [[Solves A X = B. The factors of getrf overwrite A, which is n x n, and X overwrites B, which is n x nrhs.
        Where `info` is not 0, the factors are complete but B holds no solution.]],
    arguments = {
        { name = "n" },
        { name = "nrhs", default = 1 },
        lu.matrix("a", "inout", "n"),
        matrices.pivots("out"),
        lu.matrix("b", "inout", "nrhs"),
        matrices.INFO,
        { name = "batch" },
    },
    algorithms = lists.extend({ calls }, small.algorithms({ "n" }, SOLVING_REGISTERS)),
    baseline = { algorithm = "calls" },
    shapes = classes.with_few_sides,
    flops = lu.flops(function(size)
        return size.n * size.n * (size.n // 3 + size.nrhs)
    end),
    check = lists.merge(lu.check("nrhs"), { amplifies_errors = true }),
})
