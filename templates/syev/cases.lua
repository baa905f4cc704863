-- The shapes and inputs on which the eigensolver's variants are checked. judge/inputs.c defines the inputs. A large
-- matrix takes long on the host, so most cases are small, and a few reach the limit of a class.

local level3 = import("../level3/common.lua")

-- The largest order of most cases. It is more than a wave of 32, and leaves a remainder after every chunk.
local USUAL_TOP = 35

-- Without a size class: an order at which the baseline's lines are in its workspace.
local LONG_LINES = 67

local LONG_SECONDS = 120

local SPECIAL_INPUTS = "clustered repeated rank_one zeros diagonal blocks wilkinson path steep huge tiny subnormal"

--- The nearest call that a variant serves. Each `kind` has another triangle, and every third has no vectors.
---@param serves Ranges
---@param n integer
---@param kind integer
---@return Shape
local function call(serves, n, kind)
    return level3.nearest(serves, { n = n, upper = kind % 2, vectors = kind % 3 < 2 and 1 or 0 })
end

---@param serves Ranges
---@return integer? highest of a size class
local function limit(serves)
    return serves.n and serves.n[2] <= 128 and serves.n[2] or nil
end

--- Each order gets the next kind of call, unless the variant does not serve it.
---@param serves Ranges
---@param orders integer[]
---@return Shape[]
local function calls(serves, orders)
    local shapes = {}
    for _, n in ipairs(orders) do
        local shape = call(serves, n, #shapes)
        shapes[#shapes + 1] = shape.n == n and shape or nil
    end
    return shapes
end

---@param serves Ranges
---@param kernel Kernel
---@return Case[]
local function edges(serves, kernel)
    local cases, top = {}, limit(serves) or LONG_LINES
    local function add(n, kind, case)
        cases[#cases + 1] = lists.merge(case, { shape = call(serves, n, kind) })
    end
    for position, input in ipairs(lists.words(SPECIAL_INPUTS)) do
        add(2, position, { input = input, items = 1 })
        add(21, position % 2, { input = input, items = 1 })
        add(top, (position + 1) % 2, { input = input, items = 1, unwatched = true })
    end
    -- Few random matrices need the most sweeps, and only they show an iteration that is cut short.
    for seed = 1, top <= 8 and 8 or 0 do
        add(top, seed % 2, { input = "uniform", items = 12, seed = seed, unwatched = true })
    end
    add(5, 0, { input = "nonfinite", items = 12 })
    add(top, 1, { input = "mixed", under_load = true })
    add(top, 2, { input = "mixed", tight = true })
    add(2, 0, { input = "mixed", items = call(serves, 2, 0).n == 2 and 65537 or 3, tight = true })
    -- A second turn at the rows.
    if not limit(serves) then
        add(kernel.span + 3, 0, { input = "uniform", items = 1, unwatched = true, seconds = LONG_SECONDS })
    end
    return cases
end

---@type Problem
return {
    plain_input = "uniform",
    hard_input = "graded",
    varied_input = "mixed",
    edges = edges,

    shrink = function(shape)
        return lists.merge(shape, { n = math.min(shape.n, 131) })
    end,

    sweep = function(serves)
        local orders = { 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 15, 16, 17, 18, 23, 25, 31, 32, 33, 34 }
        local top = limit(serves) or 0
        return calls(serves, lists.unique(lists.extend(orders, { top > USUAL_TOP and top - 1 or nil })))
    end,

    corners = function(serves)
        local first = call(serves, USUAL_TOP, 0)
        local second, third = call(serves, first.n * 2 // 5 | 1, 1), call(serves, 1, 2)
        return third.n < first.n and { first, second, third } or { first }
    end,

    typical = function(serves)
        local shapes = { call(serves, 5, 0), call(serves, 5, 1), call(serves, 4, 2) }
        return level3.cases(shapes[1].n <= 5 and shapes or { shapes[2] }, { input = "mixed" })
    end,

    smallest = function(serves)
        local shape = call(serves, 2, 0)
        return level3.cases(shape.n == 2 and { shape, call(serves, 2, 1) } or {}, { input = "mixed" })
    end,
}
