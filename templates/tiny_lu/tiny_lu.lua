-- The LU factorisation of tiny matrices as Python's libraries want it: beside the input, and with pivots of 32 bits.

local layout = import("../layout/family.lua")
local level3 = import("../level3/common.lua")
local lu = import("../lu/family.lua")
local matrices = import("../solver/matrices.lua")

-- As in lanes.kc.
local LARGEST = 8

--- An extent of A, which lies transposed if it is by rows.
---@param by_columns string
---@param by_rows string
---@return fun(size: table): integer
local function extent(by_columns, by_rows)
    return function(size)
        return formula.choose(size.by_rows, size[by_rows], size[by_columns])
    end
end

local lanes = {
    name = "lanes",
    template = "lanes.kc",
    parameters = { { name = "threads", values = { 128, 256 } } },
    plan = function(plan, p, size)
        local lane_bits = plan.let(formula.doublings(1, size.m))
        local seats = p.threads // (1 << lane_bits)
        plan.launch({ grid = math.ceil(size.batch / seats), with = { lane_bits = lane_bits } })
    end,
}

return lu.family({
    routine = "tiny_lu",
    forms = { "plain", "strided_batched" },
    workspace = false,
    doc = [[Writes the factors of P A = L U to LU, for an m x n matrix of up to 8 x 8. A is only read, and is row-major
        if `by_rows` is 1. The pivots have 32 bits. It does in one launch what matcopy, getrf and narrow_pivots do in
        three.]],
    arguments = {
        { name = "by_rows", choice = "flag" },
        { name = "m", most = LARGEST },
        { name = "n", most = LARGEST },
        level3.matrix("a", { direction = "in", rows = extent("m", "n"), columns = extent("n", "m") }),
        level3.matrix("lu", { direction = "out", rows = "m", columns = "n" }),
        lists.merge(matrices.pivots("out"), {
            type = "int",
            rows = function(size)
                return math.min(size.m, size.n)
            end,
        }),
        matrices.INFO,
        { name = "batch" },
    },
    algorithms = { lanes },
    shapes = layout.shapes({ by_rows = 1, m = LARGEST, n = LARGEST }),
})
