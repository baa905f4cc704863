-- Bunch-Kaufman factorisation of a batch of symmetric matrices.

local matrices = require("generator.families.matrices")

local SIZES = { 8, 16, 32, 64 }

---@type Algorithm
local blocked = {
    name = "blocked",
    template = "solver/sytrf.kc",
    parameters = {
        { name = "panel", values = { 8, 16, 32 } },
        { name = "threads", values = { 64, 128, 256, 512 } },
    },
    split = function(p)
        return p.panel, 0
    end,
    penalty = function(p, _, shape)
        return matrices.doublings(p.threads, shape.batch == 1 and shape.n or shape.n / 2)
            + matrices.doublings(p.panel, 16)
    end,
}

---@type Algorithm
local shared = {
    name = "shared",
    template = "solver/sytrf.kc",
    parameters = { { name = "size", values = SIZES }, { name = "threads", values = { 32, 64, 128, 256 } } },
    allows = function(p, element, target)
        local bytes = (p.size * (p.size + 1) // 2 + 6 * p.size) * element.bytes + 16 * p.threads
        return p.threads >= target.wave and p.threads <= 8 * p.size and bytes <= target.shared_bytes
    end,
    serves = function(p)
        return { n = { 1, p.size } }
    end,
    penalty = function(p, _, shape)
        return matrices.doublings(p.threads, p.size * (shape.batch == 1 and 4 or 1))
    end,
    is_small = function()
        return true
    end,
}

--- One kernel serves both triangles at the same speed, so only the lower is timed.
---@param device {backend: string, units: integer}
---@return TuningShape[]
local function shapes(device)
    local entries, list = {}, {}
    for i, size in ipairs(SIZES) do
        entries[i] = { size, size }
    end
    local above = device.backend == "host" and { { 96 } } or { { 128, 160 }, { 256, 512 }, { 1024 } }
    for _, band in ipairs(matrices.bands(1, table.move(above, 1, #above, #entries + 1, entries))) do
        for position, batch in ipairs(matrices.batches_or_one(device, band.n)) do
            list[#list + 1] = {
                shape = { n = band.n, upper = 0, batch = batch.count },
                covers = { n = { band.low, band.high }, batch = batch.covers },
                fixed = { size = band.high },
                quick = position == 1 or band.n >= 256,
            }
        end
    end
    return list
end

---@type Family
return {
    routine = "sytrf",
    types = { "s", "d", "c", "z" },
    arguments = {
        { name = "upper" },
        { name = "n" },
        matrices.operand("a", "inout", "n", "stride"),
        { name = "lda" },
        { name = "stride" },
        { name = "indirect" },
        -- Not "out": pivots of -1 have the bits of the gate's poison, and would seem unwritten.
        matrices.pivots("inout"),
        { name = "stride_ipiv" },
        matrices.INFO,
        { name = "batch" },
        { name = "step" },
        { name = "workspace", supplied = "workspace", rows = "n", panels = { count = 2, extra_columns = 3 } },
    },
    extent = "batch",
    headers = { "solver/arithmetic.h", "solver/pivot_search.h" },
    algorithms = { blocked, shared },
    baseline = { algorithm = "blocked", panel = 16, threads = 64 },
    check = matrices.CHECK,
    shapes = shapes,
    is_checkable = matrices.is_checkable,
}
