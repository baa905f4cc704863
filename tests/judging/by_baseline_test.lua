-- A family without a reference, whose answers are its baseline's results.
local t = ...

local judging = assert(loadfile(t.source .. "/tests/judging/support.lua"))(t)
local lists = require("generator.lists")

local function with_body(body, more)
    return lists.merge({
        arguments = '{ name = "x", direction = "in", rows = "n" }, { name = "y", direction = "out", rows = "n" }',
        kernel = ("%s {\n%s\n}"):format(judging.EACH, body),
    }, more or {})
end

judging.expect(
    "a variant that agrees with the baseline passes, and both verdicts say what they rest on",
    with_body("y[i] = ${version} ? x[i] / 3 : x[i] * (1.0f / 3);"),
    0,
    "this is its baseline, so its results were not judged",
    "judged against its baseline, k_s_a_version0"
)

judging.expect(
    "one that differs at one size is rejected",
    with_body("y[i] = x[i] + (${version} && n == 65 && i == 64);"),
    1,
    "version0: passed",
    "version1: inaccurate: n=65",
    "not the baseline's "
)

judging.expect(
    "items of a batch each have their own answer",
    with_body("for (i64 b = 0; b < batch; b++) y[b * n + i] = x[(${version} && b == 12 ? 0 : b) * n + i];", {
        sizes = '{ name = "n", most = 40 }, { name = "batch" }',
        arguments = [[{ name = "x", direction = "in", rows = "n", count = "batch" },
                { name = "y", direction = "out", rows = "n", count = "batch" }]],
        shape = "{ n = 40, batch = 20 }",
    }),
    1,
    "version0: passed",
    "version1: inaccurate",
    "item 13 of "
)

for reason, parts in pairs({
    race = with_body("y[i] = x[i]; if (i == 1) y[0] = 0;"),
    out_of_bounds = with_body("y[i] = x[i + 1];"),
    uninitialised = with_body("y[i] += x[i];"),
    skips_items = with_body("", { kernel = "i64 i = hone_block() * 32 + hone_thread(); if (i < n) y[i] = x[i];" }),
}) do
    t.test("the baseline itself is rejected as " .. reason, function(directory)
        local output = judging.hone(directory, 1, "verify --target gfx1152", judging.family(directory, parts))
        t.contains(output, "version0: " .. (reason == "skips_items" and "skips_items: " or reason .. ": "))
    end)
end

t.test("a fault of the baseline is not held against another variant", function(directory)
    local family = judging.family(directory, with_body("y[i] = x[i + !${version}];"))
    local output = judging.hone(directory, 1, "verify --target gfx1152 --variant k_s_a_version1", family)
    t.contains(output, "k_s_a_version0, the baseline against which k is judged: out_of_bounds: ")
    t.equal(output:find("version1: "), nil)
end)

judging.expect("a baseline that gives NaN is no answer", with_body("y[i] = hone_sqrt(x[i]);"), 1, "their `range`")

t.test("the baseline's lines are not counted as the variant's", function(directory)
    local family =
        judging.family(directory, with_body("y[i] = x[i];\nif (${version} ? n < 0 : n > 0)\ny[i] = x[i] + 0;"))
    local output = judging.hone(directory, 0, "verify --target gfx1152 --variant k_s_a_version1", family)
    t.contains(output, "no case reached k.kc:5")
end)

t.test("a winner is tuned, shipped and verified in its library, and falls with its baseline", function(directory)
    local slow = "for (volatile int k = 0; k < (${version} ? 0 : 200); k = k + 1) {}\ny[i] = 2 * x[i];"
    local family = judging.family(directory, with_body(slow))
    judging.hone(directory, 0, "tune", family)
    t.equal(t.query(directory .. "/hone.db", "SELECT name FROM winners"), { { name = "k_s_a_version1" } })
    judging.hone(directory, 0, "ship --targets host", family)
    t.contains(judging.hone(directory, 0, "verify --library dist --variant all", family), "2 ")
    t.edit(directory .. "/k.kc", "2 * x[i]", "${3 - version} * x[i]")
    t.contains(judging.hone(directory, 0, "ship --targets host", family), "inaccurate")
end)
