-- getrf for any size, over trsm and gemm: by panels, and by halves.

local matrices = import("../solver/matrices.lua")
local steps = import("../lu/steps.lua")

-- The first half of a matrix has this many columns times a power of two.
local NARROWEST_HALF = 8

local blocked = {}

--- Once `width` columns from `first` on are factorised, and their interchanges are applied, this finishes their rows of
--- U and takes them off the rest.
---@param plan table
---@param size table
---@param first any
---@param width any
local function update_rest(plan, size, first, width)
    local a, beyond = plan.arguments.a, plan.let(first + width)
    local rows_of_u, rest = plan.part(a, first, beyond), { n = size.n - beyond, batch = size.batch }
    plan.when(formula.less(beyond, size.n), function()
        local system = { side = 0, upper = 0, trans = 0, diag = 1, m = width, alpha = 1 }
        plan.call("trsm", lists.merge(system, rest, { a = plan.part(a, first, first), b = rows_of_u }))
        plan.when(formula.less(beyond, size.m), function()
            local product = { trans_a = 0, trans_b = 0, m = size.m - beyond, k = width, alpha = -1, beta = 1 }
            local operands = { a = plan.part(a, beyond, first), b = rows_of_u, c = plan.part(a, beyond, beyond) }
            plan.call("gemm", lists.merge(product, rest, operands))
        end)
    end)
end

blocked.panels = {
    name = "panels",
    kernels = { panel = "panel.kc", interchange = "interchange.kc" },
    parameters = {
        { name = "panel", values = { 8, 16, 32 } },
        { name = "threads", values = { 64, 128, 256, 512, 1024 } },
    },
    allows = function(p, element)
        return p.threads * element.bytes <= 8192
    end,
    span = function(p)
        return p.panel
    end,
    plan = function(plan, p, size)
        local pivots = plan.let(math.min(size.m, size.n))
        plan.loop(math.ceil(pivots / p.panel), function(turn)
            local first = plan.let(turn * p.panel)
            local width = plan.let(math.min(pivots - first, p.panel))
            plan.launch({ kernel = "panel", grid = size.batch, with = { first = first, width = width }, resident = 1 })
            local beside = { lines = size.n, first = first, count = width, gap_first = first, gap_width = width }
            steps.interchange(plan, 64, size.batch, beside)
            update_rest(plan, size, first, width)
        end)
    end,
    penalty = function(p, _, shape)
        return matrices.doublings(p.threads, shape.m) + matrices.doublings(p.panel, 16) / 2
    end,
}

-- Factorises the left half, takes it off the right half, and factorises what is left of that. Each goes to the winner
-- for its size, so the narrowest panels end up in registers, and nearly all the work in large products.
blocked.halves = {
    name = "halves",
    kernels = { interchange = "interchange.kc", join = "join.kc" },
    parameters = { { name = "threads", values = { 128, 256 } } },
    serves = function()
        local sizes = { NARROWEST_HALF + 1, matrices.LARGEST_ORDER }
        return { m = sizes, n = sizes }
    end,
    plan = function(plan, p, size)
        local a, ipiv, pivots = plan.arguments.a, plan.arguments.ipiv, plan.let(math.min(size.m, size.n))
        local half = plan.let(NARROWEST_HALF << formula.doublings(2 * NARROWEST_HALF, pivots))
        local second_info = plan.workspace({ type = "int", count = size.batch })
        local function factorise(first, columns, info)
            local operands = { a = plan.part(a, first, first), ipiv = plan.part(ipiv, first, 0) }
            local sizes = { m = size.m - first, n = columns, batch = size.batch }
            plan.call("getrf", lists.merge(sizes, operands, { info = info }))
        end

        factorise(0, half, plan.arguments.info)
        steps.interchange(plan, p.threads, size.batch, { lines = size.n, count = half, gap_width = half })
        update_rest(plan, size, 0, half)
        factorise(half, size.n - half, second_info)
        local joined = math.ceil((pivots - half) * size.batch / p.threads)
        plan.launch({ kernel = "join", grid = joined, with = { half = half, second_info = second_info } })
        local right = { gap_first = half, gap_width = size.n - half }
        local of_second = { lines = size.n, first = half, count = pivots - half }
        steps.interchange(plan, p.threads, size.batch, lists.merge(of_second, right))
    end,
    penalty = function(p, _, shape)
        return matrices.doublings(p.threads, shape.batch == 1 and 256 or 128)
    end,
}

return blocked
