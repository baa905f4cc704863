-- The algorithms of trsm. A system's order is m on the left side and n on the right; the other size counts its sides.

local matrices = import("../solver/matrices.lua")

local doublings = matrices.doublings

local RIGHT = { name = "right", values = { 0, 1 } }

-- Addresses, bounds and counters.
local OVERHEAD_REGISTERS = 48

-- The first half of a system is this times a power of two.
local SMALLEST_HALF = 32

local algorithms = {}

algorithms.SIZES = { 4, 8, 16, 32, 64, 128 }

--- The names of the order, and of the number of right-hand sides.
---@param right integer
---@return string, string
function algorithms.names_on(right)
    return right == 1 and "n" or "m", right == 1 and "m" or "n"
end

---@param shape Shape
---@return integer order
---@return integer sides
function algorithms.system_of(shape)
    local order, sides = algorithms.names_on(shape.side)
    return shape[order], shape[sides]
end

--- As a formula.
---@param size table
---@return integer
function algorithms.order_of(size)
    return formula.choose(size.side, size.n, size.m)
end

---@param p table
---@return Ranges
local function up_to_size(p)
    return { side = { p.right, p.right }, [algorithms.names_on(p.right)] = { 1, p.size } }
end

--- Left to itself, nvcc spills a few of a complex kernel's registers to fit one more block.
---@param element Element
---@return integer?
local function resident_for(element)
    return element.complex and 1 or nil
end

algorithms.panels = {
    name = "panels",
    template = "panels.kc",
    parameters = {
        { name = "panel", values = { 32, 64 } },
        { name = "sides", values = { 1, 4, 8, 16, 32 } },
        { name = "threads", values = { 64, 128, 256, 512 } },
    },
    allows = function(p, element, target)
        local held = (2 * p.panel + 2 * p.sides) * p.panel // p.threads * element.bytes // 4
        return p.sides * target.wave <= 8 * p.threads
            and held + OVERHEAD_REGISTERS <= matrices.registers(p.threads, target) * 3 // 4
            and (p.panel + 1 + p.sides) * p.panel * element.bytes <= target.shared_bytes
    end,
    span = function(p)
        return p.panel
    end,
    plan = function(plan, p, size)
        local panels = plan.let(math.ceil(algorithms.order_of(size) / p.panel))
        local blocks = plan.let(math.ceil(formula.choose(size.side, size.m, size.n) / p.sides) * size.batch)
        plan.loop(panels, function(step)
            local grid = formula.choose(formula.equal(step, 0), 1, panels - step) * blocks
            plan.launch({ grid = grid, with = { step = step }, resident = 1 })
        end)
    end,
    penalty = function(p, _, shape)
        local order, sides = algorithms.system_of(shape)
        return doublings(p.sides, math.min(sides, 16)) + doublings(p.panel, order) / 2
            + doublings(p.threads, 4 * p.panel)
    end,
}

local STRIP = 32

