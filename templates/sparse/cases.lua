-- The shapes on which dense2sparse and sparse2dense are checked. sparse_samples.c defines the inputs.

local CSR, COO, PAIRS, ELL, BLOCKED_ELL, COUNTS = table.unpack(import("layouts.lua"))

local FORMATS = {
    { layout = CSR },
    { layout = COO },
    { layout = PAIRS },
    { layout = ELL },
    { layout = BLOCKED_ELL, block = 1 },
    { layout = BLOCKED_ELL, block = 3 },
}

-- Seven of these, so that they meet the formats in ever new pairs.
local INDICES = {
    {},
    { base = 1, wide_offsets = 1 },
    { wide_offsets = 1, wide_indices = 1 },
    { base = 1 },
    { wide_offsets = 1 },
    { base = 1, wide_offsets = 1, wide_indices = 1 },
    {},
}

-- The host executor checks no more rows or columns than this of a shape that was asked for.
local LONGEST_SIDE = 600

-- dense2sparse's search for the widest row.
local ROWS_LAUNCH = 3

-- Neither 32 bits nor a float can hold it.
local FAR_SIDE = (1 << 32) + (1 << 24) + 7

---@param range? integer[]
---@return integer?
local function only_value(range)
    return range and range[1] == range[2] and range[1] or nil
end

