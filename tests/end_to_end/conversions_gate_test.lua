-- Faults of the conversions, planted in the real templates, must be rejected for the right reason.
local t = ...

local gating = assert(loadfile(t.source .. "/tests/support/gating.lua"))(t)

local TO_SPARSE, TO_DENSE = "dense2sparse --variant baseline", "sparse2dense --variant baseline"
local FILLING, MARKS, TILES = "dense2sparse/filling.h", "dense2sparse/marks.h", "sparse2dense/tiles.kc"

t.test("both kernels pass unchanged in waves of 64", function()
    local output = t.hone(0, "verify dense2sparse sparse2dense --target gfx90a --type h,z --variant baseline")
    t.contains(output, "dense2sparse_h_marks")
    t.contains(output, "sparse2dense_z_tile")
end)

gating.passes({
    sm_90 = { "sparse2dense_s_direct_in_flight4_packs4_threads128" },
    gfx90a = { "sparse2dense_h_direct_in_flight1_packs1_threads256" },
})

t.test("dense2sparse ships by itself", function(directory)
    local words = "ship dense2sparse --no-records --targets host --out"
    t.contains(t.hone(0, words, { directory .. "/dist" }), "Shipped ")
end)

t.rejects(
    "a clamped grid must not skip the last tiles",
    TO_DENSE,
    { TILES, "task < work; task += hone_blocks()", "task < work; task = work" },
    "skips_items",
    "grid of 1"
)
t.rejects(
    "a clamped grid must not skip the last slots",
    TO_SPARSE,
    { FILLING, "if (line >= k.lines)", "if (line >= k.lines || task >= tasks.step)" },
    "uninitialised",
    "grid of 1: thread 0 of block 0 reads `indices`"
)
t.rejects(
    "a tile that is not cleared is stale in the next turn",
    TO_DENSE,
    { TILES, "                    tile[at] = zero_value();\n", "" },
    "stale_state",
    "dense["
)
t.rejects(
    "a tile must not be filled before it is zero",
    TO_DENSE,
    { TILES, "hone_barrier(); /* the tile is zero, and the bounds are written */", "" },
    "uninitialised",
    "the shared array `bounds`"
)
t.rejects(
    "entries must not be taken for sorted",
    TO_DENSE,
    { TILES, "if (searches && has_strays)", "if (0)" },
    "inaccurate",
    "reversed"
)
t.rejects(
    "COO that is nearly empty must be scattered",
    TO_DENSE,
    { "sparse2dense/scatter.kc", "if (!only_scatters && !*is_unsorted)", "if (!*is_unsorted)" },
    "inaccurate",
    "layout=1"
)
t.rejects(
    "an offset beyond the arrays must be clamped",
    TO_DENSE,
    { "sparse2dense/entries.h", "a.base) - a.base, a.entries)", "a.base) - a.base, NOWHERE)" },
    "out_of_bounds",
    "corrupt"
)
t.rejects(
    "minus zero is no entry",
    TO_SPARSE,
    { "sparse/values.kc", "return (magnitude > (", "return (v != 0 && !magnitude) | (magnitude > (" },
    "inaccurate",
    "but the matrix has"
)
t.rejects(
    "a scan that stops after one turn is rejected",
    TO_SPARSE,
    { MARKS, "first += HONE_WAVE * RUN", "first = k.groups" },
    "edge_input",
    "growing_tail"
)
t.rejects(
    "a search that ends one mark early is rejected",
    TO_SPARSE,
    { MARKS, "skipped = wanted - before;", "skipped = wanted - before - 1;" },
    "edge_input",
    "n=3300"
)
t.rejects(
    "a second panel of rows is checked",
    TO_SPARSE,
    { "dense2sparse/marking.h", "row = top + within", "row = within" },
    "race",
    "m=4200"
)
t.rejects(
    "an index that is stored through 32 bits is rejected",
    TO_SPARSE,
    { "sparse/values.kc", "((i64 *)array)[at] = index;", "((i64 *)array)[at] = (int)index;" },
    "inaccurate",
    "4311744519"
)
t.rejects(
    "a column that is read through 32 bits is rejected",
    TO_DENSE,
    { "sparse2dense/entries.h", "? (i64)position : NOWHERE", "? (unsigned)position : NOWHERE" },
    "inaccurate",
    "input far_"
)
t.rejects(
    "an analysis that misses the widest row is rejected",
    TO_SPARSE,
    { "dense2sparse/rows.kc", "distance > 0; distance /= 2", "distance > 1; distance /= 2" },
    "inaccurate",
    "the analysis gives ell_cols"
)
t.rejects(
    "blocks of two are checked",
    TO_SPARSE,
    { "dense2sparse/marking.h", "if (block > 1)", "if (block > 2)" },
    "out_of_bounds",
    "block=2"
)
t.rejects(
    "any one bit makes an entry",
    TO_SPARSE .. " --type c",
    { "sparse/values.kc", "(v.re | v.im) << 1", "(v.re | v.im) << 2" },
    "edge_input",
    "one_bit"
)
t.rejects(
    "what a thread has never loaded is no zero",
    TO_SPARSE,
    { "dense2sparse/marking.h", "i < at_once; i++)\n            part", "i <= at_once; i++)\n            part" },
    "inaccurate",
    "but the matrix has"
)
t.rejects(
    "an offset of more than 2^32 entries is checked",
    TO_DENSE,
    { "sparse2dense/entries.h", "i64 offset_at(", "unsigned offset_at(" },
    "inaccurate",
    "far_entries"
)
t.rejects(
    "so is a slot's column",
    TO_SPARSE,
    { MARKS, "i64 take_mark(", "int take_mark(" },
    "inaccurate",
    "far_entries"
)

