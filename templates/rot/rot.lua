-- A plane rotation of pairs of vectors.

local rotation = import("../blas1/rotations.lua")

return rotation({
    { name = "c", direction = "in", type = "real", by_pointer_mode = true, by_value = "by_value" },
    { name = "s", direction = "in", by_pointer_mode = true, by_value = "by_value", real_if = "real_sine" },
    { name = "real_sine", is_hidden = true },
}, {
    routine = "rot",
    doc = [[(x, y) becomes (c x + s y, c y - conj(s) x), with one c and s for the whole batch. Increments are as in
        dot; with an increment of 0 the answer is that of a serial loop.]],
    functions = { { name = "?rot" }, { name = { c = "csrot", z = "zdrot" }, sets = "real_sine" } },
})
