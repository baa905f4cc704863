-- Reads the text of one argument. Each reader gives nil and what it expected, if the text is not that.

local files = require("tuning_db.support.files")
local lists = require("generator.lists")
local read_npy_header = require("generator.families.npy")
local types = require("tuning_db.check.types")

local WORDS = { ["true"] = "1", ["false"] = "0" }

local values = {}

values.NUMBERS = "random, index, a number, a range such as 0..9, or a list such as 1,2,3"

---@param field NumberField|DataType
---@return string
local function expectation_of(field)
    if field.exponent_bits or field.is_boolean then
        return field.is_boolean and "true or false" or "a number"
    end
    return ("%s whole number of %d bits"):format(field.is_signed and "a" or "an unsigned", 8 * field.bytes)
end

--- Comparing as floats lets the 64-bit numbers just past a limit through, so the digits are compared there.
---@param digits string
---@param field NumberField|DataType
---@return boolean
local function fits(digits, field)
    local is_negative, bits = digits:find("^%-") ~= nil, field.is_boolean and 1 or 8 * field.bytes
    local magnitude = digits:gsub("^[+-]?0*", "")
    local most = field.is_signed and (1 << bits - 1) - (is_negative and 0 or 1)
        or is_negative and 0
        or ~(-2 << bits - 1)
    local limit = ("%x"):format(most)
    if magnitude:find("^[xX]") then
        magnitude = magnitude:lower():gsub("^x0*", "")
    else
        limit = most < 0 and ("%d%d"):format((most >> 1) // 5, most - (most >> 1) // 5 * 10) or tostring(most)
    end
    return #magnitude < #limit or #magnitude == #limit and magnitude <= limit
end

--- The result is for strtold.
---@param text string
---@param field NumberField|DataType
---@return string?
local function number(text, field)
    local enumerator = field.enumerators and field.enumerators[text:match("[^:]*$")]
    text = enumerator and tostring(enumerator) or WORDS[text] or text
    if field.exponent_bits then
        text = text:gsub("^([^xX]*[%d.])[fF]$", "%1")
        return (tonumber(text) or text:find("^[+-]?inf$") or text == "nan") and text or nil
    end
    local digits = text:match("^([+-]?%d+)[uUlL]*$") or text:match("^([+-]?0[xX]%x+)[uUlL]*$")
    return digits and fits(digits, field) and digits or nil
end

---@param text string
---@param held DataType
---@return string?
---@return string? expected
function values.number(text, held)
    local expected = held.enumerators and "one of " .. table.concat(lists.keys(held.enumerators), ", ")
    return number(text, held), expected or expectation_of(held)
end

--- The numbers are taken in the order in which they lie in the file, and a complex one counts as two.
---@param path string
---@param fields NumberField[] of an element
---@return Numbers?
---@return string? expected
local function stored_numbers(path, fields)
    local header, objection = read_npy_header(files.read(path))
    if not header or header.is_big_endian then
        return nil, ("a .npy file, but %s %s"):format(path, objection or "is big-endian")
    end
    local count = header.kind == "c" and 2 or 1
    local format = { offset = header.offset, bytes = header.element_bytes // count, is_signed = header.kind == "i" }
    format.exponent_bits = header.kind:find("[fc]") and types.EXPONENT_BITS[format.bytes]
    for _, extent in ipairs(header.shape) do
        count = count * extent
    end
    if format.exponent_bits and #lists.pluck(fields, "exponent_bits") < #fields then
        return nil, ("whole numbers, but %s has the dtype %s"):format(path, header.dtype)
    elseif not fields[1] or count % #fields ~= 0 then
        return nil, ("%d numbers for each element, but %s has %d"):format(#fields, path, count)
    end
    return { kind = "stored", path = path, format = format, elements = count // #fields }
end

--- The contents of an array. Every number must suit every field of its elements.
---@param text string
---@param element DataType
---@return Numbers?
---@return string? expected
function values.numbers(text, element)
    if text == "random" or text == "index" then
        return { kind = text == "random" and "usual" or "counting" }
    elseif text:find("%.npy$") then
        return stored_numbers(text, types.layout(element).fields)
    end
    local least, most = text:match("^(.-)%.%.(.*)$")
    local given = least and { least, most } or {}
    for word in (least and "" or text .. ","):gmatch("([^,]*),") do
        given[#given + 1] = word
    end
    for position, word in ipairs(given) do
        for _, field in ipairs(element.kind == "number" and { element } or types.layout(element).fields) do
            given[position] = number(word, field)
            if not given[position] then
                return nil, ("%s, where each is %s"):format(values.NUMBERS, expectation_of(field))
            end
        end
    end
    if least and (tonumber(given[1]) or math.huge) > (tonumber(given[2]) or -math.huge) then
        return nil, "a range from a lower to a higher number"
    end
    return { kind = least and "range" or "list", values = given }
end

--- A sum of products, as in n*m+1.
---@param text string
---@param known table<string, integer> the arguments that are whole numbers
---@return integer?
function values.length(text, known)
    local sum = 0.0
    for sign, term in ("+" .. text):gmatch("([+-])([^+-]*)") do
        local product = sign == "+" and 1.0 or -1.0
        for factor in (term .. "*"):gmatch("([^*]*)%*") do
            product = product * (known[factor] or tonumber(factor:match("^%d+$") or "") or 0 / 0)
        end
        sum = sum + product
    end
    return sum >= 0 and math.tointeger(sum) or nil
end

return values
