-- Right-looking Cholesky with launches for each panel, which leaves most of the work to a matrix product: the baseline,
-- and the algorithms that call other winners for their panels.

local matrices = import("../solver/matrices.lua")
local product = import("../level3/product.lua")

-- Up to this order the baseline has one block for each matrix. Above it, this is its update; update.kc repeats that.
local LARGEST_WHOLE = 256
local BASELINE_UPDATE = { rows = 32, columns = 32, depth = 8, stages = 1 }

local SMALLEST_NESTED, NARROWEST_PANEL = 73, 32

local planned = {}

--- The blocks of update.kc for one matrix.
---@param rest any the order of what is left
---@param side integer
---@return any
local function update_blocks(rest, side)
    local height = math.ceil(rest / side) // 2 * 2 + 1
    return height * (height + 1) // 2
end

--- Calls `factorise` with each panel's `first` column and its `width`, and then `update` with the order of the rest.
---@param plan table
---@param n any
---@param panel any
---@param factorise fun(with: table, turn: any)
---@param update fun(with: table, rest: any)
local function for_each_panel(plan, n, panel, factorise, update)
    plan.loop(math.ceil(n / panel), function(turn)
        local first = plan.let(turn * panel)
        local with = { first = first, width = plan.let(math.min(panel, n - first)) }
        local rest = plan.let(n - first - with.width)
        factorise(with, turn)
        plan.when(formula.less(0, rest), function()
            update(with, rest)
        end)
    end)
end

-- It calls no other family, so that it ships whatever becomes of those.
planned.global = {
    name = "global",
    template = "block.kc",
    kernels = { diagonal = "diagonal.kc", below = "below.kc", update = "update.kc" },
    parameters = { { name = "threads", values = { 128 } } },
    plan = function(plan, p, size, element)
        local is_whole = plan.let(formula.less(size.n, LARGEST_WHOLE + 1))
        plan.launch({ grid = is_whole * size.batch })
        for_each_panel(plan, (1 - is_whole) * size.n, NARROWEST_PANEL, function(with)
            plan.launch({ kernel = "diagonal", grid = size.batch, block = NARROWEST_PANEL, with = with })
        end, function(with, rest)
            plan.launch({ kernel = "below", grid = math.ceil(rest / p.threads) * size.batch, with = with })
            plan.launch({
                kernel = "update",
                grid = update_blocks(rest, BASELINE_UPDATE.rows) * size.batch,
                shared_bytes = product.with_registers.shared_bytes(BASELINE_UPDATE, element),
                with = with,
            })
        end)
    end,
}

--- A quarter of the matrix at a time, or `widest` columns: potrf on the diagonal, trsm beside it, and the update.
---@param method Method
---@return fun(plan: table, p: table, size: table, element: Element, target: Target)
local function nested_plan(method)
    return function(plan, p, size, element, target)
        local a, upper = plan.arguments.a, size.upper
        local panel = plan.let(math.min(p.widest, math.ceil(size.n / (4 * NARROWEST_PANEL)) * NARROWEST_PANEL))
        local statuses = plan.workspace({ type = "int", rows = size.batch, columns = math.ceil(size.n / panel) })
        for_each_panel(plan, size.n, panel, function(with, turn)
            local corner, info = plan.part(a, with.first, with.first), plan.part(statuses, 0, turn)
            plan.call("potrf", { upper = upper, n = with.width, a = corner, info = info, batch = size.batch })
        end, function(with, rest)
            plan.call("trsm", {
                side = 1 - upper,
                upper = upper,
                trans = 2,
                diag = 0,
                m = formula.choose(upper, with.width, rest),
                n = formula.choose(upper, rest, with.width),
                alpha = 1,
                a = plan.part(a, with.first, with.first),
                b = plan.part(a, with.first + (1 - upper) * with.width, with.first + upper * with.width),
                batch = size.batch,
            })
            plan.launch({
                kernel = "update",
                grid = update_blocks(rest, p.rows) * size.batch,
                shared_bytes = method.shared_bytes(p, element),
                resident = math.max(1, product.resident(method, p, element, target)),
                with = with,
            })
        end)
        local with = { statuses = statuses, width = panel }
        plan.launch({ kernel = "statuses", grid = math.ceil(size.batch / 64), block = 64, with = with })
    end
end

---@param name string
---@param method Method
---@return table
local function nested(name, method)
    return {
        name = "nested_" .. name,
        kernels = { update = "update.kc", statuses = "statuses.kc" },
        parameters = lists.extend({ { name = "widest", values = { 64, 256, 512 } } }, method.parameters),
        block = method.threads,
        allows = function(p, element, target)
            return p.rows == p.columns
                and p.rows >= 32
                and p.tight == 0
                and p.stages == (p.widest > 64 and 2 or 1)
                and product.allows(method, p, element, target)
        end,
        serves = function()
            return { n = { SMALLEST_NESTED, matrices.LARGEST_ORDER } }
        end,
        plan = nested_plan(method),
        penalty = function(p, element, shape, target)
            local fills_device = shape.n * shape.n * shape.batch > 1 << 23 and shape.n > 512
            local side = fills_device and not element.complex and 128 or 64
            return matrices.doublings(p.rows, side)
                + matrices.doublings(p.widest, shape.n / 8) / 2
                + matrices.doublings(method.threads(p, target), 2 * side) / 2
                + matrices.doublings(p.depth, side * element.bytes > 512 and 8 or 16) / 4
        end,
    }
end

planned.nested_registers = nested("registers", product.with_registers)
planned.nested_tiles = nested("tiles", product.with_tiles)

return planned
