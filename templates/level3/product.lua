-- The spaces of the algorithms that are built on product.kc, and what their launches need.

-- Addresses, bounds and counters.
local OVERHEAD_REGISTERS = 40

-- What a kernel that is not `tight` may take beyond the estimate.
local SPARE_REGISTERS = 32

local SIDES, STAGES = { 16, 32, 64, 128 }, { name = "stages", values = { 1, 2, 3, 4 } }
local TIGHT = { name = "tight", values = { 0, 1 } }

--- One way to multiply a stage.
---@class Method
---@field parameters Parameter[]
---@field threads fun(p: table, target: Target): integer
---@field stage_bytes fun(p: table, element: Element, target: Target): integer at least what one stage takes
---@field is_copied fun(element: Element, target: Target): boolean as in product.kc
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

--- Of a block's sums, when they lie in shared memory.
---@param p {rows: integer, columns: integer}
---@param element Element
---@return integer
function product.laid_out_bytes(p, element)
    return p.columns * (p.rows * 4 * product.words(element) + 16)
end

--- What a group needs for its stages, and then for its sums if they go out through the same memory.
---@param method Method
---@param p table
---@param element Element
---@param target Target
---@return integer
function product.shared_bytes(method, p, element, target)
    local stage_bytes = method.stage_bytes(p, element, target)
    if method.is_copied(element, target) then
        return math.max(p.stages * stage_bytes, product.laid_out_bytes(p, element))
    end
    return math.min(p.stages, 2) * stage_bytes
end

--- The same for a kernel that lays a tile out there on every target.
---@param method Method
---@param p table
---@param element Element
---@param target Target
---@return integer
function product.tile_pool_bytes(method, p, element, target)
    return math.max(product.shared_bytes(method, p, element, target), product.laid_out_bytes(p, element))
end

--- Those that a thread needs for its sums, its operands, and what it has fetched.
---@param method Method
---@param p table
---@param element Element
---@param target Target
---@return integer
function product.registers(method, p, element, target)
    local fetched = method.is_copied(element, target) and 0 or (p.rows + p.columns) * p.depth
    local held = (p.rows * p.columns + fetched) // method.threads(p, target) + method.operands(p, element, target)
    return held * product.words(element) + OVERHEAD_REGISTERS
end

--- The blocks that a compute unit's 2^16 registers and its shared memory should hold. Told so, nvcc takes no more
--- registers than that leaves.
---@param method Method
---@param p table
---@param element Element
---@param target Target
---@return integer
function product.resident(method, p, element, target)
    local threads = method.threads(p, target)
    local registers = product.registers(method, p, element, target)
    local allowed = math.min(target.registers, registers + (1 - p.tight) * SPARE_REGISTERS)
    local by_memory = target.most_shared_bytes // product.shared_bytes(method, p, element, target)
    return registers <= target.registers and math.min(65536 // (threads * allowed), by_memory, 16) or 0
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
    return threads >= target.wave
        and threads <= 512
        and product.can_fetch(p, threads)
        and product.resident(method, p, element, target) > loose
end

---@type Method
product.with_registers = {
    parameters = {
        { name = "rows", values = { 32, 64, 128 } },
        { name = "columns", values = SIDES },
        { name = "depth", values = { 8, 16, 32 } },
        { name = "own_rows", values = { 2, 4, 8, 16 } },
        { name = "own_columns", values = { 2, 4, 8 } },
        STAGES,
        TIGHT,
    },
    threads = function(p)
        return p.rows // p.own_rows * (p.columns // p.own_columns)
    end,
    stage_bytes = function(p, element)
        return p.depth * ((p.rows + p.columns) * 4 * product.words(element) + 32)
    end,
    is_copied = function(element, target)
        return target.has_async_copies == true and not element.stored
    end,
    operands = function(p)
        return p.own_rows + p.own_columns
    end,
    suits = function(p, element)
        return (p.own_rows == p.own_columns or p.own_rows == 2 * p.own_columns)
            and (p.depth <= 16 or product.words(element) == 1)
    end,
}

---@type Method
product.with_tiles = {
    parameters = {
        { name = "rows", values = SIDES },
        { name = "columns", values = SIDES },
        { name = "depth", values = { 8, 16, 32, 64 } },
        { name = "wave_rows", values = { 16, 32, 64 } },
        { name = "wave_columns", values = { 16, 32 } },
        STAGES,
        TIGHT,
    },
    threads = function(p, target)
        return math.max(1, p.rows // p.wave_rows * (p.columns // p.wave_columns)) * target.wave
    end,
    stage_bytes = function(p, element, target)
        local lines = p.rows + p.columns
        local along_depth = lines * (element.stored and p.depth | target.tile(element).depth or p.depth + 4)
        local side_by_side = p.depth * (lines + (element.stored and 16 or 8))
        local known = lists.merge(p).known_along_depth -- only some kernels have it
        if target.has_async_copies and not known then
            -- Each factor lies in its own way, and a narrow one may need the other way's room.
            local padding, apart = element.stored and 8 or element.bytes == 16 and 2 or 4, 0
            for _, side in ipairs({ p.rows, p.columns }) do
                apart = apart + math.max(along_depth // lines * side, p.depth * (side + padding))
            end
            return math.max(side_by_side, apart) * element.bytes
        end
        local lies_along_depth = element.stored or target.has_async_copies and known == 1
        return (lies_along_depth and along_depth or side_by_side) * element.bytes
    end,
    is_copied = function(_, target)
        return target.has_async_copies == true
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
