-- The dot product of real vectors.

local reduction = import("../blas1/reductions.lua")
local vectors = import("../blas1/vectors.lua")

return reduction({ result = "element", operation = { "../blas1/dot.kc", "../blas1/sums.h" } }, {
    routine = "dot",
    doc = [[The sum of x[i] y[i]. It is 0 if n <= 0. A negative increment walks its vector from the far end, and an
        increment of 0 repeats one element.]],
    types = { "s", "d" },
    flops = vectors.flops(2, 8),
})
