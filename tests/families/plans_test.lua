-- Plans: they are gated whole, are a part of the identity, and call other families' winners.
local t = ...

local files = require("tuning_db.support.files")
local lists = require("generator.lists")
local native = require("native")
local own = assert(loadfile(t.source .. "/tests/own/support.lua"))(t)

local function expect(name, code, routine, edit, ...)
    local texts = { ... }
    t.test(name, function(directory)
        local family = own.copy(directory, "tests/families/" .. routine, { routine .. ".lua", edit[1], edit[2] })
        local output = own.hone(directory, code, "verify --type d --target gfx1152", family)
        for _, text in ipairs(texts) do
            t.contains(output, text)
        end
    end)
end

expect("a plan with calls passes, in waves of 32", 0, "turn", { "Scales each", "It scales each" }, ": passed: ")
expect("a turn too few is rejected", 1, "turn", { "size.n, size.m) // 2", "size.n - 1, size.m) // 2" }, "side=1")
expect("so is a call on the wrong part", 1, "turn", { "x = line(2 * pair)", "x = line(pair)" }, "the residual")
expect("or beyond the matrix", 1, "turn", { "size.m, size.n),", "size.lda, size.n)," }, "out_of_bounds", "padding")
expect("a workspace that is too small", 1, "centre", { ", count = size.batch }", " }" }, "after the workspace")
expect(
    "one that is read before it is written",
    1,
    "centre",
    { "grid = math.ceil(stretches * size.batch / p.threads)", "grid = 0" },
    "uninitialised"
)
expect("an unknown callee is named with its line", 1, "turn", { '"rot"', '"roll"' }, "turn.lua:15:", "no family roll")
expect("so is an argument that a call lacks", 1, "turn", { "batch = size.batch,\n", "" }, "rot lacks `batch`")
expect("and an unknown kernel", 1, "centre", { 'kernel = "sum"', 'kernel = "sun"' }, "did you mean sum?")

t.test("an input that comes by value is checked too", function(directory)
    local family = own.copy(directory, "tests/families/turn", { "scale.kc", "alpha_re_bits", "alpha_im_bits" })
    t.contains(own.hone(directory, 1, "verify --target gfx1152", family), "alpha_by_value=1")
end)

local function baseline_id(directory, ...)
    own.hone(directory, 0, "ship --no-records --pack-only --out turn.pack", ...)
    local manifest = native.decode(t.run(0, { "cat", directory .. "/turn.manifest.json" }))
    return lists.find(manifest.targets[1].kernels, "routine", "turn").variant
end

