-- Cholesky factorisation above the sizes that fit into registers: its two algorithms and their shapes.

local matrices = require("generator.families.matrices")

local SMALLEST = 73

-- Addresses, bounds and counters.
local OVERHEAD_REGISTERS = 56

---@param p table
---@param element Element
---@return integer
local function tile_registers(p, element)
    return p.panel * p.panel // p.threads * element.bytes // 4
end

---@param p table
---@param element Element
---@param target Target
---@return boolean
local function allows(p, element, target)
    local along, across = matrices.grid_sides(p)
    local words, loads = element.bytes // 4, p.panel * p.depth // p.threads
    local shared = (2 * p.depth * (p.panel + 4) + p.panel * (p.panel + 3)) * element.bytes
    local operands = (p.panel // p.rows + 2) * words + 2 * loads * (words + 1)
    return p.threads == p.rows * p.columns
        and (along == across or along == 2 * across)
        and p.threads >= target.wave
        and loads >= 1
        and shared <= target.shared_bytes
        and tile_registers(p, element) + operands + OVERHEAD_REGISTERS <= target.registers
end

---@param name string
---@param ideal fun(element: Element, shape: Shape): integer, integer the panel, and a thread's registers for a tile
---@return Algorithm
local function algorithm(name, ideal)
    return {
        name = name,
        template = "solver/potrf_blocked.kc",
        parameters = {
            { name = "upper", values = { 0, 1 } },
            { name = "panel", values = { 32, 64 } },
            { name = "depth", values = { 8, 16 } },
            { name = "rows", values = { 4, 8, 16 } },
            { name = "columns", values = { 4, 8, 16 } },
            { name = "threads", values = { 32, 64, 128, 256 } },
        },
        allows = allows,
        serves = function(p)
            return { n = { SMALLEST, matrices.LARGEST_ORDER }, upper = { p.upper, p.upper } }
        end,
        penalty = function(p, element, shape)
            local panel, registers = ideal(element, shape)
            return 2 * matrices.doublings(p.panel, panel)
                + matrices.doublings(tile_registers(p, element), registers)
                - p.depth / 64
        end,
    }
end

local left = algorithm("left", function(element, shape)
    return shape.n > 128 and 64 or 32, 8 * math.min(element.bytes, 8)
end)

-- Until the updates fill the device, a call takes as long as one thread needs for its share of each panel.
local right = algorithm("right", function(element, shape)
    local is_busy = shape.n * shape.n * (shape.batch or 1) > 1 << 21
    return is_busy and 64 or 32, element.bytes * (is_busy and 4 or 1)
end)
right.split = function(p)
    return p.panel, 0
end

--- The baseline would take seconds on the largest, so those are timed without it.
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
                without_baseline = band.n > 256,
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
        add({ n = 2560, low = 1800, high = matrices.LARGEST_ORDER }, matrices.batches(device, 2560)[2], false)
    end
    return list
end

return { left = left, right = right, shapes = shapes }
