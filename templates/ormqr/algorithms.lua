-- The ways to apply a product of reflectors. product.h says how the right side becomes the left.

local matrices = import("../solver/matrices.lua")
local tiles = import("../qr/tiles.lua")

local doublings = matrices.doublings

-- A slab of C is as wide as so many panels.
local PANELS_IN_SLAB = 8

local TRANSPOSE, UNIT = 1, 1

local algorithms = {}

algorithms.HEIGHTS = { 8, 16, 32, 64, 128, 256, 512, 1024 }

--- That of Q.
---@param size table
---@return integer
function algorithms.order_of(size)
    return formula.choose(size.side, size.n, size.m)
end

--- The columns of C, or on the right side its rows.
---@param size table
---@return integer
local function vectors_in(size)
    return formula.choose(size.side, size.m, size.n)
end

algorithms.teams = {
    name = "teams",
    template = "teams.kc",
    parameters = { { name = "lanes", values = { 1, 8, 32 } }, { name = "threads", values = { 64, 256 } } },
    items_per_block = function(p)
        return p.threads // p.lanes
    end,
    grid = function(p, size)
        return math.ceil(vectors_in(size) * size.batch / (p.threads // p.lanes))
    end,
    -- Neighbouring lanes should read neighbouring entries of C.
    penalty = function(p, _, shape)
        return doublings(p.lanes, shape.side == 1 and 1 or shape.m > 64 and 32 or 8) + p.threads / 1024
    end,
}

algorithms.tile = {
    name = "tile",
    template = "tile.kc",
    parameters = {
        { name = "height", values = algorithms.HEIGHTS },
        { name = "width", values = { 1, 8, 16, 32, 64 } },
        tiles.ROWS,
        tiles.COLUMNS,
        { name = "depth", values = { 1, 4, 8 } },
    },
    block = tiles.threads,
    items_per_block = tiles.seats,
    -- The reflectors on their way to shared memory borrow the registers of v.
    allows = function(p, element, target)
        local down = p.height // p.rows
        return p.width <= p.height
            and p.width <= 8 * p.columns
            and p.depth * down <= p.columns * math.max(down, 64 // element.bytes)
            and tiles.fit(p, element, target, p.depth)
    end,
    serves = function(p)
        return { side = { 0, 0 }, m = { 1, p.height } }
    end,
    plan = function(plan, p, size, element, target)
        tiles.launch(plan, p, element, target, math.ceil(size.n / p.width) * size.batch)
    end,
    penalty = function(p, element, shape, target)
        local down = p.height // p.rows
        local preparing = 8 * down + 300 / p.depth
        local cycles = tiles.step_cycles(p, element, target, down, p.width // p.columns, preparing)
        return cycles * math.ceil(shape.n / p.width)
    end,
}

--- The compact WY form. The reflectors of a panel take V W off C, where W solves a unit triangular system: its matrix
--- is a triangle of D V^H V, for the diagonal D of the taus, and its right-hand side is D V^H C. No tau is divided by.
--- gemm cannot mix a workspace with matrices behind pointers, so C is copied, a slab at a time.
algorithms.blocked = {
    name = "blocked",
    kernels = { move = "move.kc", unpack = "unpack.kc" },
    parameters = { { name = "panel", values = { 32, 64, 128 } }, { name = "threads", values = { 256 } } },
    span = function(p)
        return p.panel
    end,
    plan = function(plan, p, size)
        local order, vectors = plan.let(algorithms.order_of(size)), plan.let(vectors_in(size))
        local held_reflectors = plan.let(math.min(size.k, p.panel))
        local held_vectors = plan.let(math.min(vectors, PANELS_IN_SLAB * p.panel))
        local function workspace(rows, columns)
            return plan.workspace({ rows = rows, columns = columns, count = size.batch })
        end
        local plain, weighted = workspace(order, held_reflectors), workspace(order, held_reflectors)
        local triangle, weights = workspace(held_reflectors, held_reflectors), workspace(held_reflectors, held_vectors)
        local slab = workspace(order, held_vectors)
        local goes_backwards = plan.let(formula.equal(math.min(size.trans, 1), size.side))
        local panels = plan.let(math.ceil(size.k / p.panel))

        local function for_each_entry(kernel, entries, with)
            plan.launch({ kernel = kernel, grid = math.ceil(entries * size.batch / p.threads), with = with })
        end
        local function multiply(arguments)
            plan.call("gemm", lists.merge({ trans_b = 0, batch = size.batch }, arguments))
        end
        local function apply_panel(first, count)
            local width, height = plan.let(math.min(p.panel, size.k - first)), plan.let(order - first)
            local copies = { plain = plain, weighted = weighted, held_reflectors = held_reflectors }
            for_each_entry("unpack", height * width, lists.merge(copies, { first = first, width = width }))
            local rest = plan.part(slab, first, 0)
            local projection = { trans_a = TRANSPOSE, m = width, k = height, alpha = 1, a = weighted, beta = 0 }
            multiply(lists.merge(projection, { n = width, b = plain, c = triangle }))
            multiply(lists.merge(projection, { n = count, b = rest, c = weights }))
            local system = { side = 0, upper = goes_backwards, trans = 0, diag = UNIT, m = width, n = count }
            plan.call("trsm", lists.merge(system, { alpha = 1, a = triangle, b = weights, batch = size.batch }))
            local update = { trans_a = 0, m = height, n = count, k = width }
            multiply(lists.merge(update, { alpha = -1, a = plain, b = weights, beta = 1, c = rest }))
        end

        plan.loop(math.min(panels, 1) * math.ceil(vectors / held_vectors), function(slab_number)
            local left = plan.let(slab_number * held_vectors)
            local count = plan.let(math.min(held_vectors, vectors - left))
            local moved = { slab = slab, held_vectors = held_vectors, left = left, count = count }
            for_each_entry("move", order * count, lists.merge(moved, { goes_back = 0 }))
            plan.loop(panels, function(turn)
                apply_panel(plan.let(formula.choose(goes_backwards, panels - 1 - turn, turn) * p.panel), count)
            end)
            for_each_entry("move", order * count, lists.merge(moved, { goes_back = 1 }))
        end)
    end,
    penalty = function(p, _, shape)
        return doublings(p.panel, math.min(shape.k, 128))
    end,
}

return algorithms
