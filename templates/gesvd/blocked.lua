-- Blocked Jacobi in registers. blocked.kc has the algorithm, and blocked_layout.kc says who holds what.

local classes = import("classes.lua")
local matrices = import("../solver/matrices.lua")

-- Addresses and counters, and the numbers that make a rotation.
local OVERHEAD_REGISTERS, OVERHEAD_REALS = 24, 8

-- What a group of several waves would like beyond those.
local BLOCK_REGISTERS = 8

-- Of a large GPU: its schedulers, and the registers that each has for a lane.
local SCHEDULERS, SCHEDULER_REGISTERS = 528, 512

-- The blocks that a compute unit of any NVIDIA GPU can hold.
local MOST_RESIDENT = 16

-- Below this many entries of W in a lane, nearly all its work goes into finding rotations.
local FEWEST_ENTRIES = 16

-- The teams' columns of a shared V start in the same bank, so one team alone must span all banks.
local BANK_BYTES = 128

---@class BlockedLayout
---@field order integer the most columns of W
---@field teams integer
---@field rows_of_w integer in each lane
---@field rows_of_v integer

---@param p table
---@return BlockedLayout
local function layout_of(p)
    local order = math.min(p.height, p.width)
    return {
        order = order,
        teams = order // p.columns,
        rows_of_w = math.ceil(math.max(p.height, p.width) / p.lanes),
        rows_of_v = math.ceil(order / p.lanes),
    }
end

--- The threads of a matrix: a power of two within a wave, or else whole waves.
---@param p table
---@param target Target
---@return integer
local function group_of(p, target)
    local needed = layout_of(p).teams * p.lanes
    return needed <= target.wave and 1 << formula.doublings(1, needed) or math.ceil(needed / target.wave) * target.wave
end

---@param p table
---@param target Target
---@return integer
local function threads_of(p, target)
    return math.max(64, group_of(p, target))
end

---@param p table
---@param target Target
---@return integer
local function seats_of(p, target)
    return threads_of(p, target) // group_of(p, target)
end

---@param p table
---@param element Element
---@return integer
local function registers_of(p, element)
    local layout, words = layout_of(p), element.bytes // 4
    local of_v = p.v_in == "registers" and layout.rows_of_v or element.bytes * p.columns < 128 and p.columns // 2 or 2
    local reals = OVERHEAD_REALS * (element.complex and words // 2 or words)
    return p.columns * (layout.rows_of_w + of_v + 1) * words + reals + OVERHEAD_REGISTERS
end

---@param p table
---@param element Element
---@param target Target
---@return integer
local function pool_bytes(p, element, target)
    local layout = layout_of(p)
    local staged_rows = layout.teams * p.lanes <= 32 and layout.rows_of_w or math.ceil(layout.rows_of_w / 2)
    local buffer = staged_rows * p.lanes * (layout.order + p.columns) + 4
    local of_v = p.v_in == "shared" and layout.order * layout.rows_of_v * p.lanes or 0
    return seats_of(p, target) * (buffer + of_v) * element.bytes
end

--- With the norms, ranks and rotations, which lie outside the pool.
---@param p table
---@param element Element
---@param target Target
---@return integer
local function shared_bytes(p, element, target)
    local of_teams = threads_of(p, target) // p.lanes * (p.columns * p.columns // 2 * element.bytes + 4)
    return pool_bytes(p, element, target) + seats_of(p, target) * (layout_of(p).order + p.columns) * 12 + of_teams + 256
end

--- In a compute unit.
---@param p table
---@param element Element
---@param target Target
---@return integer
local function resident_blocks(p, element, target)
    local registers = registers_of(p, element) + (group_of(p, target) > target.wave and BLOCK_REGISTERS or 0)
    local waves = 4 * (SCHEDULER_REGISTERS // (math.ceil(registers / 8) * 8))
    local by_registers = waves * target.wave // threads_of(p, target)
    local by_memory = target.most_shared_bytes // shared_bytes(p, element, target)
    return math.max(1, math.min(by_registers, by_memory, MOST_RESIDENT))
end

---@param p table
---@param element Element
---@param target Target
---@return boolean
local function fits(p, element, target)
    local threads = threads_of(p, target)
    return threads <= math.min(512, target.max_threads)
        and registers_of(p, element) <= matrices.registers(math.ceil(threads / 128) * 128, target)
        and shared_bytes(p, element, target) <= target.most_shared_bytes
end

--- A guess at a batch's cycles for each sweep. In a round a wave issues arithmetic, and moves words through shared
--- memory, each at the cost of four instructions. Then it waits for sums and roots, which other waves may hide.
---@param p table
---@param element Element
---@param shape Shape
---@param target Target
---@return number
local function sweep_cycles(p, element, shape, target)
    local layout, half, words = layout_of(p), p.columns / 2, element.bytes / 4
    local precision, levels = element.real == "float" and 1 or 2, math.log(p.lanes, 2)
    local products = half * (4 * layout.rows_of_w + 3 * layout.rows_of_v) * (element.complex and 4 or 1)
    local held = layout.rows_of_w + (p.v_in == "registers" and layout.rows_of_v or 0)
    local passed = (layout.teams > 1 and 2 * held or 0) + (p.v_in == "shared" and 4 * layout.rows_of_v or 0)
    local moved = (passed + levels + 2 * half + 4) * words
    local issued = math.max((products + 50) * precision + passed * words + 3 * levels, 4 * moved) + moved
    -- A wave loads and stores a piece of memory for each of its teams, once in a few sweeps.
    local in_and_out = p.columns * layout.rows_of_w * (25 + 8 * target.wave / p.lanes)
    issued = issued + in_and_out / (2 + math.log(layout.order, 2)) / layout.order
    local waited = (350 + 30 * levels) * precision + (group_of(p, target) > target.wave and 400 / half or 0)
    local waves = math.max(1, shape.batch * group_of(p, target) / target.wave / SCHEDULERS)
    local resident = math.min(waves, resident_blocks(p, element, target) * threads_of(p, target) / target.wave / 4)
    return layout.order * (waves / resident + 0.3) * (math.max(resident, 1) * issued + waited / math.sqrt(resident))
end

return {
    name = "blocked",
    template = "blocked.kc",
    parameters = {
        classes.parameter("height"),
        classes.parameter("width"),
        { name = "columns", values = { 4, 8 } },
        { name = "lanes", values = { 2, 4, 8, 16, 32 } },
        { name = "v_in", values = { "registers", "shared" } },
    },
    block = threads_of,
    items_per_block = seats_of,
    may_spill = true,
    allows = function(p, element, target)
        local layout = layout_of(p)
        return classes.find(p) ~= nil
            and layout.order % p.columns == 0
            and 2 * p.lanes >= p.columns
            and p.columns * layout.rows_of_w >= FEWEST_ENTRIES
            and p.lanes <= math.max(p.height, p.width)
            and (p.v_in == "registers" or p.lanes * element.bytes >= BANK_BYTES)
            and fits(p, element, target)
            and (p.v_in == "registers" or not fits(lists.merge(p, { v_in = "registers" }), element, target))
    end,
    serves = classes.serves,
    plan = function(plan, p, size, element, target)
        plan.launch({
            grid = math.ceil(size.batch / seats_of(p, target)),
            resident = resident_blocks(p, element, target),
            shared_bytes = pool_bytes(p, element, target),
        })
    end,
    penalty = function(p, element, shape, target)
        return sweep_cycles(p, element, shape, target)
    end,
}
