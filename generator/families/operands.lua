-- Reads the arrays among a family's arguments, and adds the scalars that they imply.

local lists = require("generator.lists")

local FIELDS =
    lists.words([[name public direction type rows columns leading stride count range indirect triangle content
    is_cleared is_required is_optional by_pointer_mode by_value bits identity real_if unchanged_in]])
local TYPES = lists.words("element real float double byte int index bytes")
local WHOLE_RANGES = { byte = { 0, 255 }, int = { -100, 100 }, index = { -100, 100 } }

-- As in runtime/routines/host_mode.c.
local MOST_BY_POINTER_MODE = 8

local operands = {}

---@param declared Declared
---@return number[]?
local function read_range(declared)
    local range = declared:list("range", function(list, position)
        return list:get(position, "number")
    end, true)
    if range[1] and (#range ~= 2 or range[1] > range[2]) then
        declared:fail("range", "expected `range` to be { lowest, highest }")
    end
    return range[1] and range
end

--- The names of the words in which an input travels by value.
---@param declared Declared
---@param operand Argument
---@return string[]
local function read_bits(declared, operand)
    local bits, rows, words = declared:texts("bits"), declared.fields.rows or 1, {}
    for row = 1, rows do
        for _, part in ipairs(operand.type == "element" and { "_re", "_im" } or { "" }) do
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
    if rows > MOST_BY_POINTER_MODE or declared.fields.columns or operand.type == "byte" or operand.type == "bytes" then
        declared:fail(
            "by_pointer_mode",
            "only up to %d numbers an item can follow the pointer mode",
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

--- Its extents are left to the caller, since they may name arguments that come later.
---@param declared Declared
---@param has_pointer_arrays boolean the family has the batched form
---@return Argument
function operands.read(declared, has_pointer_arrays)
    declared:only(FIELDS)
    local type_name, indirect = declared:choice("type", TYPES, "element"), declared:get("indirect", "name|boolean?")
    local content = declared:choice("content", { "opaque", "status" })
    ---@type Argument
    local operand = {
        name = declared.fields.name,
        direction = declared:choice("direction", { "in", "out", "inout" }),
        type = type_name,
        range = read_range(declared) or WHOLE_RANGES[type_name] or { -1, 1 },
        leading = declared:get("leading", "name?"),
        stride = declared:get("stride", "name?"),
        count = declared:get("count", "name?"),
        triangle = declared:get("triangle", "name?"),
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
    elseif content == "status" and (type_name ~= "int" or declared.fields.rows) then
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
