-- Inverting a batch of matrices from their LU factors.

local classes = import("../lu/classes.lua")
local lu = import("../lu/family.lua")
local matrices = import("../solver/matrices.lua")
local small = import("../lu/small.lua")
local steps = import("../lu/steps.lua")

-- LAPACK's method, a panel of columns at a time: Y U = I from the left, X L = Y from the right, and the interchanges.
-- The products are not gemm's, since a call of that cannot mix a workspace with matrices that may be behind pointers.
local panels = {
    name = "panels",
    kernels = { diagonal = "../lu/diagonal.kc", take = "take.kc", solve = "solve.kc", interchange = "interchange.kc" },
    parameters = { { name = "panel", values = { 8, 16, 32 } }, { name = "threads", values = { 64, 128 } } },
    allows = function(p, element)
        return p.panel * element.bytes <= 256
    end,
    span = function(p)
        return p.panel
    end,
    plan = function(plan, p, size, _, target)
        local taken = plan.workspace({ rows = p.panel, columns = size.n, count = size.batch })
        local count = plan.let(math.ceil(size.n / p.panel))
        plan.launch({ kernel = "diagonal", grid = size.batch, block = target.wave })
        for is_lower = 0, 1 do
            plan.loop(count, function(turn)
                local first = plan.let((is_lower == 1 and count - 1 - turn or turn) * p.panel)
                local width = plan.let(math.min(size.n - first, p.panel))
                local with = { first = first, width = width, is_lower = is_lower, taken = taken }
                local function launch(kernel, rows)
                    local grid = math.ceil(rows / p.threads) * size.batch
                    plan.launch({ kernel = kernel, grid = grid, with = with, resident = 1 })
                end
                launch("take", is_lower == 1 and size.n - first or first + width)
                launch("solve", is_lower == 1 and size.n or first + width)
            end)
        end
        steps.interchange(plan, p.threads, size.batch, { lines = size.n, count = size.n, is_backwards = 1 })
    end,
    penalty = function(p, _, shape)
        return matrices.doublings(p.panel, shape.batch == 1 and 8 or 32) + matrices.doublings(p.threads, 64) / 4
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
    baseline = { algorithm = "panels", panel = 16, threads = 64 },
    shapes = function(device)
        return lists.map(classes.all(device), classes.tuning)
    end,
    flops = lu.flops(function(size)
        return 2 * size.n * size.n * size.n // 3 + 1
    end),
    check = lists.merge(lu.check("n"), { amplifies_errors = true }),
})
