-- How much memory a shape takes.

local lists = require("generator.lists")
local sizes = require("generator.families.sizes")
local value_types = require("generator.value_types")

-- The host holds only a few items of a batch: as inputs, as results, and as results that have passed.
local HOST_ITEMS, HOST_COPIES = 12, 3

-- A user's reference, and a judge that lays the operands out itself, add copies of their own.
local MOST_HOST_COPIES = 5

local footprint = {}

---@param family Family
---@param shape Shape
---@return integer
local function items_of(family, shape)
    return math.max(shape[family.batch] or 1, 1)
end

--- What a call must move for each item of its batch.
---@param family Family
---@param shape Shape
---@param element Element
---@return integer bytes
function footprint.of_item(family, shape, element)
    return sizes.bytes(family, shape, element) // items_of(family, shape)
end

--- About what a worker holds of the host's memory while it times the shape.
---@param family Family
---@param shape Shape
---@param element Element
---@return integer bytes
function footprint.on_host(family, shape, element)
    local items = items_of(family, shape)
    local held_items = math.min(items, HOST_ITEMS)
    if not (family.is_built_in and lists.pluck(family.arguments, "columns")[1]) then
        return MOST_HOST_COPIES * held_items * footprint.of_item(family, shape, element)
    end
    -- A long vector is folded, so only matrices count.
    local matrices = sizes.total(family.arguments, shape, function(operand)
        return operand.rows and assert(value_types(operand.type, element)).bytes or 0
    end)
    local has_empty_operand = matrices ~= matrices
    return has_empty_operand and 0 or math.ceil(HOST_COPIES * held_items * matrices / items)
end

return footprint
