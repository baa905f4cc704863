-- The edge cases of asum, nrm2, iamax, iamin and the dot products.

local vectors = import("vector_cases.lua")

-- Each with the length at which its values stand alone.
local LANDMARKS = {
    { "huge", 2 },
    { "tiny", 2 },
    { "near_overflow", 2 },
    { "subnormal", 2 },
    { "zeros", 2 },
    { "all_infinite", 2 },
    { "infinities", 3 },
    { "infinity_then_nan", 2 },
    { "nan_inside", 3 },
    { "nan_last", 3 },
    { "several_nans", 5 },
    { "ties", 5 },
    { "low_ties", 5 },
    { "sum_of_parts", 2 },
}

---@param serves Ranges
---@param kernel Kernel
---@return Case[]
local function edges(serves, kernel)
    local routine = kernel.routine
    local is_dot, is_sum = routine:find("^dot") ~= nil, routine:find("^iam") == nil
    local list = vectors.edges(serves, kernel, is_dot and { "x", "y" } or { "x" })
    for _, landmarks in ipairs(LANDMARKS) do
        list.add({ landmarks[2], list.deep }, landmarks[1], {}, { items = 1 })
    end
    if not is_sum then
        list.add({ 5, list.deep }, "overflowing_parts", {}, { items = 1 })
    end
    -- A y of one element halves the memory that these take.
    local lean, huge = is_dot and { incy = 0 } or {}, { items = 1, smaller = vectors.SMALLER }
    local decided_last = routine == "iamin" and "smallest_last" or "three_then_four"
    list.add({ 1 << 32 }, decided_last, lean, huge)
    if is_sum then
        list.add({ (1 << 30) + (1 << 20) }, "ones", {}, huge)
        -- What a long sum is to each thread of a full GPU, this is to the threads of one block.
        local long = math.min(1 << 22, serves.n and serves.n[2] or math.maxinteger)
        list.add({ long }, "absorbing", lean, { items = 1, parts = 1, unwatched = true })
    end
    if kernel.span > 0 then
        -- More parts than the block that joins them can take in one turn, and some threads have two left for the next.
        local parts = 5 * kernel.threads + 3
        list.add(
            { kernel.span * (parts - 1) + 1 },
            is_sum and "ones" or decided_last,
            lean,
            { items = 1, parts = parts }
        )
    end
    local shared = is_dot and { stride_x = 0, stride_y = 0 } or { stride_x = 0 }
    list.add({ 1025 }, "ones_and_twos", shared, { items = 65537 })
    return list.cases
end

--- A block that is left out stands for one that met only zeros. NaN beats those even in iamin.
---@param serves Ranges
---@param kernel Kernel
---@return Case[]
local function long(serves, kernel)
    return vectors.long(serves, kernel, kernel.routine == "iamin" and "zeros_then_nan" or "ends", (1 << 16) + 1)
end

---@param routine string
---@return Problem
return function(routine)
    return vectors.problem({ edges = edges, long = long, hard_input = routine:find("^dot") and "graded" or "wide" })
end
