-- The ways to apply a product of reflectors. product.h says how the right side becomes the left.

local matrices = import("../solver/matrices.lua")
local shared_workspace = import("../level3/workspaces.lua")
local tiles = import("../qr/tiles.lua")

local doublings = matrices.doublings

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
--- On the right side, the same is done to C's transpose.
algorithms.blocked = {
    name = "blocked",
    kernels = { unpack = "unpack.kc", pointers = "../level3/pointers.kc" },
    parameters = { { name = "panel", values = { 32, 64, 128 } }, { name = "threads", values = { 256 } } },
    span = function(p)
        return p.panel
    end,
    plan = function(plan, p, size, element)
        local order, vectors = plan.let(algorithms.order_of(size)), plan.let(vectors_in(size))
        local held_reflectors = plan.let(math.min(size.k, p.panel))
        local model = { array = plan.arguments.c, indirect = size.indirect_c, batch = size.batch }
        local plain = shared_workspace(plan, element, model, order, held_reflectors)
        local weighted = shared_workspace(plan, element, model, order, held_reflectors)
        local weights = shared_workspace(plan, element, model, held_reflectors, vectors)
        local triangle = plan.workspace({ rows = held_reflectors, columns = held_reflectors, count = size.batch })
        local goes_backwards = plan.let(formula.equal(math.min(size.trans, 1), size.side))
        local panels = plan.let(math.ceil(size.k / p.panel))

        local function multiply(...)
            plan.call("gemm", lists.merge({ trans_a = 0, trans_b = 0, batch = size.batch }, ...))
        end
        plan.loop(panels, function(turn)
            local first = plan.let(formula.choose(goes_backwards, panels - 1 - turn, turn) * p.panel)
            local width, height = plan.let(math.min(p.panel, size.k - first)), plan.let(order - first)
            local copies = { plain = plain.whole, weighted = weighted.whole, held_reflectors = held_reflectors }
            local with = lists.merge(copies, { first = first, width = width })
            plan.launch({ kernel = "unpack", grid = math.ceil(height * width * size.batch / p.threads), with = with })

            local rest = plan.part(plan.arguments.c, (1 - size.side) * first, size.side * first)
            local projection = { trans_a = TRANSPOSE, m = width, k = height, alpha = 1, beta = 0 }
            multiply(projection, { n = width, a = weighted.whole, b = plain.whole, c = triangle })
            multiply(projection, { trans_b = size.side, n = vectors, a = weighted.alike, b = rest, c = weights.alike })
            local system = { side = 0, upper = goes_backwards, trans = 0, diag = UNIT, m = width, n = vectors }
            plan.call("trsm", lists.merge(system, { alpha = 1, a = triangle, b = weights.whole, batch = size.batch }))
            local update = { k = width, alpha = -1, beta = 1, c = rest }
            plan.when(1 - size.side, function()
                multiply(update, { m = height, n = vectors, a = plain.alike, b = weights.alike })
            end)
            plan.when(size.side, function()
                local transposed = { trans_a = TRANSPOSE, trans_b = TRANSPOSE, m = vectors, n = height }
                multiply(update, transposed, { a = weights.alike, b = plain.alike })
            end)
        end)
    end,
    penalty = function(p, _, shape)
        return doublings(p.panel, math.min(shape.k, 128))
    end,
}

return algorithms
