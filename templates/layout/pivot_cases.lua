-- The lengths at which the conversions of pivots are checked.

return import("cases.lua")(function(m, n)
    return { n = m * n }
end, 1)
