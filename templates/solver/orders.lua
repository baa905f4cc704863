-- The orders of matrix at which the solvers' variants are checked.

-- Every order of a range is checked if there are no more than this.
local WIDEST_CLASS = 128

local LONG_SECONDS, LARGEST_WATCHED = 120, 500

local orders = {}

--- Of a variant that has a size class.
---@param serves Ranges
---@return integer? highest
function orders.limit(serves)
    return serves.n and serves.n[2] - serves.n[1] < WIDEST_CLASS and serves.n[2] or nil
end

--- Those of the sizes that the variant serves, in each triangle that it serves.
---@param serves Ranges
---@param sizes integer[]
---@return Shape[]
function orders.served(serves, sizes)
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

--- All of a size class; otherwise the `count` smallest, and then `further`.
---@param serves Ranges
---@param count integer
---@param further integer[]
---@return Shape[]
function orders.sweep(serves, count, further)
    local sizes, low = {}, serves.n and serves.n[1] or 1
    for n = low, orders.limit(serves) or low + count - 1 do
        sizes[#sizes + 1] = n
    end
    return orders.served(serves, lists.extend(sizes, further))
end

--- Returns a list, and a function that adds a case to it at each of some sizes.
---@param serves Ranges
---@return Case[]
---@return fun(sizes: integer[], edge: table)
function orders.edges(serves)
    local edges = {}
    return edges,
        function(sizes, edge)
            for _, shape in ipairs(orders.served(serves, sizes)) do
                edges[#edges + 1] = lists.merge(edge, { shape = lists.merge(shape, edge.shape or {}) })
            end
        end
end

--- The middle one of the corners, in each triangle.
---@param serves Ranges
---@param top integer
---@param input string
---@return Case[]
function orders.typical(serves, top, input)
    local n = math.max(serves.n and serves.n[1] or 1, (orders.limit(serves) or top) * 2 // 5 | 1)
    return lists.map(orders.served(serves, { n }), function(shape)
        return { shape = shape, input = input }
    end)
end

--- Two cases of the smallest order that has more than a diagonal.
---@param serves Ranges
---@param input string
---@return Case[]
function orders.smallest(serves, input)
    local range = serves.n or { 1, 2 }
    local shapes = orders.served(serves, { math.max(range[1], math.min(range[2], 2)) })
    return shapes[1] and { { shape = shapes[1], input = input }, { shape = shapes[#shapes], input = input } } or {}
end

--- One matrix, at whose rows `threads` take a fourth turn, or a third if there are very many, and whose positions do
--- not fit into 8 bits. The triangles share their code, so one will do.
---@param serves Ranges
---@param threads integer
---@param edge table
---@return Case[]
function orders.long(serves, threads, edge)
    local n = math.max((threads > 256 and 2 or 3) * threads + 19, 300)
    local shape = orders.served(serves, { n })[1]
    -- The probes watch such turns.
    local case = { items = 1, seconds = LONG_SECONDS, unwatched = n > LARGEST_WATCHED }
    return { shape and lists.merge(edge, case, { shape = lists.merge(shape, edge.shape or {}) }) }
end

--- The start of the work on a matrix of ones whose rows 16 bits cannot count.
---@param serves Ranges
---@param kernel Kernel
---@return Probe[]
function orders.probes(serves, kernel)
    local more = { nrhs = lists.find(kernel.arguments, "name", "nrhs") and 1 }
    return lists.map(orders.served(serves, { 70001 }), function(shape)
        return { large = { shape = lists.merge(shape, more), input = "ones", items = 1, blocks = { 0, -1 } } }
    end)
end

--- Those, and if each panel has its launches, one that takes the last tile of a matrix with thousands of panels.
---@param launch_for fun(panels: integer): integer
---@return fun(serves: Ranges, kernel: Kernel): Probe[]
function orders.probes_by_panel(launch_for)
    return function(serves, kernel)
        local probes = orders.probes(serves, kernel)
        for _, shape in ipairs(kernel.span > 0 and orders.served(serves, { 100003 }) or {}) do
            local function of_order(n)
                local case = { shape = lists.merge(shape, { n = n }), input = "ones", items = 1, blocks = { -1, 0 } }
                return lists.merge(case, { only_launch = launch_for((n - 1) // kernel.span + 1) })
            end
            local small = of_order(20 * kernel.span + 3)
            probes[#probes + 1] = { large = of_order(shape.n), small = small, control = small }
            -- A signed byte makes this many panels negative.
            probes[#probes + 1] = { large = of_order(400 * kernel.span + 3), control = small }
        end
        return probes
    end
end

--- A large matrix is checked at a size of a few panels before it is timed.
---@param shape Shape
---@return Shape
function orders.shrink(shape)
    return lists.merge(shape, { n = math.min(shape.n, 200) })
end

return orders
