-- gesvd of a tall matrix through its QR factorisation: with A = Q R and R = X S VH, U is Q X. The sweeps then work on
-- short columns. A wide matrix is not served, since the factorisation of A^H would lose the small singular values of
-- scaled columns.

local classes = import("classes.lua")

local LEFT, AS_IT_IS, ADJOINT = 0, 0, 2

--- How many reflectors, and how many columns, one call of ormqr may have. It may copy the former twice and the latter
--- once, and the whole workspace must stay within three times the input.
---@param size table
---@return integer
local function panel_width(size)
    return math.max(1, (2 * size.m - size.n - 2) * size.n // (3 * size.m + 2 * size.n))
end

return {
    name = "qr_first",
    kernels = { scale = "qr_scale.kc", triangle = "qr_triangle.kc", finish = "qr_finish.kc" },
    parameters = { { name = "widest", values = { 80, 128 } }, { name = "threads", values = { 256 } } },
    serves = classes.tall,
    plan = function(plan, p, size)
        local m, n, batch, given = size.m, size.n, size.batch, plan.arguments
        local factors = plan.workspace({ rows = m, columns = n, count = batch })
        local triangles = plan.workspace({ rows = n, columns = n, count = batch })
        local taus = plan.workspace({ rows = n, count = batch })
        local highest = plan.workspace({ type = "int", count = batch })
        local width = plan.let(panel_width(size))
        local panels = plan.let(math.ceil(n / width))

        local function panel_at(first)
            return { m = m - first, a = plan.part(factors, first, first), tau = plan.part(taus, first), batch = batch }
        end
        -- The reflectors from `first` on meet the columns of `matrix` from `left` on.
        local function reflect(first, trans, matrix, left)
            plan.loop(math.ceil((n - left) / width), function(turn)
                local column = left + turn * width
                local slab = { n = math.min(width, n - column), c = plan.part(matrix, first, column) }
                local product = { side = LEFT, trans = trans, k = math.min(width, n - first) }
                plan.call("ormqr", lists.merge(panel_at(first), slab, product))
            end)
        end

        plan.launch({ kernel = "scale", grid = batch, resident = 1, with = { factors = factors, highest = highest } })
        plan.loop(panels, function(turn)
            local first = plan.let(turn * width)
            local past = plan.let(math.min(first + width, n))
            plan.call("geqrf", lists.merge(panel_at(first), { n = past - first }))
            reflect(first, ADJOINT, factors, past)
        end)
        local with = { factors = factors, triangles = triangles }
        plan.launch({ kernel = "triangle", grid = math.ceil(n * n * batch / p.threads), resident = 1, with = with })
        local results = { s = given.s, u = given.u, vh = given.vh, info = given.info }
        plan.call("gesvd", lists.merge(results, { vectors = size.vectors, m = n, n = n, a = triangles, batch = batch }))
        plan.launch({ kernel = "finish", grid = batch, resident = 1, with = { highest = highest } })
        plan.loop(size.vectors * panels, function(turn)
            reflect(plan.let((panels - 1 - turn) * width), AS_IT_IS, given.u, 0)
        end)
    end,
}
