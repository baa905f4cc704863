-- The algorithms of gemm. All but the skinny ones take every transpose at run time.

local matrices = import("../solver/matrices.lua")
local product = import("../level3/product.lua")

local doublings = matrices.doublings

-- So many blocks keep any GPU busy.
local MANY_BLOCKS = 256

local algorithms = {}

algorithms.SMALL_SIZES = { 3, 4, 8, 16, 24, 32, 56, 64 }

--- The side of the largest block of C that still leaves work for the whole device.
---@param shape Shape
---@param element Element
---@return number
local function ideal_side(shape, element)
    local side = element.complex and 64 or 128
    while side > 32 and (shape.m * shape.n * shape.batch < MANY_BLOCKS * side * side // 2 or side >= 2 * shape.m) do
        side = side // 2
    end
    return math.min(side, math.max(shape.m, 16))
end

---@param name string
---@param method Method
---@param ideal_sums fun(side: number, element: Element): number for each thread
---@return table
local function in_blocks(name, method, ideal_sums)
    return {
        name = name,
        template = "blocks.kc",
        parameters = method.parameters,
        block = method.threads,
        may_spill = true,
        allows = function(p, element, target)
            return (p.rows >= p.columns or p.rows == 32 and p.columns == 64)
                and (p.rows <= 2 * p.columns or p.columns == 16)
                and product.allows(method, p, element, target)
        end,
        span = function(p)
            return p.rows
        end,
        plan = function(plan, p, size, element, target)
            plan.launch({
                grid = math.ceil(size.m / p.rows) * math.ceil(size.n / p.columns) * size.batch,
                shared_bytes = product.shared_bytes(method, p, element, target),
                resident = math.max(1, product.resident(method, p, element, target)),
            })
        end,
        penalty = function(p, element, shape, target)
            local side = ideal_side(shape, element)
            local sums = p.rows * p.columns / method.threads(p, target)
            local is_copied = method.is_copied(element, target)
            local ideal_depth = element.stored and 32 or side * element.bytes > 512 and not is_copied and 8 or 16
            local ideal_stages = is_copied and math.min(math.ceil(shape.k / p.depth), 4) or shape.k > 64 and 2 or 1
            return doublings(p.rows, side)
                + doublings(p.columns, math.min(side, math.max(shape.n, 16)))
                + doublings(sums, ideal_sums(side, element)) / 2
                + doublings(p.depth, math.min(shape.k, ideal_depth)) / 4
                + p.tight / 8
                + math.abs(p.stages - ideal_stages) / 4
        end,
    }
end

algorithms.registers = in_blocks("registers", product.with_registers, function(side, element)
    return math.min(side / 2, 64 / product.words(element))
end)

--- `registers` as it is on a GPU without asynchronous copies. Those take far more instructions for a factor that does
--- not lie in whole packs, which in single precision is three leading dimensions out of four.
---@type Method
local WITH_FETCHES = lists.merge(product.with_registers, {
    is_copied = function()
        return false
    end,
    suits = function(p, element, target)
        return target.has_async_copies == true
            and element.name == "s"
            and p.rows <= 64
            and p.own_rows >= 4
            and p.stages == 2
            and product.with_registers.suits(p, element, target)
    end,
})

algorithms.fetched = in_blocks("fetched", WITH_FETCHES, function(side)
    return side / 2
end)

algorithms.tiles = in_blocks("tiles", product.with_tiles, function(side)
    return side / 2
end)

---@param p table
---@return integer
local function group_of(p)
    return p.size // p.own_rows * (p.size // p.own_columns)
end

algorithms.small = {
    name = "small",
    template = "small.kc",
    parameters = {
        { name = "size", values = algorithms.SMALL_SIZES },
        { name = "depth", values = { 3, 4, 8, 16, 24, 32, 56, 64 } },
        { name = "own_rows", values = { 1, 2, 3, 4, 8 } },
        { name = "own_columns", values = { 1, 2, 3, 4, 7, 8 } },
        { name = "items", values = { 1, 2, 4, 8, 16, 32, 64 } },
    },
    block = function(p)
        return math.max(1, group_of(p)) * p.items
    end,
    allows = function(p, element, target)
        if p.size % p.own_rows > 0 or p.size % p.own_columns > 0 or p.own_rows > 2 * p.own_columns then
            return false
        end
        local method, group = product.with_registers, group_of(p)
        local sides = lists.merge(p, { rows = p.size, columns = p.size, stages = 1 })
        local bytes = p.items * (product.shared_bytes(method, sides, element, target) + 128)
        return (p.depth == p.size or (p.depth == 8 or p.depth == 16) and p.depth < p.size)
            and (p.size <= 8 or p.own_columns <= 2 * p.own_rows)
            and group * p.items >= 56
            and group * p.items <= 256
            and product.can_fetch(sides, group)
            and product.registers(method, sides, element, target) <= target.registers * 3 // 4
            and bytes <= target.shared_bytes
    end,
    items_per_block = function(p)
        return p.items
    end,
    serves = function(p)
        return { m = { 1, p.size }, n = { 1, p.size } }
    end,
    span = function(p)
        return p.size
    end,
    -- A thread with more sums reads less from shared memory for each.
    penalty = function(p, element)
        local sums = math.max(3, math.min(p.size / 2, 64 / product.words(element)))
        return doublings(p.own_rows * p.own_columns, sums)
            + doublings(p.own_rows, p.own_columns) / 8
            + doublings(group_of(p) * p.items, 128) / 4
            + doublings(p.depth, p.size) / 4
    end,
}

---@param p table
---@return integer
local function skinny_rows(p)
    return p.threads // p.slices * p.own_rows
end

algorithms.skinny = {
    name = "skinny",
    template = "skinny.kc",
    parameters = {
        { name = "transposed", values = { 0, 1 } },
        { name = "columns", values = { 1, 4, 8 } },
        { name = "own_rows", values = { 1, 2, 4 } },
        { name = "slices", values = { 8, 32, 128 } },
        { name = "threads", values = { 128, 256, 512 } },
    },
    allows = function(p, element, target)
        local words = p.own_rows * p.columns * product.words(element)
        local side_by_side = p.transposed == 1 and p.slices or p.threads // p.slices
        return side_by_side * element.bytes >= 64 and words <= 32 and 4 * words * p.threads <= target.shared_bytes
    end,
    serves = function(p)
        return { trans_a = { p.transposed, 2 * p.transposed }, n = { 1, 4 * p.columns } }
    end,
    span = skinny_rows,
    plan = function(plan, p, size)
        local blocks = math.ceil(size.m / skinny_rows(p)) * math.ceil(size.n / p.columns)
        plan.launch({ grid = blocks * size.batch })
    end,
    penalty = function(p, _, shape)
        local threads = shape.m * shape.batch / skinny_rows(p) * p.threads
        return 2 * doublings(p.columns, math.min(shape.n, 8))
            + doublings(p.own_rows, p.columns) / 2
            + doublings(threads, 512 * MANY_BLOCKS) / 2
            + doublings(p.threads, 256) / 8
    end,
}

--- The blocks that a compute unit's registers hold.
---@param p table
---@param element Element
---@param target Target
---@return integer
local function resident_tiles(p, element, target)
    local tile = target.tile(element)
    local registers = p.turns * (p.rows // 16 + 1) * tile.rows * math.max(tile.run, 8) // 2 + 64
    return 65536 // (p.waves * target.wave * registers)
end

algorithms.skinny_tiles = {
    name = "skinny_tiles",
    template = "skinny_tiles.kc",
    parameters = {
        { name = "rows", values = { 16, 32 } },
        { name = "waves", values = { 4, 8, 16 } },
        { name = "turns", values = { 1, 2, 4 } },
    },
    block = function(p, target)
        return p.waves * target.wave
    end,
    allows = function(p, element, target)
        return element.stored and target.tile(element).has_instruction and resident_tiles(p, element, target) > 0
    end,
    serves = function()
        return { trans_a = { 1, 2 }, trans_b = { 0, 0 }, n = { 1, 32 } }
    end,
    span = function(p)
        return p.rows
    end,
    plan = function(plan, p, size, element, target)
        local blocks = math.ceil(size.m / p.rows) * math.ceil(size.n / 16)
        plan.launch({ grid = blocks * size.batch, resident = math.max(1, resident_tiles(p, element, target)) })
    end,
    penalty = function(p, _, shape)
        local is_long = shape.m > 8192
        return doublings(p.rows, 16) + doublings(p.waves, is_long and 4 or 8) + doublings(p.turns, is_long and 4 or 2)
    end,
}

return algorithms
