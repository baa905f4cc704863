-- Bugs that give right answers on plain cases, planted in the real templates. Each needs its own kind of case.
local t = ...

local TILE, GLOBAL = "potrf_s_tile_size32_upper0_rows8_columns2_threads64", "potrf_s_global_threads128"
local WAVE = "potrs_s_wave_size16_lanes16_threads64"
local SCALAR, BLOCK, VECTOR = "prelude/scalar.h", "potrf/block.kc", "blas1/vector.h"
local SOLVE, TILES = "solver/solve_block.kc", "sparse2dense/tiles.kc"
local ORIGIN = "\n                        int origin = i;"
local SWEEP_DOWN = '\n                        scalar entries[${panel}];\n% along_row("width", "entries[c] = entry")'

-- `variant` is a name, or a routine for its baseline.
local function rejects(name, variant, fault, reason, detail)
    t.test(name, function(directory)
        local words = variant:find("_") and "--variant " .. variant or variant
        local output =
            t.hone(1, "verify --target gfx1152 --type s", words, { "--templates", t.templates(directory, fault) })
        t.contains(output, ": " .. reason .. ": ")
        t.contains(output, detail)
    end)
end

rejects(
    "an item's offset in 32 bits",
    TILE,
    { SCALAR, "(scalar *)batch + item * stride", "(scalar *)batch + (int)(item * stride)" },
    "out_of_bounds",
    "`a`"
)
rejects(
    "an item's number in 32 bits",
    "rotg",
    { SCALAR, "((scalar **)batch)[item]", "((scalar **)batch)[(unsigned)item]" },
    "out_of_bounds",
    "which is another block's"
)
rejects(
    "a status at an item's number in 32 bits",
    GLOBAL,
    { BLOCK, "info[item]", "info[(unsigned)item]" },
    "out_of_bounds",
    "`info`"
)
rejects(
    "an entry's offset in 32 bits",
    GLOBAL,
    { BLOCK, "matrix[(i) * row_step + (j) * column_step]", "matrix[(int)((i) * row_step + (j) * column_step)]" },
    "out_of_bounds",
    "padding of `a`"
)
rejects(
    "an element's offset in 32 bits",
    "dot",
    { VECTOR, "v.start[first * step + offset * step];", "v.start[(int)(first * step + offset * step)];" },
    "out_of_bounds",
    "the padding of"
)
rejects(
    "a pack's offset in 32 bits",
    "rot",
    { VECTOR, "hone_store_pack(v.start + first", "hone_store_pack(v.start + (unsigned)first" },
    "inaccurate",
    "only chosen blocks"
)
rejects(
    "a scattered entry's offset in 32 bits",
    "sparse2dense",
    { "sparse2dense/scatter.kc", "[row_major ? row * ld + column :", "[row_major ? (int)(row * ld) + column :" },
    "out_of_bounds",
    "padding of `dense`"
)
rejects(
    "a tile's column in 32 bits",
    "sparse2dense",
    { TILES, "const i64 first_column", "const unsigned first_column" },
    "inaccurate",
    "n=4311744519"
)
rejects(
    "a column's index in 16 bits",
    "dense2sparse",
    { "sparse/values.kc", "= (int)index;", "= (short)index;" },
    "edge_input",
    "m=526336"
)
rejects(
    "a position in 32 bits",
    "iamax",
    { "blas1/extreme.kc", "i64 position;", "unsigned position;" },
    "inaccurate",
    "the position is"
)
rejects("a position in a float", "iamin", {
    "blas1/extreme.kc",
    "hone_wave_read_index(mine.position, lane)",
    "(i64)hone_wave_read_real((real)mine.position, lane)",
}, "inaccurate", "the position is")
rejects("a row in 16 bits", "potrs", {
    SOLVE,
    "int origin = i;" .. SWEEP_DOWN,
    "short origin = i;" .. SWEEP_DOWN,
}, "out_of_bounds", "n=70001")
rejects(
    "a status in 8 bits",
    GLOBAL,
    { "potrf/diagonal.kc", "(int)first + k + 1;", "((int)first + k + 1) % 256;" },
    "edge_input",
    "info is"
)
rejects(
    "a pivot's partner in 8 bits",
    "sytrs",
    { SOLVE, "(int, partners,", "(unsigned char, partners," },
    "out_of_bounds",
    "n=300"
)
rejects(
    "a pivot's row in 8 bits",
    "sytrf",
    { "sytrf/pivot_search.h", "    int row;", "    unsigned char row;" },
    "uninitialised",
    "n=300"
)

