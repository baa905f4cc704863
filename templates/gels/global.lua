-- The baseline of gels: that of geqrf on A, or on A^T if A is wide, and then a team for each right-hand side. The QR
-- factors of A^T, read through that transpose, are LAPACK's LQ factors of A. It calls no other family, so the numerics
-- checks can fall back on it when a callee's winner is wrong.

local panels = import("../qr/panels.lua")
local systems = import("systems.lua")

local factorisation = panels.global(panels.forwards, "../qr/panel.kc")

return lists.merge(factorisation, {
    kernels = lists.merge(factorisation.kernels, { prepare = "prepare.kc", solve = "solve.kc" }),
    plan = function(plan, p, size)
        local system = systems.of(plan, size)
        local view = {
            view_rows = system.length,
            view_columns = system.order,
            row_step = plan.let(formula.choose(system.is_wide, size.lda, 1)),
            column_step = plan.let(formula.choose(system.is_wide, 1, size.lda)),
            tau = system.taus,
            stride_tau = system.order,
        }
        panels.launch(plan, p, panels.forwards, { m = system.length, n = system.order, batch = size.batch }, view)
        systems.prepare(plan, size, system)
        plan.launch({
            kernel = "solve",
            grid = math.min(system.order, 1) * math.ceil(size.nrhs * size.batch / (p.threads // p.lanes)),
            resident = 1,
            with = lists.merge(view, { is_least_squares = system.is_least_squares }),
        })
    end,
})
