-- The LU algorithms that span several waves pass the gate, and bugs that plain cases would hide do not.
local t = ...

local families = require("tuning_db.families")
local lists = require("generator.lists")
local space = require("generator.space")
local targets = require("generator.targets")

local gating = assert(loadfile(t.source .. "/tests/support/gating.lua"))(t)

gating.passes({
    sm_90 = {
        "getrf_d_tall_height256_width8_stage8_threads64",
        "getrf_z_tall_height256_width32_stage8_threads64",
        "getrf_d_tile_size32_rows8_columns8_panel4",
        "inverse_z_tile_size24_rows8_columns8_panel2",
        "getrf_s_spread_columns32_threads64",
    },
    gfx90a = {
        "gesv_s_tile_size24_rows8_columns4_panel4",
        "inverse_c_thread_size3_threads64",
        "getrs_d_wave_size6_lanes2_threads64",
    },
})

t.test("in single precision each shape has the baseline and a rival", function()
    for _, target in ipairs(lists.map({ "sm_75", "sm_90", "gfx90a", "gfx1152" }, targets.find)) do
        for _, routine in ipairs({ "getrf", "getrs", "gesv", "getri", "inverse" }) do
            local family = lists.find(families, "routine", routine)
            local variants = space.variants(family, "s", target)
            for _, tuning in ipairs(family.shapes({ backend = target.backend, units = 60 })) do
                local defaults = space.defaults(space.candidates(variants, tuning), tuning.shape)
                assert(defaults[1].is_baseline and defaults[2], target.name .. lists.assignments(tuning.shape))
            end
        end
    end
end)

local function rejects(name, variant, fault, reason, detail)
    gating.rejects(name, variant, { fault }, reason, detail)
end

local PIVOTS, WAVE = "lu/pivots.kc", "_s_wave_size8_lanes8_threads64"

rejects(
    "a tie that goes to the later row",
    "getrf_s_thread_size8_threads64",
    { PIVOTS, "position < held.position", "position > held.position" },
    "edge_input",
    "LAPACK's is"
)
rejects(
    "a pivot that is chosen by its first bits alone",
    "getrf" .. WAVE,
    { "lu/rows.kc", "tag[s] >= 0 ? weight_of(", "tag[s] >= 0 ? ~7 & weight_of(" },
    "edge_input",
    "input near_ties"
)
rejects(
    "a panel that is taken in haste and not again",
    "getrf_s_tile_size24_rows8_columns4_panel4",
    { "lu/tile.kc", "hone_wave_ballot(is_wrong) != 0", "0" },
    "inaccurate",
    "info is"
)
rejects(
    "a reciprocal that overflows",
    "getrf" .. WAVE,
    { PIVOTS, "< 1 ? (real)0x1p64", "< 1 ? 1" },
    "edge_input",
    "input subnormal"
)
rejects(
    "an info that tells the last zero",
    "inverse" .. WAVE,
    { PIVOTS, "info == 0 && is_zero(pivot)", "is_zero(pivot)" },
    "edge_input",
    "late_zeros"
)
rejects(
    "a pivot that is followed out of the matrix",
    "getrs_s_wave_size4_lanes4_threads64",
    { PIVOTS, "pivot >= 1", "pivot >= 0" },
    "out_of_bounds",
    "wild_pivots"
)
rejects(
    "a conjugate that is left out",
    "getrs_c_wave_size4_lanes4_threads64",
    { "lu/substitution.kc", 'is_transposed and "trans == 2" or 0', "0" },
    "inaccurate",
    "trans=2"
)
