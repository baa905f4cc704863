-- Least squares and solutions of least norm, for a batch of matrices of full rank.

local by_qr = import("by_qr.lua")
local matrices = import("../solver/matrices.lua")
local qr = import("../qr/common.lua")

---@param size table
---@return integer
local function longer_side(size)
    return math.max(size.m, size.n)
end

return lists.merge(qr.FAMILY, {
    routine = "gels",
    doc = [[Solves op(A) X = B for an m x n matrix A of full rank: by least squares if op(A) has at least as many rows as
        columns, and otherwise for the X of least norm. B has max(m, n) rows, of which the first hold the right-hand
        sides and then X. After least squares, the rest of each column has the norm of its residual. A is left as geqrf
        leaves it, or if m < n as LAPACK's gelqf does. info is 0, or the position from 1 of the first zero on the
        diagonal of that factor; B then holds no solution. Every type takes all three operations.]],
    arguments = {
        { name = "trans", choice = "operation" },
        { name = "m" },
        { name = "n" },
        { name = "nrhs", default = 1 },
        qr.matrix("a", { direction = "inout", rows = "m", columns = "n" }),
        qr.matrix("b", { direction = "inout", rows = longer_side, columns = "nrhs" }),
        matrices.INFO,
        { name = "batch" },
    },
    algorithms = { by_qr },
    baseline = { algorithm = "by_qr", panel = 32 },
    -- Only a wide matrix leaves anything to choose that the callees have not chosen.
    shapes = function(device)
        local m = device.backend == "host" and 40 or 256
        return { { shape = { m = m, n = 2 * m, batch = device.units }, covers = {}, quick = false } }
    end,
    flops = function(size, element)
        local count = math.min(size.m, size.n)
        local solving = (4 * longer_side(size) - count) * count * size.nrhs * size.batch * (element.complex and 4 or 1)
        return qr.flops(size, count, element) + solving
    end,
    check = {
        template = "check.kc",
        headers = lists.extend(lists.extend({}, qr.HEADERS), { "../qr/norms.h" }),
        workspace = function(size, element)
            return 2 * longer_side(size) * size.nrhs * size.batch * element.bytes
        end,
        amplifies_errors = true,
    },
})
