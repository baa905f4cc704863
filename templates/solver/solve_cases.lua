-- The shapes on which the solves are checked. They share their inputs with the factorisations.

local orders = import("orders.lua")

-- Without a size class, the largest n that is checked in depth: three of the widest panels.
local UNLIMITED_TOP = 37

--- Gives each shape the next of some numbers of right-hand sides, unless the range asks for one.
---@param serves Ranges
---@param shapes Shape[]
---@param counts integer[]
---@return Shape[]
local function with_sides(serves, shapes, counts)
    for i, shape in ipairs(shapes) do
        shape.nrhs = serves.nrhs and serves.nrhs[1] or counts[(i - 1) % #counts + 1]
    end
    return serves.nrhs and serves.nrhs[1] < 1 and {} or shapes
end

---@param serves Ranges
---@param cases Case[]
---@param count integer
---@return Case[]
local function cases_with_sides(serves, cases, count)
    return with_sides(serves, lists.pluck(cases, "shape"), { count })[1] and cases or {}
end

---@param inputs {plain: string, hard: string, edges: string[], of_one?: string, of_three?: string}
---@param has_pivots boolean
---@return Problem
return function(inputs, has_pivots)
    return {
        plain_input = inputs.plain,
        hard_input = inputs.hard,
        varied_input = inputs.plain,
        is_oblivious = not has_pivots,
        probes = orders.probes,

        shrink = function(shape)
            return lists.merge(orders.shrink(shape), { nrhs = math.min(shape.nrhs, 11) })
        end,

        sweep = function(serves)
            return with_sides(serves, orders.sweep(serves, 35, { 63, 64, 65, 66, 130 }), { 1, 2, 3 })
        end,

        corners = function(serves)
            local top = orders.limit(serves) or UNLIMITED_TOP
            local shapes = orders.served(serves, { top, top * 2 // 5 | 1, serves.n and serves.n[1] or 1 })
            return with_sides(serves, shapes, { 3, 1, 1, 9 })
        end,

        -- There are rows below the first panel.
        typical = function(serves)
            return cases_with_sides(serves, orders.typical(serves, UNLIMITED_TOP + 10, inputs.plain), 3)
        end,

        smallest = function(serves)
            return cases_with_sides(serves, orders.smallest(serves, inputs.plain), 1)
        end,

        edges = function(serves, kernel)
            local top, edges, add = orders.limit(serves) or UNLIMITED_TOP, orders.edges(serves)
            for _, input in ipairs(inputs.edges) do
                add({ 2, top - 1, top }, { input = input, padding = 1, shape = { nrhs = 2 } })
            end
            add({ inputs.of_one and 1 }, { input = inputs.of_one, shape = { nrhs = 2 } })
            add({ 3 }, { input = inputs.of_three or inputs.plain, items = 65537, tight = true, shape = { nrhs = 1 } })
            add({ top }, { input = inputs.plain, parts = 2, shape = { nrhs = 4 * kernel.span + 3 } })
            -- Threads take a second row.
            add({ kernel.threads + 19 }, { input = inputs.plain, items = 1, shape = { nrhs = kernel.span + 1 } })
            add({ 2 }, { input = inputs.plain, items = 1, parts = 2, shape = { nrhs = 259 } })
            local long = { input = inputs.plain, shape = { nrhs = 1 } }
            return lists.extend(edges, orders.long(serves, kernel.threads, long))
        end,
    }
end
