-- What the conversions share. The format, the order, the base and the widths of indices are all run-time arguments,
-- and type h serves both 16-bit formats. Their functions take structs, and so are handwritten, in library/.

--- Short and long rows, with memory running along them and across them.
---@param device {backend: string, units: integer}
---@return TuningShape[]
local function shapes(device)
    local any = math.maxinteger
    if device.backend == "host" then
        local shape = { m = 40, n = 100, row_major = 1 }
        return { { shape = shape, covers = { m = { 0, any } }, fixed = {}, quick = true } }
    end
    local list, elements = {}, device.units >= 64 and 1 << 23 or 1 << 21
    for row_major = 0, 1 do
        for _, length in ipairs({ { n = 64, covers = { 0, 256 } }, { n = 8192, covers = { 257, any } } }) do
            list[#list + 1] = {
                shape = { m = elements // length.n, n = length.n, row_major = row_major },
                covers = { n = length.covers, row_major = { row_major, row_major } },
                fixed = {},
                quick = true,
            }
        end
    end
    return list
end

--- The host builds the whole matrix before it knows how much device memory that takes.
---@param shape Shape
---@return boolean
local function is_checkable(shape)
    return shape.m <= (1 << 28) // shape.n
end

---@param name string
---@return table
local function hidden(name)
    return { name = name, is_hidden = true }
end

--- In the order of the enum in library/matrices.h.
---@param dense "in"|"inout"
---@param sparse "in"|"inout"
---@param more (string|table)[]
---@return table[]
local function arguments(dense, sparse, more)
    local list = {
        { name = "m" },
        { name = "n" },
        { name = "row_major", choice = "flag" },
        "ld",
        { name = "dense", direction = dense, type = "bytes" },
        "layout",
        "base",
        "wide_offsets",
        "wide_indices",
        { name = "offsets", direction = sparse, type = "bytes" },
        { name = "indices", direction = sparse, type = "bytes" },
        { name = "values", direction = sparse, type = "bytes" },
        "block",
    }
    return lists.map(lists.extend(list, more), function(argument)
        return type(argument) == "string" and hidden(argument) or argument
    end)
end

---@param conversion {dense: "in"|"inout", sparse: "in"|"inout", more: (string|table)[]}
---@param own table the rest of the family
---@return table
return function(conversion, own)
    return lists.merge({
        types = { "h", "s", "d", "c", "z" },
        convention = "lapack",
        declarations = "../sparse/library/conversions.h.in",
        arguments = arguments(conversion.dense, conversion.sparse, conversion.more),
        shapes = shapes,
        -- The dense matrix, and a fifth of it as values with 32-bit indices.
        bytes = function(size, element)
            return size.m * size.n * (6 * element.bytes + 4) // 5
        end,

        judge = lists.map({ "conversions", "far_corner", "sparse_reference", "sparse_samples" }, function(name)
            return "../sparse/judge/" .. name .. ".c"
        end),
        cases = "../sparse/cases.lua",
        is_checkable = is_checkable,
    }, own)
end
