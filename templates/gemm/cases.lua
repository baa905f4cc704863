-- The shapes and inputs on which gemm is checked. judge.c defines the inputs. A kernel's span is its block's rows.

local level3 = import("../level3/common.lua")

-- More than two of the deepest stages.
local DEEP = 67

-- More than five of them, so that a ring of four comes round; in whole packs. Those in 16 bits are twice as deep.
local RING_DEPTH = 168

-- More than two turns of the most waves, and whole packs.
local SKINNY_DEPTH = 4400

--- Each shape is m, n, k, and gets the next of the nine pairs of operations.
---@param serves Ranges
---@param sizes integer[][]
---@param first? integer the pair to start with
---@return Shape[]
local function shapes_of(serves, sizes, first)
    local shapes = {}
    for i, size in ipairs(sizes) do
        local pair = (i - 1 + (first or 0)) * 4 % 9
        shapes[i] = { m = size[1], n = size[2], k = size[3], trans_a = pair % 3, trans_b = pair // 3 }
    end
    return level3.served(serves, shapes)
end

--- One shape for each way in which the two factors can lie.
---@param serves Ranges
---@param size integer[]
---@return Shape[]
local function in_each_direction(serves, size)
    return level3.served(
        serves,
        lists.map({ { 0, 0 }, { 1, 2 }, { 2, 0 }, { 0, 1 } }, function(pair)
            return { m = size[1], n = size[2], k = size[3], trans_a = pair[1], trans_b = pair[2] }
        end)
    )
end

--- Factors that are aligned, so that they can be copied in packs. In the last two, the packs at their ends are ragged.
---@param serves Ranges
---@param kernel Kernel
---@return Shape[]
local function in_packs(serves, kernel)
    local k = RING_DEPTH * (kernel.element.stored and 2 or 1)
    local shapes, ragged = in_each_direction(serves, { 40, 24, k }), in_each_direction(serves, { 37, 21, k - 3 })
    for position = math.max(#ragged - 1, 1), #ragged do
        table.insert(shapes, lists.merge(ragged[position], { lda = k, ldb = k, ldc = 40 }))
    end
    return shapes
end

---@param serves Ranges
---@param kernel Kernel
---@return Case[]
local function edges(serves, kernel)
    local span, cases = kernel.span, {}
    local function add(sizes, case)
        lists.extend(cases, level3.cases(shapes_of(serves, sizes, #cases), case))
    end
    local ragged = { span + 1, 5, 19 }
    for _, input in ipairs({ "product", "alpha_zero", "both_zero", "imaginary", "nan", "subnormal" }) do
        add({ ragged, { 2, 2, 2 } }, { input = input, items = 2 })
        add({ { 3, 2, 5 } }, { input = input, items = 1, numbers = { alpha_by_value = 1, beta_by_value = 1 } })
    end
    add({ { 3, 2, 5 } }, { input = "uniform", numbers = { alpha_by_value = 1, beta_by_value = 1 } })
    add({ { 2, 3, 1 } }, { input = "uniform", items = 65537, tight = true })
    -- Blocks fill one band of rows and begin another.
    add({ { 9 * span + 1, span + 1, 1 }, { 1, 2 * span + 1, 2 } }, { input = "uniform", items = 1 })
    lists.extend(cases, level3.cases(in_packs(serves, kernel), { input = "uniform", items = 1 }))
    -- A skinny kernel, which serves only one way of A, takes several turns at the depths. It may read 16 bytes at once.
    local is_skinny = serves.trans_a ~= nil
    local long = in_each_direction(serves, is_skinny and { math.min(span, 32) + 1, 5, SKINNY_DEPTH } or { 3, 5, 300 })
    local layouts = { {}, { padding = 1, only = "a" }, { padding = 1, only = "b" } }
    lists.extend(layouts, is_skinny and { { misaligned = 1, only = "a" }, { misaligned = 1, only = "b" } } or {})
    for position, layout in ipairs(layouts) do
        table.insert(cases, lists.merge(layout, { shape = long[position % #long + 1], input = "graded", items = 1 }))
    end
    return cases
end

--- The last block of a product with more rows, or more columns, than 32 bits can count.
---@param serves Ranges
---@return Probe[]
local function probes(serves)
    return lists.map({ "m", "n" }, function(long)
        local function at(length)
            local shape = level3.nearest(serves, { m = 1, n = 1, k = 1, trans_a = 0, trans_b = 0 })
            return { shape = lists.merge(shape, { [long] = length }), input = "ones", items = 1, blocks = { -1, 0 } }
        end
        return not serves[long] and { large = at((5 << 31) + 3), small = at((1 << 20) + 3) } or nil
    end)
end

---@type Problem
return {
    plain_input = "product",
    hard_input = "graded",
    varied_input = "uniform",
    is_oblivious = true,
    edges = edges,
    probes = probes,

    shrink = function(shape, kernel)
        local most = { m = math.min(shape.m, kernel.span + 3), n = math.min(shape.n, kernel.span + 1) }
        return lists.merge(shape, most, { k = math.min(shape.k, DEEP) })
    end,

    sweep = function(serves, kernel)
        local span = assert(kernel).span
        local sizes = { { 1, 1, 1 }, { 2, 3, 2 }, { 3, 1, 3 }, { 5, 4, 4 }, { 7, 9, 7 }, { 8, 8, 8 }, { 15, 17, 9 } }
        lists.extend(sizes, { { 16, 16, 16 }, { 17, 2, 17 }, { 1, 33, 31 }, { 4, 7, 32 }, { 6, 5, 33 } })
        for change = -1, 1 do
            lists.extend(sizes, { { span + change, span - change, 5 }, { span + change, 3, 15 } })
        end
        return shapes_of(serves, sizes)
    end,

    corners = function(serves, kernel)
        local span = assert(kernel).span
        return shapes_of(serves, { { span + 3, math.min(span, 32) - 1, DEEP }, { 1, 1, 1 } })
    end,

    typical = function(serves)
        return level3.cases(in_each_direction(serves, { 7, 5, 6 }), { input = "uniform" })
    end,

    -- A long line of each factor, so that a step of several lines or depths passes 32 bits too.
    narrow = function(serves, kernel)
        local side = math.min(kernel.span + 1, 40)
        local cases = level3.cases(in_each_direction(serves, { side, side, 35 }), { input = "uniform", items = 2 })
        return lists.extend(cases, { { shape = in_packs(serves, kernel)[1], input = "uniform", items = 1 } })
    end,

    -- One block must make a whole item, and a skinny one may have only one row.
    smallest = function(serves)
        return level3.cases(shapes_of(serves, { { 1, 1, 2 }, { 1, 1, 1 } }), { input = "uniform" })
    end,
}
