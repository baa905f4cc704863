-- The shapes and inputs on which getrs is checked.

local problem = import("../lu/cases.lua")

return problem({
    varied = "random",
    edges = { "wild_pivots", "huge", "tiny" },
    shape = function(n, turn)
        return { n = n, trans = (turn - 1) % 3, nrhs = turn % 2 + 1 }
    end,
    -- Every operation at the largest order, and more right-hand sides than one block interchanges.
    others = function(top)
        return { { n = top, trans = 2, nrhs = 3 }, { n = top, trans = 1, nrhs = 17 }, { n = 3, trans = 0, nrhs = 259 } }
    end,
    long = { { n = 259, trans = 0, nrhs = 1 }, { n = 259, trans = 2, nrhs = 1 } },
})
