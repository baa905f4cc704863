-- The algorithm of the families that move or write each entry of a batch once. pieces.h describes it.

-- As in pieces.h and pieces.kc.
local RECIPROCAL_BITS, SPOTS_IN_TILE = 20, 4

-- As in pieces.kc. So much keeps the memory busy, and pays for working out where a piece lies.
local BYTES_PER_THREAD, MOST_SLABS = 64, 8

-- A tile that is transposed is this tall, so that both its rows and its columns fill the lines of a cache.
local SIDE = 32

--- What a call comes to. All are formulas.
---@class PieceExtents
---@field m integer
---@field n integer
---@field batch integer
---@field is_transposed integer 1 or 0

local pieces = {}

---@param element Element
---@param spots integer of a thread in each slab
---@return integer
local function slabs_in_piece(element, spots)
    return math.min(BYTES_PER_THREAD // element.bytes // spots, MOST_SLABS)
end

---@param divisor integer
---@return integer
local function reciprocal(divisor)
    return math.ceil((1 << RECIPROCAL_BITS) / divisor)
end

---@param plan table
---@param threads integer
---@param slabs integer
---@param call PieceExtents
local function launch_whole(plan, threads, slabs, call)
    local together = plan.let(threads // (call.m * call.n))
    local count = plan.let(math.ceil(call.batch / (together * slabs)))
    local with = {
        pieces = count,
        together = together,
        by_rows = reciprocal(call.m),
        by_columns = reciprocal(call.n),
        by_area = reciprocal(call.m * call.n),
    }
    plan.launch({ kernel = "whole", grid = count, with = with })
end

---@param plan table
---@param area integer the most entries in a tile
---@param slabs integer
---@param call PieceExtents
local function launch_tiles(plan, area, slabs, call)
    local is_cut_square = call.is_transposed * formula.less(2 * SIDE - 1, call.m)
    local rows = plan.let(math.min(call.m, formula.choose(is_cut_square, math.max(SIDE, area // call.n), area)))
    local columns = plan.let(math.min(call.n, area // rows))
    local row_tiles = plan.let(math.ceil(call.m / rows))
    local tiles = plan.let(row_tiles * math.ceil(call.n / columns))
    local count = plan.let(tiles * math.ceil(call.batch / slabs))
    local with = {
        pieces = count,
        tile_rows = rows,
        tile_columns = columns,
        row_tiles = row_tiles,
        tiles = tiles,
        by_rows = reciprocal(rows),
        by_columns = reciprocal(columns),
    }
    plan.launch({ kernel = "tiles", grid = count, with = with })
end

--- One launch, of the template as it expands for whole matrices or for tiles.
---@param template string
---@param extents fun(size: table): PieceExtents
---@return table
function pieces.algorithm(template, extents)
    return {
        name = "pieces",
        kernels = { whole = template, tiles = template },
        parameters = { { name = "threads", values = { 256, 128 } } },
        plan = function(plan, p, size, element)
            local call = extents(size)
            local area = math.min(call.m, p.threads + 1) * math.min(call.n, p.threads + 1)
            local is_large = plan.let(formula.less(p.threads, area))
            plan.when(1 - is_large, function()
                launch_whole(plan, p.threads, slabs_in_piece(element, 1), call)
            end)
            plan.when(is_large, function()
                launch_tiles(plan, SPOTS_IN_TILE * p.threads, slabs_in_piece(element, SPOTS_IN_TILE), call)
            end)
        end,
    }
end

return pieces
