-- potrs and sytrs: solving with the factors of a batch of matrices.

local matrices = require("generator.families.matrices")

-- Each size class of the wave algorithm, after the n at which it is timed.
local CLASSES = { { 8, 8 }, { 16, 16 }, { 24, 24 }, { 32, 32 }, { 37, 40 }, { 50, 52 }, { 64, 64 }, { 70, 72 } }

local SIZE = { name = "size", values = {} }
for i, class in ipairs(CLASSES) do
    SIZE.values[i] = class[2]
end

-- The wave algorithm's code grows with the rows that a lane holds.
local MOST_ROWS_PER_LANE = 5

-- Addresses, bounds and counters.
local OVERHEAD_REGISTERS = 56

---@type Algorithm
local block = {
    name = "block",
    template = "solver/solve_block.kc",
    parameters = {
        { name = "panel", values = { 8, 16 } },
        { name = "sides", values = { 1, 2, 4, 8 } },
        { name = "threads", values = { 64, 128, 256, 512 } },
    },
    allows = function(p, element, target)
        local held = p.panel * (p.sides + 1) * element.bytes // 4
        return p.panel * p.sides <= p.threads and held + OVERHEAD_REGISTERS <= matrices.registers(p.threads, target)
    end,
    split = function(p)
        return p.sides, 0
    end,
    -- Right-hand sides share a block's loads only once there are enough to fill the device without.
    penalty = function(p, _, shape)
        local columns = shape.nrhs * (shape.batch or 1)
        return 2 * matrices.doublings(p.sides, columns > 256 and math.min(shape.nrhs, 4) or 1)
            + matrices.doublings(p.threads, columns > 256 and shape.n / 2 or shape.n) / 2
            + matrices.doublings(p.panel, 16)
    end,
}

---@type Algorithm
local wave = {
    name = "wave",
    template = "solver/potrs_wave.kc",
    parameters = {
        SIZE,
        { name = "lanes", values = { 2, 4, 8, 16, 32, 64 } },
        { name = "threads", values = { 32, 64, 128 } },
    },
    allows = function(p, element, target)
        local bytes = p.threads // p.lanes * (p.size * (p.size + 1) // 2 * element.bytes + 128)
        return p.lanes <= math.min(p.size, target.wave)
            and p.size <= MOST_ROWS_PER_LANE * p.lanes
            and p.threads >= target.wave
            and bytes <= target.shared_bytes
    end,
    items_per_block = function(p)
        return p.threads // p.lanes
    end,
    serves = function(p)
        return { n = { 1, p.size } }
    end,
    penalty = function(p)
        return matrices.doublings(p.size / p.lanes, p.size <= 16 and 1 or 2) + matrices.doublings(p.threads, 64) / 4
    end,
    is_small = function(p)
        return p.size <= 16
    end,
}

--- One right-hand side and many. A kernel serves both triangles, and only the lower is timed.
---@param small integer[][] the bands that are timed as large batches only
---@return fun(device: {backend: string, units: integer}): TuningShape[]
local function shapes(small)
    return function(device)
        local list, on_host = {}, device.backend == "host"
        local function add(band, batch, many, quick)
            local ranges = { n = { band.low, band.high }, nrhs = many > 1 and { 2, math.maxinteger } or { 1, 1 } }
            ranges.batch = batch.covers
            list[#list + 1] = {
                shape = { n = band.n, nrhs = many, upper = 0, batch = batch.count },
                covers = ranges,
                fixed = { size = band.high },
                quick = quick,
            }
        end
        for _, band in ipairs(matrices.bands(1, small)) do
            local batch = matrices.batches(device, band.n)[1]
            add(band, batch, 1, true)
            -- A few matrices with many right-hand sides are better shared among blocks.
            add(band, { count = batch.count, covers = { device.units + 1, math.maxinteger } }, 8, false)
        end
        local above = small[#small][2] + 1
        add({ n = 64, low = 1, high = above - 1 }, { count = 1, covers = { 1, device.units } }, 64, false)
        for _, band in ipairs(matrices.bands(above, on_host and { { 96 } } or { { 256, 512 }, { 1024 } })) do
            local batches = matrices.batches_or_one(device, band.n)
            for position, batch in ipairs(batches) do
                local is_last = position == #batches
                add(band, batch, 1, is_last)
                add(band, batch, is_last and not on_host and 64 or 8, is_last)
            end
        end
        return list
    end
end

---@param routine string
---@param algorithms Algorithm[]
---@param small integer[][]
---@param more Argument[]
---@return Family
local function family(routine, algorithms, small, more)
    local arguments = {
        { name = "upper" },
        { name = "n" },
        { name = "nrhs" },
        matrices.operand("a", "in", "n", "stride_a"),
        { name = "lda" },
        { name = "stride_a" },
        matrices.operand("b", "inout", "nrhs", "stride_b"),
        { name = "ldb" },
        { name = "stride_b" },
        { name = "indirect" },
        { name = "batch" },
        { name = "parts", supplied = "parts", columns = "nrhs" },
    }
    return {
        routine = routine,
        types = { "s", "d", "c", "z" },
        arguments = table.move(more, 1, #more, #arguments + 1, arguments),
        extent = "batch",
        headers = { "solver/arithmetic.h" },
        algorithms = algorithms,
        baseline = { algorithm = "block", panel = 8, sides = 1, threads = 64 },
        check = matrices.CHECK,
        shapes = shapes(small),
        is_checkable = matrices.is_checkable,
    }
end

return {
    family("potrs", { block, wave }, CLASSES, {}),
    family("sytrs", { block }, { { 64, 96 } }, { matrices.pivots("in"), { name = "stride_ipiv" } }),
}
