-- Arrays in C's order, aligned arrays, and sizes that are fixed.
local t = ...

local judging = assert(loadfile(t.source .. "/tests/judging/support.lua"))(t)
local lists = require("generator.lists")

local VOLUME = {
    sizes = '{ name = "n", most = 40 }, { name = "height", fixed = 3 }, { name = "pitch" }',
    arguments = [[{ name = "v", direction = "inout", leading = "pitch",
        dimensions = { 2, "height", function(size) return size.n + 1 end } }]],
    shape = "{ n = 20 }",
    grid = "size.n // 32 + 1",
    kernel = [[for (i64 i = hone_block() * 32 + hone_thread(); i <= n; i += hone_blocks() * 32)
        for (int line = 0; line < 6; line++) v[line * pitch + i] *= 2 + (${version} && line == 5 && i == 4);]],
    reference = [[void k_reference(int64_t n, int64_t height, int64_t pitch, float *v) {
        for (int line = 0; line < 6; line++) for (int i = 0; i <= n; i++) v[line * pitch + i] *= 2; }]],
}

judging.expect("an error is placed by C's indices", VOLUME, 1, "version0: passed", "error in `v` at [1][2][4] (")

local function with_array(fields)
    return { arguments = ('{ name = "v", direction = "inout", %s }'):format(fields) }
end

judging.refuses("dimensions and rows", with_array('dimensions = { "n" }, rows = 2'), 3, "cannot have `rows` too")
judging.refuses("a dimension that is no size", with_array('dimensions = { 2, "m" }'), 3, 'entry 2 is "m", which is no')
judging.refuses("a dimension of 0", with_array("dimensions = { 0 }"), 3, "entry 1 is 0")
judging.refuses("an odd alignment", with_array("alignment = 12"), 3, "a power of two")
judging.refuses(
    "a fixed size with limits",
    lists.merge(with_array(""), { sizes = '{ name = "n", fixed = 4, most = 8 }' }),
    3,
    "has no `least`"
)

local function packed(alignment)
    return {
        sizes = '{ name = "n", multiple = 4 }, { name = "m", fixed = 2 }, { name = "ld" }',
        arguments = ('{ name = "y", direction = "inout", dimensions = { "m", "n" }, leading = "ld", %s }'):format(
            alignment
        ),
        kernel = [[for (i64 i = 4 * (hone_block() * 32 + hone_thread()); i < n; i += hone_blocks() * 128)
            for (int row = 0; row < 2; row++) {
                float pack[4];
                hone_load_pack(pack, y + row * ld + i, 0);
                for (int j = 0; j < 4; j++) y[row * ld + i + j] = -pack[j];
            }]],
    }
end

t.test("a kernel that reads 16 bytes at once passes only if its array is declared aligned", function(directory)
    local verify = "verify --target gfx1152"
    t.contains(judging.hone(directory, 1, verify, judging.family(directory, packed("alignment = 8"))), "0 of 1")
    judging.hone(directory, 0, verify, judging.family(directory, packed("alignment = 16")))
end)

t.test("the shipped function checks alignments and fixed sizes by name", function(directory)
    local output = judging.call(
        directory,
        packed("alignment = 16"),
        [[
    _Alignas(16) float y[16] = {[9] = 1, [10] = __builtin_inff()};
    SHOW(hone_sk(handle, 4, 2, 8, y + 2));
    SHOW(hone_sk(handle, 4, 2, 6, y));
    SHOW(hone_sk(handle, 4, 3, 4, y));
    SHOW(hone_sk(handle, 4, 2, 8, y));
    printf("%g\n", y[9]);]],
        "HONE_CHECK_NUMERICS=warn"
    )
    t.contains(output, "3 hone_sk: y is not aligned to 16 bytes")
    t.contains(output, "4 hone_sk: ld is 6; expected a multiple of 4, since y is aligned to 16 bytes")
    t.contains(output, "4 hone_sk: m is 3; expected at most 2")
    t.contains(output, "input y has Inf at row 1, column 2")
    t.contains(output, "0 done\n-1\n")
end)

t.test("a source that reads float4 is told to declare that", function(directory)
    local family = judging.family(directory, {
        sizes = '{ name = "n", type = "int", multiple = 4 }',
        arguments = '{ name = "x", direction = "in", rows = "n" }, { name = "y", direction = "out", rows = "n" }',
        source = [[__global__ void k(int n, const float4 *x, float4 *y) {
            const int i = blockIdx.x * 32 + threadIdx.x;
            if (i < n / 4) y[i] = x[i]; }]],
    })
    t.contains(judging.hone(directory, 1, "verify --target host", family), "give the array an `alignment`")
end)
