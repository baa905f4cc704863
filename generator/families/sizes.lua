-- What follows from the sizes of a call of a family.

local choices = require("generator.families.choices")
local formula = require("generator.formula")
local lists = require("generator.lists")
local value_types = require("generator.value_types")

-- An element counts for as much as this many operations, or bytes.
local FLOPS_PER_ELEMENT, BYTES_PER_ELEMENT = 32, 16

--- A family, or one of its kernels. A family's formulas are those of its first type.
---@alias Sized {arguments: Argument[], flops?: Formula, bytes?: Formula}

local sizes = {}

--- What the host executor gets through in a fraction of a second.
sizes.HOST_WORK = 1 << 20

---@param arguments Argument[]
---@param steps Formula
---@param shape Shape
---@return number
function sizes.evaluate(arguments, steps, shape)
    return formula.evaluate(
        steps,
        lists.map(arguments, function(argument)
            return shape[argument.name] or 0
        end)
    )
end

--- The rows, columns and items of an operand.
---@param arguments Argument[]
---@param operand Argument
---@param shape Shape
---@return number, number, number
function sizes.extents(arguments, operand, shape)
    local extents = lists.map({ "rows", "columns", "count" }, function(key)
        local given = operand[key]
        if type(given) ~= "string" or shape[given] then
            return 0.0 + (shape[given] or given or 1)
        end
        local steps = assert(lists.find(arguments, "name", given)).formula
        return steps and sizes.evaluate(arguments, steps, shape) or 1.0
    end)
    return extents[1], extents[2], extents[3]
end

--- Of an operand that is declared in C's order.
---@param arguments Argument[]
---@param operand Argument
---@param shape Shape
---@return integer[]?
function sizes.dimensions(arguments, operand, shape)
    return operand.dimensions
        and lists.map(operand.dimensions, function(steps)
            return math.floor(sizes.evaluate(arguments, steps, shape))
        end)
end

--- Whether it is an operand, and not an optional one that the shape leaves out.
---@param argument Argument
---@param shape Shape
---@return boolean
function sizes.is_present(argument, shape)
    return argument.direction ~= nil and not (argument.presence and (shape[argument.presence] or 0) == 0)
end

--- Sums something over the operands.
---@param arguments Argument[]
---@param shape Shape
---@param per_element fun(operand: Argument): number
---@return number sum NaN if an operand would be empty
function sizes.total(arguments, shape, per_element)
    local sum = 0.0
    for _, operand in ipairs(arguments) do
        if sizes.is_present(operand, shape) then
            local rows, columns, count = sizes.extents(arguments, operand, shape)
            sum = sum + (rows >= 1 and columns >= 1 and rows * columns * count * per_element(operand) or 0 / 0)
        end
    end
    return sum
end

---@return integer
local function one()
    return 1
end

--- A measure of how long a call takes, in elements; infinite if these sizes leave an operand empty.
---@param sized Sized
---@param shape Shape
---@return number
function sizes.work(sized, shape)
    local elements = sizes.total(sized.arguments, shape, one)
    local flops = sized.flops and sizes.evaluate(sized.arguments, sized.flops, shape) or 0
    local bytes = sized.bytes and sizes.evaluate(sized.arguments, sized.bytes, shape) or 0
    return elements == elements and math.max(elements, flops / FLOPS_PER_ELEMENT, bytes / BYTES_PER_ELEMENT)
        or math.huge
end

--- The least that a call must move: what the family says, or else each operand's elements, twice if it is updated.
---@param family Family
---@param shape Shape
---@param element Element
---@return integer
function sizes.bytes(family, shape, element)
    local steps = family.in_type[element.name].bytes
    local function per_element(operand)
        local rows = operand.triangle and sizes.extents(family.arguments, operand, shape)
        local passes = (operand.direction == "inout" and 2 or 1) * (rows and (rows + 1) / (2 * rows) or 1)
        return (value_types(operand.type, element) or { bytes = 0 }).bytes * passes
    end
    local bytes = steps and sizes.evaluate(family.arguments, steps, shape)
        or sizes.total(family.arguments, shape, per_element)
    return math.floor(bytes + 0.5)
