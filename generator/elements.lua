-- The element types, by their BLAS prefixes. h is any 16-bit format; kernels only move it.

---@class Element
---@field name string
---@field real "float"|"double"
---@field complex boolean
---@field bytes integer
---@field alignment integer

---@type table<string, Element>
return {
    h = { name = "h", real = "float", complex = false, bytes = 2, alignment = 2 },
    s = { name = "s", real = "float", complex = false, bytes = 4, alignment = 4 },
    d = { name = "d", real = "double", complex = false, bytes = 8, alignment = 8 },
    c = { name = "c", real = "float", complex = true, bytes = 8, alignment = 4 },
    z = { name = "z", real = "double", complex = true, bytes = 16, alignment = 8 },
}