--- Each size in both orders, with each format. A range of one value, from --shape, replaces the size.
---@param serves Ranges
---@param sizes integer[][]
---@param formats Shape[]
---@return Shape[]
local function combinations(serves, sizes, formats)
    local shapes = {}
    for _, size in ipairs(sizes) do
        for row_major = 0, 1 do
            for _, format in ipairs(formats) do
                local m, n = only_value(serves.m) or size[1], only_value(serves.n) or size[2]
                local shape = { m = m, n = n, row_major = row_major, layout = format.layout }
                if m > 0 and n > 0 and covers(serves, shape) then
                    shape.m = only_value(serves.m) and math.min(m, LONGEST_SIDE) or m
                    shape.n = only_value(serves.n) and math.min(n, LONGEST_SIDE) or n
                    shapes[#shapes + 1] = lists.merge(shape, format, INDICES[#shapes % #INDICES + 1])
                end
            end
        end
    end
    return shapes
end

---@param serves Ranges
---@param inputs string[]
---@param sizes integer[][]
---@param formats Shape[]
---@param more table
---@return Case[]
local function cases_of(serves, inputs, sizes, formats, more)
    local cases = {}
    for _, input in ipairs(inputs) do
        for _, shape in ipairs(combinations(serves, sizes, formats)) do
            cases[#cases + 1] = lists.merge(more, { shape = shape, input = input, has_duplicates = input == "corrupt" })
        end
    end
    return cases
end

---@param serves Ranges
---@param kernel Kernel
---@return Case[]
local function edges(serves, kernel)
    local cases = {}
    local function add(inputs, sizes, formats)
        lists.extend(cases, cases_of(serves, inputs, sizes, formats, { items = 1, tight = true }))
    end
    add({ "empty", "full", "last_only", "growing_tail" }, { { 36, 72 } }, FORMATS)
    add({ "widened" }, { { 9, 70 } }, { FORMATS[4], FORMATS[6] })
    for _, block in ipairs({ 2, 16, 64 }) do
        add({ "uneven" }, { { 50, 90 } }, { { layout = BLOCKED_ELL, block = block } })
    end
    if kernel.routine == "dense2sparse" then
        add({ "pruned" }, { { 33, 70 } }, FORMATS)
        add({ "uneven", "pruned" }, { { 700, 3 }, { 2, 3000 } }, { { layout = COUNTS } })
        -- Rows of several chunks, in which a run of slots must be searched for.
        add({ "uneven" }, { { 4, 3300 } }, { FORMATS[1], FORMATS[4], FORMATS[6] })
        -- Nearly empty, with more marks in one place than a wave can list.
        add({ "one_full_row" }, { { 60, 1100 }, { 300, 70 } }, { FORMATS[1], FORMATS[2], FORMATS[3] })
        add({ "full" }, { { 40, 300 } }, { FORMATS[1], FORMATS[2] })
        add({ "one_bit" }, { { 3, 64 } }, { FORMATS[1] })
        for _, void in ipairs({ { m = 70, n = 0, row_major = 0, base = 1 }, { m = 0, n = 70, row_major = 1 } }) do
            void.layout = CSR
            cases[#cases + 1] = covers(serves, void) and { shape = void, input = "empty", items = 1 } or nil
        end
        -- More rows than a panel has.
        add({ "fifth" }, { { 4200, 33 } }, { FORMATS[1] })
        -- More groups of marks than the last wave scans in one turn. One column lies the same in either order.
        local one_order, tall = lists.merge({ row_major = { 0, 0 } }, serves), { (8 * kernel.wave + 1) * 2048, 1 }
        lists.extend(
            cases,
            cases_of(one_order, { "growing_tail" }, { tall }, { FORMATS[2] }, { items = 1, tight = true })
        )
    else
        -- Both narrow enough to go without a search, and wide enough to need one.
        add({ "reversed", "one_swap", "corrupt" }, { { 19, 40 }, { 5, 4 * kernel.span // 8 + 9 } }, FORMATS)
    end
    return cases
end

--- Entries out of order take another way to the dense matrix.
---@param serves Ranges
---@param kernel Kernel
---@return Case[]
local function typical(serves, kernel)
    local inputs = { "uneven", kernel.routine == "sparse2dense" and "reversed" or nil }
    return cases_of(serves, inputs, { { 16, 40 } }, FORMATS, { items = 1 })
end

--- Rows, columns and entries that 16 bits cannot count.
---@param serves Ranges
---@return Case[]
local function long(serves)
    local sizes, formats = { { 1, 70001 }, { 70001, 1 } }, { FORMATS[1], FORMATS[2], FORMATS[4], FORMATS[6] }
    local cases = cases_of(serves, { "full" }, sizes, formats, { items = 1 })
    -- One line lies the same in either order, so they take turns.
    return lists.filter(cases, function(case)
        return case.shape.layout % 2 == case.shape.row_major
    end)
end

--- Matrices with one side that 32 bits cannot count, of which only the last corner is worked on.
---@param serves Ranges
---@param kernel Kernel
---@return Probe[]
local function probes(serves, kernel)
    local list, makes_dense = {}, kernel.routine == "sparse2dense"
    local function add(side, input, layout, row_major)
        local function of_length(length)
            local shape = { m = input == "far_entries" and 1 or 3, n = 3, wide_offsets = 1, wide_indices = 1 }
            shape = lists.merge(shape, FORMATS[layout + 1], { [side] = length, row_major = row_major })
            local case = { shape = shape, input = input, items = 1, padding = 1, blocks = { -3, -2, -1 } }
            if side == "m" and not makes_dense then
                -- Where each lane takes a row, waves of 64 are through after half of the grid.
                lists.extend(case.blocks, { length // kernel.threads - 1, length // kernel.threads })
                case.skipped_launch = layout >= ELL and ROWS_LAUNCH or nil
            end
            if side == "n" and row_major == 0 and not makes_dense then
                -- Without padding the one row is marked as if it were row-major, and so by the last blocks.
                case.padding = 0
            end
            -- The first block scatters what there is of COO, unless the entries before the corner are only pretended.
            case.unclamped = input == "far_entries"
            lists.extend(case.blocks, { not case.unclamped and 0 or nil })
            return case
        end
        local probe = { large = of_length(FAR_SIDE), control = of_length((1 << 24) + 7) }
        list[#list + 1] = not next(serves) and probe or nil
    end
    for layout = CSR, BLOCKED_ELL do
        add("m", "far_full", layout, (layout + 1) % 2)
        add("n", "far_entries", layout, makes_dense and layout % 2 or 1)
    end
    if not makes_dense then
        add("n", "far_entries", CSR, 0)
    end
    for row_major = 0, makes_dense and 1 or -1 do
        for _, side in ipairs({ "m", "n" }) do
            add(side, "far_empty", CSR, row_major)
            add(side, "far_fifth", COO + row_major, row_major)
        end
    end
    return list
end

---@type Problem
return {
    plain_input = "fifth",
    timed_inputs = { "hundredth", "third" },
    hard_input = "uneven",
    varied_input = "uneven",

    amend = function(operand, shape)
        local extents = shape.row_major == 1 and { rows = "n", columns = "m" } or { rows = "m", columns = "n" }
        return operand.name == "dense" and lists.merge(operand, extents, { leading = "ld" }) or nil
    end,

    typical = typical,
    long = long,
    probes = probes,

    sweep = function(serves)
        return combinations(serves, { { 1, 1 }, { 1, 1100 }, { 300, 1 }, { 5, 7 }, { 64, 64 }, { 33, 130 } }, FORMATS)
    end,

    -- Enough panels and strips that a forced grid takes several turns.
    corners = function(serves)
        local first = serves.layout and { layout = serves.layout[1], block = 1 } or FORMATS[1]
        local shapes = combinations(serves, { { 40, 1200 } }, { first })
        return lists.extend(shapes, combinations(serves, { { 601, 8 } }, { FORMATS[2], FORMATS[6] }))
    end,

    shrink = function(shape)
        return lists.merge(shape, { m = math.min(shape.m, 70), n = math.min(shape.n, 1100) })
    end,

    edges = edges,
}
