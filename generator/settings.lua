-- The value of a parameter, as C and as a part of a variant's name.

local lists = require("generator.lists")

---@alias Setting number|string|boolean

-- What a pack has room for.
local LONGEST_NAME = 95

local settings = {}

--- The significant digits that it takes to write a number exactly.
---@param number number
---@return integer
function settings.digits(number)
    local digits = 1
    while digits < 17 and tonumber(("%." .. digits .. "g"):format(number)) ~= number do
        digits = digits + 1
    end
    return digits
end

--- A truth is 1 or 0, and a fraction has all its digits and a point or an exponent.
---@param value Setting
---@return string
function settings.literal(value)
    if type(value) == "boolean" then
        return value and "1" or "0"
    elseif math.type(value) == "float" and tonumber(tostring(value)) ~= value then
        local text = ("%." .. settings.digits(value --[[@as number]]) .. "g"):format(value)
        return text:find("[.e]") and text or text .. ".0"
    end
    return tostring(value)
end

--- As a family's file would have it.
---@param value Setting
---@return string
function settings.shown(value)
    return type(value) == "number" and settings.literal(value) or ("%q"):format(value)
end

--- In small letters and digits: -0.5 is m0p5.
---@param value Setting
---@return string label
---@return boolean is_exact no other value of its kind has that label
local function label_of(value)
    if type(value) == "string" then
        local label = value:lower():gsub("[^a-z0-9]", "")
        return label, label == value and label ~= ""
    end
    return (settings.literal(value):gsub("%p", { ["-"] = "m", ["."] = "p", ["+"] = "" })), true
end

---@param parameter Parameter
---@param value Setting
---@return string long its part of a name, with the parameter's own
---@return string short without
---@return boolean is_exact
local function parts_of(parameter, value)
    local label, is_exact = label_of(value)
    local short = label ~= "" and "_" .. label or ""
    return "_" .. parameter.name:lower() .. (type(value) == "string" and short or label), short, is_exact
end

--- It has the parameters' names and values, or where that is too long only the values, or else only a hash of them.
--- The hash also tells apart texts that differ in what a name cannot hold. No other variant has a say in it.
---@param stem string
---@param parameters Parameter[]
---@param values Parameters
---@param sources Sources
---@return string
function settings.name(stem, parameters, values, sources)
    local long, short, is_exact = stem, stem, true
    for _, parameter in ipairs(parameters) do
        local long_part, short_part, is_part_exact = parts_of(parameter, values[parameter.name])
        long, short, is_exact = long .. long_part, short .. short_part, is_exact and is_part_exact
    end
    local hash = ""
    if not is_exact or #short > LONGEST_NAME then
        local literals = lists.map(parameters, function(parameter)
            return parameter.name .. "=" .. settings.literal(values[parameter.name])
        end)
        hash = ("_%012x"):format(assert(sources.origin.hash)(table.concat(literals, "\n")) >> 16)
    end
    local room = LONGEST_NAME - #hash
    return (#long <= room and long or #short <= room and short or stem) .. hash
end

--- The values that give a name, unless it has only their hash.
---@param name string
---@param stem string
---@param parameters Parameter[]
---@param sources Sources
---@return Parameters?
function settings.of_name(name, stem, parameters, sources)
    local values = {}
    ---@param position integer of the first parameter that is still open
    ---@param spelt string the name so far
    ---@param form integer among the results of `parts_of`
    ---@return boolean
    local function complete(position, spelt, form)
        local parameter = parameters[position]
        if name:sub(1, #spelt) ~= spelt then
            return false
        elseif not parameter then
            return settings.name(stem, parameters, values, sources) == name
        end
        for _, value in ipairs(parameter.values) do
            values[parameter.name] = value
            if complete(position + 1, spelt .. select(form, parts_of(parameter, value)), form) then
                return true
            end
        end
        return false
    end
    return (complete(1, stem, 1) or complete(1, stem, 2)) and values or nil
end

return settings
