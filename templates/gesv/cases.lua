-- The shapes and inputs on which gesv is checked.

local problem = import("../lu/cases.lua")

return problem({
    varied = "mixed",
    edges = { "ties", "near_ties", "late_zeros", "some_nan", "huge", "tiny" },
    shape = function(n, turn)
        return { n = n, nrhs = (turn - 1) % 3 + 1 }
    end,
    -- Every column of a grid of threads takes a second right-hand side.
    others = function(top)
        return { { n = top // 4 + 2, nrhs = 19 }, { n = 2, nrhs = 259 } }
    end,
    -- The callees have met long matrices in their own gates.
    long = {},
})
