-- The size classes for which the eigensolver's algorithms are compiled, and the shapes at which they are timed.

local matrices = import("../solver/matrices.lua")

local SIZES = { 2, 3, 4, 6, 8, 12, 16, 24, 32, 50, 64, 96, 128 }
local QUICK = { 3, 8, 16, 32, 50, 64, 128 }

-- Stands for all orders above the classes.
local LARGE_ORDER = 192

-- From this class on, a batch that leaves compute units idle is timed too, with so many matrices.
local LEAST_SIZE_WITH_FEW, FEW_MATRICES = 50, 8

local classes = {}

--- The parameter of an algorithm that has the classes from one size to another.
---@param smallest integer
---@param largest integer
---@return Parameter
function classes.size(smallest, largest)
    local values = lists.filter(SIZES, function(size)
        return size >= smallest and size <= largest
    end)
    return { name = "size", values = values }
end

---@param p table
---@return Ranges
function classes.up_to_size(p)
    return { n = { 1, p.size } }
end

--- The narrower range of batches lets this shape's winner go before that of its class.
---@param class table a shape to tune
---@param units integer
---@return table
local function with_few_matrices(class, units)
    return lists.merge(class, {
        shape = lists.merge(class.shape, { batch = math.min(FEW_MATRICES, units) }),
        covers = lists.merge(class.covers, { batch = { 1, units } }),
        quick = false,
    })
end

--- Each is timed with vectors, and its winner serves both triangles, and calls without vectors.
---@param device {backend: string, units: integer}
---@return table[]
function classes.shapes(device)
    local list, low, on_host = {}, 1, device.backend == "host"
    local function add(n, per_unit, high, more)
        local batch = on_host and 32 or math.min(device.units, 100) * per_unit
        local shape = { vectors = 1, upper = 0, n = n, batch = batch }
        list[#list + 1] = lists.merge({ shape = shape, covers = { n = { low, high } } }, more)
        low = high + 1
    end
    for _, size in ipairs(on_host and { 3, 8 } or SIZES) do
        add(size, size <= 32 and 100 or 5, size, { fixed = { size = size }, quick = lists.has(QUICK, size) })
    end
    if not on_host then
        local large = lists.filter(list, function(class)
            return class.fixed.size >= LEAST_SIZE_WITH_FEW
        end)
        for _, class in ipairs(large) do
            list[#list + 1] = with_few_matrices(class, device.units)
        end
        add(LARGE_ORDER, 1, matrices.LARGEST_ORDER, { quick = false })
    end
    return list
end

return classes
