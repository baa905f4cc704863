-- Turns the Arguments of a T1 file into those of a family, and into what its kernel takes.

local Expression = require("tuning_db.families.t1.expression")
local family_arguments = require("generator.families.arguments")
local lists = require("generator.lists")
local value_types = require("generator.value_types")

-- An array of a type that is not listed here has the same name for it.
local IN_ARRAYS =
    { bool = "uint8", int32 = "int", uint32 = "unsigned", int64 = "index", uint64 = "index", custom = "byte" }
local IN_TAKES = { int32 = "int", uint32 = "unsigned", int64 = "index", uint64 = "size_t" }

local TYPES = lists.words("bool int8 uint8 int16 uint16 int int32 uint32 int64 uint64 custom")
for _, name in ipairs({ "half", "float", "double" }) do
    for _, width in ipairs({ "", 2, 4, 8, 16 }) do
        table.insert(TYPES, name .. width)
    end
end

local DIRECTIONS = { ReadOnly = "in", WriteOnly = "out", ReadWrite = "inout" }
local MOST_ALIGNMENT = 16

---@class T1Arguments
---@field list table[] as a family file has them
---@field takes any[]
---@field constants table<string, string>
---@field locals {size: Expression, bytes: integer}[] arrays in dynamic shared memory

--- An array is the same in all variants, so a parameter stands for the list of its values, or for its only one.
---@param member Member
---@param problem T1Problem
---@return Expression
---@return table<string, any> values
local function for_all_variants(member, problem)
    local values = lists.merge(problem.constants)
    for _, parameter in ipairs(problem.parameters) do
        values[parameter.name] = parameter.values[2] ~= nil and parameter.values or parameter.values[1]
    end
    return Expression.of(member, problem.names), values
end

---@param member Member an argument
---@return string type_name of its numbers, as T1 has it
---@return integer width how many of them an item has
local function read_type(member)
    local type_name = member:get("Type"):choice(TYPES)
    local floating, width = type_name:match("^([hfd]%l+)(%d+)$")
    if type_name == "custom" then
        return type_name, Expression.of(member:get("TypeSize"), {}):count({})
    end
    return floating or type_name, math.tointeger(width) or 1
end

--- Its FillValue, if it has one.
---@param member Member
---@param problem T1Problem
---@return number?
---@return boolean is_random
local function read_fill(member, problem)
    local kind, given = member:get("FillType"), member:get("FillValue")
    local way = kind:choice(lists.words("Constant Random Generator Script BinaryRaw BinaryHDF"), "Constant")
    if way ~= "Constant" and way ~= "Random" then
        local cause = way:find("^Binary") and "reads no such data" or "runs no code from a T1 file"
        kind:fail("%s is %s, but hone %s; make it Constant or Random", kind.name, way, cause)
    elseif given.value == nil then
        return nil, way == "Random" or kind.value == nil
    end
    local expression, values = for_all_variants(given, problem)
    local value = expression:value(values)
    value = value == true and 1 or value == false and 0 or value
    if type(value) ~= "number" then
        given:refuse("a number")
    end
    return value, way == "Random"
end

--- Random numbers lie between 0 and the FillValue.
---@param member Member
---@param problem T1Problem
---@param type_name string
---@return number[]?
local function read_range(member, problem, type_name)
    local value, is_random = read_fill(member, problem)
    if not is_random then
        return { value or 0, value or 0 }
    elseif value and value ~= 0 then
        return { math.min(0, value), math.max(0, value) }
    end
    local is_fraction = value_types(IN_ARRAYS[type_name] or type_name).is_floating
    return (is_fraction or type_name == "bool") and { 0, 1 } or { 0, 100 }
end

