-- Householder QR factorisation of a batch of matrices.

local level3 = import("../level3/common.lua")
local panels = import("../qr/panels.lua")
local qr = import("../qr/common.lua")
local shapes = import("../qr/shapes.lua")
local tiles = import("../qr/tiles.lua")

local CONJUGATE_TRANSPOSE = 2

-- A root and a division.
local REFLECTOR_CYCLES = 50

---@param size table
---@return integer
local function reflectors_in(size)
    return math.min(size.m, size.n)
end

return lists.merge(qr.FAMILY, {
    routine = "geqrf",
    doc = [[Factorises the m x n matrix A as Q R. R overwrites the diagonal, which is real, and what lies above it. The
        min(m, n) reflectors of Q go below it and into tau. A column that is already reduced gets a tau of 0.]],
    arguments = {
        { name = "m" },
        { name = "n" },
        level3.matrix("a", { direction = "inout", rows = "m", columns = "n" }),
        qr.taus("out", reflectors_in),
        { name = "batch" },
    },
    algorithms = {
        panels.global(panels.forwards, "../qr/panel.kc"),
        tiles.algorithm(REFLECTOR_CYCLES),
        panels.blocked(panels.forwards, CONJUGATE_TRANSPOSE, function(plan, arguments)
            plan.call("geqrf", arguments)
        end),
    },
    baseline = { algorithm = "global", lanes = 8, threads = 64 },
    shapes = shapes(false),
    flops = function(size, element)
        return qr.flops(size, reflectors_in(size), element)
    end,
    check = qr.check(qr.HEADERS),
})
