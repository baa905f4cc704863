-- Reads the arrays among a family's arguments, and adds the scalars that they imply.

local lists = require("generator.lists")
local value_types = require("generator.value_types")

local FIELDS = lists.words(
    [[name public direction type rows columns dimensions leading stride count range alignment indirect
    triangle unit_diagonal scaled_by content is_cleared is_required is_optional by_pointer_mode by_value bits identity
    real_if unchanged_in]]
)
local USUAL_RANGES = { int = { -100, 100 }, unsigned = { 0, 200 }, index = { -100, 100 } }
local LARGEST_HALF = 65504
local MAY_BE_COMPLEX = { element = true, scalar = true }

-- Released families may give these a range that they cannot hold.
local WRAP_ROUND = { byte = true, int = true, index = true }

-- As in runtime/routines/host_mode.c.
local MOST_BY_POINTER_MODE = 8

-- What a device's allocations have.
local WIDEST_ALIGNMENT = 256

local operands = {}

--- What an array may hold, in a workspace too.
operands.TYPES =
    lists.words("element scalar real half bfloat16 float double byte int8 uint8 int16 uint16 int unsigned index bytes")

--- Narrow integers take every value, so that a wrong sign shows.
---@param declared Declared
---@param type_name string
---@return number[]
local function read_range(declared, type_name)
    local held = value_types(type_name) or {}
    local range = declared:list("range", function(list, position)
        return list:get(position, "number")
    end, true)
    if range[1] and (#range ~= 2 or range[1] > range[2]) then
        declared:fail("range", "expected `range` to be { lowest, highest }")
    end
    local least, most = held.least or -LARGEST_HALF, held.most or LARGEST_HALF
    local is_limited = type_name == "half" or held.least and not WRAP_ROUND[type_name]
    if range[1] and is_limited and (range[1] < least or range[2] > most) then
        declared:fail("range", "the type %s holds only %d to %d", type_name, least, most)
    end
    return range[1] and range or USUAL_RANGES[type_name] or held.least and { least, most } or { -1, 1 }
end

--- The names of the words in which an input travels by value.
---@param declared Declared
---@param operand Argument
---@return string[]
local function read_bits(declared, operand)
    local bits, rows, words = declared:texts("bits"), declared.fields.rows or 1, {}
    for row = 1, rows do
        for _, part in ipairs(MAY_BE_COMPLEX[operand.type] and { "_re", "_im" } or { "" }) do
            words[#words + 1] = ("%s%s%s_bits"):format(operand.name, rows > 1 and row or "", part)
        end
    end
    if bits[1] and #bits ~= #words then
        declared:fail("bits", "expected %d names, one for each real number", #words)
    end
    return bits[1] and bits or words
end

---@param declared Declared
---@param operand Argument
local function read_pointer_mode(declared, operand)
    local rows = declared:get("rows", "count?") or 1
    local is_narrow = operand.type == "bytes" or (value_types(operand.type) or { bytes = 4 }).bytes < 4
    if rows > MOST_BY_POINTER_MODE or declared.fields.columns or is_narrow then
        declared:fail(
            "by_pointer_mode",
            "only up to %d numbers an item, of 32 bits or more, can follow the pointer mode",
            MOST_BY_POINTER_MODE
        )
    end
    operand.identity = declared:get("identity", "number?")
    local flag = declared:get("by_value", "name|boolean?")
    if operand.direction == "in" and flag ~= false then
        operand.value_flag = type(flag) == "string" and flag or operand.name .. "_by_value"
        operand.bits = read_bits(declared, operand)
    end
end

---@param declared Declared
---@return integer?
local function read_alignment(declared)
    local alignment = declared:get("alignment", "count?")
    if alignment and (alignment & alignment - 1 ~= 0 or alignment > WIDEST_ALIGNMENT) then
        declared:fail("alignment", "expected `alignment` to be a power of two, up to %d bytes", WIDEST_ALIGNMENT)
    elseif alignment and declared.fields.by_pointer_mode then
        declared:fail("alignment", "an array that follows the pointer mode is aligned only as its numbers are")
    end
    return alignment
end

--- Its extents are left to the caller, since they may name arguments that come later.
---@param declared Declared
---@param has_pointer_arrays boolean the family has the batched form
---@return Argument
function operands.read(declared, has_pointer_arrays)
    declared:only(FIELDS)
    for _, key in ipairs({ "rows", "columns", "triangle", "by_pointer_mode", "is_cleared" }) do
        if declared.fields.dimensions and declared.fields[key] then
            declared:fail(key, "an array with `dimensions` cannot have `%s` too", key)
        end
    end
    local type_name = declared:choice("type", operands.TYPES, "element")
    local indirect = declared:get("indirect", "name|boolean?")
    local content = declared:choice("content", { "opaque", "status" })
    ---@type Argument
    local operand = {
        name = declared.fields.name,
        direction = declared:choice("direction", { "in", "out", "inout" }),
        type = type_name,
        range = read_range(declared, assert(type_name)),
        alignment = read_alignment(declared),
        leading = declared:get("leading", "name?"),
        stride = declared:get("stride", "name?"),
        count = declared:get("count", "name?"),
        triangle = declared:get("triangle", "name?"),
        unit_diagonal = declared:get("unit_diagonal", "name?"),
        scaled_by = declared:get("scaled_by", "name?"),
        real_if = declared:get("real_if", "name?"),
        content = content,
        is_cleared = declared:get("is_cleared", "boolean?") or content == "status" or nil,
        is_required = declared:get("is_required", "boolean?"),
        by_pointer_mode = declared:get("by_pointer_mode", "boolean?"),
        unchanged_in = declared.fields.unchanged_in and declared:texts("unchanged_in", { "s", "d", "c", "z" }),
    }
    if operand.by_pointer_mode then
        read_pointer_mode(declared, operand)
    end
    if operand.is_cleared and (operand.direction ~= "out" or operand.stride or declared.fields.columns) then
        declared:fail("direction", "%s can be cleared only if it is an output with no gaps", operand.name)
    elseif content == "status" and (type_name ~= "int" or declared.fields.rows or declared.fields.dimensions) then
        declared:fail("content", "a status is one int for each item")
    end
    -- One that is staged from the host becomes strided while the others stay as they are.
    if has_pointer_arrays and operand.stride and indirect ~= false then
        operand.indirect = type(indirect) == "string" and indirect
            or operand.by_pointer_mode and "indirect_" .. operand.name
            or "indirect"
    end
    return operand
end

--- The scalars that no caller passes, but that kernels take.
---@param list Argument[]
---@return string[] names
function operands.implied(list)
    local implied = lists.extend(lists.pluck(list, "indirect"), lists.pluck(list, "value_flag"))
    for _, bits in ipairs(lists.pluck(list, "bits")) do
        lists.extend(implied, bits)
    end
    return lists.unique(implied)
end

return operands
