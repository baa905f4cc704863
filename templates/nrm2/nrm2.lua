-- The Euclidean norm.

local reduction = import("../blas1/reductions.lua")
local vectors = import("../blas1/vectors.lua")

return reduction({ result = "real", operation = { "nrm2.h", "../blas1/sums.h" } }, {
    routine = "nrm2",
    doc = [[The Euclidean norm, which neither overflows nor underflows when the answer fits. It is NaN if any element
        is, and 0 if n <= 0 or incx <= 0.]],
    functions = { { name = { s = "snrm2", d = "dnrm2", c = "scnrm2", z = "dznrm2" } } },
    flops = vectors.flops(2, 4),
})
