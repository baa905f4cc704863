-- LU factorisation of a batch of matrices, with partial pivoting.

local blocked = import("blocked.lua")
local classes = import("../lu/classes.lua")
local lu = import("../lu/family.lua")
local matrices = import("../solver/matrices.lua")
local narrow = import("narrow.lua")
local small = import("../lu/small.lua")

--- A small class serves every matrix that fits into it, and the larger ones go by their columns.
---@param device {backend: string, units: integer}
---@return table[]
local function shapes(device)
    local list = lists.map(classes.small(device), function(class)
        return classes.tuning(class, { m = class.n }, { m = { 1, class.size }, n = { 1, class.size } })
    end)
    local of_many, of_few = { { 256, 384 }, { 512 } }, { { 256, 512 }, { 1024, 2048 }, { 4096 } }
    local rows = { classes.LARGEST + 1, matrices.LARGEST_ORDER }
    for _, class in ipairs(classes.large(device, narrow.WIDEST + 1, of_many, of_few)) do
        list[#list + 1] = classes.tuning(class, { m = class.n }, { m = rows })
    end
    return lists.extend(list, narrow.shapes(device))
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
    algorithms = lists.extend(
        { blocked.panels, blocked.halves, narrow.tall, narrow.spread },
        small.algorithms({ "m", "n" })
    ),
    baseline = { algorithm = "panels", panel = 32, threads = 128 },
    shapes = shapes,
    flops = lu.flops(function(size)
        local pivots = pivots_of(size)
        return pivots * pivots * (3 * math.max(size.m, size.n) - pivots) // 6 + pivots
    end),
    check = lu.check(),
})
