-- Every algorithm of gesvd passes the gate, and the short cuts that other libraries have taken do not.
local t = ...

local families = require("tuning_db.families")
local lists = require("generator.lists")
local space = require("generator.space")
local targets = require("generator.targets")

local gating = assert(loadfile(t.source .. "/tests/support/gating.lua"))(t)

local THREAD = "gesvd_s_thread_height3_width3_threads64"

-- Several matrices in a wave; one team; several waves, of which one team is spare; and V in shared memory.
local SEATS = "gesvd_s_blocked_height16_width16_columns8_lanes4_v_in_registers"
local TEAM = "gesvd_z_blocked_height4_width64_columns4_lanes16_v_in_registers"
local WAVES = "gesvd_c_blocked_height56_width56_columns8_lanes16_v_in_registers"
local SHARED = "gesvd_d_blocked_height128_width128_columns8_lanes16_v_in_shared"

gating.passes({
    sm_90 = { THREAD, SEATS, TEAM, WAVES, SHARED, "gesvd_c_qr_first_widest80_threads256" },
    gfx90a = { "gesvd_d_blocked_height24_width24_columns4_lanes4_v_in_registers", "gesvd_z_global_lanes32_threads256" },
})

t.test("on a large GPU every class stays in registers, but for the largest in double complex", function()
    local family, without = lists.find(families, "routine", "gesvd"), {}
    for _, type_name in ipairs({ "s", "d", "c", "z" }) do
        local variants = space.variants(family, type_name, targets.find("sm_90"))
        for _, tuning in ipairs(family.shapes({ backend = "cuda", units = 132 })) do
            local algorithms = lists.pluck(lists.pluck(space.candidates(variants, tuning), "algorithm"), "name")
            if tuning.fixed.height and not lists.has(algorithms, "blocked") and not lists.has(algorithms, "thread") then
                without[#without + 1] = ("%s %d x %d"):format(type_name, tuning.shape.m, tuning.shape.n)
            end
        end
    end
    table.sort(without)
    t.equal(without, { "z 128 x 128", "z 16 x 512", "z 512 x 16", "z 96 x 96" })
end)

local function rejects(name, variant, faults, reason, detail)
    gating.rejects("the gate rejects " .. name, variant, faults, reason, detail)
end

local COLUMNS, BLOCKED, MOVES = "gesvd/columns.kc", "gesvd/blocked.kc", "gesvd/blocked_moves.kc"

-- Each sweep squares the cosines, so the one before the last has their roots.
local EARLY = { COLUMNS, "2 * PRECISION * hone_rsqrt((real)order)}", "hone_sqrt(2 * PRECISION * hone_rsqrt(order))}" }
rejects("a thread that stops a sweep early", THREAD, { EARLY }, "edge_input", "orthogonality")
rejects("blocks that stop a sweep early", SEATS, { EARLY }, "inaccurate", "orthogonality")

-- The sweeps find the eigenvalues of W^H W, whose roots are the values. Only the calls without vectors take this way,
-- so no residual gives it away.
local GRAM = [[
            scalar gram[${size}][${size}];
            EACH(j, ${size}) EACH(i, ${size}) gram[j][i] = product_of(w[i], w[j], ${size}) * 0x1p-64f;
            EACH(j, ${size}) EACH(i, ${size}) w[j][i] = vectors ? w[j][i] : gram[j][i];
            int is_unsettled = 1;]]
rejects("values that come from A^H A", THREAD, {
    { "gesvd/thread.kc", "int is_unsettled = 1;", GRAM },
    { "gesvd/thread.kc", "(level, squares[j])", "(level, vectors ? squares[j] : hone_sqrt(squares[j]) * 0x1p64f)" },
}, "inaccurate", "a singular value, over")

local UNFILLED = { COLUMNS, "level.lost = power_of_two(2 * (filling - margin))", "level.lost = 0" }
rejects("a null space without vectors", SEATS, { UNFILLED }, "inaccurate", "long vectors")
local ABSOLUTE = { COLUMNS, "range.lowest < range.highest ? range.lowest : range.highest", "range.highest" }
rejects("small columns that are taken for zeros", SEATS, { ABSOLUTE }, "inaccurate", "over itself")
local UNSCALED = { COLUMNS, "length_bits - range.highest", "length_bits - 60" }
rejects("squares that leave the range", THREAD, { UNSCALED }, "inaccurate", "singular value")
local FEW_SWEEPS = { COLUMNS, "128 or 400", "3 or 3" }
rejects("too few sweeps, which info reports", SEATS, { FEW_SWEEPS }, "inaccurate", "info is 2")
rejects("a ring that misses pairs", SEATS, { { MOVES, "team == step / 2", "0" } }, "inaccurate", "mixed")
local UNORDERED = { BLOCKED, "${barrier}(); /* all", "/*" }
rejects("ranks from norms that are not there yet", WAVES, { UNORDERED }, "race", "squares")
