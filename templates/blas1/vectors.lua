-- What the families of level-1 vector routines share: operands, ways to divide a vector, and the shapes to tune.

local PACK_BYTES = 16

-- Beyond these, a few lanes or one block would take far too long over a vector.
local MOST_PER_LANE, MOST_PER_BLOCK = 1024, 1 << 20

local vectors = {}

vectors.STREAMING = { name = "streaming", values = { 0, 1 } }

--- What a level-1 family starts from.
vectors.FAMILY = {
    types = { "s", "d", "c", "z" },
    forms = { "plain", "batched", "strided_batched" },
    convention = "level1",
    section = [[Level 1. x and y are vectors of n elements in device memory, the _batched forms' arrays of pointers too.
        Increments and strides are in elements. Every other pointer is where the pointer mode says. A reduction
        writes one result per item; in host pointer mode it waits for the stream.]],
    vendors = { { library = "rocblas" } },
}

--- A vector is one row, whose leading dimension is the increment.
---@param name string
---@param direction "in"|"inout"
---@return table
function vectors.operand(name, direction)
    return {
        name = name,
        direction = direction,
        columns = "n",
        leading = "inc" .. name,
        stride = "stride_" .. name,
        count = "batch",
    }
end

---@param real number for each element
---@param complex number
---@return fun(size: table, element: Element): integer
function vectors.flops(real, complex)
    return function(size, element)
        return (element.complex and complex or real) * size.batch * size.n
    end
end

--- How far parameters are from a guess, in doublings.
---@param guess table<string, integer>
---@return fun(p: table): number
function vectors.distance_from(guess)
    return function(p)
        local distance = 0
        for _, name in ipairs({ "threads", "lanes", "packs", "blocks", "streaming" }) do
            distance = distance + (guess[name] and math.abs(math.log((p[name] + 1) / (guess[name] + 1), 2)) or 0)
        end
        return distance
    end
end

---@return boolean
function vectors.always()
    return true
end

--- Several vectors a block, each on some lanes of a wave.
---@param template string
---@return table
function vectors.wave(template)
    return {
        name = "wave",
        template = template,
        parameters = {
            { name = "lanes", values = { 1, 2, 4, 8, 16, 32, 64 } },
            { name = "packs", values = { 1, 2, 4 } },
            vectors.STREAMING,
            { name = "threads", values = { 128 } },
        },
        allows = function(p, _, target)
            return p.lanes <= target.wave
        end,
        items_per_block = function(p)
            return p.threads // p.lanes
        end,
        serves = function(p)
            return { n = { 1, p.lanes * MOST_PER_LANE } }
        end,
        -- Enough lanes to take the vector in one turn.
        penalty = function(p, element, shape)
            local lanes = math.max(1, shape.n * element.bytes // (2 * PACK_BYTES))
            return vectors.distance_from({ lanes = lanes, packs = 2, streaming = 0 })(p)
        end,
        is_small = vectors.always,
    }
end

---@return Ranges
function vectors.within_one_block()
    return { n = { 1, MOST_PER_BLOCK } }
end

--- The elements that a whole block takes in one turn.
---@param p table
---@param element Element
---@return integer
function vectors.span(p, element)
    return p.threads * p.packs * PACK_BYTES // element.bytes
end

---@param n integer
---@param lengths integer[]
---@param batch integer
---@param batches integer[]
---@param quick? boolean
---@return TuningShape
local function tuning(n, lengths, batch, batches, quick)
    return {
        shape = { n = n, batch = batch },
        covers = { n = lengths, batch = batches },
        fixed = {},
        quick = not not quick,
    }
end

--- The quick shapes cover every call between them; each of the others refines a part of one of those.
---@param device {backend: string, units: integer}
---@return TuningShape[]
function vectors.shapes(device)
    local any, short = math.maxinteger, 1 << 12
    if device.backend == "host" then
        return { tuning(64, { 1, 256 }, 64, { 1, any }, true), tuning(1 << 14, { 257, any }, 1, { 1, any }, true) }
    end
    -- Enough elements to be bound by memory, of which a small GPU has little.
    local total = device.units >= 64 and 1 << 26 or 1 << 23
    local few, some, many = { 1, 7 }, { 8, 4 * device.units }, { 4 * device.units + 1, any }
    local long = math.min(1 << 16, total // many[1])
    local shapes = {
        tuning(1 << 10, { 1, short }, 1, { 1, some[2] }, true),
        tuning(1 << 13, { short + 1, 1 << 14 }, 1, few),
        tuning(1 << 16, { (1 << 14) + 1, 1 << 18 }, 1, few),
        tuning(1 << 20, { short + 1, 1 << 22 }, 1, few, true),
        tuning(total, { (1 << 22) + 1, any }, 1, few, true),
        tuning(1 << 16, { short + 1, any }, math.max(some[1], device.units // 2), some, true),
        tuning(8, { 1, 24 }, total // 64, many),
        tuning(64, { 1, 256 }, total // 64, many, true),
        tuning(1 << 10, { 257, short }, total >> 10, many, true),
        tuning(long, { short + 1, any }, total // long, many, true),
    }
    shapes[#shapes + 1] = total > 1 << 25 and tuning(1 << 24, { (1 << 22) + 1, 1 << 25 }, 1, few) or nil
    return shapes
end

return vectors
