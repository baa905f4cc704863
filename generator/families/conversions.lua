-- dense2sparse and sparse2dense. Each is one kernel, launched once for each stage; templates/sparse/protocol.h has
-- the stages. The format, the order, the base and the widths of indices are all run-time arguments, and type h
-- serves both 16-bit formats.

local TYPES = { "h", "s", "d", "c", "z" }

---@type Algorithm
local marks = {
    name = "marks",
    template = "sparse/dense2sparse.kc",
    parameters = {
        { name = "marking_bytes", values = { 32, 64, 128 } },
        { name = "in_flight", values = { 2, 4, 8 } },
        { name = "threads", values = { 64, 128, 256, 512 } },
    },
    items_per_block = function(p, target)
        return p.threads // target.wave
    end,
    penalty = function(p)
        return math.abs(p.threads - 256) // 64 + math.abs(p.marking_bytes - 64) // 32 + math.abs(p.in_flight - 4)
    end,
}

---@type Algorithm
local tile = {
    name = "tile",
    template = "sparse/sparse2dense.kc",
    parameters = {
        { name = "kibibytes", values = { 8, 16, 32 } },
        { name = "in_flight", values = { 4, 8 } },
        { name = "streaming", values = { 0, 1 } },
        { name = "threads", values = { 128, 256 } },
    },
    -- The routine shapes the tile from its number of elements.
    split = function(p, element)
        return p.kibibytes * 1024 // element.bytes, 0
    end,
    penalty = function(p)
        return math.abs(p.threads - 128) + math.abs(p.kibibytes - 16) + p.in_flight + p.streaming
    end,
}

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

--- Both kernels start with the same arguments, and end with their `own`.
---@param dense "in"|"inout"
---@param sparse "in"|"inout"
---@param own (string|Argument)[]
---@return Argument[]
local function arguments(dense, sparse, own)
    local list = {
        "stage",
        "work",
        "m",
        "n",
        "row_major",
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
        table.unpack(own),
    }
    for i, argument in ipairs(list) do
        list[i] = type(argument) == "string" and { name = argument } or argument
    end
    return list
end

---@type Family[]
return {
    {
        routine = "dense2sparse",
        types = TYPES,
        arguments = arguments("in", "inout", {
            "ell_cols",
            "lines",
            "line_words",
            "column_shift",
            "keep_above",
            "keep_up_to",
            { name = "workspace", direction = "inout", type = "bytes" },
            "answer_address",
        }),
        extent = "work",
        headers = {
            "sparse/protocol.h",
            "sparse/values.kc",
            "sparse/walk.h",
            "sparse/marks.h",
            "sparse/marking.h",
            "sparse/filling.h",
        },
        algorithms = { marks },
        baseline = { algorithm = "marks", marking_bytes = 64, in_flight = 4, threads = 128 },
        shapes = shapes,
        is_checkable = is_checkable,
    },
    {
        routine = "sparse2dense",
        types = TYPES,
        arguments = arguments("inout", "in", {
            "row_shift",
            "column_shift",
            "entries",
            "strip_tiles",
            "searches",
            { name = "counters", supplied = "counters", rows = 2 },
        }),
        extent = "work",
        headers = { "sparse/protocol.h", "sparse/values.kc", "sparse/entries.h", "sparse/window.h" },
        algorithms = { tile },
        baseline = { algorithm = "tile", kibibytes = 32, in_flight = 4, streaming = 0, threads = 256 },
        check = {
            template = "checks/sparse2dense.kc",
            headers = { "sparse/protocol.h", "sparse/values.kc", "sparse/entries.h" },
        },
        shapes = shapes,
        is_checkable = is_checkable,
    },
}
