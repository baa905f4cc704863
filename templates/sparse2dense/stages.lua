-- The shape of sparse2dense's tiles, and its two stages.

local _, COO, PAIRS, ELL = table.unpack(import("../sparse/layouts.lua"))

-- A run of memory that is written at full speed.
local LINE_BYTES, LEAST_ROW_SHIFT = 128, 3

-- Up to this many tiles, reading a row again for each is faster than a search.
local MOST_UNSEARCHED = 4

-- Strips grow only while there are this many blocks for each compute unit.
local MOST_STRIP_TILES, BLOCKS_PER_UNIT = 7, 16

---@param value integer
---@param low integer
---@param high integer
---@return integer
local function clamped(value, low, high)
    return math.min(math.max(value, low), high)
end

---@param count integer
---@return integer shift of the least power of two that is no less
local function covering(count)
    return formula.doublings(1, count)
end

---@param plan table
---@param size table
---@param tile {elements: integer, element_bytes: integer, threads: integer}
---@return table with what both kernels are told
---@return integer strips in all panels
local function shape_tiles(plan, size, tile)
    local area, threads, of_n = covering(tile.elements), covering(tile.threads), plan.let(covering(size.n))
    local runs_across = math.max(1 - size.row_major, formula.equal(size.layout, ELL))
    local wanted = formula.choose(runs_across, covering(LINE_BYTES // tile.element_bytes), LEAST_ROW_SHIFT)
    local rows = plan.let(math.min(clamped(area - of_n, wanted, threads), covering(size.m)))
    local columns = plan.let(clamped(area - rows, 0, of_n))
    local panels, tiles = plan.let(math.ceil(size.m / (1 << rows))), plan.let(math.ceil(size.n / (1 << columns)))
    local is_flat = formula.equal(size.layout, COO) + formula.equal(size.layout, PAIRS)
    local searches = plan.let(math.max(formula.less(MOST_UNSEARCHED, tiles), is_flat))
    -- A row's threads search for all of a strip's bounds at once.
    local longest = formula.choose(searches, clamped((1 << threads - rows) - 1, 1, MOST_STRIP_TILES), 1)
    local strip_tiles = plan.let(clamped(panels * tiles // plan.units // BLOCKS_PER_UNIT, 1, longest))
    return { row_shift = rows, column_shift = columns, strip_tiles = strip_tiles, searches = searches },
        plan.let(panels * math.ceil(tiles / strip_tiles))
end

---@param plan table
---@param size table
---@param tile {elements: integer, element_bytes: integer, threads: integer}
---@param run StageRunner here a task is a block's
return function(plan, size, tile, run)
    local with, strips = shape_tiles(plan, size, tile)
    with.counters = plan.counters(2)
    run("tiles", strips, with)
    -- This usually ends at once, so it gets no more blocks than the device can hold.
    plan.when(with.searches, function()
        run("scatter", math.min(strips, 4 * plan.units), with)
    end)
end
