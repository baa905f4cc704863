-- The sum of magnitudes.

local reduction = import("../blas1/reductions.lua")
local vectors = import("../blas1/vectors.lua")

return reduction({ result = "real", operation = { "asum.h", "../blas1/sums.h" } }, {
    routine = "asum",
    doc = "The sum of |re| + |im|. It is 0 if n <= 0 or incx <= 0.",
    functions = { { name = { s = "sasum", d = "dasum", c = "scasum", z = "dzasum" } } },
    flops = vectors.flops(1, 2),
})
