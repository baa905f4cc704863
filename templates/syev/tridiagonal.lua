-- The algorithms that reduce a matrix to tridiagonal form and then iterate. team.kc has their layout.

local classes = import("classes.lua")
local matrices = import("../solver/matrices.lua")

-- Up to this order `global` keeps its lines in shared memory. Above it, they are small beside the matrix.
local SHORT_ORDER = 64

-- The most that rounds.kc loads together. A pass has up to so many steps more than it needs.
local LONGEST_STRIDE = 8

-- The layouts of `shared` for each class, as { lanes, seats, depth }, the most promising first. Up to n = 32 a full
-- device is limited by instructions, so a lane has several rows and one wave leads many matrices. Above it the leader's
-- chain of rotations sets the time, and each matrix has a block.
local LAYOUTS = {
    [6] = { { 2, 32, 1 }, { 4, 16, 1 }, { 8, 16, 1 } },
    [8] = { { 4, 16, 1 }, { 4, 32, 1 }, { 2, 32, 1 }, { 8, 16, 1 }, { 4, 16, 2 } },
    [12] = { { 4, 16, 1 }, { 4, 16, 2 }, { 8, 16, 1 }, { 8, 8, 2 } },
    [16] = { { 8, 16, 1 }, { 8, 16, 2 }, { 8, 8, 1 }, { 8, 8, 2 }, { 4, 16, 1 }, { 16, 8, 1 } },
    [24] = { { 8, 8, 1 }, { 8, 8, 2 }, { 16, 8, 1 }, { 16, 4, 1 }, { 32, 2, 1 } },
    [32] = { { 16, 8, 1 }, { 16, 4, 1 }, { 16, 8, 2 }, { 16, 4, 2 }, { 8, 8, 1 }, { 32, 4, 1 }, { 32, 2, 1 } },
    [50] = { { 64, 1, 4 }, { 64, 1, 2 }, { 32, 2, 4 }, { 32, 4, 2 } },
    [64] = { { 64, 1, 4 }, { 64, 1, 2 }, { 32, 2, 4 }, { 32, 4, 2 } },
    [96] = { { 128, 1, 4 }, { 64, 1, 4 } },
    [128] = { { 128, 1, 4 }, { 64, 1, 4 } },
}

-- Few blocks with a larger pool fit into a compute unit, and much of its shared memory is left over.
local LARGE_POOL = 40 * 1024

-- Small matrices of floats leave room for so many waves in a compute unit, if nvcc is told to spare its registers.
local SMALL_RESIDENT_WAVES = 28

local tridiagonal = {}

---@param p table
---@return integer? position among its class's layouts
local function rank_of_layout(p)
    for position, layout in ipairs(LAYOUTS[p.size]) do
        if layout[1] == p.lanes and layout[2] == p.seats and layout[3] == p.depth then
            return position
        end
    end
    return nil
end

--- Of the rotations that are recorded for one sweep, or a little more. It is even.
---@param n integer
---@param depth integer
---@return integer
local function line_length(n, depth)
    return (n + depth + LONGEST_STRIDE - 2) // LONGEST_STRIDE * LONGEST_STRIDE
end

--- For each row of a matrix: the band, and two buffers of rotations.
---@param depth integer
---@return integer
local function reals_per_row(depth)
    return 2 + 4 * depth
end

---@param element Element
---@return integer
local function real_bytes(element)
    return element.bytes // (element.complex and 2 or 1)
end

