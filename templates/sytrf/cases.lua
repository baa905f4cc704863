-- The shapes and inputs on which Bunch-Kaufman variants are checked. symmetric_inputs.c defines the inputs.

local orders = import("../solver/orders.lua")

-- Without a size class, the largest n that is checked in depth: two of the widest panels.
local UNLIMITED_TOP = 37

---@type Problem
return {
    plain_input = "random",
    hard_input = "graded",
    varied_input = "mixed",
    shrink = orders.shrink,
    -- The first update has the most tiles.
    probes = orders.probes_by_panel(function()
        return 2
    end),

    sweep = function(serves)
        return orders.sweep(serves, 35, { 63, 64, 65, 66, 130 })
    end,

    corners = function(serves)
        local top = orders.limit(serves) or UNLIMITED_TOP
        return orders.served(serves, { top, top * 2 // 5 | 1, serves.n and serves.n[1] or 1 })
    end,

    -- An update follows the first panel.
    typical = function(serves, kernel)
        return orders.typical(serves, math.max(UNLIMITED_TOP, 3 * kernel.span + 5), "mixed")
    end,

    -- An update shares out tiles, so only a matrix of one panel stays with its block.
    smallest = function(serves)
        return (serves.n and serves.n[1] or 1) <= 2 and orders.smallest(serves, "mixed") or {}
    end,

    edges = function(serves, kernel)
        local top, edges, add = orders.limit(serves) or UNLIMITED_TOP, orders.edges(serves)
        for _, input in ipairs({ "anti_diagonal", "huge", "tiny", "ties", "zeros", "nan_pivot", "nan_below" }) do
            add({ 2, top }, { input = input })
        end
        add({ 2 }, { input = "near_overflow" })
        -- A pair that ends the matrix leaves the last panel empty.
        add({ top, kernel.span + 2, 2 * kernel.span + 2 }, { input = "straddling", under_load = true })
        add({ kernel.span + 1 }, { input = "straddling" })
        add({ kernel.span + 1 }, { input = "anti_diagonal" })
        add({ 3 }, { input = "zero_diagonal", items = 65537, tight = true })
        add({ 3, top }, { input = "near_thresholds", items = 12 })
        -- Threads take a second row, and an update a second row of tiles.
        add({ kernel.threads + kernel.span + 3 }, { input = "random", items = 1 })
        return lists.extend(edges, orders.long(serves, kernel.threads, { input = "last_row_zero" }))
    end,
}
