-- What the conversions share. The format, the order, the base and the widths of indices are all run-time arguments,
-- and type h serves both 16-bit formats. Their functions take structs, and so are handwritten, in library/.

local CSR, COO, PAIRS, ELL, _, COUNTS = table.unpack(import("layouts.lua"))

---@class Conversion
---@field dense "in"|"inout"
---@field sparse "in"|"inout"
---@field more (string|table)[] its own arguments
---@field tunes_coo? boolean COO takes other ways than CSR
---@field waits? boolean for the device, which hides the kernels' speed on all but a huge matrix

local ANY = math.maxinteger

-- With more, checking type z would take over 4 GiB of the host's memory.
local HUGE_ELEMENTS = 1 << 25

-- The format that is timed, and those that its winner serves. CSR's also stands in until the others are tuned.
local FORMATS = { { CSR, { CSR, COUNTS } }, { COO, { COO, PAIRS } }, { ELL, { ELL, COUNTS } } }

local LENGTHS = { { n = 64, covers = { 0, 256 } }, { n = 8192, covers = { 257, ANY } } }

-- Matrices that fit into a GPU's cache: the sides that are timed, and the longest that the winner serves.
local SQUARE, TALL, WIDE = { 1024, 1024, 2048, 2048 }, { 16384, 64, 32768, 128 }, { 64, 16384, 128, 32768 }

---@param sides integer[]
---@param format table one of FORMATS
---@param row_major? integer both orders if absent
---@return TuningShape
local function small(sides, format, row_major)
    local covers = { m = { 0, sides[3] }, n = { 0, sides[4] }, layout = format[2] }
    -- A range that is left out would count as endless, and lose to a rule for any format.
    covers.row_major = { row_major or 0, row_major or 1 }
    local shape = { m = sides[1], n = sides[2], row_major = row_major or 1, layout = format[1] }
    return { shape = shape, covers = covers, fixed = {}, quick = false }
end

--- Its winner serves CSR and COO from half of its rows.
---@param length table one of LENGTHS
---@param row_major integer
---@return TuningShape
local function huge(length, row_major)
    local m, covers = HUGE_ELEMENTS // length.n, { n = length.covers, row_major = { row_major, row_major } }
    return {
        shape = { m = m, n = length.n, row_major = row_major, layout = CSR },
        covers = lists.merge(covers, { m = { m // 2, ANY }, layout = { CSR, PAIRS } }),
        fixed = {},
        quick = false,
    }
end

--- Short and long rows, with memory running along them and across them, in each kind of format; and small matrices.
---@param conversion Conversion
---@return fun(device: {backend: string, units: integer}): TuningShape[]
local function shapes(conversion)
    local tunes_coo = conversion.tunes_coo
    return function(device)
        if device.backend == "host" then
            local shape = { m = 40, n = 100, row_major = 1 }
            return { { shape = shape, covers = { m = { 0, ANY } }, fixed = {}, quick = true } }
        end
        local list, elements = {}, device.units >= 64 and 1 << 23 or 1 << 22
        for row_major = 0, 1 do
            for _, length in ipairs(LENGTHS) do
                for _, format in ipairs(tunes_coo and FORMATS or { FORMATS[1], FORMATS[3] }) do
                    list[#list + 1] = {
                        shape = { m = elements // length.n, n = length.n, row_major = row_major, layout = format[1] },
                        covers = { n = length.covers, row_major = { row_major, row_major }, layout = format[2] },
                        fixed = {},
                        quick = format[1] == CSR,
                    }
                end
                if conversion.waits and device.units >= 64 then
                    list[#list + 1] = huge(length, row_major)
                end
            end
            list[#list + 1] = small(SQUARE, FORMATS[1], row_major)
            list[#list + 1] = tunes_coo and small(SQUARE, FORMATS[2], row_major) or nil
        end
        for _, sides in ipairs({ TALL, WIDE }) do
            list[#list + 1] = small(sides, FORMATS[tunes_coo and 2 or 1])
        end
        return list
    end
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
        { name = "layout", choice = { "csr", "coo", "pairs", "ell", "blocked_ell", "counts" } },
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

---@param conversion Conversion
---@param own table the rest of the family
---@return table
return function(conversion, own)
    return lists.merge({
        types = { "h", "s", "d", "c", "z" },
        convention = "lapack",
        declarations = "../sparse/library/conversions.h.in",
        arguments = arguments(conversion.dense, conversion.sparse, conversion.more),
        shapes = shapes(conversion),
        -- The dense matrix and, as on average in the timed inputs, a sixth of it as values with 32-bit indices.
        bytes = function(size, element)
            return size.m * size.n * (7 * element.bytes + 4) // 6
        end,

        judge = lists.map({ "conversions", "bands", "far_corner", "sparse_reference", "sparse_samples" }, function(name)
            return "../sparse/judge/" .. name .. ".c"
        end),
        cases = "../sparse/cases.lua",
        -- The host builds the whole matrix before it knows how much device memory that takes. Counts make no matrix.
        is_checkable = function(shape)
            return shape.m <= (1 << 28) // shape.n and (shape.layout ~= COUNTS or conversion.dense == "in")
        end,
    }, own)
end
