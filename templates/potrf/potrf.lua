-- Cholesky factorisation of a batch of matrices.

local baseline = import("baseline.lua")
local looking = import("looking.lua")
local matrices = import("../solver/matrices.lua")
local tiled = import("tiled.lua")

-- Each size class, with the n at which it is timed.
local CLASSES = {
    { size = 4, n = 4 },
    { size = 8, n = 8 },
    { size = 16, n = 16 },
    { size = 24, n = 24 },
    { size = 32, n = 32 },
    { size = 40, n = 37 },
    { size = 56, n = 50 },
    { size = 64, n = 64 },
    { size = 72, n = 70 },
    { size = 96, n = 96 },
    { size = 128, n = 128 },
}

local SIZE = { name = "size", values = {} }
for i, class in ipairs(CLASSES) do
    SIZE.values[i] = class.size
end

-- Addresses, counters and the pivot.
local OVERHEAD_REGISTERS = 32

---@param p table
---@return Ranges
local function up_to_size(p)
    return { n = { 1, p.size } }
end

---@param p table
---@return boolean
local function is_small(p)
    return p.size <= 16
end

---@param size integer
---@return integer
local function power_of_two_above(size)
    local power = 1
    while power < size do
        power = power * 2
    end
    return power
end

local wave = {
    name = "wave",
    template = "wave.kc",
    parameters = { SIZE, { name = "threads", values = { 64, 256 } } },
    allows = function(p, element, target)
        return p.size <= target.wave and p.size * element.bytes // 4 + OVERHEAD_REGISTERS <= target.registers // 2
    end,
    items_per_block = function(p)
        return p.threads // power_of_two_above(p.size)
    end,
    serves = up_to_size,
    is_small = is_small,
}

local thread = {
    name = "thread",
    template = "thread.kc",
    parameters = { SIZE, { name = "threads", values = { 64, 128 } } },
    allows = function(p, element, target)
        return p.size * (p.size + 1) // 2 * element.bytes // 4 + OVERHEAD_REGISTERS <= target.registers
    end,
    items_per_block = function(p)
        return p.threads
    end,
    serves = up_to_size,
    is_small = is_small,
}

local shared = {
    name = "shared",
    template = "block.kc",
    parameters = { SIZE, { name = "threads", values = { 32, 64, 128 } } },
    allows = function(p, element, target)
        return p.size * (p.size + 1) // 2 * element.bytes <= target.shared_bytes
            and p.threads == math.max(target.wave, power_of_two_above(p.size))
    end,
    serves = up_to_size,
    is_small = function()
        return true
    end,
}

--- Every class and triangle, with a batch that fills the device and, on a GPU, one that does not; then the
--- blocked sizes.
---@param device {backend: string, units: integer}
---@return TuningShape[]
local function shapes(device)
    local list = {}
    for i, class in ipairs(CLASSES) do
        local full = math.min(device.units, 100) * (class.size <= 32 and 1000 or 100)
        local batches =
            { { batch = full, up_to = math.maxinteger }, { batch = device.units, up_to = 4 * device.units } }
        if device.backend == "host" then
            batches = { { batch = 2048 // class.size, up_to = math.maxinteger } }
        end
        for upper = 0, 1 do
            for position, batch in ipairs(batches) do
                list[#list + 1] = {
                    shape = { n = class.n, upper = upper, batch = batch.batch },
                    covers = {
                        n = { i > 1 and CLASSES[i - 1].size + 1 or 1, class.size },
                        upper = { upper, upper },
                        batch = { 1, batch.up_to },
                    },
                    fixed = { size = class.size },
                    quick = position == 1,
                }
            end
        end
    end
    local above = looking.shapes(device, CLASSES[#CLASSES].size + 1)
    return table.move(above, 1, #above, #list + 1, list)
end

local GENERIC, TYPED = "params uplo n data_type A lda other_type", "uplo n A lda"

return lists.merge(matrices.FAMILY, {
    routine = "potrf",
    doc = [[Cholesky factorisation in place: A = L L^H (HONE_LOWER) or A = U^H U (HONE_UPPER).

        The imaginary part of the diagonal is ignored. `info` has one int per matrix: 0, or the position k (from 1)
        of the first pivot that is not positive and finite. The leading k - 1 rows and columns then hold their
        factor, and the rest of the triangle is unspecified.]],
    arguments = {
        matrices.UPLO,
        { name = "n" },
        matrices.operand("a", "inout", "n", "stride"),
        matrices.INFO,
        { name = "batch" },
    },
    algorithms = {
        baseline,
        shared,
        thread,
        wave,
        looking.right_registers,
        looking.right_tiles,
        looking.left_registers,
        looking.left_tiles,
        tiled.tile(SIZE),
        tiled.panel(SIZE),
        tiled.capped_panel(SIZE),
    },
    baseline = { algorithm = "global", threads = 128 },
    shapes = shapes,
    flops = matrices.factorisation_flops,

    judge = matrices.judge("judge.c"),
    cases = "cases.lua",
    check = matrices.CHECK_OF_FACTORS,
    is_checkable = function(shape)
        return matrices.is_checkable(shape.n, shape.n)
    end,

    vendors = {
        { library = "rocsolver", has_wide_info = true },
        -- What hipsolverDnXpotrf calls. rocSOLVER exports it, but has it in no header.
        { library = "rocsolver", widths = { 64 }, suffix = "_info32", form = "plain" },
        { library = "hipsolver", name = "?potrfBatched", form = "batched", parameters = TYPED .. " info batch" },
        {
            library = "cusolver",
            name = "Xpotrf",
            parameters = GENERIC .. matrices.WORKSPACES,
            query = GENERIC .. matrices.NEEDS,
        },
        {
            library = "cusolver",
            name = "?potrf",
            parameters = TYPED .. " work work_elements info",
            query = TYPED .. " needed_elements",
        },
        { library = "cusolver", name = "?potrfBatched", form = "batched", parameters = TYPED .. " info batch" },
    },
})
