-- The run-time check of gesvd, on a winner that passes the gate and is wrong where it is used.
local t = ...

local own = assert(loadfile(t.source .. "/tests/own/support.lua"))(t)
local shipping = assert(loadfile(t.source .. "/tests/support/shipping.lua"))(t)

local WINNER = "gesvd_s_thread_height3_width3_threads64"

-- The values are 3 sqrt(5) and sqrt(5), and the first vectors (1, 3) / sqrt(10) and (1, 1) / sqrt(2).
local PROGRAM = [[
#include <hone.h>
#include <stdio.h>
#include <stdlib.h>
int main(void) {
    hone_handle handle;
    hone_create(&handle);
    float a[] = {3, 4, 0, 5}, s[2], u[4] = {0}, vh[4] = {0};
    int info;
    hone_sgesvd(handle, !getenv("VALUES_ONLY"), 2, 2, a, 2, s, u, 2, vh, 2, &info);
    printf("gave %.3f and %.3f, with %.4f and info %d\n", s[0], s[1], u[1] * vh[0], info);
}
]]

local WITH_VECTORS = "gave 6.708 and 2.236, with 0.6708 and info 0\n"
local VALUES_ONLY = "gave 6.708 and 2.236, with 0.0000 and info 0\n"

-- Each is planted in thread.kc, and only one of the check's measures can see it.
local FAULTS = {
    VALUES = { "= singular_value_of(", '= (getenv("VALUES") ? 1.002f : 1) * singular_value_of(' },
    ORDER = { "stride_s + rank]", 'stride_s + (getenv("ORDER") ? order - 1 - rank : rank)]' },
    SIGNS = { "= hone_rsqrt(", '= (getenv("SIGNS") ? -1 : 1) * hone_rsqrt(' },
    INFO = { "= info_of(", '= getenv("INFO") ? NOT_FINITE : info_of(' },
    LENGTHS = {
        "hone_scale(v[j][i], 1);",
        [[hone_scale(v[j][i], getenv("LENGTHS") ? 0.5f : 1);
          EACH(i, ${size}) column[i] *= getenv("LENGTHS") ? 2 : 1;]],
    },
}

t.test("wrong values, vectors and statuses are replaced by the baseline's", function(directory)
    local edits = { { "gesvd/thread.kc", "${kernel}", "char *getenv(const char *name);\n${kernel}" } }
    for _, fault in pairs(FAULTS) do
        table.insert(edits, { "gesvd/thread.kc", fault[1], fault[2] })
    end
    local records = shipping.record(directory, "host", { { { m = { 1, 3 }, n = { 1, 3 } }, WINNER, stale = true } })
    own.hone(directory, 0, "ship gesvd", records, { "--templates", t.templates(directory, table.unpack(edits)) })
    local program = own.program(directory, PROGRAM)
    t.equal(t.run(0, program("HONE_CHECK_NUMERICS=verify")), WITH_VECTORS)
    for name in pairs(FAULTS) do
        local is_of_values = name == "VALUES" or name == "ORDER"
        local right, mode = is_of_values and VALUES_ONLY or WITH_VECTORS, is_of_values and "VALUES_ONLY=1" or "ALL=1"
        local output = t.run(0, program(name .. "=1", mode, "HONE_CHECK_NUMERICS=verify"))
        t.contains(output, right)
        t.contains(output, WINNER)
    end
end)
