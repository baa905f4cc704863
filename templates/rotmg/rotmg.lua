-- The construction of modified plane rotations.

local construction = import("../blas1/givens.lua")

local OPERANDS = {
    { name = "d1", direction = "inout", type = "real" },
    { name = "d2", direction = "inout", type = "real" },
    { name = "x1", direction = "inout", type = "real" },
    { name = "y1", direction = "in", type = "real" },
    { name = "param", direction = "out", type = "real", content = "opaque", rows = 5 },
}

return construction(OPERANDS, 12, {
    routine = "rotmg",
    types = { "s", "d" },
    doc = [[The param with which rotm takes (x1, y1), weighted by the roots of d1 and d2, to (x1, 0); d1, d2 and x1
        are updated. Entries of param that the flag implies are not written. d1 < 0 gives flag -1 and zeros. Host
        pointer mode is as in rotg.]],
})
