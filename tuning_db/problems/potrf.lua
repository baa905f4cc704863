-- The shapes and inputs on which Cholesky variants are checked. potrf_inputs.c defines the inputs.

local lists = require("tuning_db.support.lists")

-- A variant without a size limit is checked at every n up to the first of these, then around its block sizes.
local UNLIMITED_SIZES = { 72, 95, 96, 97, 127, 128, 129, 200, 257 }
local UNLIMITED_TOP = 130

---@param serves Ranges
---@return integer low
---@return integer top the largest n that is checked in depth
local function size_range(serves)
    local range = serves.n or { 1, UNLIMITED_TOP }
    return range[1], range[2]
end

--- Those of the sizes that the variant serves, in each triangle that it serves.
---@param serves Ranges
---@param sizes integer[]
---@return Shape[]
local function served(serves, sizes)
    local shapes, triangles = {}, serves.upper or { 0, 1 }
    for _, n in ipairs(lists.unique(sizes)) do
        if n >= 1 and (not serves.n or n >= serves.n[1] and n <= serves.n[2]) then
            for upper = triangles[1], triangles[2] do
                shapes[#shapes + 1] = { n = n, upper = upper }
            end
        end
    end
    return shapes
end

---@type Problem
return {
    plain_input = "dominant",
    hard_input = "graded",
    varied_input = "mixed",

    sweep = function(serves)
        local sizes, low, top = {}, size_range(serves)
        for n = low, serves.n and top or UNLIMITED_SIZES[1] do
            sizes[#sizes + 1] = n
        end
        return served(serves, lists.extend(sizes, UNLIMITED_SIZES))
    end,

    corners = function(serves)
        local low, top = size_range(serves)
        return served(serves, { serves.n and top or 70, top * 2 // 5 | 1, low })
    end,

    edges = function(serves)
        local edges, _, top = {}, size_range(serves)
        local function add(sizes, edge)
            for _, shape in ipairs(served(serves, sizes)) do
                edges[#edges + 1] = lists.merge(edge, { shape = shape })
            end
        end
        add({ 34, 50, 70, top }, { input = "four_times_min", under_load = true })
        add({ 50 }, { input = "dominant", under_load = true })
        add({ 70 }, { input = "dominant", under_load = true, padding = 10 })
        for _, input in ipairs({ "nan_pivot", "nan_below", "infinite_pivot", "zero_pivot", "huge", "tiny" }) do
            add({ 2, top }, { input = input })
        end
        add({ 2 }, { input = "last_indefinite", items = 262145, tight = true })
        return edges
    end,

    -- One triangle is read and written.
    bytes = function(shape, element)
        return shape.batch * (shape.n * (shape.n + 1) * element.bytes + 4)
    end,

    flops = function(shape, element)
        return shape.batch * shape.n * (shape.n + 1) * (2 * shape.n + 1) / 6 * (element.complex and 4 or 1)
    end,
}
