-- The shapes on which the families of pieces.lua are checked. Their judges know one input, "bits".

local served = import("served.lua")

-- Of whole matrices, and then of tiles: ragged, tall, wide and square ones, around the sizes at which the cut changes.
local SIZES = {
    { 1, 1 }, { 2, 3 }, { 3, 3 }, { 8, 8 }, { 1, 37 }, { 37, 1 }, { 64, 2 }, { 11, 12 }, { 16, 16 }, { 128, 2 },
    { 1, 257 }, { 257, 1 }, { 17, 16 }, { 32, 32 }, { 33, 33 }, { 63, 18 }, { 64, 33 }, { 700, 2 }, { 3, 400 },
    { 1025, 1 }, { 1, 1025 },
}

local LONG, PROBED, PROBED_SMALL = (1 << 16) + 3, (5 << 31) + 3, (1 << 20) + 3

---@param shape_of fun(m: integer, n: integer, turn: integer): Shape successive turns differ in their choices
---@param choices integer the turns after which those repeat
---@return Problem
return function(shape_of, choices)
    ---@param m integer
    ---@param n integer
    ---@param turn integer
    ---@param case table
    ---@return Case
    local function case_of(m, n, turn, case)
        return lists.merge(case, { shape = shape_of(m, n, turn), input = "bits" })
    end

    ---@param m integer
    ---@param n integer
    ---@param case table
    ---@return Case[] cases one for each turn
    local function in_every_way(m, n, case)
        local cases = {}
        for turn = 1, choices do
            cases[turn] = case_of(m, n, turn, case)
        end
        return cases
    end

    return {
        plain_input = "bits",
        hard_input = "bits",
        varied_input = "bits",
        is_oblivious = true,

        shrink = function(shape)
            return lists.merge(shape, { m = shape.m and math.min(shape.m, 67), n = math.min(shape.n, 67) })
        end,

        sweep = function(serves)
            local shapes = {}
            for turn, size in ipairs(SIZES) do
                lists.extend(shapes, { shape_of(size[1], size[2], turn), shape_of(size[1], size[2], turn + 1) })
            end
            return served.shapes(serves, shapes)
        end,

        corners = function(serves)
            return served.shapes(serves, { shape_of(65, 17, 2), shape_of(12, 10, 3), shape_of(1, 1, 1) })
        end,

        typical = function(serves)
            local full = { case_of(7, 5, 2, { items = 17 }), case_of(19, 15, 3, { items = 5 }) }
            return lists.extend(served.unchanged(serves, full), served.cases(serves, { case_of(7, 5, 1, {}) }))
        end,

        narrow = function(serves)
            local cases = { case_of(9, 7, 1, {}), case_of(9, 7, 2, {}), case_of(40, 35, 1, {}), case_of(66, 35, 2, {}) }
            return served.cases(serves, cases)
        end,

        -- On the host a batch is cut short unless its case has a grid, and these must fill more than a piece.
        edges = function(serves)
            local cases = lists.extend(in_every_way(5, 6, { items = 3 }), in_every_way(67, 35, { items = 1 }))
            local batches = {
                case_of(3, 3, 2, { items = 65537, tight = true }),
                case_of(3, 2, 2, { items = 701, grid = 2 }),
                case_of(1, 1, 1, { items = 2051, grid = 2, indirect = true }),
            }
            return lists.extend(served.cases(serves, cases), served.unchanged(serves, batches))
        end,

        long = function(serves)
            local one = { items = 1, grid = 7 }
            return served.unchanged(serves, { case_of(LONG, 1, 2, one), case_of(1, LONG, 3, one) })
        end,

        probes = function(serves)
            local ends = { items = 1, blocks = { -1, 0 } }
            local probes = {
                { large = case_of(PROBED, 1, 1, ends), small = case_of(PROBED_SMALL, 1, 1, ends) },
                { large = case_of(1, PROBED, 1, ends), small = case_of(1, PROBED_SMALL, 1, ends) },
            }
            return lists.filter(probes, function(probe)
                return served.unchanged(serves, { probe.large })[1]
            end)
        end,
    }
end
