-- The shapes on which matcopy is checked. Nine turns go through every operation with every part.

return import("../layout/cases.lua")(function(m, n, turn)
    return { m = m, n = n, trans = (turn - 1) % 3, part = (turn - 1) // 3 % 3 }
end, 9)
