-- The shapes and inputs on which trsm is checked. judge.c defines the inputs.

local level3 = import("../level3/common.lua")

-- Every side, triangle, operation and diagonal.
local KINDS = 24

-- More than three of the widest panels.
local DEEP = 195

--- Each system is an order and a number of right-hand sides, and gets the next kind of call.
---@param serves Ranges
---@param systems integer[][]
---@param first? integer the kind to start with
---@return Shape[]
local function shapes_of(serves, systems, first)
    local shapes = {}
    for i, system in ipairs(systems) do
        -- The first twelve differ in more than their side, which a variant may fix.
        local kind = i - 1 + (first or 0)
        local choices = { upper = kind % 2, trans = kind % 3, diag = kind // 6 % 2 }
        choices.side = (kind // 2 + kind // 12) % 2
        local side = level3.nearest(serves, choices).side
        shapes[i] = lists.merge(choices, { m = system[1 + side], n = system[2 - side] })
    end
    return level3.served(serves, shapes)
end

--- The lowest and the highest order that are checked in depth.
---@param serves Ranges
---@param kernel Kernel
---@return integer, integer
local function orders_of(serves, kernel)
    local range = serves.side and serves[serves.side[1] == 1 and "n" or "m"]
    return range and range[1] or 1, range and math.min(range[2], 131) or 2 * kernel.span + 3
end

---@param system integer[]
---@param count integer
---@return integer[][]
local function repeated(system, count)
    local systems = {}
    for i = 1, count do
        systems[i] = system
    end
    return systems
end

---@param serves Ranges
---@param kernel Kernel
---@return Case[]
local function edges(serves, kernel)
    local cases, low, top = {}, orders_of(serves, kernel)
    local function add(systems, first, case)
        lists.extend(cases, level3.cases(shapes_of(serves, systems, first), case))
    end
    -- The first six kinds read their diagonals.
    for position, input in ipairs({ "tiny", "huge", "alpha_zero", "nan_last", "plain" }) do
        add({ { top, 2 }, { low + 1, 3 } }, position - 1, { input = input, items = 2 })
    end
    for position, input in ipairs({ "plain", "uniform", "alpha_zero", "imaginary" }) do
        add({ { low + 2, 2 } }, 5 * position, { input = input, items = 1, numbers = { alpha_by_value = 1 } })
    end
    add({ { low + 1, 1 } }, 0, { input = "uniform", items = 65537, tight = true })
    -- Several groups of sides, and positions that do not fit into 8 bits.
    add({ { low + 2, 2 * math.max(kernel.span, 32) + 1 }, { low + 1, 259 }, { DEEP, 3 }, { 300, 1 } }, 1, {
        input = "uniform",
        items = 1,
    })
    -- Several blocks take a panel off the rows beyond the next, along the triangle's columns and along its rows.
    local beyond = { 3 * kernel.span + 37, 1 }
    add(serves.side and {} or { beyond, beyond }, 0, { input = "uniform", items = 1 })
    return cases
end

--- The last right-hand sides of more than 32 bits can count, and the start of an order that 16 bits cannot.
---@param serves Ranges
---@param kernel Kernel
---@return Probe[]
local function probes(serves, kernel)
    local function case_of(system, kind)
        return { shape = shapes_of(serves, { system }, kind)[1], input = "ones", items = 1, blocks = { -1, 0 } }
    end
    local list = { { large = case_of({ 70001, 1 }, 0) }, { large = case_of({ 70001, 1 }, 3) } }
    -- Otherwise one block takes every side in turn, or other families do the work.
    for kind = 0, kernel.span > 0 and 2 or -1, 2 do
        list[#list + 1] = { large = case_of({ 1, (5 << 31) + 3 }, kind), small = case_of({ 1, (1 << 20) + 3 }, kind) }
    end
    return list
end

---@type Problem
return {
    plain_input = "plain",
    hard_input = "graded",
    varied_input = "uniform",
    is_oblivious = true,
    edges = edges,
    probes = probes,

    shrink = function(shape)
        local order, sides = shape.side == 1 and "n" or "m", shape.side == 1 and "m" or "n"
        return lists.merge(shape, { [order] = math.min(shape[order], 131), [sides] = math.min(shape[sides], 35) })
    end,

    sweep = function(serves, kernel)
        local low, top = orders_of(serves, assert(kernel))
        local systems = repeated({ math.min(top, low + 36), 3 }, KINDS)
        for i, order in ipairs({ 1, 2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 31, 32, 33, 63, 64, 65, 96, 97, 128, 129 }) do
            systems[#systems + 1] = order <= top and { order, ({ 1, 2, 5, 9 })[i % 4 + 1] } or nil
        end
        return shapes_of(serves, systems)
    end,

    corners = function(serves, kernel)
        local low, top = orders_of(serves, assert(kernel))
        return shapes_of(serves, { { top, 5 }, { low, 1 } }, 1)
    end,

    typical = function(serves, kernel)
        local low, top = orders_of(serves, kernel)
        local order = math.min(top, math.max(low + 2, top // 2 + 2))
        return level3.cases(shapes_of(serves, repeated({ order, 3 }, 6), 4), { input = "uniform" })
    end,

    smallest = function(serves)
        return level3.cases(shapes_of(serves, { { 2, 1 }, { 1, 1 } }, 1), { input = "uniform" })
    end,
}
