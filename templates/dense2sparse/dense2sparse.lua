-- Dense to sparse, and counting.

local conversion = import("../sparse/conversions.lua")
local counted = import("counted.lua")
local stages = import("stages.lua")

local marks = {
    name = "marks",
    kernels = {
        mark = "mark.kc",
        scan = "scan.kc",
        rows = "rows.kc",
        entries = "entries.kc",
        slots = "slots.kc",
        blocks = "blocks.kc",
    },
    parameters = {
        { name = "marking_bytes", values = { 32, 64, 128 } },
        { name = "in_flight", values = { 2, 4, 8 } },
        { name = "threads", values = { 64, 128, 256, 512 } },
    },
    items_per_block = function(p, target)
        return p.threads // target.wave
    end,
    plan = function(plan, p, size, _, target)
        stages.of_marks(plan, size, stages.runner(plan, p.threads, target))
    end,
    penalty = function(p)
        return math.abs(p.threads - 256) // 64 + math.abs(p.marking_bytes - 64) // 32 + math.abs(p.in_flight - 4)
    end,
}

-- In the order of the enum in library/dense2sparse.c.
local MORE = {
    "ell_cols",
    "lines",
    "line_words",
    "keep_above",
    "keep_up_to",
    { name = "workspace", direction = "inout", type = "bytes" },
    "answer_address",
    "converts",
}

return conversion({ dense = "in", sparse = "inout", more = MORE, waits = true }, {
    routine = "dense2sparse",
    headers = lists.words([[../sparse/protocol.h ../sparse/values.kc
        walk.h marks.h marking.h filling.h short_words.h block_sums.h listing.h]]),
    algorithms = { marks, counted },
    baseline = { algorithm = "marks", marking_bytes = 64, in_flight = 4, threads = 128 },
})
