-- The shapes and inputs on which inverse is checked.

local problem = import("../lu/cases.lua")

return problem({
    varied = "mixed",
    edges = { "near_ties", "late_zeros", "some_nan", "huge", "tiny" },
    shape = function(n)
        return { n = n }
    end,
})