algorithms.strips = {
    name = "strips",
    template = "strips.kc",
    may_spill = true,
    parameters = {
        { name = "panel", values = { 64, 128, 192, 256 } },
        { name = "sides", values = { 1, 2, 4 } },
        { name = "workers", values = { 128, 256, 512 } },
        { name = "at_once", values = { 1, 2, 4 } },
    },
    block = function(p, target)
        return p.workers + p.sides * target.wave
    end,
    allows = function(p, element, target)
        local held = (2 * p.panel + (2 + p.sides) * STRIP) * STRIP // p.workers * element.bytes // 4
        local shared = (p.sides * (p.workers // STRIP + 1) + 2 * STRIP) * (STRIP + 1) + (p.sides + 1) * 2 * p.panel
        return held + OVERHEAD_REGISTERS // 2 <= matrices.registers(p.workers + p.sides * target.wave, target)
            and shared * element.bytes <= target.shared_bytes
    end,
    span = function(p)
        return p.panel
    end,
    plan = function(plan, p, size)
        local order = plan.let(algorithms.order_of(size))
        local blocks = plan.let(math.ceil(formula.choose(size.side, size.m, size.n) / p.sides) * size.batch)
        plan.loop(math.ceil(order / p.panel), function(step)
            local rest = math.min(step, 1) * math.max(order - (step + 1) * p.panel, 0)
            local stretches = math.ceil(rest / (p.panel // 2))
            plan.launch({ grid = (1 + stretches) * blocks, with = { step = step }, resident = 1 })
        end)
    end,
    penalty = function(p, element, shape)
        local order, sides = algorithms.system_of(shape)
        local is_busy = sides * shape.batch > 1024
        return doublings(p.sides, math.min(sides, is_busy and 4 or math.max(sides / 128, 1)))
            + doublings(p.panel, order / (is_busy and 4 or 1))
            + doublings(p.workers, is_busy and 128 or 512) / 2
            + doublings(p.at_once, element.complex and 1 or 2) / 4
    end,
}

algorithms.wave = {
    name = "wave",
    template = "wave.kc",
    parameters = {
        RIGHT,
        { name = "size", values = algorithms.SIZES },
        { name = "lanes", values = { 2, 4, 8, 16, 32, 64 } },
        { name = "columns", values = { 2, 4, 8, 16, 32 } },
        { name = "threads", values = { 64, 128 } },
    },
    allows = function(p, element, target)
        local rows = p.size // p.lanes
        return p.lanes <= math.min(p.size, target.wave)
            and rows <= 4
            and p.columns <= p.lanes
            and p.columns >= math.min(p.lanes, 4)
            and rows * (p.columns + 4) * element.bytes // 4 + OVERHEAD_REGISTERS <= target.registers * 3 // 4
    end,
    items_per_block = function(p)
        return p.threads // p.lanes
    end,
    serves = up_to_size,
    plan = function(plan, p, size, element)
        plan.launch({ grid = math.ceil(size.batch / (p.threads // p.lanes)), resident = resident_for(element) })
    end,
    penalty = function(p, element)
        return doublings(p.lanes, p.size)
            + doublings(p.size // p.lanes * p.columns * element.bytes, 128) / 2
            + doublings(p.threads, 128) / 4
    end,
}

algorithms.columns = {
    name = "columns",
    template = "columns.kc",
    parameters = {
        RIGHT,
        { name = "size", values = { 4, 8, 16, 32, 64 } },
        { name = "width", values = { 4, 8, 16, 32, 64, 128 } },
        { name = "threads", values = { 64, 128 } },
    },
    allows = function(p, element, target)
        local length = (p.size + 1) * math.max(p.right == 1 and 0 or p.width, p.size + 4) + 8
        return p.width >= p.size
            and p.width <= math.min(p.threads, 4 * p.size)
            and p.size * element.bytes * (element.complex and 2 or 1) <= 512
            and p.threads // p.width * length * element.bytes <= target.shared_bytes
    end,
    items_per_block = function(p)
        return p.threads // p.width
    end,
    serves = up_to_size,
    span = function(p)
        return p.width
    end,
    plan = function(plan, p, size, element)
        local groups = math.ceil((p.right == 1 and size.m or size.n) / p.width) * size.batch
        plan.launch({ grid = math.ceil(groups / (p.threads // p.width)), resident = resident_for(element) })
    end,
    penalty = function(p, _, shape)
        return doublings(p.width, select(2, algorithms.system_of(shape))) + doublings(p.threads, 64) / 4
    end,
}

--- Whether a call's alpha is known to be 1.
---@param size table
---@param element Element
---@return any
local function has_alpha_of_one(size, element)
    local one = string.unpack("<i8", string.pack(element.real == "float" and "<fxxxx" or "<d", 1))
    return size.alpha_by_value * formula.equal(size.alpha_re_bits, one) * formula.equal(size.alpha_im_bits, 0)
end

-- Solves for one half of the unknowns, takes them off the other half with gemm, and solves for that. Each half goes to
-- the winner for its size. alpha is applied last, so that a NaN in A cannot outlive an alpha of 0.
algorithms.halves = {
    name = "halves",
    template = "scale.kc",
    parameters = { RIGHT, { name = "threads", values = { 128 } } },
    serves = function(p)
        local orders = { SMALLEST_HALF + 1, matrices.LARGEST_ORDER }
        return { side = { p.right, p.right }, [algorithms.names_on(p.right)] = orders }
    end,
    plan = function(plan, p, size, element)
        local a, b, is_right = plan.arguments.a, plan.arguments.b, p.right == 1
        local order_name = algorithms.names_on(p.right)
        local is_transposed = plan.let(formula.less(0, size.trans))
        local is_backwards = plan.let((size.upper + is_transposed + p.right) % 2)
        local first = { order = plan.let(SMALLEST_HALF << formula.doublings(2 * SMALLEST_HALF, size[order_name])) }
        local second = { order = plan.let(size[order_name] - first.order) }
        first.start, second.start = plan.let(is_backwards * second.order), plan.let((1 - is_backwards) * first.order)

        local function unknowns_of(half)
            return is_right and plan.part(b, 0, half.start) or plan.part(b, half.start, 0)
        end
        local function solve(half)
            local call = { side = p.right, upper = size.upper, trans = size.trans, diag = size.diag, alpha = 1 }
            local sizes = lists.merge({ m = size.m, n = size.n, batch = size.batch }, { [order_name] = half.order })
            local operands = { a = plan.part(a, half.start, half.start), b = unknowns_of(half) }
            plan.call("trsm", lists.merge(call, sizes, operands))
        end
        -- Off the diagonal, the triangle has one block.
        local boundary = plan.let(first.start + second.start)
        local corner = plan.part(a, (1 - size.upper) * boundary, size.upper * boundary)
        local factors = is_right and { trans_a = 0, a = unknowns_of(first), trans_b = size.trans, b = corner }
            or { trans_a = size.trans, a = corner, trans_b = 0, b = unknowns_of(first) }
        local sizes = lists.merge({ m = size.m, n = size.n }, { [order_name] = second.order, k = first.order })

        solve(first)
        local subtraction = { alpha = -1, beta = 1, c = unknowns_of(second), batch = size.batch }
        plan.call("gemm", lists.merge(factors, sizes, subtraction))
        solve(second)
        plan.when(1 - has_alpha_of_one(size, element), function()
            -- On the device alpha is most often 1 too, and then a large grid would only take time to end.
            plan.launch({ grid = math.min(math.ceil(size.m / p.threads) * size.n * size.batch, 16 * plan.units) })
        end)
    end,
}

return algorithms
