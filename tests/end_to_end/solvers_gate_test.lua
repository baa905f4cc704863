-- Faults of the blocked solvers, planted in the real templates, must be rejected for the right reason.
local t = ...

local POTRF, SOLVE = "potrf/right_looking.kc", "solver/solve_block.kc"
local RIGHT = "potrf --variant "
    .. "potrf_s_right_registers_lag2_upper0_panel32_depth8_stages2_tight0_own_rows4_own_columns4"
local PANELS = "potrf/panel.kc"
local PANEL = "potrf --type c --variant potrf_c_panel_size32_rows8_columns8_width4_unrolled0_threads64"

local rejects = t.rejects

t.test("every algorithm passes unchanged in waves of 64", function()
    local variants = {
        "potrf_c_left_registers_rows64_upper1_panel32_depth8_stages2_tight0_own_rows4_own_columns4",
        "potrf_c_right_registers_lag2_upper1_panel32_depth8_stages2_tight0_own_rows4_own_columns4",
        "potrf_c_panel_size32_rows8_columns4_width4_unrolled1_threads64",
        "potrf_d_panel_size56_rows16_columns8_width2_unrolled0_threads128",
        "potrs_c_wave_size24_lanes8_threads64",
        "potrs_c_block_panel16_sides2_threads128",
        "sytrf_c_shared_size16_threads128",
        "sytrf_c_blocked_panel8_threads128",
        "sytrs_c_block_panel8_sides4_threads128",
        "sytrs_c_triangles_panel256_chunk64_threads256",
    }
    t.contains(t.hone(0, "verify --target gfx90a --variant", table.concat(variants, ",")), "10 of 10 variants")
end)

rejects(
    "updating from a panel before it is solved is a race",
    PANEL,
    { PANELS, "${barrier}(); /* the panel is solved */", "" },
    "race",
    "the shared array `buffers`"
)
rejects(
    "a panel with several bad pivots must report the first",
    PANEL,
    { "potrf/resume.kc", "? 0 : column + 1;", "? 0 : (column | 3) + 1;" },
    "inaccurate",
    "info is"
)
rejects(
    "a subnormal pivot is no failure",
    PANEL,
    { "potrf/resume.kc", "hone_is_positive_finite(pivot)", "hone_is_positive_finite(pivot - 0x1p-130f)" },
    "edge_input",
    "subnormal_pivot"
)
rejects(
    "a panel with a bad pivot must not be stored",
    PANEL,
    { PANELS, "if (is_sound && corner", "if (corner" },
    "inaccurate",
    "input mixed"
)
rejects(
    "a factor's diagonal must be real",
    PANEL,
    { PANELS, "row[k].im = depth - up == k ? 0 : row[k].im;", "" },
    "inaccurate",
    "the residual"
)
rejects(
    "storing the diagonal tile while other blocks read it is a race",
    RIGHT,
    { POTRF, "is_updating || is_storing || below == 0", "is_updating || task == 0" },
    "race",
    "`a` at row 0, column 0"
)
rejects(
    "a later panel must not overwrite info",
    RIGHT,
    { "potrf/finishing.kc", " && *info == 0", "" },
    "inaccurate",
    "info is"
)
t.test("a wrong tile is seen in a timed matrix that is too large for the reference", function(directory)
    local fault = { POTRF, "to - at_most(to, depths)", "(p.left == 512 ? 0 : to - at_most(to, depths))" }
    local words = RIGHT:gsub("_s_", "_d_") .. " --device host --type d --shape n=520,batch=1"
    local output = t.hone(1, "verify", words, { "--templates", t.templates(directory, fault) })
    t.contains(output, ": inaccurate: ")
    t.contains(output, "estimated residual")
end)
rejects(
    "a factorisation that never interchanges is rejected",
    "sytrf",
    { "sytrf/pivoting.kc", "(real)0.6403882032022076", "(real)0" },
    "inaccurate",
    "residual"
)
rejects(
    "a tie must go to LAPACK's row in the upper triangle too",
    "sytrf",
    { "sytrf/pivot_search.h", "(row < held.row) != reversed", "row < held.row" },
    "edge_input",
    "upper=1, input ties"
)
rejects(
    "a NaN pivot must be reported",
    "sytrf",
    { "sytrf/pivoting.kc", "!(on_diagonal + largest.size > 0)", "on_diagonal + largest.size == 0" },
    "edge_input",
    "input nan_pivot"
)
rejects(
    "a workspace that is larger than declared is out of bounds",
    "sytrf",
    { "sytrf/workspace.kc", "${panel}) + 3)", "${panel}) + 5)" },
    "out_of_bounds",
    "after the workspace"
)
rejects("a determinant that overflows is rejected", "sytrs", {
    "solver/arithmetic.h",
    "block.second, over(x, block.off)), block.determinant);",
    [[
        block.second, over(x, block.off)) * (block.off * block.off), block.determinant * (block.off * block.off));]],
}, "edge_input", "input huge")
rejects(
    "a pair that straddles two panels must stay together",
    "sytrs",
    { SOLVE, "hone_count_bits(negatives) % 2 == 1) {", "0) {" },
    "inaccurate",
    "backward error"
)
rejects(
    "a pivot just out of range must not be followed",
    "sytrs",
    { SOLVE, "pivot < -n || pivot > n ?", "pivot < -n || pivot > n + 1 ?" },
    "out_of_bounds",
    "input wild_pivots"
)
rejects(
    "right-hand sides beyond the blocks' first turn must be solved",
    "potrs",
    { SOLVE, "first_side += parts * ${sides}", "first_side = nrhs" },
    "inaccurate",
    "at most 3 parts"
)
rejects(
    "a complex division must not overflow on the way",
    "sytrs --type z",
    { "solver/arithmetic.h", "? 1 : (real)0.5", "? 1 : 1" },
    "edge_input",
    "near_overflow"
)
rejects(
    "a panel's number must not be held in a byte",
    RIGHT,
    { POTRF, "here = (int)step", "here = (signed char)step" },
    "out_of_bounds",
    "only launch"
)
rejects(
    "nor a tile's",
    "sytrf",
    { "sytrf/update.kc", "(int)(tile / tiles)", "(unsigned char)(tile / tiles)" },
    "skips_items",
    "only launch 2"
)
rejects(
    "an update is laid out beyond 32 bits too",
    "sytrf",
    { "sytrf/update.kc", "const i64 apart", "const int apart" },
    "out_of_bounds",
    "lda=42949"
)
