-- Copying vectors that lie a stride apart to any places.

local layout = import("../layout/family.lua")
local pieces = import("../layout/pieces.lua")

return layout.family({
    routine = "scatter",
    types = { "s", "d", "c", "z" },
    forms = { "plain", "batched", "strided_batched" },
    doc = "Copies each item's n entries from x to y. Those of x lie a stride apart even in the _batched forms.",
    arguments = {
        { name = "n" },
        {
            name = "x",
            direction = "in",
            rows = "n",
            stride = "stride_x",
            count = "batch",
            indirect = false,
            content = "opaque",
        },
        { name = "y", direction = "out", rows = "n", stride = "stride_y", count = "batch", content = "opaque" },
        { name = "batch" },
    },
    headers = { "../layout/pieces.h" },
    algorithms = {
        pieces.algorithm("copy.kc", function(size)
            return { m = size.n, n = 1, batch = size.batch, is_transposed = 0 }
        end),
    },
    shapes = layout.shapes({ n = 32 }),
    judge = { "judge.c", "../level3/judge/entries.c" },
    cases = "../layout/pivot_cases.lua",
})
