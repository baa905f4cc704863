-- The algorithm that solves the tridiagonal problem by divide and conquer. Its kernels are in divided/.

local classes = import("classes.lua")

-- Below it the factors would make the workspace too large.
local LEAST_ORDER = 33

-- The lanes of a crew, as in tiles.kc, and the reals of a factor_column.
local SIDE, COLUMN_REALS = 16, 6

-- What the reduction needs beside its matrix and vectors: addresses, counters and the reflector's arithmetic.
local OVERHEAD_REGISTERS = 36

-- What clang needs on top of that.
local AMD_REGISTERS = 16

-- Each class's { lanes, rows }, from the one that spreads a matrix widest to the one with the fewest instructions.
local LAYOUTS = {
    [50] = { { 4, 8 }, { 2, 8 }, { 1, 16 } },
    [64] = { { 4, 8 }, { 1, 16 } },
    [96] = { { 4, 8 }, { 2, 8 }, { 2, 16 }, { 1, 16 } },
    [128] = { { 4, 8 }, { 2, 8 }, { 2, 16 }, { 1, 16 } },
}

-- A batch up to this leaves compute units idle.
local FEW_MATRICES = 64

---@param p table
---@return integer? position among its class's layouts
local function rank_of_layout(p)
    for position, layout in ipairs(LAYOUTS[p.size]) do
        if layout[1] == p.lanes and layout[2] == p.rows then
            return position
        end
    end
    return nil
end

--- Of a thread of the first launch: its tile of the matrix, and three vectors of that length.
---@param p table
---@param element Element
---@return integer
local function reduction_registers(p, element)
    local tile = math.ceil(p.size / SIDE)
    return tile * (tile + 3) * element.bytes // 4 + OVERHEAD_REGISTERS
end

---@param p table
---@return integer
local function levels(p)
    return p.size <= 64 and 6 or 7
end

return {
    name = "divided",
    template = "divided/merge.kc",
    kernels = { reduce = "divided/reduce.kc", vectors = "divided/vectors.kc" },
    parameters = {
        classes.size(50, 128),
        { name = "lanes", values = { 1, 2, 4 } },
        { name = "rows", values = { 8, 16 } },
    },
    block = function(p, target)
        return math.ceil(p.size * p.lanes / target.wave) * target.wave
    end,
    allows = function(p, element, target)
        local registers = reduction_registers(p, element) + (target.backend == "hip" and AMD_REGISTERS or 0)
        return rank_of_layout(p) ~= nil and registers <= target.registers
    end,
    serves = function(p)
        return { n = { LEAST_ORDER, p.size } }
    end,
    plan = function(plan, p, size, element)
        local columns = plan.let(size.n * size.vectors)
        local factor_reals = COLUMN_REALS * levels(p)
        local with = {
            bands = plan.workspace({ type = "real", rows = 2 * size.n, count = size.batch }),
            exponents = plan.workspace({ type = "int", count = size.batch }),
            factors = plan.workspace({ type = "real", rows = factor_reals * columns, count = size.batch }),
            ranks = plan.workspace({ type = "int", rows = size.n, count = size.batch }),
            reflector_columns = plan.workspace({ rows = columns, columns = size.n + 1, count = size.batch }),
        }
        local resident = math.max(1, 256 // reduction_registers(p, element))
        plan.launch({ kernel = "reduce", grid = size.batch, block = SIDE * SIDE, resident = resident, with = with })
        plan.launch({ grid = size.batch, resident = 1, with = with })
        plan.launch({
            kernel = "vectors",
            grid = math.ceil(columns / p.rows) * size.batch,
            block = 1 << levels(p),
            resident = element.bytes < 16 and 4 or 2,
            with = with,
        })
    end,
    penalty = function(p, _, shape)
        return shape.batch <= FEW_MATRICES and rank_of_layout(p) or #LAYOUTS[p.size] + 1 - rank_of_layout(p)
    end,
}
