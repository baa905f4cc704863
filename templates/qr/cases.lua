-- The shapes and inputs on which geqrf, orgqr, ormqr and gels are checked. judge/reflectors.c defines the inputs, and
-- the judge of gels its own. Sizes are given as the rows and columns of the matrix that the reflectors work on.

local level3 = import("../level3/common.lua")

-- A variant that serves no more than this is checked at its limits.
local TALLEST_CLASS, WIDEST_CLASS = 1024, 128

-- What ormqr applies to a matrix that is taller than its panels need.
local FEW_REFLECTORS = 11

local SPECIAL_INPUTS = {
    geqrf = "huge tiny subnormal tiny_below triangular zeros nan_item",
    orgqr = "zeros nan_item",
    ormqr = "huge subnormal zeros nan_item",
    gels = "huge tiny nan_item",
}

--- For each routine, the nearest call that a variant serves. `kind` picks among the other sizes and the choices; with 0
--- there are as many reflectors as can be.
---@type table<string, fun(serves: Ranges, rows: integer, columns: integer, kind: integer): Shape>
local CALLS = {}

function CALLS.geqrf(serves, rows, columns)
    return level3.nearest(serves, { m = rows, n = columns })
end

function CALLS.orgqr(serves, rows, columns, kind)
    local n = level3.nearest(serves, { n = math.min(rows, columns) }).n
    local k = ({ n, n, n - 1, n, n // 3 })[kind % 5 + 1]
    return level3.nearest(serves, { m = math.max(rows, n), n = n, k = math.max(k, 1) })
end

function CALLS.ormqr(serves, rows, columns, kind)
    local choices = level3.nearest(serves, { side = kind % 2, trans = kind % 3 })
    local order, vectors = choices.side == 1 and "n" or "m", choices.side == 1 and "m" or "n"
    local shape = level3.nearest(serves, { [order] = rows, [vectors] = columns })
    local most = shape[order] > WIDEST_CLASS + 5 and FEW_REFLECTORS or shape[order]
    return lists.merge(shape, choices, level3.nearest(serves, { k = math.max(1, most - kind % 5 // 3 * (most // 2)) }))
end

function CALLS.gels(serves, rows, columns, kind)
    local m, n = kind % 2 == 0 and rows or columns, kind % 2 == 0 and columns or rows
    return level3.nearest(serves, { trans = kind % 3, m = m, n = n, nrhs = ({ 2, 1, 1, 3, 1 })[kind % 5 + 1] })
end

--- The most rows and columns that are checked in depth: a size class, or more than a panel.
---@param serves Ranges
---@param kernel? Kernel
---@return integer, integer
local function limits(serves, kernel)
    local panel = kernel and kernel.span or 0
    local beyond_panel = math.max(panel, 32) + 3
    local function limit(range, largest_class, otherwise)
        return panel == 0 and range and range[2] <= largest_class and range[2] or otherwise
    end
    return limit(serves.m, TALLEST_CLASS, beyond_panel + 2), limit(serves.n, WIDEST_CLASS, beyond_panel)
end

---@param routine string
---@return Problem
return function(routine)
    local kinds = (routine == "ormqr" or routine == "gels") and 6 or 2

    --- Each pair of rows and columns gets the next kind of call.
    ---@param serves Ranges
    ---@param sizes integer[][]
    ---@param first? integer
    ---@return Shape[]
    local function shapes_of(serves, sizes, first)
        local shapes = {}
        for i, size in ipairs(sizes) do
            shapes[i] = CALLS[routine](serves, size[1], size[2], i - 1 + (first or 0))
        end
        return level3.served(serves, shapes)
    end

    ---@param serves Ranges
    ---@param kernel Kernel
    ---@return Case[]
    local function edges(serves, kernel)
        local cases, rows, columns = {}, limits(serves, kernel)
        local function add(sizes, first, case)
            lists.extend(cases, level3.cases(shapes_of(serves, sizes, first), case))
        end
        for position, input in ipairs(lists.words(SPECIAL_INPUTS[routine])) do
            add({ { 2, 1 }, { 13, 9 } }, position, { input = input })
            add({ { rows, columns } }, 2 * position, { input = input, items = input == "nan_item" and 2 or 1 })
        end
        add({ { 3, 2 } }, 0, { input = "uniform", items = 65537, tight = true })
        -- Positions that do not fit into 8 bits, and a third panel.
        local single = { input = "uniform", items = 1 }
        local wide = { 3, 259 }
        add({ { 300, 3 }, wide, wide }, 0, single)
        local deep = math.min(2 * kernel.span, WIDEST_CLASS) + 1
        add({ { deep + 2, deep }, { deep + 1, deep }, { deep, deep } }, 2, single)
        return cases
    end

    return {
        plain_input = "uniform",
        hard_input = "graded",
        varied_input = "mixed",
        is_oblivious = true,
        edges = edges,

        shrink = function(shape, kernel)
            local most = math.max(2 * kernel.span + 3, WIDEST_CLASS + 3)
            local m, n = math.min(shape.m, shape.n <= 32 and TALLEST_CLASS or most), math.min(shape.n, most)
            local k = shape.k and math.min(shape.k, shape.side == 1 and n or m, shape.side and most or n)
            return lists.merge(shape, { m = m, n = n, k = k, nrhs = shape.nrhs and math.min(shape.nrhs, 9) })
        end,

        -- Every last step of a few, and then sizes around the powers of two, square, tall and wide.
        sweep = function(serves, kernel)
            local sizes, rows, columns = {}, limits(serves, kernel)
            for n = 1, 9 do
                lists.extend(sizes, { { n, n }, { n + n % 4 + 1, n }, { n, n + n % 3 + 1 } })
            end
            for _, n in ipairs({ 15, 16, 17, 31, 32, 33, 50, 63, 65, 97 }) do
                sizes[#sizes + 1] = n < rows and { n + n % 3, math.min(n, columns) } or nil
            end
            for kind = 1, kinds do
                sizes[#sizes + 1] = { rows - kind // 2, columns - kind % 2 }
            end
            return shapes_of(serves, lists.extend(sizes, { { rows, 1 }, { 1, columns }, { rows // 2 + 1, columns } }))
        end,

        corners = function(serves, kernel)
            return shapes_of(serves, { { limits(serves, kernel) }, { 7, 5 }, { 1, 1 } })
        end,

        typical = function(serves)
            local sizes = {}
            for kind = 1, kinds do
                sizes[kind] = kind == 2 and routine == "geqrf" and { 4, 7 } or { 7, 4 }
            end
            return level3.cases(shapes_of(serves, sizes, 1), { input = "mixed" })
        end,

        -- A second panel, whose columns lie beyond 32 bits.
        long = function(serves, kernel)
            local size = { kernel.span + 3, kernel.span + 2 }
            local shapes = shapes_of(serves, kernel.span > 0 and { size, size } or {})
            return level3.cases(shapes, { input = "uniform", items = 2, far = "leading" })
        end,

        -- gels gives an item to another block when it sets `info`, and a blocked plan calls other families.
        smallest = function(serves)
            local shapes = shapes_of(serves, { { 2, 1 } })
            local keeps_its_items = routine ~= "gels" and shapes[1].n < 8
            return keeps_its_items and level3.cases({ shapes[1], shapes[1] }, { input = "uniform" }) or {}
        end,

        -- The start of the work on more rows than 16 bits can count.
        probes = function(serves)
            local shape = shapes_of(serves, { { 70001, 2 } })[1]
            local case = { shape = shape, input = "ones", items = 1, blocks = { 0, -1 } }
            return shape.m > TALLEST_CLASS and { { large = case } } or {}
        end,
    }
end
