-- A modified plane rotation of pairs of vectors.

local rotation = import("../blas1/rotations.lua")

return rotation({
    {
        name = "param",
        direction = "in",
        type = "real",
        content = "opaque", -- what the flag implies may hold anything
        rows = 5,
        stride = "stride_param",
        count = "batch",
        by_pointer_mode = true,
        by_value = "by_value",
        bits = { "flag_bits", "h11_bits", "h21_bits", "h12_bits", "h22_bits" },
        identity = -2,
    },
}, {
    routine = "rotm",
    types = { "s", "d" },
    doc = [[(x, y) becomes (h11 x + h12 y, h21 x + h22 y), for each item's param = (flag, h11, h21, h12, h22). Flag 0
        implies h11 = h22 = 1, flag 1 implies h12 = 1 and h21 = -1, and flag -2 is the identity. Increments are as
        in rot. In host pointer mode a batch with several params waits for the stream.]],
    -- In host mode rocBLAS refuses a batch of params.
    vendors = { { library = "rocblas", device_mode = "batches" } },
})
