-- The element types, by their BLAS prefixes. h and b are f16 and bf16 in memory, and float in arithmetic. The
-- conversions only move their numbers, so their h stands for either.

---@class Element
---@field name string
---@field real "float"|"double"
---@field complex boolean
---@field bytes integer
---@field alignment integer
---@field stored? "half"|"bfloat16" the format of a 16-bit type's arrays

---@type table<string, Element>
return {
    h = { name = "h", real = "float", complex = false, bytes = 2, alignment = 2, stored = "half" },
    b = { name = "b", real = "float", complex = false, bytes = 2, alignment = 2, stored = "bfloat16" },
    s = { name = "s", real = "float", complex = false, bytes = 4, alignment = 4 },
    d = { name = "d", real = "double", complex = false, bytes = 8, alignment = 8 },
    c = { name = "c", real = "float", complex = true, bytes = 8, alignment = 4 },
    z = { name = "z", real = "double", complex = true, bytes = 16, alignment = 8 },
}