t.test("the plan and the callee's baseline are parts of a variant's identity", function(directory)
    local family = own.copy(directory, "tests/families/turn")
    local first = baseline_id(directory, family)
    local templates = t.templates(directory, { "blas1/rotate.kc", "${kernel} {", "${kernel} { ;" })
    local with_other_callee = baseline_id(directory, family, { "--templates", templates })
    t.edit(family[2], "size.batch / p.threads) }", "size.batch / p.threads) + 1 }")
    t.equal(#lists.unique({ first, with_other_callee, baseline_id(directory, family) }), 3)
end)

local TURN = [[
#include <stdio.h>
#include <turn.h>
int main(void) {
    double a[] = {1, 0, 9, 0, 1, 9}, *items[] = {a}, alpha = 10;
    hone_handle handle;
    if (hone_create(&handle) || hone_dturn_batched(handle, HONE_RIGHT, 2, 2, &alpha, items, 3, 1))
        return printf("%s\n", hone_last_error(handle)), 1;
    printf("%g %g %g %g %g by %s\n", a[0], a[1], a[2], a[3], a[4], hone_last_variant(handle));
    hone_dturn(handle, (hone_side)7, 2, 2, &alpha, a, 3);
    printf("%s\n", hone_last_error(handle));
    return hone_destroy(handle);
}]]

t.test("a callee is tuned first, ships with its caller, and runs on a part of each item", function(directory)
    local family = own.copy(directory, "tests/families/turn")
    own.hone(directory, 0, "tune turn rot --quick --type d", family)
    local order = "SELECT p.routine FROM measurements AS m JOIN problems AS p ON p.id = m.problem ORDER BY p.id"
    t.equal(lists.unique(lists.pluck(t.query(directory .. "/hone.db", order), "routine")), { "rot", "turn" })
    t.contains(own.hone(directory, 0, "bench --side R -m 3 -n 4 --lda 5", family), "batch=1,lda=5,m=3,n=4,side=1")
    t.contains(own.hone(directory, 2, "bench --side up -m 3 -n 4", family), "--side is 'up'; expected L or R")

    own.hone(directory, 0, "ship", family)
    local program = own.program(directory, TURN)
    for _, setting in ipairs({ "HONE_MAX_GRID=1", "HONE_VARIANT=baseline", "HONE_CHECK_NUMERICS=verify" }) do
        local output = t.run(0, program(setting))
        t.contains(output, "6 8 9 -8 6 by turn_d_pairs")
        t.contains(output, "hone_dturn: side is 7")
    end
end)

t.test("a plan that calls its own family is timed with that family's winners, in the first tuning", function(directory)
    own.hone(directory, 0, "tune twice", own.copy(directory, "tests/families/twice"))
    local winners = t.query(directory .. "/hone.db", "SELECT name FROM winners ORDER BY shape")
    t.equal(lists.pluck(winners, "name"), { "twice_d_whole_threads64_is_slow0", "twice_d_halves" })
end)

t.test("such a plan is timed with itself for the calls that it would serve as the winner", function(directory)
    local family = own.copy(directory, "tests/families/twice")
    local folder = family[2]:match("(.*)/")
    t.edit(folder .. "/twice.kc", "n == 200", "n >= 200")
    local text = files.read(family[2]):gsub("n = 200", "n = 400"):gsub("255", "511")
    files.write(family[2], text)
    own.hone(directory, 0, "tune twice", family)
    local winners = t.query(directory .. "/hone.db", "SELECT name FROM winners ORDER BY shape")
    t.equal(lists.pluck(winners, "name"), { "twice_d_whole_threads64_is_slow0", "twice_d_halves" })
end)

t.test("and with the winners of smaller shapes that are such plans too", function(directory)
    local family = own.copy(directory, "tests/families/twice")
    t.edit(family[2]:match("(.*)/") .. "/twice.kc", "n == 200", "n >= 200")
    t.edit(family[2], "return { n = { 128, 255 } }", "return { n = { 128, 511 } }")
    t.edit(family[2], "shapes = {", "shapes = { { shape = { n = 400 }, covers = { n = { 256, 511 } } },")
    own.hone(directory, 0, "tune twice", family)
    local winners = t.query(directory .. "/hone.db", "SELECT name FROM winners ORDER BY shape")
    t.equal(lists.pluck(winners, "name"), { "twice_d_whole_threads64_is_slow0", "twice_d_halves", "twice_d_halves" })
end)

local DOUBLED = [[
local own = {
    name = "own",
    template = "twice.kc",
    parameters = { { name = "threads", values = { 64 } }, { name = "is_slow", values = { 0 } } },
    grid = function() return 1 end,
}
local calls = {
    name = "calls",
    parameters = {},
    serves = function() return { n = { 200, 200 } } end,
    plan = function(plan)
        plan.call("twice", { n = 100, x = plan.arguments.x })
        plan.call("twice", { n = 100, x = plan.part(plan.arguments.x, 100, 0) })
    end,
}
return {
    routine = "doubled",
    types = { "d" },
    arguments = { { name = "n" }, { name = "x", direction = "inout", rows = "n" } },
    algorithms = { own, calls },
    baseline = { algorithm = "own" },
    shapes = { { shape = { n = 200 }, covers = { n = { 200, 200 } } } },
    skips = { "large" },
    reference = "doubled.c",
    tolerance = { d = 1e-14 },
}]]

t.test("a plan that lost is timed again once its callee has winners", function(directory)
    local twice = own.copy(directory, "tests/families/twice")
    local folder = twice[2]:match("(.*)/")
    t.edit(folder .. "/twice.kc", "4000000", "1500000")
    files.write(folder .. "/doubled.lua", DOUBLED)
    files.write(folder .. "/doubled.c", (files.read(folder .. "/reference.c"):gsub("twice", "doubled")))
    local function winner_after(routines)
        own.hone(directory, 0, "tune " .. routines, twice, { "--family", folder .. "/doubled.lua" })
        return t.query(directory .. "/hone.db", "SELECT name FROM winners WHERE routine = 'doubled'")[1].name
    end
    t.contains(winner_after("doubled"), "doubled_d_own")
    t.equal(winner_after("twice doubled"), "doubled_d_calls")
end)
