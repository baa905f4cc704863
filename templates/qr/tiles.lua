-- What the algorithms that keep a matrix in registers share. tile.kc has their layout.

local matrices = import("../solver/matrices.lua")

-- Addresses, counters, and the numbers that make a reflector.
local OVERHEAD_REGISTERS, OVERHEAD_ELEMENTS = 40, 6

-- Beyond the first, a kernel's steps no longer stay in the instruction cache. The second limits the time to compile.
local CACHED_INSTRUCTIONS, MOST_INSTRUCTIONS = 6000, 14000

-- What memory moves at a time, and in a cycle for each scheduler.
local SECTOR_BYTES, BYTES_PER_CYCLE = 32, 3

-- The blocks that a compute unit of any NVIDIA GPU can hold.
local MOST_RESIDENT = 16

local tiles = {}

tiles.ROWS = { name = "rows", values = { 1, 2, 4, 8, 16, 32 } }
tiles.COLUMNS = { name = "columns", values = { 1, 2, 4, 8, 16, 32 } }

---@param p table
---@return integer
function tiles.threads(p)
    return math.max(64, p.rows * p.columns)
end

---@param p table
---@return integer
function tiles.seats(p)
    return tiles.threads(p) // (p.rows * p.columns)
end

--- A thread holds its tile, its rows of v, and a weight for each of its columns. Complex products need some more.
---@param p table
---@param element Element
---@return integer
local function registers(p, element)
    local down, across = p.height // p.rows, p.width // p.columns
    local elements = down * across + down + across + (element.complex and down // 4 or 0) + OVERHEAD_ELEMENTS
    return elements * element.bytes // 4 + OVERHEAD_REGISTERS
end

--- Left to itself, nvcc spills a few registers to make room for another wave.
---@param plan table
---@param p table
---@param element Element
---@param target Target
---@param tasks integer one for each seat
function tiles.launch(plan, p, element, target, tasks)
    local resident = math.max(1, matrices.resident_waves(registers(p, element)) * target.wave // tiles.threads(p))
    plan.launch({ grid = math.ceil(tasks / tiles.seats(p)), resident = math.min(resident, MOST_RESIDENT) })
end

--- Whether the threads divide the matrix, and it fits with so many vectors for each seat.
---@param p table
---@param element Element
---@param target Target
---@param vectors integer
---@return boolean
function tiles.fit(p, element, target, vectors)
    local line = p.height // p.rows + 32 // element.bytes
    local exchanged = p.rows * element.bytes < SECTOR_BYTES and p.columns or 0
    local shared = tiles.seats(p) * ((vectors + exchanged) * p.rows * line + p.width + vectors + 1)
    return p.height % p.rows == 0
        and p.width % p.columns == 0
        and registers(p, element) <= matrices.registers(tiles.threads(p), target)
        and shared * element.bytes <= target.shared_bytes
end

--- A guess at the cycles that one step of one matrix takes from a scheduler: the instructions of its waves, the part of
--- their waiting that other matrices do not fill, and a column's way through memory.
--- A shuffle costs as much as four instructions.
---@param p table
---@param element Element
---@param target Target
---@param down number the rows of a thread's tile that are still at work
---@param across number and the columns
---@param preparing number the cycles that one wave needs to provide the reflector
---@return number
function tiles.step_cycles(p, element, target, down, across, preparing)
    local words, levels = element.bytes // 4, math.log(p.rows, 2)
    local product = element.complex and 2 * words or words
    local applying = (2 * down + 1) * across * product + 5 * across * levels * words + 2 * down * words + 10
    local waves = p.rows * p.columns / target.wave
    local waiting = 150 + 60 * levels + applying + 3 * preparing
    local sector_use = math.min(1, p.rows * p.columns * element.bytes / SECTOR_BYTES)
    local moving = 2 * p.height * element.bytes / BYTES_PER_CYCLE / sector_use
    local unfilled = 4 * waiting * waves / matrices.resident_waves(registers(p, element))
    return waves * applying + math.min(waves, 1) * preparing + unfilled + moving
end

--- The matrices that geqrf and orgqr have kernels for. The batches are those of a device of 100 units or more.
---@type {height: integer, width: integer, batch: integer, timed?: integer, quick?: boolean}[]
tiles.CLASSES = {
    { height = 4, width = 4, batch = 1000000 },
    { height = 8, width = 8, batch = 100000, quick = true },
    { height = 16, width = 16, batch = 100000, quick = true },
    { height = 24, width = 24, batch = 100000 },
    { height = 32, width = 32, batch = 100000, quick = true },
    { height = 56, width = 56, batch = 10000, timed = 50 },
    { height = 64, width = 64, batch = 10000, quick = true },
    { height = 96, width = 96, batch = 2000 },
    { height = 128, width = 128, batch = 2000, quick = true },
    { height = 32, width = 8, batch = 100000 },
    { height = 128, width = 8, batch = 50000, quick = true },
    { height = 1024, width = 8, batch = 2000 },
    { height = 64, width = 16, batch = 50000 },
    { height = 256, width = 16, batch = 10000 },
    { height = 512, width = 16, batch = 2000 },
    { height = 1024, width = 16, batch = 2000, quick = true },
    { height = 128, width = 32, batch = 10000 },
    { height = 256, width = 32, batch = 2000, quick = true },
    { height = 512, width = 32, batch = 2000 },
    { height = 1024, width = 32, batch = 2000, quick = true },
    { height = 128, width = 64, batch = 2000 },
}

--- Each stretch of steps has code of its own.
---@param p table
---@param element Element
---@return number
local function instructions(p, element)
    local down, across = p.height / p.rows * (1 - p.width / p.height / 2), (p.width / p.columns + 1) / 2
    local of_step = (2 * across + 3) * down + 2 * across * math.log(p.rows, 2) + 60
    return p.width / math.min(p.rows, p.columns) * of_step * (element.complex and 3 or 1)
end

---@param name string
---@return Parameter
local function extent_of_classes(name)
    local values = lists.unique(lists.pluck(tiles.CLASSES, name))
    table.sort(values)
    return { name = name, values = values }
end

--- The algorithm of geqrf or orgqr.
---@param reflector_cycles number what a step costs in single precision, whatever the length of its column
---@return table
function tiles.algorithm(reflector_cycles)
    local is_class = {}
    for _, class in ipairs(tiles.CLASSES) do
        is_class[class.height << 16 | class.width] = true
    end
    return {
        name = "tile",
        template = "tile.kc",
        parameters = { extent_of_classes("height"), extent_of_classes("width"), tiles.ROWS, tiles.COLUMNS },
        block = tiles.threads,
        items_per_block = tiles.seats,
        allows = function(p, element, target)
            return is_class[p.height << 16 | p.width] == true
                and p.height * p.width >= 4 * p.rows * p.columns
                and tiles.fit(p, element, target, 2)
                and instructions(p, element) <= MOST_INSTRUCTIONS
        end,
        serves = function(p)
            return { m = { 1, p.height }, n = { 1, p.width } }
        end,
        plan = function(plan, p, size, element, target)
            tiles.launch(plan, p, element, target, size.batch)
        end,
        penalty = function(p, element, _, target)
            local down = p.height / p.rows * (1 - p.width / p.height / 2) + 0.5
            local preparing = (reflector_cycles + 3 * down + 5 * math.log(p.rows, 2)) * element.bytes / 4
            local cycles = tiles.step_cycles(p, element, target, down, (p.width / p.columns + 1) / 2, preparing)
            return cycles * math.max(1, instructions(p, element) / CACHED_INSTRUCTIONS)
        end,
    }
end

return tiles
