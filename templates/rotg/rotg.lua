-- The construction of plane rotations.

local construction = import("../blas1/givens.lua")

local OPERANDS = {
    { name = "a", direction = "inout" },
    { name = "b", direction = "inout", unchanged_in = { "c", "z" } },
    { name = "c", direction = "out", type = "real" },
    { name = "s", direction = "out" },
}

return construction(OPERANDS, 10, {
    routine = "rotg",
    doc = [[The c and s with which rot takes (a, b) to (r, 0). Nothing overflows or underflows when the answer fits.
        a becomes r.

        Real: r has the sign of a if |a| > |b|, else of b. b becomes z: s if |a| > |b|, else 1 / c, or 1 if c = 0.
        (0, 0) gives c = 1 and s = r = z = 0. Complex: b is kept, and a = 0 gives c = 0, s = 1 and r = b.

        In host pointer mode this runs on the CPU and does not wait for the stream; the _batched forms' arrays of
        pointers are then on the host too.]],
})
