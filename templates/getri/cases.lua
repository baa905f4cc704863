-- The shapes and inputs on which getri is checked.

local problem = import("../lu/cases.lua")

return problem({
    varied = "mixed",
    edges = { "wild_pivots", "late_zeros", "huge", "tiny" },
    shape = function(n)
        return { n = n }
    end,
})
