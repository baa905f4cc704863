-- The shapes and inputs on which tiny_lu is checked. ../lu/judge/lu_inputs.c defines the inputs.

local level3 = import("../level3/common.lua")
local served = import("../layout/served.lua")

local LARGEST = 8
local EDGES = { "ties", "near_ties", "late_zeros", "some_nan", "huge", "tiny", "subnormal" }

local CORNERS = {
    { by_rows = 1, m = LARGEST, n = LARGEST },
    { by_rows = 0, m = 7, n = 3 },
    { by_rows = 1, m = 3, n = 7 },
    { by_rows = 0, m = 2, n = 2 },
}

---@type Problem
return {
    plain_input = "random",
    hard_input = "graded",
    varied_input = "mixed",

    sweep = function(serves)
        local shapes = {}
        for m = 1, LARGEST do
            for n = 1, LARGEST do
                table.insert(shapes, { by_rows = (m // 2 + n) % 2, m = m, n = n })
            end
        end
        return served.shapes(serves, shapes)
    end,

    corners = function(serves)
        return served.shapes(serves, CORNERS)
    end,

    typical = function(serves)
        return served.cases(serves, level3.cases({ CORNERS[2], CORNERS[3] }, { input = "mixed" }))
    end,

    -- On the host a batch is cut short unless its case has a grid.
    edges = function(serves)
        local cases = level3.cases({ CORNERS[4] }, { input = "near_overflow" })
        for _, input in ipairs(EDGES) do
            lists.extend(cases, level3.cases(CORNERS, { input = input, items = 3 }))
        end
        lists.extend(cases, level3.cases({ CORNERS[3] }, { input = "mixed", items = 65537, tight = true }))
        lists.extend(cases, level3.cases({ CORNERS[2] }, { input = "mixed", items = 101, grid = 2 }))
        return served.cases(serves, cases)
    end,
}
