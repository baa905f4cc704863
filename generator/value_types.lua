-- What an argument of a family may hold.

---@class ValueType
---@field c string as a kernel names it
---@field in_header string as a public header names it
---@field bytes integer
---@field alignment integer also the bytes of each part of a complex number
---@field is_floating boolean
---@field exponent_bits? integer of a floating-point number
---@field least? integer this and the next of a whole number
---@field most? integer

---@param name string
---@param bytes integer
---@param exponent_bits integer
---@return ValueType
local function floating(name, bytes, exponent_bits)
    local held = { c = name, in_header = name, bytes = bytes, alignment = bytes, is_floating = true }
    held.exponent_bits = exponent_bits
    return held
end

---@param c string
---@param in_header string
---@param bytes integer
---@return ValueType
local function whole(c, in_header, bytes)
    local held = { c = c, in_header = in_header, bytes = bytes, alignment = bytes, is_floating = false }
    held.least = c:find("^unsigned") and 0 or -1 << 8 * bytes - 1
    held.most = held.least + (1 << 8 * bytes) - 1
    return held
end

local FIXED = {
    half = floating("hone_half", 2, 5),
    bfloat16 = floating("hone_bfloat16", 2, 8),
    float = floating("float", 4, 8),
    double = floating("double", 8, 11),
    byte = whole("unsigned char", "unsigned char", 1),
    int8 = whole("signed char", "int8_t", 1),
    uint8 = whole("unsigned char", "uint8_t", 1),
    int16 = whole("short", "int16_t", 2),
    uint16 = whole("unsigned short", "uint16_t", 2),
    int = whole("int", "int", 4),
    unsigned = whole("unsigned", "unsigned", 4),
    index = whole("i64", "int64_t", 8),
}

local FOLLOWS_ELEMENT = { element = true, scalar = true, real = true }

--- nil for a type whose size only its family's problem knows.
---@param name? string
---@param element? Element needed for the types "element", "scalar" and "real"
---@return ValueType?
return function(name, element)
    if not (element and FOLLOWS_ELEMENT[name]) then
        return FIXED[name]
    elseif name == "element" and element.stored then
        return FIXED[element.stored]
    end
    local part, is_complex = FIXED[element.real], element.complex and name ~= "real"
    return {
        c = name == "real" and "real" or "scalar",
        in_header = is_complex and ("hone_%s_complex"):format(element.real) or element.real,
        bytes = is_complex and 2 * part.bytes or part.bytes,
        alignment = part.bytes,
        is_floating = true,
        exponent_bits = part.exponent_bits,
    }
end
