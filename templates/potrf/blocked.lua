-- Cholesky factorisation above the sizes that fit into registers: its two algorithms and their shapes.

local matrices = import("../solver/matrices.lua")

local SMALLEST = 73

-- Addresses, bounds and counters.
local OVERHEAD_REGISTERS = 56

--- The registers in which a thread holds its entries of so many tiles.
---@param p table
---@param element Element
---@param tiles integer
---@return integer
local function tile_registers(p, element, tiles)
    return tiles * p.panel * p.panel // p.threads * element.bytes // 4
end

---@param name string
---@param tiles integer that a block holds at once
---@param ideal fun(element: Element, shape: Shape): integer, integer the panel, and a thread's registers for tiles
---@return table
local function algorithm(name, tiles, ideal)
    return {
        name = name,
        template = name .. ".kc",
        parameters = {
            { name = "upper", values = { 0, 1 } },
            { name = "panel", values = { 32, 64 } },
            { name = "depth", values = { 8, 16 } },
            { name = "rows", values = { 4, 8, 16 } },
            { name = "columns", values = { 4, 8, 16 } },
            { name = "threads", values = { 32, 64, 128, 256 } },
        },
        allows = function(p, element, target)
            local along, across = matrices.grid_sides(p)
            local words, loads = element.bytes // 4, p.panel * p.depth // p.threads
            local lines = (tiles + 1) * p.depth + 8 + (tiles == 1 and p.panel or 0)
            local operands = (tiles * p.panel // p.rows + 2) * words + (tiles + 1) * loads * words
            return p.threads == p.rows * p.columns
                and (along == across or along == 2 * across)
                and p.threads >= target.wave
                and loads >= 1
                and lines * (p.panel + 4) * element.bytes <= target.shared_bytes
                and tile_registers(p, element, tiles) + operands + OVERHEAD_REGISTERS <= target.registers
        end,
        serves = function(p)
            return { n = { SMALLEST, matrices.LARGEST_ORDER }, upper = { p.upper, p.upper } }
        end,
        penalty = function(p, element, shape)
            local panel, registers = ideal(element, shape)
            return 2 * matrices.doublings(p.panel, panel)
                + matrices.doublings(tile_registers(p, element, tiles), registers)
                - p.depth / 64
        end,
    }
end

local left = algorithm("left", 1, function(element, shape)
    local is_wide = shape.n > 128 and not element.complex
    return is_wide and 64 or 32, is_wide and 64 or 4 * element.bytes
end)

-- Until the updates fill the device, a call takes as long as one thread needs for its share of each panel.
local right = algorithm("right", 2, function(element, shape)
    local is_busy = shape.n * shape.n * shape.batch > 1 << 21
    return is_busy and 64 or 32, element.bytes * (is_busy and 16 or 4)
end)

right.span = function(p)
    return p.panel
end

-- A launch finishes the tiles of its own panel, stores the diagonal tile of the one before, and updates half of the
-- rest.
right.plan = function(plan, p, size)
    local panels = plan.let(math.ceil(size.n / p.panel))
    plan.loop(panels, function(step)
        local below = plan.let(panels - 1 - step)
        local pairs_below = (below + 1) // 2
        local tasks = math.max(below, 1) + math.min(step, 1) * (1 + pairs_below * pairs_below)
        plan.launch({ grid = tasks * size.batch, with = { step = step } })
    end)
end

---@param device {backend: string, units: integer}
---@param low integer
---@return TuningShape[]
local function shapes(device, low)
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
    for _, band in ipairs(on_host and {} or matrices.bands(low, { { 256, 512 }, { 1024 } })) do
        add(band, matrices.batches(device, band.n)[2], true)
    end
    if not on_host then
        add({ n = 4096, low = 2561, high = matrices.LARGEST_ORDER }, matrices.batches(device, 4096)[2], false)
    end
    return list
end

return { left = left, right = right, shapes = shapes }
