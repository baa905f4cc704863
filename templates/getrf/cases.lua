-- The shapes and inputs on which getrf is checked.

local classes = import("../lu/classes.lua")
local problem = import("../lu/cases.lua")

return problem({
    varied = "mixed",
    edges = { "ties", "near_ties", "late_zeros", "some_nan", "huge", "tiny", "subnormal" },
    of_two = { "near_overflow" },
    shape = function(n)
        return { m = n, n = n }
    end,
    -- Tall and wide, the most demanding first.
    others = function(top, serves)
        local height = serves.m and serves.m[2] <= classes.TALLEST and serves.m[2] or top + 2
        local is_spread = serves.m and serves.m[2] > classes.TALLEST and serves.n[2] < classes.TALLEST
        local half = top // 2 + 1
        return {
            { m = height, n = height > top + 2 and top or half },
            { m = height // 2 + 1, n = top },
            { m = height - 1, n = top - 1 },
            { m = top - 1, n = top },
            { m = height, n = 1 },
            { m = 1, n = top },
            -- More blocks offer a pivot than a wave has lanes.
            is_spread and { m = 8329, n = 3 } or nil,
        }
    end,
    -- The threads of the largest block take a second row.
    long = { { m = 1061, n = 35 }, { m = 35, n = 259 }, { m = 259, n = 259 } },
})
