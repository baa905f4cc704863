-- The shapes and inputs on which determinant is checked. judge.c defines the inputs.

local served = import("../layout/served.lua")

-- Around the orders at which a matrix gets more lanes, and at which a lane takes another turn.
local ORDERS = { 1, 2, 3, 4, 5, 8, 9, 16, 17, 32, 33, 64, 65, 128, 129, 257 }

---@param orders integer[]
---@return Shape[] shapes each order with and without the logarithm
local function shapes_of(orders)
    local shapes = {}
    for turn, n in ipairs(orders) do
        table.insert(shapes, { n = n, logarithm = 1, has_log_magnitude = 1 })
        table.insert(shapes, { n = n, logarithm = 0, has_log_magnitude = turn % 2 })
    end
    return shapes
end

---@param orders integer[]
---@param case table
---@return Case[]
local function cases_of(orders, case)
    return lists.map(shapes_of(orders), function(shape)
        return lists.merge(case, { shape = shape })
    end)
end

---@type Problem
return {
    plain_input = "near_one",
    hard_input = "graded",
    varied_input = "odd",
    is_oblivious = true,

    shrink = function(shape)
        return lists.merge(shape, { n = math.min(shape.n, 131) })
    end,

    sweep = function(serves)
        return served.shapes(serves, shapes_of(ORDERS))
    end,

    corners = function(serves)
        return served.shapes(serves, {
            { n = 67, logarithm = 1, has_log_magnitude = 1 },
            { n = 3, logarithm = 1, has_log_magnitude = 0 },
        })
    end,

    typical = function(serves)
        return served.cases(serves, cases_of({ 7 }, { input = "near_one" }))
    end,

    -- On the host a batch is cut short unless its case has a grid.
    edges = function(serves)
        local cases, large = {}, cases_of({ 3 }, { input = "odd", items = 65537, tight = true })
        for _, input in ipairs({ "odd", "graded", "huge", "subnormal", "near_one" }) do
            lists.extend(cases, cases_of({ 1, 2, 19 }, { input = input, items = 12 }))
        end
        lists.extend(large, cases_of({ 5 }, { input = "odd", items = 301, grid = 2 }))
        lists.extend(large, cases_of({ 1100 }, { input = "graded", items = 1 }))
        return lists.extend(served.cases(serves, cases), served.unchanged(serves, large))
    end,
}
