-- The spaces of the algorithms that are built on product.kc, and what their launches need.

-- Addresses, bounds and counters.
local OVERHEAD_REGISTERS = 40

-- What a kernel that is not `tight` may take beyond the estimate.
local SPARE_REGISTERS = 32

local SIDES, STAGES = { 16, 32, 64, 128 }, { name = "stages", values = { 1, 2 } }
local TIGHT = { name = "tight", values = { 0, 1 } }

--- One way to multiply a stage.
---@class Method
---@field parameters Parameter[]
---@field threads fun(p: table, target: Target): integer
---@field shared_bytes fun(p: table, element: Element): integer at least what its stages take
---@field operands fun(p: table, element: Element, target: Target): integer the elements that a thread reads at once
---@field suits fun(p: table, element: Element, target: Target): boolean

local product = {}

--- Of a sum, in registers of 32 bits.
---@param element Element
---@return integer
function product.words(element)
    return math.max(element.bytes // 4, 1)
end

--- Whether a group can share out the fetching of a stage.
---@param p {rows: integer, columns: integer, depth: integer}
---@param group integer
---@return boolean
function product.can_fetch(p, group)
    return group % p.rows == 0
        and group % p.columns == 0
        and group % p.depth == 0
        and math.min(p.rows, p.columns) * p.depth % group == 0
end

--- Those that a thread needs for its sums, what it has fetched, and `operands` more elements.
---@param p table
---@param element Element
---@param group integer
---@param operands integer
---@return integer
function product.registers(p, element, group, operands)
    local held = (p.rows * p.columns + (p.rows + p.columns) * p.depth) // group + operands
    return held * product.words(element) + OVERHEAD_REGISTERS
end

--- The blocks that a compute unit's 2^16 registers should hold. Told so, nvcc takes no more registers than that leaves.
---@param method Method
---@param p table
---@param element Element
---@param target Target
---@return integer
function product.resident(method, p, element, target)
    local threads = method.threads(p, target)
    local registers = product.registers(p, element, threads, method.operands(p, element, target))
    local allowed = math.min(target.registers, registers + (1 - p.tight) * SPARE_REGISTERS)
    return registers <= target.registers and math.min(65536 // (threads * allowed), 16) or 0
end

---@param method Method
---@param p table
---@param element Element
---@param target Target
---@return boolean
function product.allows(method, p, element, target)
    if not method.suits(p, element, target) or p.tight == 1 and target.backend ~= "cuda" then
        return false
    end
    local threads = method.threads(p, target)
    local loose = p.tight * product.resident(method, lists.merge(p, { tight = 0 }), element, target)
    return p.rows >= p.columns
        and (p.rows <= 2 * p.columns or p.columns == 16)
        and threads >= target.wave
        and threads <= 512
        and product.can_fetch(p, threads)
        and product.resident(method, p, element, target) > loose
        and method.shared_bytes(p, element) <= target.most_shared_bytes
end

---@type Method
product.with_registers = {
    parameters = {
        { name = "rows", values = { 32, 64, 128 } },
        { name = "columns", values = SIDES },
        { name = "depth", values = { 8, 16 } },
        { name = "own_rows", values = { 2, 4, 8 } },
        { name = "own_columns", values = { 2, 4, 8 } },
        STAGES,
        TIGHT,
    },
    threads = function(p)
        return p.rows // p.own_rows * (p.columns // p.own_columns)
    end,
    shared_bytes = function(p, element)
        return p.stages * p.depth * ((p.rows + p.columns) * 4 * product.words(element) + 32)
    end,
    operands = function(p)
        return p.own_rows + p.own_columns
    end,
    suits = function(p)
        return p.own_rows == p.own_columns or p.own_rows == 2 * p.own_columns
    end,
}

---@type Method
product.with_tiles = {
    parameters = {
        { name = "rows", values = SIDES },
        { name = "columns", values = SIDES },
        { name = "depth", values = { 8, 16, 32 } },
        { name = "wave_rows", values = { 16, 32, 64 } },
        { name = "wave_columns", values = { 16, 32 } },
        STAGES,
        TIGHT,
    },
    threads = function(p, target)
        return math.max(1, p.rows // p.wave_rows * (p.columns // p.wave_columns)) * target.wave
    end,
    shared_bytes = function(p, element)
        local lines = p.rows + p.columns
        local length = element.stored and lines * (p.depth > 16 and p.depth + 16 or p.depth) or p.depth * (lines + 8)
        return p.stages * length * element.bytes
    end,
    operands = function(p, element, target)
        local tile = target.tile(element)
        return (p.wave_columns // 16 + 1) * tile.rows * tile.run // (element.stored and 2 or 1)
    end,
    suits = function(p, element, target)
        local tile = target.tile(element)
        return tile.has_instruction
            and p.depth >= tile.depth
            and p.depth * element.bytes <= 256
            and p.wave_rows <= math.min(p.rows, 2 * p.wave_columns)
            and p.wave_columns <= math.min(p.columns, p.wave_rows)
    end,
}

return product
