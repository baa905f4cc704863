-- Checks the fields of an object from one of hone's own JSON files.

local lists = require("generator.lists")

---@param test fun(value: any): any
---@return fun(map: any): boolean
local function map_of(test)
    return function(map)
        for key, value in pairs(type(map) == "table" and map or { false }) do
            if type(key) ~= "string" or not test(value) then
                return false
            end
        end
        return true
    end
end

---@param value any
---@return boolean
local function is_integer(value)
    return type(value) == "number" and math.tointeger(value) ~= nil
end

--- A table of data may have made 8.0 of 8.
---@param value any
---@return any
local function as_integers(value)
    if type(value) ~= "table" then
        return value and math.tointeger(value)
    end
    local copy = {}
    for key, inner in pairs(value) do
        copy[key] = as_integers(inner)
    end
    return copy
end

---@type table<string, {expected: string, test: fun(value: any): any}>
local KINDS = {
    text = {
        expected = "text",
        test = function(value)
            return type(value) == "string"
        end,
    },
    word = {
        expected = "a name of letters, digits, _ and -",
        test = function(value)
            return type(value) == "string" and value:find("^[%w_-]+$")
        end,
    },
    backend = {
        expected = "hip, cuda or host",
        test = function(value)
            return value == "hip" or value == "cuda" or value == "host"
        end,
    },
    count = {
        expected = "a positive whole number",
        test = function(value)
            return is_integer(value) and value > 0 and value < 1 << 32
        end,
    },
    number = {
        expected = "a number",
        test = function(value)
            return type(value) == "number"
        end,
    },
    time = {
        expected = "a positive number",
        test = function(value)
            return type(value) == "number" and value > 0
        end,
    },
    boolean = {
        expected = "true or false",
        test = function(value)
            return type(value) == "boolean"
        end,
    },
    object = { expected = "an object", test = map_of(tostring) },
    shape = { expected = "whole numbers by name", test = map_of(is_integer) },
    ranges = {
        expected = "[lowest, highest] by name",
        test = map_of(function(range)
            return type(range) == "table" and is_integer(range[1]) and is_integer(range[2]) and range[1] <= range[2]
        end),
    },
}

local WHOLE = { count = true, shape = true, ranges = true }

local fields = {}

---@param name string
---@param list any
---@param schema table
---@return string?
local function mistake_in_list(name, list, schema)
    if type(list) ~= "table" or #list == 0 then
        return ('expected "%s" to be a list of objects'):format(name)
    end
    return lists.map(list, function(item)
        return fields.mistake(item, schema)
    end)[1]
end

--- A schema gives each field a kind, with ? if it may be absent, or the schema of the objects that it lists.
---@param object any
---@param schema table<string, string|table>
---@return string? mistake
function fields.mistake(object, schema)
    if type(object) ~= "table" then
        return "expected a JSON object"
    end
    return lists.map(lists.keys(schema), function(name)
        local wanted, value = schema[name], object[name]
        if type(wanted) == "table" then
            return mistake_in_list(name, value, wanted)
        end
        local kind = KINDS[wanted:match("%a+")]
        local is_right = value == nil and wanted:find("?", 1, true) or kind.test(value)
        return not is_right and ('expected "%s" to be %s'):format(name, kind.expected) or nil
    end)[1]
end

--- A copy of a right object, without the fields that the schema lacks.
---@param object table
---@param schema table<string, string|table>
---@return table
function fields.known(object, schema)
    local copy = {}
    for name, wanted in pairs(schema) do
        copy[name] = object[name]
        if type(wanted) == "table" then
            copy[name] = lists.map(object[name], function(item)
                return fields.known(item, wanted)
            end)
        elseif WHOLE[wanted:match("%a+")] then
            copy[name] = as_integers(object[name])
        end
    end
    return copy
end

return fields
