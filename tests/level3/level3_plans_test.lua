-- The plans that other routines build on gemm and trsm, and what becomes of them beside a user's own gemm.
local t = ...

local files = require("tuning_db.support.files")
local lists = require("generator.lists")
local own = assert(loadfile(t.source .. "/tests/own/support.lua"))(t)
local shipping = assert(loadfile(t.source .. "/tests/support/shipping.lua"))(t)

local HALVES = "trsm_s_halves_right0_threads128"

-- It factorises A(i, j) = 4 min(i, j) of order 100, whose factor is all 2, and solves for ones.
local SOLVING = [[
static void solve(hone_handle handle) {
    static float a[100][100], b[100];
    int info = -1;
    for (int i = 0; i < 100; i++)
        for (int j = 0; j < 100; j++)
            b[i] += a[i][j] = 4 * (1 + (i < j ? i : j));
    printf("%d ", hone_spotrf(handle, HONE_LOWER, 100, *a, 100, &info));
    printf("%s %d %g\n", hone_last_variant(handle), info, a[70][99]);
    printf("%d ", hone_spotrs(handle, HONE_LOWER, 100, 1, *a, 100, b, 100));
    printf("%s %g %g\n", hone_last_variant(handle), b[0], b[99]);
}
]]

local SOLVED = "0 potrf_s_global_threads128 0 2\n0 potrs_s_triangles 1 1\n"

local function program(headers, body)
    return ("#include <hone.h>\n#include <stdio.h>\n%s\n%s"):format(headers, SOLVING)
        .. ("int main(void) {\nhone_handle handle;\nhone_create(&handle);\n%s\nsolve(handle);\n}\n"):format(body)
end

local OWN_CALL = [[
float x[] = {1, 2}, y[] = {10, 20};
printf("%d ", hone_sgemm(handle, 2, 3, x, y));
printf("%g\n", y[1]);]]

-- Records in which the plans of calls have won, on the host. Returns the options that name them.
local function records_of_plans(directory)
    local orders, on_the_left = { n = { 73, 200 } }, { side = { 0, 0 }, m = { 40, 40 } }
    local winners = { { orders, "potrs_s_triangles" }, { on_the_left, HALVES } }
    return shipping.record(directory, "host", winners)
end

local function own_gemm(directory)
    t.hone(0, "new gemm", { "--out", directory .. "/mine" })
    return { "--family", directory .. "/mine/gemm.lua" }
end

t.test("a plan that only calls ships with its callees, and runs", function(directory)
    own.hone(directory, 0, "ship potrf potrs", records_of_plans(directory))
    local output = t.run(0, own.program(directory, program("", ""))())
    t.equal(output, SOLVED)
    t.contains(own.hone(directory, 0, "verify potrs --type s --library dist --shape n=80"), "potrs_s_triangles")
end)

for name, fault in pairs({
    ["that leaves the later interchanges out"] = { "sytrs/unfold.kc", "k--)\n            FOLLOW(k);", "k--);" },
    ["that keeps the corner of a 2 x 2 pivot in L"] = { "sytrs/unfold.kc", "last[k - c] < row", "k - c < row" },
    ["that loses count of the 2 x 2 pivots"] = { "sytrs/interchanges.kc", "count += negatives[other];", ";" },
    ["that copies no panel again on the way back"] = { "sytrs/triangles.lua", "less(0, turn)", "less(9, turn)" },
}) do
    t.test(("a symmetric solve %s is rejected"):format(name), function(directory)
        local variant, copy = "sytrs_d_triangles_panel256_chunk16_threads256", t.templates(directory, fault)
        t.contains(t.hone(1, "verify --target host --variant", variant, { "--templates", copy }), "backward error")
    end)
end

t.test("a user's gemm is tuned and shipped in the place of the built-in one, and of its callers", function(directory)
    local family = own_gemm(directory)
    own.hone(directory, 0, "tune --quick", family)
    own.hone(directory, 0, "ship gemm trsm potrf potrs", family, records_of_plans(directory))
    local text = program("#include <gemm.h>", OWN_CALL)
    local expected = "0 26\n" .. SOLVED
    t.equal(t.run(0, own.program(directory, text)()), expected)
    t.equal(t.run(0, own.program(directory, text, "dist/lib/libhone.a", "-ldl", "-lpthread")()), expected)
    t.equal(shipping.winners(directory, "host")[HALVES], nil)
    t.contains(own.hone(directory, 0, "verify gemm --library dist", family), "got the full gate")
    t.contains(own.hone(directory, 2, "verify gemm --library dist"), "has gemm, which is a user's routine")
end)

t.test("routines whose baselines call gemm and trsm give way with them", function(directory)
    t.hone(0, "new trsm", { "--out", directory .. "/other" })
    local both = lists.extend(own_gemm(directory), { "--family", directory .. "/other/trsm.lua" })
    own.hone(directory, 0, "ship gemm trsm geqrf --no-records", both)
    t.contains(own.hone(directory, 2, "ship gemm inverse", both), "inverse calls a built-in routine that")
end)

t.test("a program that holds its own gemm runs beside a library that has the built-in one", function(directory)
    own.hone(directory, 0, "ship potrf potrs", records_of_plans(directory))
    own.hone(directory, 0, "ship --sources --out mine/built", own_gemm(directory))
    local built_in = [[
const hone_double_complex one = {1}, two = {2};
hone_double_complex product = {1};
printf("%d ", hone_zgemm(handle, HONE_NO_TRANSPOSE, HONE_NO_TRANSPOSE, 1, 1, 1, &one, &two, 1, &two, 1,
                         &one, &product, 1));
printf("%g\n", product.re);
const float alpha = 1;
float triangle[40][40] = {{0}}, sides[40] = {1};
triangle[0][39] = 3;
printf("%d ", hone_strsm(handle, HONE_LEFT, HONE_LOWER, HONE_NO_TRANSPOSE, HONE_UNIT, 40, 1, &alpha, *triangle, 40,
                         sides, 40));
printf("%s %g\n", hone_last_variant(handle), sides[39]);]]
    local text = program('#include "mine/built/gemm.h"', OWN_CALL .. built_in)
    local lines = lists.pluck(files.lines(t.run(0, own.program(directory, text, "mine/built/gemm.c")())), "text")
    t.equal({ lines[1], lines[2], lines[3] }, { "0 26", "0 5", "0 " .. HALVES .. " -3" })
end)
