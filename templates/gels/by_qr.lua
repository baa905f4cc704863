-- gels by geqrf, ormqr and trsm. What is factorised as Q R is A, or A^H if A is wide. Least squares then takes
-- X = R^-1 Q^H B, and the least norm X = Q R^-H B. A^H is only ever held a panel at a time, in the workspace.

local LEFT, RIGHT, AS_IT_IS, TRANSPOSE, ADJOINT = 0, 1, 0, 1, 2

local THREADS = 128

--- The factorisation, and the products with its Q.
---@class Factorisation
---@field factorise fun(is_least_squares: integer) if so, B becomes Q^H B too
---@field multiply fun() B becomes Q B

---@param plan table
---@param size table
---@param taus table
---@return Factorisation
local function of_tall(plan, size, taus)
    local reflectors = { m = size.m, a = plan.arguments.a, tau = taus, batch = size.batch }
    local function apply(trans)
        local product = { side = LEFT, trans = trans, n = size.nrhs, k = size.n, c = plan.arguments.b }
        plan.call("ormqr", lists.merge(reflectors, product))
    end
    return {
        factorise = function(is_least_squares)
            plan.call("geqrf", lists.merge(reflectors, { n = size.n }))
            plan.when(is_least_squares, function()
                apply(ADJOINT)
            end)
        end,
        multiply = function()
            apply(AS_IT_IS)
        end,
    }
end

---@param plan table
---@param size table
---@param taus table
---@param panel integer rows of A
---@return Factorisation
local function of_wide(plan, size, taus, panel)
    local held = plan.let(formula.less(size.m, size.n) * math.min(size.m, panel))
    local copy = plan.workspace({ rows = size.n, columns = held, count = size.batch })

    --- The steps on one panel, which starts by being copied.
    local function take_panel(position)
        local first = plan.let(position * panel)
        local width, length = plan.let(math.min(panel, size.m - first)), plan.let(size.n - first)
        local reflectors = { a = copy, tau = plan.part(taus, first), batch = size.batch }
        local function mirror(goes_back)
            local with = { copy = copy, held = held, first = first, width = width, goes_back = goes_back }
            plan.launch({ kernel = "mirror", grid = math.ceil(length * width * size.batch / THREADS), with = with })
        end
        mirror(0)
        return {
            factorise = function()
                plan.call("geqrf", lists.merge(reflectors, { m = length, n = width }))
                mirror(1)
                local below = { m = size.m - first - width, c = plan.part(plan.arguments.a, first + width, first) }
                local product = { side = RIGHT, trans = AS_IT_IS, n = length, k = width }
                plan.call("ormqr", lists.merge(reflectors, below, product))
            end,
            apply = function(trans)
                local sides = { m = length, n = size.nrhs, c = plan.part(plan.arguments.b, first, 0) }
                plan.call("ormqr", lists.merge(reflectors, sides, { side = LEFT, trans = trans, k = width }))
            end,
        }
    end

    local panels = math.ceil(size.m / panel)
    return {
        factorise = function(is_least_squares)
            plan.loop(panels, function(turn)
                local steps = take_panel(turn)
                steps.factorise()
                plan.when(is_least_squares, function()
                    steps.apply(ADJOINT)
                end)
            end)
        end,
        multiply = function()
            plan.loop(panels, function(turn)
                take_panel(panels - 1 - turn).apply(AS_IT_IS)
            end)
        end,
    }
end

return {
    name = "by_qr",
    kernels = { mirror = "mirror.kc", prepare = "prepare.kc", conjugate = "conjugate.kc" },
    parameters = { { name = "panel", values = { 16, 32, 64 } } },
    block = function()
        return THREADS
    end,
    span = function(p)
        return p.panel
    end,
    plan = function(plan, p, size, element)
        -- As in LAPACK, A is left alone if there is no right-hand side.
        local order = plan.let(math.min(size.m, size.n) * formula.less(0, size.nrhs))
        local is_wide, is_adjoint = plan.let(formula.less(size.m, size.n)), plan.let(math.min(size.trans, 1))
        local is_least_squares = plan.let(formula.equal(is_wide, is_adjoint))
        local taus = plan.workspace({ rows = order, count = size.batch })
        local factorisations = { of_tall(plan, size, taus), of_wide(plan, size, taus, p.panel) }
        local blocks_over_b = math.ceil(math.max(size.m, size.n) * size.nrhs * size.batch / THREADS)

        local function take_step(truth, name)
            for position, factorisation in ipairs(factorisations) do
                plan.when(truth * formula.less(0, order) * formula.equal(is_wide, position - 1), function()
                    factorisation[name](is_least_squares)
                end)
            end
        end
        -- A^T X = B is the conjugate of a system with A^H.
        local function conjugate_if_transposed()
            if element.complex then
                plan.launch({ kernel = "conjugate", grid = formula.equal(size.trans, TRANSPOSE) * blocks_over_b })
            end
        end

        conjugate_if_transposed()
        take_step(1, "factorise")
        local first_zero_row = formula.choose(is_least_squares * formula.less(0, order), math.max(size.m, size.n), order)
        local with = { order = order, first_zero_row = plan.let(first_zero_row) }
        local zeros = (math.max(size.m, size.n) - with.first_zero_row) * size.nrhs
        plan.launch({ kernel = "prepare", grid = math.ceil(math.max(zeros, 1) * size.batch / THREADS), with = with })
        local system = { side = LEFT, upper = 1 - is_wide, trans = is_adjoint * ADJOINT, diag = 0, m = order }
        local operands = { n = size.nrhs, alpha = 1, a = plan.arguments.a, b = plan.arguments.b, batch = size.batch }
        plan.call("trsm", lists.merge(system, operands))
        take_step(1 - is_least_squares, "multiply")
        conjugate_if_transposed()
    end,
    penalty = function(p)
        return p.panel
    end,
}