--- As shared.kc lays the matrices out.
---@param p table
---@param element Element
---@return integer
local function pool_bytes(p, element)
    return p.seats * ((p.size * (p.size | 1) + p.lanes - 1) // p.lanes | 1) * p.lanes * element.bytes
end

--- Whether a pool fits beside the lines of so many matrices.
---@param pool integer its bytes
---@param seats integer
---@param p table
---@param element Element
---@param target Target
---@return boolean
local function fits(pool, seats, p, element, target)
    local lines = seats * (line_length(p.size, p.depth) + 2) * reals_per_row(p.depth) * real_bytes(element)
    return lines <= target.shared_bytes and pool + lines <= target.most_shared_bytes
end

tridiagonal.global = {
    name = "global",
    template = "global.kc",
    parameters = { { name = "lanes", values = { 128, 256 } }, { name = "depth", values = { 4, 8 } } },
    block = function(p, target)
        return p.lanes + target.wave
    end,
    span = function(p)
        return p.lanes
    end,
    plan = function(plan, p, size, element)
        local length, per_row = plan.let(line_length(size.n, p.depth)), reals_per_row(p.depth)
        local long_reals = plan.let(formula.less(SHORT_ORDER, size.n) * per_row * length)
        local with = {
            copies = plan.workspace({ rows = size.n, columns = size.n, count = size.batch }),
            line_length = length,
            long_lines = plan.workspace({ type = "real", rows = long_reals, count = size.batch }),
            long_reals = long_reals,
        }
        local short_bytes = per_row * line_length(SHORT_ORDER, p.depth) * real_bytes(element)
        plan.launch({ grid = size.batch, shared_bytes = short_bytes, resident = 256 // p.lanes, with = with })
    end,
    penalty = function(p, _, shape)
        return matrices.doublings(p.lanes, shape.n) + matrices.doublings(p.depth, 8)
    end,
}

tridiagonal.shared = {
    name = "shared",
    template = "shared.kc",
    parameters = {
        classes.size(6, 128),
        { name = "lanes", values = { 2, 4, 8, 16, 32, 64, 128 } },
        { name = "seats", values = { 1, 2, 4, 8, 16, 32 } },
        { name = "depth", values = { 1, 2, 4 } },
    },
    block = function(p, target)
        return p.seats * p.lanes + target.wave
    end,
    items_per_block = function(p)
        return p.seats
    end,
    allows = function(p, element, target)
        return rank_of_layout(p) ~= nil and fits(pool_bytes(p, element), p.seats, p, element, target)
    end,
    serves = classes.up_to_size,
    plan = function(plan, p, size, element, target)
        local waves = p.seats * p.lanes // target.wave + 1
        plan.launch({
            grid = math.ceil(size.batch / p.seats),
            shared_bytes = pool_bytes(p, element),
            resident = element.bytes == 4 and p.size <= 32 and SMALL_RESIDENT_WAVES // waves or 1,
        })
    end,
    penalty = function(p, element)
        return rank_of_layout(p) + (pool_bytes(p, element) > LARGE_POOL and #LAYOUTS[p.size] or 0)
    end,
}

--- Of the first launch's one matrix.
---@param p table
---@param element Element
---@return integer
local function matrix_bytes(p, element)
    return p.size * (p.size | 1) * element.bytes
end

tridiagonal.streamed = {
    name = "streamed",
    template = "stream.kc",
    kernels = { reduce = "reduce.kc" },
    parameters = { classes.size(64, 128), { name = "depth", values = { 4, 8 } } },
    block = function(p, target)
        return (math.ceil(p.size / target.wave) + 1) * target.wave
    end,
    allows = function(p, element, target)
        return fits(matrix_bytes(p, element), 1, { size = p.size, depth = 1 }, element, target)
    end,
    -- Its copy of Q has the class's leading dimension, which must not make the workspace too large.
    serves = function(p)
        return { n = { p.size // 2 + 1, p.size } }
    end,
    plan = function(plan, p, size, element, target)
        local with = {
            bands = plan.workspace({ type = "real", rows = 2 * size.n, count = size.batch }),
            copies = plan.workspace({ rows = p.size * size.vectors, columns = size.n, count = size.batch }),
            exponents = plan.workspace({ type = "int", count = size.batch }),
        }
        plan.launch({
            kernel = "reduce",
            grid = size.batch,
            block = math.ceil(p.size / target.wave) * target.wave,
            shared_bytes = matrix_bytes(p, element),
            resident = 1,
            with = with,
        })
        plan.launch({ grid = size.batch, resident = element.bytes < 16 and 4 or 2, with = with })
    end,
    penalty = function(p)
        return matrices.doublings(p.depth, 8)
    end,
}

return tridiagonal
