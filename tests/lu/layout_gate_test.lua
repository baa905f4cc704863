-- The layout routines pass the gate, and faults in them do not.
local t = ...

local gating = assert(loadfile(t.source .. "/tests/support/gating.lua"))(t)

gating.passes({
    sm_90 = {
        "matcopy_s_pieces_threads256",
        "determinant_d_lanes_threads128",
        "narrow_pivots_s_pieces_threads256",
        "tiny_lu_s_lanes_threads128",
    },
    gfx90a = {
        "matcopy_z_pieces_threads128",
        "identity_c_pieces_threads128",
        "determinant_c_lanes_threads256",
        "widen_pivots_s_pieces_threads128",
        "tiny_lu_z_lanes_threads256",
        "scatter_z_pieces_threads128",
    },
})

t.test("a shape that is asked for is the one that is checked", function()
    for _, routine in ipairs({ "matcopy", "determinant", "widen_pivots" }) do
        local output = t.hone(0, "verify", routine, "--type s --target host --shape n=21")
        t.contains(output, "1 of 1 variants")
        assert(not output:find("scaled down"), output)
    end
end)

gating.rejects("a trapezoid that forgets where its tile lies is rejected", "matcopy_s_pieces_threads256", {
    { "matcopy/words.kc", "p.first_column - p.first_row;", "0;" },
}, "inaccurate", "wrong bits")

gating.rejects("a conjugated zero with a sign is rejected", "matcopy_c_pieces_threads256", {
    { "matcopy/copy.kc", "= w ? flip : 0;", "= 0;" },
}, "inaccurate", "wrong bits")

gating.rejects("a transpose that overwrites the last piece is rejected", "matcopy_s_pieces_threads256", {
    { "matcopy/copy.kc", "if (work != hone_block())", "if (0)" },
}, "race", "turned")

gating.rejects("an identity in every tile is rejected", "identity_s_pieces_threads256", {
    { "identity/fill.kc", "i == j", "s.along == s.line" },
}, "inaccurate", "is not")

gating.rejects("a scatter that takes its pointers for entries is rejected", "scatter_s_pieces_threads256", {
    { "scatter/copy.kc", "hone_item(y, indirect,", "hone_item(y, 0," },
}, "input_changed", "the array of pointers")

gating.rejects("pivots that are widened without their signs are rejected", "widen_pivots_s_pieces_threads256", {
    { "layout/convert.kc", "= pivots[held];", "= (unsigned)pivots[held];" },
}, "inaccurate", "in 32 bits")

gating.rejects("a lane whose exponent is dropped is rejected", "determinant_s_lanes_threads128", {
    { "determinant/lanes.kc", "hone_wave_read_index(total.exponent, other)", "0" },
}, "inaccurate", "error of the")

gating.rejects("a series that is too short is rejected", "determinant_d_lanes_threads128", {
    { "determinant/product.kc", "and 4 or 10", "and 4 or 6" },
}, "inaccurate", "error of the logarithm")

gating.rejects("a logarithm that nobody asked for is rejected", "determinant_s_lanes_threads128", {
    { "determinant/lanes.kc", "logarithm && has_log_magnitude", "has_log_magnitude" },
}, "inaccurate", "without the logarithm")

gating.rejects("a tiny LU that stores its rows where they began is rejected", "tiny_lu_s_lanes_threads128", {
    { "tiny_lu/lanes.kc", "stride_lu + position +", "stride_lu + row +" },
}, "inaccurate", "residual")
