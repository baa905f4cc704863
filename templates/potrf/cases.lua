-- The shapes and inputs on which Cholesky variants are checked. hermitian_inputs.c and judge.c define the inputs.

local orders = import("../solver/orders.lua")

-- Without a size class, the largest n that is checked in depth: three of the widest panels.
local UNLIMITED_TOP = 130

local ABOVE_ONE_BLOCK = 259

-- The host takes long to watch such a matrix, above all in z.
local PANELS_SECONDS = 60

---@type Problem
return {
    plain_input = "dominant",
    hard_input = "graded",
    varied_input = "mixed",
    is_oblivious = true,
    shrink = orders.shrink,
    probes = orders.probes_by_panel(function(panels)
        return panels
    end),

    sweep = function(serves)
        return orders.sweep(serves, 72, { 95, 96, 97, 127, 128, 129, 200, 256, 257 })
    end,

    corners = function(serves)
        local top = orders.limit(serves) or UNLIMITED_TOP
        return orders.served(serves, { serves.n and top or 70, top * 2 // 5 | 1, serves.n and serves.n[1] or 1 })
    end,

    typical = function(serves)
        return orders.typical(serves, UNLIMITED_TOP, "mixed")
    end,

    long = function(serves)
        return lists.map(orders.served(serves, { not serves.n and ABOVE_ONE_BLOCK or nil }), function(shape)
            return { shape = shape, input = "dominant", items = 1, far = "leading", seconds = PANELS_SECONDS }
        end)
    end,

    smallest = function(serves)
        return orders.smallest(serves, "mixed")
    end,

    edges = function(serves, kernel)
        local top, edges, add = orders.limit(serves) or UNLIMITED_TOP, orders.edges(serves)
        add({ 34, 50, 70, top }, { input = "four_times_min", under_load = true })
        add({ 50 }, { input = "dominant", under_load = true })
        add({ 70 }, { input = "dominant", under_load = true, padding = 10 })
        for _, input in ipairs({ "nan_pivot", "nan_below", "infinite_pivot", "zero_pivot", "huge", "tiny" }) do
            add({ 2, top }, { input = input })
        end
        add({ 2, top * 2 // 5 | 1, top }, { input = "subnormal_pivot" })
        add({ 2 }, { input = "last_indefinite", items = 262145, tight = true })
        -- The tiles that a launch shares out form triangles of every side up to five.
        add({ kernel.span > 0 and 6 * kernel.span + 1 or 0 }, { input = "mixed" })
        -- The baseline goes by panels only above the orders of most cases.
        local by_panels = { not serves.n and ABOVE_ONE_BLOCK or nil }
        add(by_panels, { input = "mixed", items = 3, padding = 1, indirect = true, seconds = PANELS_SECONDS })
        add(by_panels, { input = "nan_below", items = 1, tight = true, seconds = PANELS_SECONDS })
        -- A last panel of one column.
        add({ serves.n and 129 }, { input = "last_pivot_negative", items = 1 })
        -- With the longest lag, the updates come in three bands, or on the host in two.
        local banded = { input = "graded", items = 1, unwatched = true, smaller = { n = 10 * kernel.span + 1 } }
        add({ kernel.span > 0 and 19 * kernel.span + 1 or 0 }, banded)
        return lists.extend(edges, orders.long(serves, 0, { input = "last_pivot_negative" }))
    end,
}