end

---@param family Family
---@param shape Shape
---@param element Element
---@return number
function sizes.flops(family, shape, element)
    local steps = family.in_type[element.name].flops
    return steps and sizes.evaluate(family.arguments, steps, shape) or 0
end

--- The nearest value that a size may have, upwards if there is a choice.
---@param size Argument
---@param value integer
---@param serves? Ranges
---@return integer
function sizes.fit(size, value, serves)
    local limits, range = assert(size.limits), serves and serves[size.name] or { 1, math.maxinteger }
    local highest = math.min(limits.most, range[2] // limits.multiple * limits.multiple)
    return math.min(highest, -(-math.max(value, limits.least, range[1]) // limits.multiple) * limits.multiple)
end

--- Halves the largest sizes until the call is within a limit of work, as far as they allow.
---@param sized Sized
---@param shape Shape
---@param most_work number
---@param serves? Ranges
---@return Shape
function sizes.shrink(sized, shape, most_work, serves)
    local smaller, largest = nil, 0
    for _, size in ipairs(sizes.work(sized, shape) > most_work and sized.arguments or {}) do
        local value = size.limits and shape[size.name] or 0
        local half = value > largest and lists.merge(shape, { [size.name] = sizes.fit(size, value // 2, serves) })
        if half and half[size.name] < value and sizes.work(sized, half) < math.huge then
            smaller, largest = half, value
        end
    end
    return smaller and sizes.shrink(sized, smaller, most_work, serves) or lists.merge(shape)
end

--- Why the library would refuse these sizes.
---@param sized Sized
---@param shape Shape
---@return string? objection
---@return string? name of the size at fault
function sizes.objection(sized, shape)
    for _, size in ipairs(sized.arguments) do
        local value, limits = shape[size.name], size.limits
        if (limits or size.choice) and not value then
            return ("%s is missing"):format(size.name), size.name
        elseif size.choice and not size.choice.options[value + 1] then
            return ("%s is %d; expected %s"):format(size.name, value, choices.positions(size.choice)), size.name
        elseif limits and value == 0 and limits.least == 0 then
            return ("%s is 0, so no kernel would run"):format(size.name), size.name
        elseif limits and sizes.fit(size, value) ~= value then
            local expected = value < limits.least and "at least " .. limits.least
                or value > limits.most and "at most " .. limits.most
                or "a multiple of " .. limits.multiple
            return ("%s is %d; expected %s"):format(size.name, value, expected), size.name
        elseif size.bounds and sizes.evaluate(sized.arguments, size.formula, shape) < 0 then
            local given = shape[size.bounds]
            local most = given + sizes.evaluate(sized.arguments, size.formula, shape)
            return ("%s is %d; expected at most %d"):format(size.bounds, given, most), size.bounds
        end
    end
    if sizes.work(sized, shape) >= 2 ^ 56 then
        return ("at %s an array would be empty, or more than memory can hold"):format(lists.assignments(shape))
    end
end

--- A number as the eight bytes of an argument.
---@param held ValueType
---@param number number
---@return integer
function sizes.bits(held, number)
    if held.is_floating and held.bytes == 2 then
        -- A float whose exponent has the same bias, cut down to 16 bits.
        local dropped = 8 + held.exponent_bits
        local single = ("<I4"):unpack(("<f"):pack(math.abs(number) * 2.0 ^ ((1 << held.exponent_bits - 1) - 128)))
        return (number < 0 and 0x8000 or 0) | single + (1 << dropped - 1) >> dropped
    end
    return held.is_floating and ("<i8"):unpack((held.alignment == 4 and "<fxxxx" or "<d"):pack(number))
        or math.floor(number)
end

--- The eight bytes of every argument but the operands and the derived extents.
---@param arguments Argument[]
---@param element Element
---@param values Shape with the leading dimensions and strides, and any numbers that are not their `value`
---@return integer[]
function sizes.slots(arguments, element, values)
    return lists.map(arguments, function(argument)
        if argument.value then
            return sizes.bits(assert(value_types(argument.type, element)), values[argument.name] or argument.value)
        end
        return values[argument.name] or 0
    end)
end

return sizes
