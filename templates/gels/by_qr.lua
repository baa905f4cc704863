-- gels by geqrf, ormqr and trsm. What is factorised as Q R is A, or A^H if A is wide. Least squares then takes
-- X = R^-1 Q^H B, and the least norm X = Q R^-H B. A^H is only ever held a panel at a time, in the workspace.

local systems = import("systems.lua")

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
        local system = systems.of(plan, size)
        local factorisations = { of_tall(plan, size, system.taus), of_wide(plan, size, system.taus, p.panel) }
        local blocks_over_b = math.ceil(system.length * size.nrhs * size.batch / THREADS)

        local function take_step(truth, name)
            for position, factorisation in ipairs(factorisations) do
                local is_chosen = formula.less(0, system.order) * formula.equal(system.is_wide, position - 1)
                plan.when(truth * is_chosen, function()
                    factorisation[name](system.is_least_squares)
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
        systems.prepare(plan, size, system)
        local trans = math.min(size.trans, 1) * ADJOINT
        local triangle = { side = LEFT, upper = 1 - system.is_wide, trans = trans, diag = 0, m = system.order }
        local operands = { n = size.nrhs, alpha = 1, a = plan.arguments.a, b = plan.arguments.b, batch = size.batch }
        plan.call("trsm", lists.merge(triangle, operands))
        take_step(1 - system.is_least_squares, "multiply")
        conjugate_if_transposed()
    end,
    penalty = function(p)
        return math.abs(p.panel - 32)
    end,
}
