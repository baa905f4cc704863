-- The edge cases of rot and rotm.

local vectors = import("vector_cases.lua")

---@param serves Ranges
---@param kernel Kernel
---@return Case[]
local function edges(serves, kernel)
    local list = vectors.edges(serves, kernel, { "x", "y" })
    list.add({ 2 }, "counting", { incx = -1, incy = 1 }, { items = 1 })
    list.add({ list.deep }, "uniform", { incx = 0, incy = 1 })
    list.add({ 1 << 32 }, "uniform", {}, { items = 1, smaller = vectors.SMALLER })
    if kernel.routine == "rotm" then
        -- The seed picks the flag.
        for seed = 1, 4 do
            list.add({ 70 }, "graded", { by_value = 1, stride_param = 0 }, { seed = seed })
            list.add({ 70 }, "graded", { stride_param = 0 }, { seed = seed })
        end
        return list.cases
    end
    for real_sine = 0, kernel.element.complex and 1 or 0 do
        for by_value = 0, 1 do
            list.add({ 7, list.deep }, "graded", { by_value = by_value, real_sine = real_sine })
        end
    end
    if kernel.element.complex then
        list.add({ 3 }, "infinities", { real_sine = 1 })
    end
    return list.cases
end

---@param serves Ranges
---@param kernel Kernel
---@return Case[]
local function long(serves, kernel)
    return vectors.long(serves, kernel, "ends")
end

return vectors.problem({ edges = edges, long = long })
