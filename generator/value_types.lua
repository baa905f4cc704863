-- What an argument of a family may hold.

---@class ValueType
---@field c string as a kernel names it
---@field in_header string as a public header names it
---@field bytes integer
---@field alignment integer also the bytes of each part of a complex number
---@field is_floating boolean

local FIXED = {
    float = { c = "float", in_header = "float", bytes = 4, alignment = 4, is_floating = true },
    double = { c = "double", in_header = "double", bytes = 8, alignment = 8, is_floating = true },
    byte = { c = "unsigned char", in_header = "unsigned char", bytes = 1, alignment = 1, is_floating = false },
    int = { c = "int", in_header = "int", bytes = 4, alignment = 4, is_floating = false },
    index = { c = "i64", in_header = "int64_t", bytes = 8, alignment = 8, is_floating = false },
}

--- nil for a type whose size only its family's problem knows.
---@param name? string
---@param element Element
---@return ValueType?
return function(name, element)
    if name ~= "element" and name ~= "real" then
        return FIXED[name]
    end
    return {
        c = name == "element" and "scalar" or "real",
        in_header = name == "element" and element.complex and ("hone_%s_complex"):format(element.real) or element.real,
        bytes = name == "element" and element.bytes or element.alignment,
        alignment = element.alignment,
        is_floating = true,
    }
end
