-- Copying a batch of matrices, or a trapezoid of each, with or without a transpose.

local layout = import("../layout/family.lua")
local level3 = import("../level3/common.lua")
local pieces = import("../layout/pieces.lua")

--- An extent of A, which the operation picks.
---@param as_it_is string
---@param transposed string
---@return fun(size: table): integer
local function extent(as_it_is, transposed)
    return function(size)
        return formula.choose(formula.equal(size.trans, 0), size[as_it_is], size[transposed])
    end
end

return layout.family({
    routine = "matcopy",
    types = { "s", "d", "c", "z" },
    forms = { "plain", "batched", "strided_batched" },
    doc = [[B becomes op(A), which is m x n, bit for bit. With HONE_MATCOPY_LOWER or HONE_MATCOPY_UPPER, B gets only
        that trapezoid of op(A) with its diagonal, and zeros elsewhere; the rest of A is not read.]],
    arguments = {
        { name = "part", choice = { "all", "lower", "upper" } },
        { name = "trans", choice = "operation" },
        { name = "m" },
        { name = "n" },
        level3.matrix("a", {
            direction = "in",
            rows = extent("m", "n"),
            columns = extent("n", "m"),
            content = "opaque",
        }),
        level3.matrix("b", { direction = "out", rows = "m", columns = "n", content = "opaque" }),
        { name = "batch" },
    },
    headers = { "../layout/pieces.h", "words.kc" },
    algorithms = {
        pieces.algorithm("copy.kc", function(size)
            return { m = size.m, n = size.n, batch = size.batch, is_transposed = math.min(size.trans, 1) }
        end),
    },
    shapes = layout.shapes({ trans = 1, m = 16, n = 16 }),
    judge = { "judge.c", "../level3/judge/entries.c" },
})
