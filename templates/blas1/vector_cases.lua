-- The lengths and layouts on which every level-1 vector routine is checked. vector_inputs.c defines the inputs.

-- Three turns of the largest tile, the last of them ragged; the host still holds a vector this long whole.
local DEEP_N = 20011

-- A variant without a limit is swept this far; its edge cases go further.
local LONGEST_SWEPT = (1 << 17) + 3

-- Neither 32 bits nor a float can hold it.
local FAR_N = (1 << 32) + (1 << 24) + 7

local FORMS = { {}, { items = 1 }, { indirect = true } }

local vectors = {}

vectors.SMALLER = { n = LONGEST_SWEPT }

---@param serves Ranges
---@param most integer
---@return integer low
---@return integer top
local function length_range(serves, most)
    local range = serves.n or { 1, most }
    return math.min(range[1], most), math.min(range[2], most)
end

---@param serves Ranges
---@param most integer
---@param lengths integer[] the ends of the range are added
---@return Shape[]
local function within(serves, most, lengths)
    local low, top = length_range(serves, most)
    return lists.map(lists.unique(lists.extend(lists.extend({ top }, lengths), { low })), function(n)
        return n >= math.max(1, low) and n <= top and { n = n } or nil
    end)
end

--- Every short length, then around the powers of two, on which tiles end, and between them.
---@param serves Ranges
---@return Shape[]
local function sweep(serves)
    local lengths = {}
    for n = 1, 9 do
        lengths[n] = n
    end
    for power = 4, 13 do
        lists.extend(lengths, { (1 << power) - 1, 1 << power, (1 << power) + 1, 3 << power - 1 | 2 })
    end
    return within(serves, LONGEST_SWEPT, lengths)
end

--- More than any variant's tile. It ends one past a whole pack, so that a vector that runs backwards starts on one.
---@param serves Ranges
---@param kernel Kernel
---@return integer
local function past_a_tile(serves, kernel)
    local lanes = kernel.threads // kernel.items_per_block
    local tile = kernel.span > 0 and kernel.span or math.min(lanes * 8, 2048) * 16 // kernel.element.bytes
    local low, top = length_range(serves, LONGEST_SWEPT)
    return math.max(low, math.min(tile + 5, top))
end

--- Collects edge cases, of which it keeps those that the variant serves.
---@class EdgeList
---@field cases Case[]
---@field deep integer a length at which the variant takes several turns, if it ever does
---@field add fun(lengths: integer[], input: string, scalars?: Shape, case?: table)

--- Starts with the layouts that only vectors have. `names` are the routine's vectors.
---@param serves Ranges
---@param kernel Kernel
---@param names string[]
---@return EdgeList
function vectors.edges(serves, kernel, names)
    -- Many vectors share a block only where they are short.
    local _, deep = length_range(serves, math.max(DEEP_N // kernel.items_per_block | 1, 601))
    local cases, range = {}, serves.n or { 1, math.maxinteger }
    local function add(lengths, input, scalars, case)
        for _, n in ipairs(lists.unique(lengths)) do
            local shape = lists.merge({ n = n }, scalars or {})
            cases[#cases + 1] = n >= range[1]
                    and n <= range[2]
                    and lists.merge(case or {}, { shape = shape, input = input })
                or nil
        end
    end
    local aligned = (deep + 3) // 4 * 4
    add({ deep }, "mixed", {}, { misaligned = 1 })
    add({ deep }, "mixed", {}, { indirect = true })
    add({ deep }, "mixed", {}, { parts = 1 })
    add({ deep }, "mixed", { incx = 2 }, { items = 1 })
    if #names > 1 then
        add({ deep }, "mixed", { stride_x = aligned, stride_y = aligned + 1 })
        add({ deep }, "mixed", { stride_x = aligned + 1, stride_y = aligned })
        for _, increments in ipairs({ { -1, 1 }, { 1, -1 }, { -1, -1 }, { 2, -3 }, { 1, 2 }, { 2, 2 } }) do
            local scalars = { incx = increments[1], incy = increments[2] }
            add({ 1, 7, deep }, "mixed", scalars)
            for _, form in ipairs(FORMS) do
                add({ past_a_tile(serves, kernel) }, "mixed", scalars, form)
            end
        end
        for _, increments in ipairs({ { 0, 1 }, { -2, 0 }, { 0, 0 } }) do
            for _, form in ipairs(FORMS) do
                add({ 1, 7 }, "uniform", { incx = increments[1], incy = increments[2] }, form)
            end
        end
    end
    return { cases = cases, deep = deep, add = add }
end

--- A vector of zeros between its ends, of which only the blocks that take those ends run.
---@param serves Ranges
---@param kernel Kernel
---@param input string
---@param parts? integer
---@return Case[]
function vectors.long(serves, kernel, input, parts)
    local _, n = length_range(serves, FAR_N)
    if kernel.span == 0 or n <= LONGEST_SWEPT then
        return {}
    end
    local function of_length(length, misaligned)
        local case = { shape = { n = length }, input = input, items = 1, parts = parts, misaligned = misaligned }
        return lists.merge(case, { blocks = { 0, (length - 1) // kernel.span } })
    end
    -- Only a whole tile is moved in packs.
    return { of_length(n // kernel.span * kernel.span), of_length(n, 1) }
end

---@param problem table
---@return Problem
function vectors.problem(problem)
    return lists.merge({
        plain_input = "uniform",
        hard_input = "graded",
        varied_input = "mixed",
        sweep = sweep,
        corners = function(serves)
            local _, top = length_range(serves, DEEP_N)
            -- A variant for short vectors takes many at a time, so its longest is left to the sweep.
            return within(serves, top < DEEP_N and math.min(top, 1031) or top, { 70 })
        end,
        typical = function(serves, kernel)
            return { { shape = { n = past_a_tile(serves, kernel) }, input = "mixed" } }
        end,
        -- Each lane has a second element.
        narrow = function(serves, kernel)
            local _, n = length_range(serves, kernel.threads // kernel.items_per_block + 5)
            return { { shape = { n = n }, input = "mixed" } }
        end,
        smallest = function(serves)
            local case = { shape = { n = 2 }, input = "mixed" }
            return covers(serves, case.shape) and { case, case } or {}
        end,
        shrink = function(shape)
            return { n = math.min(shape.n, DEEP_N) }
        end,
    }, problem)
end

return vectors
