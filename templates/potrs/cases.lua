-- The inputs on which potrs is checked. hermitian_inputs.c defines them.

local problem = import("../solver/solve_cases.lua")

return problem({ plain = "dominant", hard = "graded", edges = { "huge", "tiny", "four_times_min" } }, false)
