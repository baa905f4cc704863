-- What the plans of gels share.

local THREADS = 128

local systems = {}

--- What follows from a call's sizes. Truth is 1.
---@class System
---@field order integer of the triangular factor; as in LAPACK, there is none without a right-hand side
---@field length integer the longer side of A
---@field is_wide integer
---@field is_least_squares integer
---@field taus table a workspace

---@param plan table
---@param size table
---@return System
function systems.of(plan, size)
    local order = plan.let(math.min(size.m, size.n) * formula.less(0, size.nrhs))
    local is_wide = plan.let(formula.less(size.m, size.n))
    return {
        order = order,
        length = plan.let(math.max(size.m, size.n)),
        is_wide = is_wide,
        is_least_squares = plan.let(formula.equal(is_wide, math.min(size.trans, 1))),
        taus = plan.workspace({ rows = order, count = size.batch }),
    }
end

--- After the factorisation: sets `info`, and clears the rows of B that hold no right-hand side. With an empty A that is
--- all of them.
---@param plan table
---@param size table
---@param system System
function systems.prepare(plan, size, system)
    local keeps_all = system.is_least_squares * formula.less(0, system.order)
    local first_zero_row = plan.let(formula.choose(keeps_all, system.length, system.order))
    plan.launch({
        kernel = "prepare",
        grid = math.ceil(math.max((system.length - first_zero_row) * size.nrhs, 1) * size.batch / THREADS),
        block = THREADS,
        with = { order = system.order, first_zero_row = first_zero_row },
    })
end

return systems
