-- The inputs on which sytrs is checked. symmetric_inputs.c defines them.

local problem = import("../solver/solve_cases.lua")

return problem({
    plain = "random",
    hard = "anti_diagonal",
    edges = { "huge", "tiny", "straddling", "graded", "wild_pivots" },
    of_one = "near_overflow",
    of_three = "zero_diagonal",
}, true)
