-- For COO whose dense matrix stays in the cache: clearing it and then placing each entry is faster than any search.

local _, COO, PAIRS = table.unpack(import("../sparse/layouts.lua"))

local LONGEST_SIDE = 1 << 15

return {
    name = "direct",
    kernels = { zero = "zero.kc", place = "place.kc" },
    parameters = {
        { name = "in_flight", values = { 1, 2, 4 } },
        { name = "packs", values = { 1, 2, 4 } },
        { name = "threads", values = { 128, 256, 512, 1024 } },
    },
    serves = function()
        return { m = { 0, LONGEST_SIDE }, n = { 0, LONGEST_SIDE }, layout = { COO, PAIRS } }
    end,
    plan = function(plan, p, size, element)
        local inner = plan.let(formula.choose(size.row_major, size.n, size.m))
        -- Without padding, the whole matrix is one line.
        local length = plan.let(formula.choose(formula.equal(size.ld, inner), size.m * size.n, inner))
        local count = plan.let(size.m * size.n // length)
        local line_packs = plan.let(math.ceil(length / (16 // element.bytes)))
        local shift = plan.let(formula.doublings(1, math.min(line_packs, p.threads)))
        local parts = plan.let(math.ceil(line_packs / (1 << shift)))
        local work = plan.let(parts * math.ceil((count << shift) / p.threads))
        local with = { count = count, length = length, lane_shift = shift, parts = parts, work = work }
        plan.launch({ kernel = "zero", grid = math.ceil(work / p.packs), with = with })
        plan.launch({ kernel = "place", grid = math.ceil(size.entries / (p.threads * p.in_flight)) })
    end,
    penalty = function(p)
        return math.abs(p.threads - 256) / 256 + math.abs(p.in_flight - 2) + math.abs(p.packs - 2)
    end,
}
