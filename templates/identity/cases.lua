-- The shapes on which identity is checked.

return import("../layout/cases.lua")(function(m, n)
    return { m = m, n = n }
end, 1)
