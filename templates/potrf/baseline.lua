-- Cholesky's baseline: a block for each matrix, or above that right-looking with three launches for each panel. It
-- calls no other family, so that it ships whatever becomes of those.

local product = import("../level3/product.lua")

local LARGEST_WHOLE, PANEL = 256, 32

-- update.kc repeats these.
local UPDATE = { rows = 32, columns = 32, depth = 8, stages = 1 }

return {
    name = "global",
    template = "block.kc",
    kernels = { diagonal = "diagonal.kc", below = "below.kc", update = "update.kc" },
    parameters = { { name = "threads", values = { 128 } } },
    plan = function(plan, p, size, element, target)
        local is_whole = plan.let(formula.less(size.n, LARGEST_WHOLE + 1))
        plan.launch({ grid = is_whole * size.batch })
        plan.loop((1 - is_whole) * math.ceil(size.n / PANEL), function(turn)
            local first = plan.let(turn * PANEL)
            local with = { first = first, width = plan.let(math.min(PANEL, size.n - first)) }
            local rest = plan.let(size.n - first - with.width)
            plan.launch({ kernel = "diagonal", grid = size.batch, block = PANEL, with = with })
            plan.when(formula.less(0, rest), function()
                local height = plan.let(math.ceil(rest / UPDATE.rows) // 2 * 2 + 1)
                plan.launch({ kernel = "below", grid = math.ceil(rest / p.threads) * size.batch, with = with })
                plan.launch({
                    kernel = "update",
                    grid = height * (height + 1) // 2 * size.batch,
                    shared_bytes = product.tile_pool_bytes(product.with_registers, UPDATE, element, target),
                    with = with,
                })
            end)
        end)
    end,
}
