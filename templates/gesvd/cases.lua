-- The shapes and inputs on which gesvd is checked. judge/inputs.c defines the inputs. A sweep over n columns takes
-- n^2 / 2 rotations, so the host gets a large class's most columns only a few times.

local level3 = import("../level3/common.lua")

local SPECIAL_INPUTS = lists.words([[nan infinity huge tiny subnormal whole_range zeros equal_columns zero_lines
    deficient clustered repeated decaying graded_rows]])

-- A variant that serves no more than this is checked at its limits.
local LARGEST_CLASS = 512

-- Two teams of `blocked`, or three small ones.
local FEW_COLUMNS = 9

---@param serves Ranges
---@param sizes integer[][] each has m, n and, unless it is 1, `vectors`
---@return Shape[]
local function shapes_of(serves, sizes)
    return level3.served(
        serves,
        lists.map(sizes, function(size)
            return { m = size[1], n = size[2], vectors = size[3] or 1 }
        end)
    )
end

--- The most rows and columns that are checked: a size class, or more pairs than the baseline has teams.
---@param serves Ranges
---@return integer, integer
local function limits(serves)
    local is_class = serves.m and serves.n and math.max(serves.m[2], serves.n[2]) <= LARGEST_CLASS
    return is_class and serves.m[2] or 37, is_class and serves.n[2] or 35
end

--- The longer side at its limit, and on the host the shorter one cut to `order`.
---@param serves Ranges
---@param kernel? Kernel
---@param order integer
---@return integer[]
local function affordable(serves, kernel, order)
    local m, n = limits(serves)
    local is_on_host = not kernel or kernel.is_twin or (kernel.architecture or "host") == "host"
    local most = is_on_host and order or LARGEST_CLASS
    return m < n and { math.min(m, most), n } or { m, math.min(n, most) }
end

return {
    plain_input = "uniform",
    hard_input = "graded",
    varied_input = "mixed",

    -- The gate cannot lay out an operand whose steps are 0, so an empty factor gets those of one row.
    amend = function(operand, shape)
        local is_empty = shape.vectors == 0 and (operand.name == "u" or operand.name == "vh")
        return is_empty and lists.merge(operand, { rows = 1 }) or nil
    end,

    edges = function(serves, kernel)
        local cases, large = {}, affordable(serves, kernel, FEW_COLUMNS)
        local function add(sizes, case)
            lists.extend(cases, level3.cases(shapes_of(serves, sizes), case))
        end
        for position, input in ipairs(SPECIAL_INPUTS) do
            add({ { 2, 2 }, position % 2 == 0 and { 6, 7 } or { 7, 7 }, large }, { input = input, items = 1 })
        end
        add({ { 4, 4 } }, { input = "nearly_orthogonal", items = 12 })
        add({ { limits(serves) } }, { input = "uniform", items = 1 })
        add({ { 3, 2 } }, { input = "uniform", items = 65537, tight = true })
        -- Positions that do not fit into 8 bits.
        add({ { 300, 2 }, { 2, 300 } }, { input = "uniform", items = 1 })
        return cases
    end,

    shrink = function(shape, kernel)
        local serves = { m = { 1, math.min(shape.m, LARGEST_CLASS) }, n = { 1, math.min(shape.n, LARGEST_CLASS) } }
        local size = affordable(serves, kernel, 2 * FEW_COLUMNS - 1)
        return lists.merge(shape, { m = size[1], n = size[2] })
    end,

    -- Square, tall and wide, with each number of teams up to five, and with and without vectors.
    sweep = function(serves, kernel)
        local sizes = {}
        for n = 1, FEW_COLUMNS do
            lists.extend(sizes, { { n, n }, { n + n % 4 + 1, n, n % 2 }, { n, n + n % 3 + 1, 1 - n % 2 } })
        end
        local m, n = limits(serves)
        lists.extend(sizes, { { 13, 14, 0 }, { 18, 17 }, { m, 1 }, { 1, n }, affordable(serves, kernel, 25) })
        return shapes_of(serves, sizes)
    end,

    corners = function(serves, kernel)
        return shapes_of(serves, { affordable(serves, kernel, 5), { 2, 3, 0 }, { 1, 1 } })
    end,

    typical = function(serves)
        return level3.cases(shapes_of(serves, { { 3, 2 }, { 2, 3 } }), { input = "mixed" })
    end,

    smallest = function(serves)
        local shapes = shapes_of(serves, { { 2, 1 } })
        return level3.cases({ shapes[1], shapes[1] }, { input = "uniform" })
    end,
}
