-- Multiplies out the reflectors of a batch of QR factorisations.

local level3 = import("../level3/common.lua")
local panels = import("../qr/panels.lua")
local qr = import("../qr/common.lua")
local shapes = import("../qr/shapes.lua")
local tiles = import("../qr/tiles.lua")

local NO_TRANSPOSE = 0

local REFLECTOR_CYCLES = 5

--- From the right, each panel is applied to the later columns and then made into columns of Q itself.
---@type PanelWalk
local function walk(plan, size, width, own, trailing)
    local count = plan.let(math.ceil(size.n / width))
    plan.loop(count, function(turn)
        local first = plan.let((count - 1 - turn) * width)
        local right = plan.let(math.min(first + width, size.n))
        local panel = { first = first, past = plan.let(math.max(first, math.min(right, size.k))), right = right }
        plan.when(formula.less(first, size.k), function()
            trailing(panel)
        end)
        own(panel)
    end)
end

--- A call on a panel does not reach the rows above it.
---@type PanelWalk
local function clear_and_walk(plan, size, ...)
    plan.launch({ grid = size.n * size.batch })
    walk(plan, size, ...)
end

local blocked = panels.blocked(clear_and_walk, NO_TRANSPOSE, function(plan, arguments, panel)
    plan.call("orgqr", lists.merge(arguments, { k = panel.past - panel.first }))
end)

return lists.merge(qr.FAMILY, {
    routine = "orgqr",
    functions = qr.functions("orgqr", "ungqr"),
    doc = [[Overwrites the m x n matrix A with the first n columns of Q, from the k reflectors that geqrf has left in A
        and tau. It needs m >= n >= k.]],
    arguments = {
        { name = "m" },
        { name = "n", at_most = "m" },
        { name = "k", at_most = "n" },
        level3.matrix("a", { direction = "inout", rows = "m", columns = "n" }),
        qr.taus("in", "k"),
        { name = "batch" },
    },
    algorithms = {
        panels.global(walk, "panel.kc"),
        tiles.algorithm(REFLECTOR_CYCLES),
        lists.merge(blocked, { template = "clear_above.kc" }),
    },
    baseline = { algorithm = "global", lanes = 8, threads = 64 },
    shapes = shapes(true),
    flops = function(size, element)
        return qr.flops(size, size.k, element)
    end,
    check = qr.check(qr.HEADERS),
})