---@param member Member
---@param problem T1Problem
---@param is_symbol boolean
---@return table array
local function read_array(member, problem, is_symbol)
    local type_name, width = read_type(member)
    local array, size = { type = IN_ARRAYS[type_name] or type_name, rows = width }, member:get("Size")
    if size.value ~= nil or not is_symbol then
        local expression, values = for_all_variants(size, problem)
        array.rows = math.floor(1.0 * width * expression:count(values, math.floor))
    end
    local access = member:get("AccessType"):choice(lists.keys(DIRECTIONS), is_symbol and "ReadOnly" or "ReadWrite")
    array.direction = DIRECTIONS[access]
    array.range = array.direction ~= "out" and read_range(member, problem, type_name) or nil
    local bytes = width * assert(value_types(array.type)).bytes
    array.alignment = width > 1 and math.min(bytes & -bytes, MOST_ALIGNMENT) or nil
    return array
end

--- A whole number is most often a size, which the arrays and the grid do not follow. So no caller may change it.
---@param member Member
---@param problem T1Problem
---@return table? number of the family
---@return table? literal that the kernel takes
local function read_scalar(member, problem)
    local type_name, width = read_type(member)
    local value = read_fill(member, problem) or member:get("FillValue"):required()
    if width > 1 or type_name == "half" or type_name == "custom" then
        member:get("Type"):refuse("a truth, a whole number, a float or a double, since it is a Scalar")
    elseif type_name == "float" or type_name == "double" then
        return { type = type_name, value = value, values = { value } }
    elseif not math.tointeger(value) then
        member:get("FillValue"):refuse("a whole number")
    end
    return nil, { value = math.tointeger(value), type = IN_TAKES[type_name] or type_name }
end

--- Its own name if a C function can have that, and otherwise one from its place.
---@param member Member
---@param position integer
---@param earlier table[]
---@return string
local function name_of(member, position, earlier)
    local name = member:get("Name"):text("")
    local is_free = #name <= 23 and name:find("^%a[%w_]*$") and not name:find("^argument%d+$") and name ~= "NULL"
    return is_free and not family_arguments.is_reserved(name) and not lists.find(earlier, "name", name) and name
        or "argument" .. position
end

--- Kernel Tuner's MemType copies an array into the variable of its name, and passes it too.
---@param member Member
---@param problem T1Problem
---@return boolean
local function is_also_constant(member, problem)
    local kind, name = member:get("MemType"), member:get("Name"):text("")
    if kind.value ~= "Constant" then
        return false
    elseif not problem.code:find("__constant__[^;(]-%f[%w_]" .. name:gsub("%p", "%%%0") .. "%f[^%w_]") then
        problem.note(kind, "%s is not used: the kernel's file has no __constant__ called %s", kind.name, name)
        return false
    end
    return true
end

---@param kernel Member
---@param problem T1Problem
---@param sizes table[] the family's first arguments
---@return T1Arguments
return function(kernel, problem, sizes)
    local read = { list = lists.extend({}, sizes), takes = {}, constants = {}, locals = {} }
    for position, member in ipairs(kernel:get("Arguments"):required():items()) do
        local memory = member:get("MemoryType"):choice({ "Scalar", "Vector", "Local", "Symbol" })
        local name, argument, literal = name_of(member, position, read.list), nil, nil
        if memory == "Local" then
            local type_name, width = read_type(member)
            local bytes = width * assert(value_types(IN_ARRAYS[type_name] or type_name)).bytes
            table.insert(read.locals, { size = Expression.of(member:get("Size"), problem.names), bytes = bytes })
        elseif memory == "Scalar" then
            argument, literal = read_scalar(member, problem)
        else
            argument = read_array(member, problem, memory == "Symbol")
            if memory == "Symbol" or is_also_constant(member, problem) then
                read.constants[member:get("Name"):text()], argument.direction = name, "in"
            end
        end
        read.list[#read.list + 1] = argument and problem.placed(member, lists.merge(argument, { name = name }))
        read.takes[#read.takes + 1] = literal or argument and memory ~= "Symbol" and name or nil
    end
    return read
end
