-- The size classes for which the LU families compile their small algorithms, and the batches at which they are timed.

local matrices = import("../solver/matrices.lua")

local ANY = math.maxinteger

-- The n at which a class is timed, where that is not its largest.
local TIMED_AT = { [56] = 50 }

-- A batch of fewer large matrices is tuned like one.
local MANY = 16

-- A tiny system may have as many right-hand sides as unknowns, and still count as having few.
local FEW_SIDES, MOST_SQUARE_SIDES = 4, 16

local classes = {}

classes.SIZE = { name = "size", values = { 3, 4, 6, 8, 16, 24, 32, 56, 64, 96, 128 } }

classes.LARGEST = classes.SIZE.values[#classes.SIZE.values]

--- No block holds a panel of more rows in its registers.
classes.TALLEST = 2048

---@class Class orders and batches that one winner serves
---@field n integer at which it is timed
---@field orders integer[] the lowest and the highest
---@field batch integer at which it is timed
---@field batches integer[]
---@field size? integer of the algorithms that are compiled for it
---@field quick boolean

--- So many matrices of an order fill the device.
---@param device {backend: string, units: integer}
---@param n integer
---@return integer
function classes.full_batch(device, n)
    local per_unit = n <= 4 and 10000 or n <= 32 and 1000 or n <= 64 and 100 or n <= 128 and 20 or n <= 256 and 5 or 2
    return device.backend == "host" and math.max(1, 256 // n) or math.min(device.units, 100) * per_unit
end

--- The small classes, each for any batch. The host has only one.
---@param device {backend: string, units: integer}
---@return Class[]
function classes.small(device)
    local low = 1
    return lists.map(device.backend == "host" and { 8 } or classes.SIZE.values, function(size)
        local n, orders = TIMED_AT[size] or size, { low, size }
        low = size + 1
        local batch, quick = classes.full_batch(device, n), lists.has({ 3, 8, 16, 32, 56, 64, 128 }, size)
        return { n = n, orders = orders, batch = batch, batches = { 1, ANY }, size = size, quick = quick }
    end)
end

--- Bands from the order `low` on, for many matrices and for a few. The host has none.
---@param device {backend: string, units: integer}
---@param low integer
---@param of_many integer[][] as matrices.bands takes them
---@param of_few integer[][]
---@return Class[]
function classes.large(device, low, of_many, of_few)
    local list = {}
    for _, entries in ipairs(device.backend == "host" and {} or { of_many, of_few }) do
        local is_many = entries == of_many
        for _, band in ipairs(matrices.bands(low, entries)) do
            list[#list + 1] = {
                n = band.n,
                orders = { band.low, band.high },
                batch = is_many and math.max(classes.full_batch(device, band.n), MANY) or 1,
                batches = is_many and { MANY, ANY } or { 1, MANY - 1 },
                quick = false,
            }
        end
    end
    return list
end

--- A class as an entry of a family's `shapes`.
---@param class Class
---@param shape? Shape further sizes
---@param covers? Ranges of those
---@return table
function classes.tuning(class, shape, covers)
    return {
        shape = lists.merge({ n = class.n, batch = class.batch }, shape or {}),
        covers = lists.merge({ n = class.orders, batch = class.batches }, covers or {}),
        fixed = { size = class.size },
        quick = class.quick,
    }
end

--- For a family that solves: the small classes with a few right-hand sides, which are timed as one. A team of lanes
--- takes them one after another, so more of them are left to trsm.
---@param device {backend: string, units: integer}
---@param shape? Shape further sizes
---@return table[]
function classes.with_few_sides(device, shape)
    return lists.map(classes.small(device), function(class)
        local most = class.size <= MOST_SQUARE_SIDES and math.max(class.size, FEW_SIDES) or FEW_SIDES
        return classes.tuning(class, lists.merge(shape or {}, { nrhs = 1 }), { nrhs = { 1, most } })
    end)
end

return classes