local COUNTED = "--variant dense2sparse_s_counted_fused%d_in_flight8_threads128"

t.test("the algorithms for large GPUs and small matrices pass in waves of 64", function()
    local variants = "dense2sparse_z_counted_fused1_in_flight4_threads128"
        .. ",sparse2dense_h_direct_in_flight2_packs2_threads128"
    t.contains(t.hone(0, "verify --target gfx90a --variant " .. variants), "2 of 2 variants")
end)

t.rejects(
    "the marks of a nearly empty matrix may outgrow a wave's list",
    COUNTED:format(0),
    { "dense2sparse/gather.kc", "done < total; done += LIST_LENGTH", "done < total; done += LIST_LENGTH * 4" },
    "unwritten",
    "one_full_row"
)
t.rejects(
    "so may those of a tile",
    COUNTED:format(0),
    { "dense2sparse/transpose.kc", "list_marks(list, before - done,", "list_marks(list, before," },
    "edge_input",
    "row_major=0"
)
t.rejects(
    "a tile's column beyond 2^16 is checked",
    COUNTED:format(0),
    { "dense2sparse/transpose.kc", "first_column + (unsigned)base", "(unsigned short)first_column + (unsigned)base" },
    "inaccurate",
    "n=70001"
)
t.rejects(
    "the starts of groups are carried from one turn to the next",
    COUNTED:format(0),
    { "dense2sparse/starts.kc", "carried += total;", "carried = total;" },
    "inaccurate",
    "input far_"
)
t.rejects(
    "so are those of an analysis in one launch",
    COUNTED:format(1),
    { "dense2sparse/counting.kc", "carried += total;", "carried = total;" },
    "inaccurate",
    "m=70001"
)
t.rejects(
    "the last elements of a line are cleared too",
    "--variant sparse2dense_s_direct_in_flight2_packs2_threads128",
    { "sparse2dense/zero.kc", "i < PACK_WIDTH && i < left", "i < PACK_WIDTH && i < left - 1" },
    "unwritten",
    "dense"
)
t.rejects(
    "a thread's later entries are not read past the end",
    "--variant sparse2dense_s_direct_in_flight2_packs2_threads128",
    { "sparse2dense/place.kc", "least(first + i * ${threads}, entries - 1)", "first + i * ${threads}" },
    "out_of_bounds",
    "place.kc"
)
