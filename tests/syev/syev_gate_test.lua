-- Every algorithm of the eigensolver passes the gate, and bugs that plain cases would hide do not.
local t = ...

local families = require("tuning_db.families")
local lists = require("generator.lists")
local space = require("generator.space")
local targets = require("generator.targets")

local gating = assert(loadfile(t.source .. "/tests/support/gating.lua"))(t)

-- Teams within a wave, and one of several waves.
local TEAMS, WAVES = "syev_s_shared_size8_lanes4_seats16_depth1", "syev_d_shared_size50_lanes64_seats1_depth4"
local THREAD, BASELINE = "syev_c_thread_size6_threads64", "syev_s_global_lanes128_depth4"
local DIVIDED = "syev_d_divided_size50_lanes4_rows8"

gating.passes({
    sm_90 = { BASELINE, THREAD, TEAMS, DIVIDED, "syev_d_thread_size2_threads64", "syev_c_streamed_size64_depth4" },
    gfx90a = { WAVES, "syev_z_shared_size12_lanes8_seats8_depth2", "syev_c_divided_size96_lanes1_rows16" },
})

t.test("every class has a few candidates, and one that is faster than the global algorithm", function()
    local family, without = lists.find(families, "routine", "syev"), {}
    for _, type_name in ipairs(family.types) do
        local variants = space.variants(family, type_name, targets.find("sm_90"))
        for _, tuning in ipairs(family.shapes({ backend = "cuda", units = 132 })) do
            local algorithms = lists.pluck(lists.pluck(space.candidates(variants, tuning), "algorithm"), "name")
            assert(#algorithms <= 12)
            if tuning.fixed.size and #lists.unique(algorithms) == 1 then
                without[#without + 1] = type_name .. tuning.shape.n
            end
        end
    end
    -- Its matrix alone is larger than shared memory, and than a block's registers.
    t.equal(lists.unique(without), { "z128" })
end)

local function rejects(name, variant, reason, detail, fault)
    gating.rejects("the gate rejects " .. name, variant, { fault }, reason, detail)
end

local QL, JACOBI, VALUES = "syev/ql.kc", "syev/thread.kc", "syev/values.h"

rejects("a QL iteration that stops early", TEAMS, "inaccurate", "residual", { QL, "norm * LAST", "100 * norm * LAST" })
rejects("too few QL sweeps", TEAMS, "inaccurate", "info is 1", { QL, "PER_VALUE 30", "PER_VALUE 1" })
rejects("a Jacobi iteration that stops early", THREAD, "inaccurate", "residual", { JACOBI, "s <= ", "s <= 1e4f * " })
rejects("only three Jacobi sweeps", THREAD, "inaccurate", "residual", { JACOBI, "is_diagonal(e);", "sweeps > 2;" })
rejects("an unreported NaN", THREAD, "inaccurate", "info is 0", { VALUES, "EXPONENT || ", "EXPONENT && " })
rejects("equal values with one rank", THREAD, "uninitialised", "staged", { VALUES, "position < other_position", "0" })
rejects("a matrix that is not scaled", TEAMS, "inaccurate", "mixed", { "syev/load.kc", "(int)team", "0 * (int)team" })
rejects("one buffer of rotations", TEAMS, "race", "rotations", { "syev/rounds.kc", "s + buffer *", "s + 0 *" })

local SECULAR, MERGE = "syev/divided/secular.kc", "syev/divided/merge.kc"

rejects("too few steps to a root", DIVIDED, "inaccurate", "info is 1", { SECULAR, "MOST_STEPS 160", "MOST_STEPS 2" })
rejects("deflating too much", DIVIDED, "inaccurate", "value's error", { MERGE, "> LAST_PLACE", "> 1e4 * LAST_PLACE" })
