-- Doubles a vector, whole or by halves. The kernel is slow on purpose, so that the winners are known.

local whole = {
    name = "whole",
    template = "twice.kc",
    parameters = { { name = "threads", values = { 64 } }, { name = "is_slow", values = { 1, 0 } } },
    grid = function()
        return 1
    end,
}

local halves = {
    name = "halves",
    parameters = {},
    serves = function()
        return { n = { 128, 255 } }
    end,
    plan = function(plan, _, size)
        local x, half = plan.arguments.x, size.n // 2
        plan.call("twice", { n = half, x = x })
        plan.call("twice", { n = size.n - half, x = plan.part(x, half, 0) })
    end,
}

return {
    routine = "twice",
    types = { "d" },
    arguments = { { name = "n" }, { name = "x", direction = "inout", rows = "n" } },
    algorithms = { whole, halves },
    baseline = { algorithm = "whole", is_slow = 1 },
    shapes = {
        { shape = { n = 100 }, covers = { n = { 1, 127 } } },
        { shape = { n = 200 }, covers = { n = { 128, 255 } } },
    },
    skips = { "large" },
    reference = "reference.c",
    tolerance = { d = 1e-14 },
}
