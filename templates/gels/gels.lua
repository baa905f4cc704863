-- Least squares and solutions of least norm, for a batch of matrices of full rank.

local by_qr = import("by_qr.lua")
local global = import("global.lua")
local level3 = import("../level3/common.lua")
local matrices = import("../solver/matrices.lua")
local qr = import("../qr/common.lua")

---@param size table
---@return integer
local function longer_side(size)
    return math.max(size.m, size.n)
end

--- The callees choose their own kernels, so a few shapes are enough.
---@param device {backend: string, units: integer}
---@return table[]
local function shapes(device)
    if device.backend == "host" then
        return { { m = 8, n = 8, batch = 32 } }
    end
    local small, large = { 1, 16 }, { 1, 1024 }
    return {
        { shape = { m = 8, n = 8, batch = 256 * device.units }, covers = { m = small, n = small }, quick = false },
        { shape = { m = 128, n = 32, batch = 16 * device.units }, covers = { m = large, n = large } },
        { shape = { m = 512, n = 2048, batch = 1 }, covers = {}, quick = false },
    }
end

return lists.merge(qr.FAMILY, {
    routine = "gels",
    doc = [[Solves op(A) X = B for an m x n matrix A of full rank: by least squares if op(A) has no fewer rows than
        columns, and otherwise for the X of least norm. B has max(m, n) rows, of which the first hold the right-hand
        sides and then X. After least squares, the rest of each column has the norm of its residual. A is left as geqrf
        leaves it, or if m < n as LAPACK's gelqf does. info is 0, or the position from 1 of the first zero on the
        diagonal of that factor; B then holds no solution. Every type takes all three operations.]],
    arguments = {
        { name = "trans", choice = "operation" },
        { name = "m" },
        { name = "n" },
        { name = "nrhs", default = 1 },
        level3.matrix("a", { direction = "inout", rows = "m", columns = "n" }),
        level3.matrix("b", { direction = "inout", rows = longer_side, columns = "nrhs" }),
        matrices.INFO,
        { name = "batch" },
    },
    algorithms = { global, by_qr },
    baseline = { algorithm = "global", lanes = 8, threads = 64 },
    shapes = shapes,
    flops = function(size, element)
        local count = math.min(size.m, size.n)
        local solving = (4 * longer_side(size) - count) * count * size.nrhs * size.batch * (element.complex and 4 or 1)
        return qr.flops(size, count, element) + solving
    end,
    check = {
        template = "check.kc",
        headers = lists.extend(lists.extend({}, qr.HEADERS), { "../qr/norms.h", "../checks/saved.h" }),
        workspace = function(size, element)
            return 2 * longer_side(size) * size.nrhs * size.batch * element.bytes
        end,
        amplifies_errors = true,
    },
})
