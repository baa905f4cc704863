-- sytrs by trsm and gemm. LAPACK's factor has an interchange before each column, so a panel at a time is copied into a
-- workspace with all of them applied. The upper triangle is the lower one with its rows and columns reversed.

local matrices = import("../solver/matrices.lua")

local factors_in = matrices.factors_in(true)

return {
    name = "triangles",
    kernels = {
        interchanges = "interchanges.kc",
        unfold = "unfold.kc",
        permute = "permute.kc",
        divide = "divide.kc",
    },
    parameters = {
        { name = "panel", values = { 256, 512 } },
        { name = "chunk", values = { 16, 64 } },
        { name = "threads", values = { 256 } },
    },
    plan = function(plan, p, size)
        local n, factors, held = size.n, plan.let(factors_in(size)), plan.let(math.min(size.n, p.panel))
        local function of_rows()
            return plan.workspace({ type = "int", rows = n, count = factors })
        end
        local lasts, partners, origins = of_rows(), of_rows(), of_rows()
        local columns = plan.workspace({ rows = n, columns = held, count = factors })
        local unknowns = plan.workspace({ rows = n, columns = size.nrhs, count = size.batch })
        local of_factor = { stride_a = plan.let(math.min(factors - 1, 1) * n * held), batch = size.batch }
        local swaps = { lasts = lasts, partners = partners, factors = factors }

        local function for_each_row(kernel, with)
            local grid = math.ceil(n / p.threads) * size.nrhs * size.batch
            with = lists.merge(with, { unknowns = unknowns, factors = factors })
            plan.launch({ kernel = kernel, grid = grid, with = with })
        end
        local function panel_at(position)
            local first = plan.let(position * p.panel)
            return { first = first, width = plan.let(math.min(p.panel, n - first)) }
        end
        local function unfold(panel)
            plan.launch({
                kernel = "unfold",
                grid = math.ceil((n - panel.first) / p.threads) * math.ceil(panel.width / p.chunk) * factors,
                with = lists.merge(panel, swaps, { columns = columns, held_columns = held, origins = origins }),
            })
        end
        local function solve(panel, trans)
            local system = { side = 0, upper = 0, trans = trans, diag = 1, m = panel.width, n = size.nrhs }
            local operands = { alpha = 1, a = columns, b = plan.part(unknowns, panel.first, 0) }
            plan.call("trsm", lists.merge(system, operands, of_factor))
        end
        -- Between the panel's rows and those below it, in one direction or the other.
        local function subtract(panel, trans)
            local own = { rows = panel.width, part = plan.part(unknowns, panel.first, 0) }
            local below_first = plan.let(panel.first + panel.width)
            local below = { rows = plan.let(n - below_first), part = plan.part(unknowns, below_first, 0) }
            local from, to = trans == 0 and own or below, trans == 0 and below or own
            plan.when(formula.less(0, below.rows), function()
                local sizes = { trans_a = trans, trans_b = 0, m = to.rows, n = size.nrhs, k = from.rows }
                local operands = { a = plan.part(columns, panel.width, 0), b = from.part, c = to.part }
                plan.call("gemm", lists.merge(sizes, operands, { alpha = -1, beta = 1 }, of_factor))
            end)
        end

        local panels = plan.let(math.ceil(n / p.panel))
        plan.launch({ kernel = "interchanges", grid = factors, with = swaps })
        plan.loop(panels, function(turn)
            local panel = panel_at(turn)
            unfold(panel)
            plan.when(formula.equal(turn, 0), function()
                for_each_row("permute", { origins = origins, goes_back = 0 })
            end)
            solve(panel, 0)
            subtract(panel, 0)
        end)
        for_each_row("divide", { lasts = lasts })
        plan.loop(panels, function(turn)
            local panel = panel_at(panels - 1 - turn)
            plan.when(formula.less(0, turn), function()
                unfold(panel)
            end)
            subtract(panel, 1)
            solve(panel, 1)
        end)
        for_each_row("permute", { origins = origins, goes_back = 1 })
    end,
    penalty = function(p)
        return matrices.doublings(p.panel, 512) + matrices.doublings(p.chunk, 16) / 2
    end,
}
