-- LU factorisation of a batch of matrices, with partial pivoting.

local blocked = import("blocked.lua")
local classes = import("../lu/classes.lua")
local lu = import("../lu/family.lua")
local matrices = import("../solver/matrices.lua")
local small = import("../lu/small.lua")

local HEIGHTS, WIDTHS = { 256, 512, 1024, 2048, 4096 }, { 8, 16, 32 }

-- The tile algorithm for a narrow panel: a block for each matrix, and whole rows for each thread. It serves only
-- heights that give every thread a row.
local tall = {
    name = "tall",
    template = "tile.kc",
    parameters = {
        { name = "height", values = HEIGHTS },
        { name = "width", values = WIDTHS },
        { name = "threads", values = { 64, 128, 256, 512, 1024 } },
    },
    allows = function(p, element, target)
        local own_rows = p.height // p.threads
        return own_rows >= 2 and own_rows <= 8 and small.fits(own_rows, p.width, p.threads, element, target)
    end,
    serves = function(p)
        return { m = { p.height // 2 + 1, p.height }, n = { 1, p.width } }
    end,
    plan = function(plan, _, size)
        plan.launch({ grid = size.batch, resident = 1 })
    end,
    penalty = function(p)
        return matrices.doublings(p.height // p.threads, 2)
    end,
}

--- The panels in which `halves` ends.
---@param device {backend: string, units: integer}
---@return table[]
local function panel_shapes(device)
    local of_many = { { 256, 256 }, { 512, 512 }, { 1024, 1024 } }
    local of_few = lists.extend(lists.extend({}, of_many), { { 2048, 2048 }, { 4096, 4096 }, { 8192 } })
    local list = {}
    for _, class in ipairs(classes.large(device, classes.LARGEST + 1, of_many, of_few)) do
        for i, width in ipairs(WIDTHS) do
            local columns = { (WIDTHS[i - 1] or 0) + 1, width }
            local tuning = classes.tuning(class, { m = class.n, n = width }, { m = class.orders, n = columns })
            list[#list + 1] = lists.merge(tuning, { fixed = { height = class.n, width = width } })
        end
    end
    return list
end

--- A small class serves every matrix that fits into it, and the larger ones go by their columns.
---@param device {backend: string, units: integer}
---@return table[]
local function shapes(device)
    local list = lists.map(classes.small(device), function(class)
        return classes.tuning(class, { m = class.n }, { m = { 1, class.size }, n = { 1, class.size } })
    end)
    local of_many, of_few = { { 256, 384 }, { 512 } }, { { 256, 512 }, { 1024, 2048 }, { 4096 } }
    local rows = { classes.LARGEST + 1, matrices.LARGEST_ORDER }
    for _, class in ipairs(classes.large(device, WIDTHS[#WIDTHS] + 1, of_many, of_few)) do
        list[#list + 1] = classes.tuning(class, { m = class.n }, { m = rows })
    end
    return lists.extend(list, panel_shapes(device))
end

---@param size table
---@return integer
local function pivots_of(size)
    return math.min(size.m, size.n)
end

return lu.family({
    routine = "getrf",
    doc = [[LU factorisation in place, with partial pivoting: P A = L U. A is m x n, and L has a unit diagonal that is
        not stored. Each matrix has min(m, n) pivots: row k was interchanged with row ipiv[k]. After a zero pivot the
        factorisation is still complete, but getrs would divide by it.]],
    arguments = {
        { name = "m", most = matrices.LARGEST_ORDER },
        { name = "n" },
        lists.merge(lu.matrix("a", "inout", "n"), { rows = "m" }),
        lists.merge(matrices.pivots("out"), { rows = pivots_of }),
        matrices.INFO,
        { name = "batch" },
    },
    algorithms = { blocked.panels, blocked.halves, tall, small.thread({ "m", "n" }), small.tile({ "m", "n" }) },
    baseline = { algorithm = "panels", panel = 32, threads = 128 },
    shapes = shapes,
    flops = lu.flops(function(size)
        local pivots = pivots_of(size)
        return pivots * pivots * (3 * math.max(size.m, size.n) - pivots) // 6 + pivots
    end),
    check = lu.check(),
})
