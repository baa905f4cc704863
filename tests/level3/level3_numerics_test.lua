-- The run-time checks of gemm and trsm, on winners that pass the gate and are wrong where they are used.
local t = ...

local lists = require("generator.lists")
local own = assert(loadfile(t.source .. "/tests/own/support.lua"))(t)
local shipping = assert(loadfile(t.source .. "/tests/support/shipping.lua"))(t)

local SMALL, WAVE = "_small_size4_depth4_own_rows2_own_columns2_items16", "_wave_right0_size4_lanes4_columns4_threads64"
local WINNERS = { "gemm_s" .. SMALL, "gemm_h" .. SMALL, "trsm_d" .. WAVE }

local PROGRAM = [[
#include <hone.h>
#include <stdio.h>
int main(void) {
    hone_handle handle;
    hone_create(&handle);
    const hone_operation none = HONE_NO_TRANSPOSE;
    const float one = 1, a[] = {1, 2, 3, 4};
    float c[] = {1, 1, 1, 1};
    hone_sgemm(handle, none, none, 2, 2, 2, &one, a, 2, a, 2, &one, c, 2);
    const hone_half two = {0x4000};
    hone_half six = two;
    hone_hgemm(handle, none, none, 1, 1, 1, &one, &two, 1, &two, 1, &one, &six, 1);
    const double unit = 1, l[] = {2, 1, 0, 4};
    double b[] = {2, 9};
    hone_dtrsm(handle, HONE_LEFT, HONE_LOWER, none, HONE_NON_UNIT, 2, 1, &unit, l, 2, b, 2);
    printf("gave %g, %x and %g\n", c[3], six.bits, b[1]);
}
]]

t.test("a result that is 0.2% off is replaced by the baseline's", function(directory)
    local declared = "char *getenv(const char *name);\n${kernel} {"
    local templates = t.templates(
        directory,
        { "gemm/small.kc", "${kernel} {", declared },
        {
            "gemm/small.kc",
            "const scaling s = CALL_SCALING;",
            'scaling s = CALL_SCALING;\nif (getenv("PLANTED")) s.alpha = hone_scale(s.alpha, 1.002f);',
        },
        { "trsm/wave.kc", "${kernel} {", declared },
        { "trsm/wave.kc", "= VALUE_OF(alpha);", '= hone_scale(VALUE_OF(alpha), getenv("PLANTED") ? 1.002f : 1);' }
    )
    local records = shipping.record(directory, "host", lists.map(WINNERS, function(name)
        return { { m = { 1, 4 }, n = { 1, 4 }, side = name:find("^trsm") and { 0, 0 } }, name, stale = true }
    end))
    own.hone(directory, 0, "ship gemm trsm", records, { "--templates", templates })
    local program, right = own.program(directory, PROGRAM), "gave 23, 4600 and 2\n"
    t.equal(t.run(0, program("HONE_CHECK_NUMERICS=verify")), right)
    t.equal(t.run(0, program("PLANTED=1")), "gave 23.044, 4602 and 2.004\n")
    local output = t.run(0, program("PLANTED=1", "HONE_CHECK_NUMERICS=verify"))
    for _, part in ipairs(lists.extend({ right }, WINNERS)) do
        t.contains(output, part)
    end
end)
