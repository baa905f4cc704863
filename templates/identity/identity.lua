-- Setting a batch of matrices to the identity.

local layout = import("../layout/family.lua")
local level3 = import("../level3/common.lua")
local pieces = import("../layout/pieces.lua")

return layout.family({
    routine = "identity",
    types = { "s", "d", "c", "z" },
    forms = { "plain", "strided_batched" },
    doc = "A, which is m x n, gets ones on its diagonal and zeros elsewhere.",
    arguments = {
        { name = "m" },
        { name = "n" },
        level3.matrix("a", { direction = "out", rows = "m", columns = "n" }),
        { name = "batch" },
    },
    headers = { "../layout/pieces.h" },
    algorithms = {
        pieces.algorithm("fill.kc", function(size)
            return { m = size.m, n = size.n, batch = size.batch, is_transposed = 0 }
        end),
    },
    shapes = layout.shapes({ m = 16, n = 16 }),
    judge = { "judge.c", "../level3/judge/entries.c" },
})
