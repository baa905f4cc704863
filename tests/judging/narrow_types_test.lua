-- Arrays of 16-bit floating-point numbers and of narrow integers.
local t = ...

local judging = assert(loadfile(t.source .. "/tests/judging/support.lua"))(t)
local lists = require("generator.lists")
local sizes = require("generator.families.sizes")
local value_types = require("generator.value_types")

local EACH = judging.EACH

-- y = x / 3. The variant that is not the baseline computes `other` from the float x.
local function thirds(name, other)
    local function spelt(text)
        return (text:gsub("TYPE", name))
    end
    return {
        arguments = spelt([[{ name = "x", direction = "in", type = "TYPE", rows = "n" },
            { name = "y", direction = "out", type = "TYPE", rows = "n" }]]),
        kernel = spelt(EACH .. " { const float v = hone_TYPE_to_float(x[i]); y[i] = hone_float_to_TYPE(${version} ? ")
            .. other
            .. " : v / 3); }",
        reference = spelt([[void k_reference(int64_t n, const hone_TYPE *x, hone_TYPE *y) {
            for (int64_t i = 0; i < n; i++) y[i] = hone_float_to_TYPE(hone_TYPE_to_float(x[i]) / 3); }]]),
    }
end

judging.expect("half has a tolerance that suits it", thirds("half", "v / 2.97f"), 1, "bound 0.002", ": inaccurate: ")
judging.expect("so has bfloat16", thirds("bfloat16", "v / 2.8f"), 1, "bound 0.016", "version1: inaccurate: ")
judging.expect(
    "a result that rounds the other way passes a narrow tolerance",
    lists.merge(thirds("half", "v / 3.0005f"), { more = "tolerance = 1e-7" }),
    0,
    "2 of 2"
)
judging.expect(
    "but not one of 0",
    lists.merge(thirds("half", "v / 3.0005f"), { more = "tolerance = 0" }),
    1,
    "version0: passed",
    "version1: inaccurate"
)

judging.expect("NaN is planted in halves that the reference does not need", {
    arguments = [[{ name = "x", direction = "in", type = "half", rows = 2 },
        { name = "y", direction = "out", rows = "n" }]],
    kernel = EACH .. " y[i] = hone_half_to_float(x[0]) + (${version} ? 0 * hone_half_to_float(x[1]) : 0);",
    reference = [[void k_reference(int64_t n, const hone_half *x, float *y) {
        for (int64_t i = 0; i < n; i++) y[i] = hone_half_to_float(x[0]); }]],
}, 1, "version0: passed", "version1: edge_input", "input most_nan")

judging.expect(
    "a source takes halves as the vendor's type",
    lists.merge(thirds("half", "v"), {
        source = [[#include <cuda_fp16.h>
__global__ void k(long long n, const __half *x, __half *y) {
    const long long i = blockIdx.x * 32ll + threadIdx.x;
    if (i < n) y[i] = __hdiv(x[i], __float2half(version ? 2.97f : 3)); }]],
    }),
    1,
    "version0: passed",
    "version1: inaccurate"
)

for name, c in pairs({ int8 = { "int8_t", "unsigned char" }, uint16 = { "uint16_t", "short" } }) do
    judging.expect(("an %s that is read with the wrong sign shows"):format(name), {
        arguments = ([[{ name = "x", direction = "in", type = "%s", rows = "n" }, { name = "y", direction = "out",
            type = "unsigned", rows = "n" }, { name = "add", type = "unsigned", value = 4000000000 }]]):format(
            name
        ),
        kernel = ("%s y[i] = add + (${version} ? (%s)x[i] : x[i]);"):format(EACH, c[2]),
        reference = ([[void k_reference(int64_t n, const %s *x, unsigned *y, unsigned add) {
            for (int64_t i = 0; i < n; i++) y[i] = add + x[i]; }]]):format(c[1]),
    }, 1, "version0: passed", "version1: inaccurate", "e+09, not ")
end

for name, limits in pairs({ int8 = "-128 to 127", uint16 = "0 to 65535", half = "-65504 to 65504" }) do
    local array = ('{ name = "y", direction = "inout", type = "%s", rows = "n", range = { 0, 70000 } }'):format(name)
    judging.refuses("a range that " .. name .. " cannot hold", { arguments = array }, 3, "holds only " .. limits)
end

t.test("a probe's constant inputs have the array's format", function()
    local half, bfloat16 = value_types("half"), value_types("bfloat16")
    local bits = { sizes.bits(half, -1.5), sizes.bits(half, 2 ^ -24), sizes.bits(half, 0), sizes.bits(bfloat16, 3) }
    t.equal(bits, { 0xbe00, 1, 0, 0x4040 })
end)

t.test("the numerics checks know both formats, and save and restore single bytes", function(directory)
    local output = judging.call(
        directory,
        {
            arguments = [[{ name = "h", direction = "in", type = "half", rows = "n" },
            { name = "b", direction = "inout", type = "bfloat16", rows = "n" },
            { name = "c", direction = "inout", type = "int8", rows = "n", columns = 2, leading = "ld" },
            { name = "ld" }]],
            kernel = EACH .. " b[i] = hone_float_to_bfloat16(2 * hone_bfloat16_to_float(b[i])), c[i]++, c[ld + i]--;",
            reference = [[void k_reference(int64_t n, const hone_half *h, hone_bfloat16 *b, int8_t *c, int64_t ld) {
            for (int i = 0; i < n; i++) b[i] = hone_float_to_bfloat16(2 * hone_bfloat16_to_float(b[i])), c[i]++,
                c[ld + i]--; }]],
        },
        [[
    hone_half h[3] = {{0x3c00}, {0x7c00}, {0}};
    hone_bfloat16 b[3] = {{0x7c00}, {0x3f80}, {0}};
    int8_t c[16] = {1, 2, 3, 4, 5, 6, 7, 8};
    SHOW(hone_sk(handle, 3, h, b, c, 4));
    h[1].bits = 0;
    SHOW(hone_sk(handle, 3, h, b, c, 4));
    b[2].bits = 0x7f00;
    SHOW(hone_sk(handle, 3, h, b, c, 4));
    for (int i = 0; i < 9; i++)
        printf("%d,", c[i]);]],
        "HONE_CHECK_NUMERICS=fail,verify"
    )
    t.contains(output, "input h has Inf at element 1 (counting from 0)\n0 done\n13 ")
    t.contains(output, "output b has Inf at element 2")
    t.contains(output, "2,3,4,4,4,5,6,8,0,")
end)
