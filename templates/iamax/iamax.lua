-- The position of the largest magnitude.

local reduction = import("../blas1/reductions.lua")
local vectors = import("../blas1/vectors.lua")

return reduction({ result = "index", operation = { "../blas1/extreme.kc" } }, {
    routine = "iamax",
    doc = [[The position, from 1, of the largest |re| + |im|. Ties go to the lowest position, and the first NaN wins.
        It is 0 if n <= 0 or incx <= 0.]],
    functions = { { name = "i?amax" } },
    flops = vectors.flops(1, 2),
})
