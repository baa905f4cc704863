-- Determinants from the LU factors of a batch of matrices.

local layout = import("../layout/family.lua")
local level3 = import("../level3/common.lua")
local matrices = import("../solver/matrices.lua")

-- As AT_ONCE in lanes.kc.
local PIVOTS_AT_ONCE = 4

local lanes = {
    name = "lanes",
    template = "lanes.kc",
    parameters = { { name = "threads", values = { 128, 256 } } },
    plan = function(plan, p, size, _, target)
        local lane_bits = plan.let(formula.doublings(PIVOTS_AT_ONCE, math.min(size.n, PIVOTS_AT_ONCE * target.wave)))
        local seats = p.threads // (1 << lane_bits)
        plan.launch({ grid = math.ceil(size.batch / seats), with = { lane_bits = lane_bits } })
    end,
}

return layout.family({
    routine = "determinant",
    types = { "s", "d", "c", "z" },
    forms = { "plain", "strided_batched" },
    doc = [[The determinant of each matrix, from the factors and pivots of getrf. `value` and `log_magnitude` have one
        number per matrix. If `logarithm` is 0, `value` is the determinant, and `log_magnitude` is left alone and may
        be NULL. If it is 1, `value` is the determinant's sign, which has a modulus of 1 or is 0, and `log_magnitude`
        is the logarithm of its modulus. Nothing overflows or underflows on the way.]],
    arguments = {
        { name = "logarithm", choice = "flag" },
        { name = "n" },
        level3.matrix("a", { direction = "in", rows = "n", columns = "n" }),
        matrices.pivots("in"),
        { name = "value", direction = "out", count = "batch" },
        -- It is `inout` because a call may leave it as it was.
        {
            name = "log_magnitude",
            direction = "inout",
            type = "real",
            count = "batch",
            content = "opaque",
            is_optional = true,
        },
        { name = "batch" },
    },
    headers = { "../solver/arithmetic.h", "../level3/scalars.h", "../spectral/scaling.kc", "product.kc" },
    algorithms = { lanes },
    shapes = layout.shapes({ logarithm = 1, n = 16 }),
    bytes = function(size, element)
        return (size.n * (element.bytes + 8) + element.bytes) * size.batch
    end,
    judge = { "judge.c", "../level3/judge/entries.c" },
})
