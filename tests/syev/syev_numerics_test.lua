-- The eigensolver's run-time check, on a winner that passes the gate and is wrong where it is used.
local t = ...

local own = assert(loadfile(t.source .. "/tests/own/support.lua"))(t)
local shipping = assert(loadfile(t.source .. "/tests/support/shipping.lua"))(t)

local WINNER = "syev_s_thread_size3_threads64"

local PROGRAM = [[
#include <hone.h>
#include <stdio.h>
#include <stdlib.h>
int main(void) {
    hone_handle handle;
    hone_create(&handle);
    float a[] = {2, 1, 0, 1, 2, 1, 0, 1, 2}, w[3];
    int info;
    hone_ssyev(handle, getenv("VECTORS") != NULL, HONE_LOWER, 3, a, 3, w, &info);
    printf("gave %.3f, %.3f, %.3f and %.3f; info %d\n", w[0], w[1], w[2], a[0] * a[0], info);
}
]]

local RIGHT = {
    ["VECTORS=1"] = "gave 0.586, 2.000, 3.414 and 0.250; info 0\n",
    ["VALUES=1"] = "gave 0.586, 2.000, 3.414 and 4.000; info 0\n",
}

t.test("an early stop, long vectors and a false info are replaced by the baseline's results", function(directory)
    local templates = t.templates(
        directory,
        { "syev/thread.kc", "#define SIZE", "char *getenv(const char *name);\n#define SIZE" },
        { "syev/thread.kc", "= is_diagonal(e)", '= is_diagonal(e) || (getenv("EARLY") && sweeps == 1)' },
        { "syev/thread.kc", "(e.vectors[i][j], 1)", '(e.vectors[i][j], getenv("LONG") ? 1.002f : 1)' },
        { "syev/thread.kc", "info[item] = ", 'info[item] = (getenv("FAILS") != 0) + ' }
    )
    local records = shipping.record(directory, "host", { { { n = { 1, 3 } }, WINNER, stale = true } })
    own.hone(directory, 0, "ship syev", records, { "--templates", templates })
    local program = own.program(directory, PROGRAM)
    for kind, faults in pairs({ ["VECTORS=1"] = { "EARLY=1", "LONG=1" }, ["VALUES=1"] = { "EARLY=1", "FAILS=1" } }) do
        t.equal(t.run(0, program(kind, "HONE_CHECK_NUMERICS=verify")), RIGHT[kind])
        for _, fault in ipairs(faults) do
            assert(t.run(0, program(kind, fault)) ~= RIGHT[kind], fault)
            local output = t.run(0, program(kind, fault, "HONE_CHECK_NUMERICS=verify"))
            t.contains(output, RIGHT[kind])
            t.contains(output, WINNER)
        end
    end
end)
