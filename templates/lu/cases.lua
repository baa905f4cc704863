-- The shapes on which the LU routines are checked. judge/lu_inputs.c defines the inputs.

local classes = import("classes.lua")
local level3 = import("../level3/common.lua")

-- Without a size class, the largest order that is checked in depth: more than the widest panel.
local UNLIMITED_TOP = 35

-- More rows than 8 bits can count, and than a chunk of interchanges has.
local LONG = 259

---@class LuCases
---@field varied string the input whose items take different paths
---@field edges string[] further inputs
---@field of_two? string[] those that are only for the order 2
---@field shape fun(n: integer, turn: integer): Shape of that order; successive turns differ in their other sizes
---@field others? fun(top: integer, serves: Ranges): Shape[] to sweep as well
---@field long? Shape[] in place of one long order

---@param serves Ranges
---@return integer top the largest order that is checked in depth
---@return boolean has_class
local function top_of(serves)
    local has_class = serves.n ~= nil and serves.n[2] <= classes.LARGEST
    return has_class and serves.n[2] or math.max(UNLIMITED_TOP, serves.n and serves.n[1] or 1), has_class
end

--- The nearest shapes that a variant serves, each once.
---@param serves Ranges
---@param shapes Shape[]
---@return Shape[]
local function served(serves, shapes)
    local by_sizes, keys = {}, {}
    for i, shape in ipairs(shapes) do
        local nearest = level3.nearest(serves, shape)
        keys[i] = lists.assignments(nearest)
        by_sizes[keys[i]] = nearest
    end
    return lists.map(lists.unique(keys), function(key)
        local shape = by_sizes[key]
        return math.min(shape.n, shape.m or 1, shape.nrhs or 1) > 0 and shape
    end)
end

---@param own LuCases
---@return Problem
return function(own)
    ---@param serves Ranges
    ---@param orders integer[]
    ---@return Shape[]
    local function of_orders(serves, orders)
        local shapes = {}
        for turn, n in ipairs(orders) do
            shapes[turn] = own.shape(n, turn)
        end
        return served(serves, shapes)
    end

    ---@param serves Ranges
    ---@return Shape[]
    local function others(serves)
        return served(serves, own.others and own.others(top_of(serves), serves) or {})
    end

    return {
        plain_input = "random",
        hard_input = "graded",
        varied_input = own.varied,

        shrink = function(shape)
            local is_panel = shape.m and shape.n <= classes.LARGEST
            local limits = { n = { 1, 131 }, nrhs = { 1, 19 }, m = not is_panel and { 1, 131 } or nil }
            return level3.nearest(limits, shape)
        end,

        sweep = function(serves)
            local top, has_class = top_of(serves)
            local orders = has_class and {} or { 1, 2, 3, 7, 8, 9, 15, 16, 17, 31, 32, 33, 64, 65 }
            for n = 1, has_class and top or 0 do
                orders[n] = n
            end
            return lists.extend(of_orders(serves, orders), others(serves))
        end,

        corners = function(serves)
            local top = top_of(serves)
            local shapes = lists.extend(of_orders(serves, { top, top * 2 // 5 | 1, 1 }), { others(serves)[1] })
            return served(serves, shapes)
        end,

        typical = function(serves, kernel)
            local top, has_class = top_of(serves)
            local n = has_class and math.min(top, top * 2 // 5 + 2) or math.max(kernel.span + 2, 11)
            return level3.cases(of_orders(serves, { n, n }), { input = own.varied })
        end,

        -- A block keeps its items in every launch only if the call is one launch.
        smallest = function(serves)
            local is_one_launch = select(2, top_of(serves)) and not (serves.m and serves.m[2] > classes.TALLEST)
            return level3.cases(of_orders(serves, is_one_launch and { 2, 1 } or {}), { input = own.varied })
        end,

        probes = function(serves)
            local shapes = of_orders(serves, not serves.n and { 70001 } or {})
            return lists.map(shapes, function(shape)
                return { large = { shape = shape, input = "ones", items = 1, blocks = { 0, -1 } } }
            end)
        end,

        edges = function(serves)
            local top, has_class = top_of(serves)
            local cases = {}
            local function add(shapes, case)
                lists.extend(cases, level3.cases(shapes, case))
            end
            for _, input in ipairs(own.edges) do
                add(of_orders(serves, { top, 2 }), { input = input, items = 3 })
                add({ others(serves)[1] }, { input = input, items = 3 })
            end
            for _, input in ipairs((not serves.n or serves.n[1] <= 2) and own.of_two or {}) do
                add(of_orders(serves, { 2 }), { input = input })
            end
            -- A batch beyond any grid's second dimension. So many tall panels might not fit into the device.
            local many = of_orders(serves, serves.m and serves.m[1] > classes.LARGEST and {} or { 6 })
            add(many, { input = own.varied, items = 65537, tight = true, under_load = true })
            local long = has_class and {} or served(serves, own.long or { own.shape(LONG, 1) })
            add(long, { input = "random", items = 1, seconds = 120, unwatched = true })
            return cases
        end,
    }
end