rejects("a loop that takes no fourth turn", "potrs", {
    SOLVE,
    "i < order; i += ${threads}) {" .. ORIGIN .. SWEEP_DOWN,
    "i < order && i - k0 < 200; i += ${threads}) {" .. ORIGIN .. SWEEP_DOWN,
}, "edge_input", "n=300")
rejects(
    "a status that is wrong at one size",
    TILE,
    { "potrf/tile.kc", "seat] = failed;", "seat] = failed - (failed && n == 27);" },
    "inaccurate",
    "n=27"
)
rejects(
    "a threshold that is a hundredth off",
    "sytrf",
    { "sytrf/pivoting.kc", "0.6403882032022076", "0.634" },
    "edge_input",
    "near_thresholds"
)

rejects("a read of the other triangle", TILE, {
    "potrf/tile.kc",
    " && (BELOW_DIAGONAL(r, ${c}) || ON_DIAGONAL(r, ${c})))\n                tile",
    ")\n                tile",
}, "out_of_bounds", "reads")
rejects(
    "a read past the array of pointers",
    WAVE,
    { "potrs/wave.kc", "stride_a, item)", "stride_a, indirect ? base + seat : item)" },
    "out_of_bounds",
    "after the array of pointers to `a`"
)
rejects("a read past a shared array", "potrf_s_shared_size32_threads32", {
    BLOCK,
    "hone_real_part(L(k, k));",
    "hone_real_part(L(k, k));\nif (n == 32) (void)*(volatile scalar *)&L(k + 1, k);",
}, "out_of_bounds", "after the shared array `triangle`")
rejects(
    "a read before a vector",
    "dot",
    { VECTOR, "tile[i] = padding;", "tile[i] = padding;\nif (first == 0) (void)*(volatile scalar *)&v.start[-1];" },
    "out_of_bounds",
    "1 element before `x`"
)
rejects(
    "a read of a workspace that nothing has written",
    "sytrf",
    { "sytrf/panel.kc", "turn == 0 ? 0 : bounds[1];", "((volatile int *)bounds)[1] * (turn > 0);" },
    "uninitialised",
    "the workspace"
)

rejects("lda for ldb", WAVE, { "potrs/wave.kc", "rhs += ldb;", "rhs += lda;" }, "out_of_bounds", "padding of `b`")
rejects(
    "lda for ldb, in blocks",
    "sytrs",
    { SOLVE, "first_side * ldb", "first_side * lda" },
    "out_of_bounds",
    "padding of `b`"
)
rejects(
    "one vector's stride for the other's",
    "rotmg",
    { "blas1/givens.kc", "REAL(d2)", "hone_real_item(d2, indirect, stride_d1, item)" },
    "out_of_bounds",
    "`d2`"
)
rejects(
    "n for ld, by rows",
    "sparse2dense",
    { "sparse2dense/scatter.kc", "[row_major ? row * ld + column", "[row_major ? row * n + column" },
    "out_of_bounds",
    "row_major=1"
)
rejects(
    "a stride of 0 taken as dense",
    WAVE,
    { "potrs/wave.kc", "stride_a, item)", "stride_a || indirect ? stride_a : lda * n, item)" },
    "out_of_bounds",
    "stride_a=0"
)
rejects(
    "a negative stride taken as positive",
    TILE,
    { SCALAR, "(scalar *)batch + item * stride", "(scalar *)batch + item * (stride < 0 ? -stride : stride)" },
    "out_of_bounds",
    "stride=-"
)
rejects(
    "an increment of -1 taken as 1",
    "dot",
    { VECTOR, "(v.step == 1)", "(v.step * v.step == 1)" },
    "edge_input",
    "incx=-1"
)
rejects(
    "one vector's alignment taken for both",
    "rot",
    { "blas1/rotate.kc", "has_packs(xs) & has_packs(ys)", "has_packs(xs) & (incy == 1)" },
    "crash",
    "not aligned"
)

t.test("a check that is scaled down says so", function()
    t.contains(t.hone(0, "verify asum --device host --type s -n 20000000"), "only run scaled down: n=20000000")
    assert(not t.hone(0, "verify asum --device host --type s -n 2000"):find("n=2000"))
end)
