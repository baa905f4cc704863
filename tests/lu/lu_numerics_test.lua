-- The run-time checks of the LU routines, on winners that pass the gate and are wrong where they are used.
local t = ...

local lists = require("generator.lists")
local own = assert(loadfile(t.source .. "/tests/own/support.lua"))(t)
local shipping = assert(loadfile(t.source .. "/tests/support/shipping.lua"))(t)

local WINNERS = {
    "getrf_d_thread_size3_threads64",
    "getrs_d_wave_size3_lanes4_threads64",
    "gesv_d_thread_size3_threads64",
    "getri_d_rows_size3_threads64",
    "inverse_d_thread_size3_threads64",
}

-- A is [2 3; 4 2], and gesv's factors are right even where its solution is not.
local PROGRAM = [[
#include <hone.h>
#include <stdio.h>
int main(void) {
    hone_handle handle;
    hone_create(&handle);
    const double a[] = {2, 4, 3, 2}, factors[] = {4, 0.5, 2, 2};
    const int64_t pivots[] = {2, 2};
    double getrf[] = {2, 4, 3, 2}, getrs[] = {10, 7}, of_gesv[] = {2, 4, 3, 2}, gesv[] = {8, 8};
    double getri[] = {4, 0.5, 2, 2}, inverse[4];
    int64_t ipiv[2];
    int info;
    hone_dgetrf(handle, 2, 2, getrf, 2, ipiv, &info);
    hone_dgetrs(handle, HONE_TRANSPOSE, 2, 1, factors, 2, pivots, getrs, 2);
    hone_dgesv(handle, 2, 1, of_gesv, 2, ipiv, gesv, 2, &info);
    hone_dgetri(handle, 2, getri, 2, pivots, &info);
    hone_dinverse(handle, 2, a, 2, inverse, 2, &info);
    printf("gave %.9g %.9g %.9g %.9g %.9g\n", getrf[3], getrs[1], gesv[1], getri[1], inverse[1]);
}
]]

local SPOILED = 'hone_scale(%s, __extension__({ char *getenv(const char *); getenv("PLANTED"); }) ? 1.000001 : 1)'

t.test("a result that is a millionth off is replaced by the baseline's", function(directory)
    local templates = t.templates(
        directory,
        {
            "getrf/thread.kc",
            "% tiny.store_factors()",
            ("entry[1][1] = %s;\n%% tiny.store_factors()"):format(SPOILED:format("entry[1][1]")),
        },
        { "lu/substitution.kc", "${conjugates}, x[r])", "${conjugates}, " .. SPOILED:format("x[r]") .. ")" },
        { "gesv/thread.kc", "rhs[i] = x[i]", "rhs[i] = " .. SPOILED:format("x[i]") },
        { "getri/rows.kc", "* lda] = x[${k}]", "* lda] = " .. SPOILED:format("x[${k}]") },
        { "inverse/thread.kc", "* ${size}] = x[j]", "* ${size}] = " .. SPOILED:format("x[j]") }
    )
    local records = shipping.record(directory, "host", lists.map(WINNERS, function(name)
        return { { n = { 1, 3 }, m = name:find("^getrf") and { 1, 3 } }, name, stale = true }
    end))
    own.hone(directory, 0, "ship getrf getrs gesv getri inverse", records, { "--templates", templates })
    local program, right = own.program(directory, PROGRAM), "gave 2 2 2 0.5 0.5\n"
    t.equal(t.run(0, program("HONE_CHECK_NUMERICS=verify")), right)
    t.equal(t.run(0, program("PLANTED=1")), "gave 2.000002 2.000002 2.000002 0.5000005 0.5000005\n")
    local output = t.run(0, program("PLANTED=1", "HONE_CHECK_NUMERICS=verify"))
    for _, part in ipairs(lists.extend({ right }, WINNERS)) do
        t.contains(output, part)
    end
end)
