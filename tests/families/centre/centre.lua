-- Takes each vector's mean off it, in two launches that share a workspace.

local two_passes = {
    name = "two_passes",
    kernels = { sum = "sum.kc", subtract = "subtract.kc" },
    parameters = { { name = "threads", values = { 32, 64 } }, { name = "stretch", values = { 16, 128 } } },
    plan = function(plan, p, size)
        local stretches = plan.let(math.ceil(size.length / p.stretch))
        local with = { stretches = stretches, sums = plan.workspace({ rows = stretches, count = size.batch }) }
        plan.launch({ kernel = "sum", grid = math.ceil(stretches * size.batch / p.threads), with = with })
        plan.launch({ kernel = "subtract", grid = size.batch, block = 2 * p.threads, with = with })
    end,
}

return {
    routine = "centre",
    doc = "x becomes x minus its mean.",
    types = { "s", "d" },
    forms = { "plain", "batched", "strided_batched" },
    workspace = true,
    arguments = {
        { name = "length" },
        { name = "x", direction = "inout", rows = "length", stride = "stride_x", count = "batch" },
        { name = "batch" },
    },
    algorithms = { two_passes },
    shapes = { { length = 300, batch = 4 } },
    reference = "reference.c",
    tolerance = { s = 1e-5, d = 1e-13 },
}
