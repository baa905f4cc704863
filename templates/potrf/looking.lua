-- Cholesky factorisation by panels, on gemm's product: left-looking for batches, and right-looking for a few matrices.

local matrices = import("../solver/matrices.lua")
local product = import("../level3/product.lua")

local doublings = matrices.doublings

local SMALLEST = 73

-- Addresses, bounds and counters.
local OVERHEAD_REGISTERS = 40

local SHARED_PARAMETERS = {
    { name = "upper", values = { 0, 1 } },
    { name = "panel", values = { 32, 64 } },
    { name = "depth", values = { 8, 16 } },
    { name = "stages", values = { 2, 3, 4 } },
    { name = "tight", values = { 0, 1 } },
}

local OWN_PARAMETERS = {
    registers = { { name = "own_rows", values = { 4, 8 } }, { name = "own_columns", values = { 2, 4, 8 } } },
    tiles = { { name = "wave_rows", values = { 16, 32, 64 } }, { name = "wave_columns", values = { 16, 32 } } },
}

local looking = {}

---@class Direction
---@field name string
---@field parameter Parameter its own
---@field rows fun(p: table): integer of a tile
---@field kept fun(p: table): integer the elements that stay in shared memory beside a tile
---@field launch fun(plan: table, p: table, size: table, launch: table)
---@field penalty fun(p: table, element: Element, shape: Shape, threads: integer): number

---@type Direction
local LEFT = {
    name = "left",
    parameter = { name = "rows", values = { 32, 64, 128 } },
    rows = function(p)
        return p.rows
    end,
    kept = function(p)
        return p.panel * p.panel
    end,
    launch = function(plan, _, size, launch)
        plan.launch(lists.merge(launch, { grid = size.batch }))
    end,
    penalty = function(p, element, shape, threads)
        local is_few = shape.batch < matrices.FEW
        local rows = shape.n > 256 and 128 or (shape.n > 128 or is_few) and 64 or 32
        return doublings(p.panel, shape.n > 256 and not element.complex and 64 or 32)
            + doublings(p.rows, rows)
            + doublings(threads, is_few and 128 or p.rows)
            + doublings(p.depth, is_few and 16 or 8) / 4
    end,
}

---@type Direction
local RIGHT = {
    name = "right",
    parameter = { name = "lag", values = { 2, 4, 8 } },
    rows = function(p)
        return 2 * p.panel
    end,
    kept = function()
        return 0
    end,
    launch = function(plan, p, size, launch)
        local panels = plan.let(math.ceil(size.n / p.panel))
        plan.loop(panels, function(step)
            local below = plan.let(panels - 1 - step)
            local bands = plan.let(math.ceil(below / p.lag))
            local tasks = math.max(below, 1) + math.min(step, 1) * (1 + bands * (bands + 1) // 2 * (p.lag // 2))
            plan.launch(lists.merge(launch, { grid = tasks * size.batch, with = { step = step } }))
        end)
    end,
    -- Until the updates fill the device, a call takes as long as one block needs for each panel.
    penalty = function(p, element, shape, threads)
        local is_busy = shape.n * shape.n * shape.batch > 1 << 22
        return 2 * doublings(p.panel, is_busy and not element.complex and 64 or 32)
            + doublings(p.lag, math.max(2, shape.n / 2048))
            + doublings(threads, 128)
            + doublings(p.depth, 16) / 4
    end,
}

---@param direction Direction
---@param method_name string
---@return table
local function algorithm(direction, method_name)
    local method = product["with_" .. method_name]
    local parameters = lists.extend({ direction.parameter }, SHARED_PARAMETERS)
    ---@param p table
    ---@return table
    local function as_product(p)
        return lists.merge(p, { rows = direction.rows(p), columns = p.panel, known_along_depth = p.upper })
    end
    ---@param p table
    ---@param element Element
    ---@param target Target
    ---@return integer pool_bytes
    ---@return integer resident blocks, or 0 if not even one fits
    local function needs(p, element, target)
        local tile, at_once = as_product(p), element.complex and 4 or 8 -- as in finishing.kc
        local pool_bytes = product.tile_pool_bytes(method, tile, element, target)
        local array_bytes = (direction.kept(p) + at_once * at_once + p.panel) * element.bytes
        local finishing = at_once * (at_once + 3) // 2 * product.words(element) + OVERHEAD_REGISTERS
        local resident = math.min(
            product.resident(method, tile, element, target),
            65536 // (method.threads(tile, target) * finishing),
            target.most_shared_bytes // (pool_bytes + array_bytes + 1024)
        )
        return pool_bytes, array_bytes <= target.shared_bytes and finishing <= target.registers and resident or 0
    end
    return {
        name = direction.name .. "_" .. method_name,
        template = direction.name .. "_looking.kc",
        parameters = lists.extend(parameters, OWN_PARAMETERS[method_name]),
        may_spill = true,
        block = function(p, target)
            return method.threads(as_product(p), target)
        end,
        allows = function(p, element, target)
            local tile = as_product(p)
            local threads = method.threads(tile, target)
            return tile.rows >= p.panel
                and threads >= tile.rows
                and threads <= 256
                and product.allows(method, tile, element, target)
                and select(2, needs(p, element, target)) > 0
        end,
        serves = function(p)
            return { n = { SMALLEST, matrices.LARGEST_ORDER }, upper = { p.upper, p.upper } }
        end,
        span = direction == RIGHT and function(p)
            return p.panel
        end or nil,
        plan = function(plan, p, size, element, target)
            local pool_bytes, resident = needs(p, element, target)
            direction.launch(plan, p, size, { shared_bytes = pool_bytes, resident = math.max(resident, 1) })
        end,
        penalty = function(p, element, shape, target)
            return direction.penalty(p, element, shape, method.threads(as_product(p), target))
                + math.abs(p.stages - 3) / 8
                + p.tight / 8
        end,
    }
end

looking.right_registers, looking.right_tiles = algorithm(RIGHT, "registers"), algorithm(RIGHT, "tiles")
looking.left_registers, looking.left_tiles = algorithm(LEFT, "registers"), algorithm(LEFT, "tiles")

--- Batches and single matrices, from the order `low` on.
---@param device {backend: string, units: integer}
---@param low integer
---@return TuningShape[]
function looking.shapes(device, low)
    local list, on_host = {}, device.backend == "host"
    local function add(band, batch, quick)
        for upper = 0, 1 do
            list[#list + 1] = {
                shape = { n = band.n, upper = upper, batch = batch.count },
                covers = { n = { band.low, band.high }, upper = { upper, upper }, batch = batch.covers },
                fixed = {},
                quick = quick,
            }
        end
    end
    for _, band in ipairs(matrices.bands(low, on_host and { { 160 } } or { { 256, 384 }, { 512 } })) do
        add(band, matrices.batches(device, band.n)[1], true)
    end
    -- With two or three matrices for each unit, a call takes about as long as one of them.
    local some = { count = device.units * 25 // 11, covers = { device.units // 4 + 1, 4 * device.units } }
    for _, band in ipairs(on_host and {} or matrices.bands(low, { { 150, 224 }, { 400, 448 } })) do
        add(band, some, false)
    end
    for _, band in ipairs(on_host and {} or matrices.bands(low, { { 256, 512 }, { 1024 } })) do
        add(band, matrices.batches(device, band.n)[2], true)
    end
    for _, band in ipairs(on_host and {} or matrices.bands(2561, { { 4096, 6144 }, { 8192 } })) do
        add(band, matrices.batches(device, band.n)[2], false)
    end
    return list
end

return looking
