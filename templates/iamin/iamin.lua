-- The position of the smallest magnitude.

local reduction = import("../blas1/reductions.lua")
local vectors = import("../blas1/vectors.lua")

return reduction({ result = "index", operation = { "../blas1/extreme.kc" } }, {
    routine = "iamin",
    doc = "Like iamax, for the smallest. Here too the first NaN wins.",
    functions = { { name = "i?amin" } },
    flops = vectors.flops(1, 2),
})
