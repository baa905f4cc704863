-- Inverting a batch of matrices from their LU factors.

local classes = import("../lu/classes.lua")
local lu = import("../lu/family.lua")
local matrices = import("../solver/matrices.lua")
local shared_workspace = import("../level3/workspaces.lua")
local small = import("../lu/small.lua")
local steps = import("../lu/steps.lua")

local RIGHT, TRANSPOSE = 1, 1

local THREADS = 64

-- LAPACK's method, a panel at a time: Y U = I from the left, X L = Y from the right, and the interchanges.
local panels = {
    name = "panels",
    kernels = {
        diagonal = "diagonal.kc",
        take = "take.kc",
        interchange = "interchange.kc",
        pointers = "../level3/pointers.kc",
    },
    parameters = { { name = "panel", values = { 16, 32, 64 } } },
    block = function()
        return THREADS
    end,
    span = function(p)
        return p.panel
    end,
    plan = function(plan, p, size, element, target)
        local a, count = plan.arguments.a, plan.let(math.ceil(size.n / p.panel))
        local model = { array = a, indirect = size.indirect, batch = size.batch }
        local taken = shared_workspace(plan, element, model, size.n, 2 * p.panel)

        --- Takes the panel out of A, and gives its columns, its triangle and what follows that.
        local function take(position, is_lower)
            local first = plan.let(position * p.panel)
            local width = plan.let(math.min(size.n - first, p.panel))
            local with = { first = first, width = width, is_lower = is_lower, taken = taken.whole }
            plan.launch({ kernel = "take", grid = math.ceil((size.n - first) / THREADS) * size.batch, with = with })
            local past = plan.let(first + width)
            local triangle, rest = plan.part(taken.alike, first), plan.part(taken.alike, past)
            return { width = width, past = past, columns = plan.part(a, 0, first), triangle = triangle, rest = rest }
        end
        local function solve(panel, system)
            local operands = { n = panel.width, alpha = 1, a = panel.triangle, b = panel.columns, batch = size.batch }
            plan.call("trsm", lists.merge({ side = RIGHT, upper = 0 }, system, operands))
        end
        local function subtract(panel, product)
            plan.when(formula.less(panel.past, size.n), function()
                local fixed = { trans_a = 0, alpha = -1, b = panel.rest, beta = 1, batch = size.batch }
                plan.call("gemm", lists.merge(fixed, product))
            end)
        end

        plan.launch({ kernel = "diagonal", grid = size.batch, block = target.wave })
        plan.loop(count, function(turn)
            local panel = take(turn, 0)
            solve(panel, { trans = TRANSPOSE, diag = 0, m = panel.past })
            local sizes = { trans_b = TRANSPOSE, m = panel.past, n = size.n - panel.past, k = panel.width }
            subtract(panel, lists.merge(sizes, { a = panel.columns, c = plan.part(a, 0, panel.past) }))
        end)
        plan.loop(count, function(turn)
            local panel = take(count - 1 - turn, 1)
            local sizes = { trans_b = 0, m = size.n, n = panel.width, k = size.n - panel.past }
            subtract(panel, lists.merge(sizes, { a = plan.part(a, 0, panel.past), c = panel.columns }))
            solve(panel, { trans = 0, diag = 1, m = size.n })
        end)
        steps.interchange(plan, THREADS, size.batch, { lines = size.n, count = size.n, is_backwards = 1 })
    end,
    penalty = function(p, _, shape)
        return matrices.doublings(p.panel, shape.n / 2)
    end,
}

--- The threads of a matrix.
---@param p table
---@return integer
local function lanes_of(p)
    return 1 << formula.doublings(1, p.size)
end

---@param p table
---@return integer
local function items_per_block(p)
    return p.threads // lanes_of(p)
end

local rows = lists.merge(small.in_class({ "n" }, items_per_block), {
    name = "rows",
    template = "rows.kc",
    parameters = { classes.SIZE, { name = "threads", values = { 64, 128 } } },
    allows = function(p, element, target)
        return p.size <= 64
            and small.fits(1, p.size * (element.complex and 2 or 1), p.threads, element, target)
            and items_per_block(p) * p.size * (p.size + 12) * element.bytes <= target.shared_bytes
    end,
    penalty = function(p)
        return p.threads
    end,
})

return lu.family({
    routine = "getri",
    doc = [[Overwrites the factors that hone's getrf or LAPACK's left in A with the inverse of their matrix. ipiv is
        only read, and a pivot that is not from 1 to n stands for no interchange. Where `info` is not 0, A holds
        neither its factors nor an inverse.]],
    arguments = {
        { name = "n" },
        lu.matrix("a", "inout", "n"),
        matrices.pivots("in"),
        matrices.INFO,
        { name = "batch" },
    },
    algorithms = { panels, rows },
    baseline = { algorithm = "panels", panel = 16 },
    shapes = function(device)
        local large = classes.large(device, classes.LARGEST + 1, { { 256 } }, { { 1024 } })
        return lists.map(lists.extend(classes.small(device), large), classes.tuning)
    end,
    flops = lu.flops(function(size)
        return 2 * size.n * size.n * size.n // 3 + 1
    end),
    check = lists.merge(lu.check("n"), { amplifies_errors = true }),
})
