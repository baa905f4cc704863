-- Scales each matrix, and then rotates its rows or its columns in pairs by calling rot on them.

local pairs_in_turn = {
    name = "pairs",
    template = "scale.kc",
    parameters = { { name = "threads", values = { 32, 64 } } },
    plan = function(plan, p, size)
        local a, is_right = plan.arguments.a, size.side
        plan.launch({ grid = math.ceil(size.m * size.n * size.batch / p.threads) })
        plan.loop(formula.choose(is_right, size.n, size.m) // 2, function(pair)
            local function line(number)
                return plan.part(a, (1 - is_right) * number, is_right * number)
            end
            local step = formula.choose(is_right, 1, size.lda)
            plan.call("rot", {
                n = formula.choose(is_right, size.m, size.n),
                x = line(2 * pair),
                incx = step,
                y = line(2 * pair + 1),
                incy = step,
                c = 0.6,
                s = 0.8,
                batch = size.batch,
            })
        end)
    end,
}

return {
    routine = "turn",
    types = { "d" },
    forms = { "plain", "batched", "strided_batched" },
    convention = "lapack",
    arguments = {
        { name = "side", choice = "side" },
        { name = "m", most = 70 },
        { name = "n", most = 70 },
        { name = "alpha", direction = "in", by_pointer_mode = true },
        {
            name = "a",
            direction = "inout",
            rows = "m",
            columns = "n",
            leading = "lda",
            stride = "stride",
            count = "batch",
        },
        { name = "batch" },
    },
    algorithms = { pairs_in_turn },
    shapes = { { m = 6, n = 9, batch = 3 }, { side = 1, m = 6, n = 9, batch = 3 } },
    skips = { "large" },
    judge = "judge.c",
}
