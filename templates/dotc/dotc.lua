-- The inner product of complex vectors.

local reduction = import("../blas1/reductions.lua")
local vectors = import("../blas1/vectors.lua")

return reduction({ result = "element", operation = { "../blas1/dot.kc", "../blas1/sums.h" } }, {
    routine = "dotc",
    doc = "Like dot, for complex vectors, of which it conjugates x.",
    types = { "c", "z" },
    flops = vectors.flops(2, 8),
})
