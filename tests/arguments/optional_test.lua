-- Arrays that may be NULL.
local t = ...

local files = require("tuning_db.support.files")
local lists = require("generator.lists")
local own = assert(loadfile(t.source .. "/tests/own/support.lua"))(t)

-- y = 2 y + bias, and copy = y.
local BIASED = {
    arguments = [[
        { name = "bias", direction = "in", rows = "n", leading = "ld", is_optional = true }, { name = "ld" },
        { name = "y", direction = "inout", rows = "n" },
        { name = "copy", direction = "out", rows = "n", is_optional = true }]],
    kernel = own.EACH .. " { y[i] = 2 * y[i] + (bias ? bias[i] : 0); if (has_copy) copy[i] = y[i]; }",
    reference = [[
void k_reference(int64_t n, const real *bias, int64_t ld, real *y, real *copy) {
    for (int64_t i = 0; i < n; i++) {
        y[i] = 2 * y[i] + (bias ? bias[i] : 0);
        if (copy)
            copy[i] = y[i];
    }
}]],
    n = "most = 300",
    shape = "{ n = 100 }",
    more = 'skips = { "nonfinite" }',
}

local function with(key, old, new)
    local first, last = assert(BIASED[key]:find(old, 1, true))
    return lists.merge(BIASED, { [key] = BIASED[key]:sub(1, first - 1) .. new .. BIASED[key]:sub(last + 1) })
end

own.expect(
    "a kernel that reads an array that is missing",
    with("kernel", "bias ?", "1 ?"),
    "out_of_bounds",
    "has_bias=0",
    "a null pointer"
)
own.expect("a kernel that ignores one that is there", with("kernel", "bias ?", "0 ?"), "inaccurate", "has_bias=1")

local PROGRAM = [[
#include <FAMILY.h>
#include <stdio.h>
int main(void) {
    hone_handle handle = NULL;
    float bias[] = {10, 20}, y[] = {1, 2}, copy[] = {0, 0};
    if (hone_create(&handle))
        return puts(hone_last_error(handle));
#define CALL(call) call ? puts(hone_last_error(handle)) : printf("%g %g, %g %g\n", y[0], y[1], copy[0], copy[1])
    CALLS
    return hone_destroy(handle);
}
]]

local function call(directory, family, calls)
    return t.run(0, own.program(directory, (PROGRAM:gsub("%u+", { FAMILY = family, CALLS = calls })))())
end

t.test("a call may leave out the optional arrays and no others", function(directory)
    own.hone(directory, 0, "ship --targets host", own.small(directory, BIASED))
    local output = call(
        directory,
        "k",
        [[
        CALL(hone_sk(handle, 2, NULL, -1, y, NULL));
        CALL(hone_sk(handle, 2, bias, 2, y, copy));
        CALL(hone_sk(handle, 2, bias, 1, y, NULL));
        CALL(hone_sk(handle, 2, bias, 2, NULL, copy));]]
    )
    t.contains(output, "2 4, 0 0\n14 28, 14 28\n")
    t.contains(output, "ld is 1; expected 2 to")
    t.contains(output, "y is NULL")
end)

t.test("a plan hands on its own optional array, a part of it, or none", function(directory)
    local callee = own.small(directory, BIASED)
    files.write(
        directory .. "/twice.lua",
        [[
return {
    routine = "twice",
    arguments = {
        { name = "n", least = 2, most = 40 }, { name = "bias", direction = "in", rows = "n", is_optional = true },
        { name = "y", direction = "inout", rows = "n" },
    },
    algorithms = { {
        name = "a", template = "twice.kc", parameters = { { name = "threads", values = { 32 } } },
        plan = function(plan, p, size)
            local bias, y = plan.part(plan.arguments.bias, 1), plan.part(plan.arguments.y, 1)
            plan.launch({ grid = 1 })
            plan.call("k", { n = size.n - 1, bias = bias, y = y })
            plan.call("k", { n = size.n, y = plan.arguments.y })
        end,
    } },
    shapes = { { n = 40 } }, reference = "twice.c", tolerance = 1e-6, skips = { "nonfinite" },
}]]
    )
    files.write(directory .. "/twice.kc", "${kernel} { if (hone_block() + hone_thread() == 0) y[0] *= 2; }")
    files.write(
        directory .. "/twice.c",
        [[
void twice_reference(int64_t n, const real *bias, real *y) {
    for (int64_t i = 0; i < n; i++)
        y[i] = 2 * (2 * y[i] + (bias && i ? bias[i] : 0));
}]]
    )
    own.hone(directory, 0, "ship --targets host --family twice.lua", callee)
    local calls = "CALL(hone_stwice(handle, 2, NULL, y)); CALL(hone_stwice(handle, 2, bias, y));"
    t.contains(call(directory, "twice", calls), "4 8, 0 0\n16 72, 0 0\n")
end)

t.test("what cannot be optional is refused", function(directory)
    for cause, parts in pairs({
        ["copy is the last output"] = with("arguments", '"inout",', '"inout", is_optional = true,'),
        ["cannot be optional and also"] = with("arguments", '"out",', '"out", is_required = true,'),
        ["has_bias, but that name is taken"] = with("arguments", '"copy"', '"has_bias"'),
    }) do
        local output = own.hone(directory, 1, "verify", own.small(directory, parts))
        t.contains(output, cause)
        assert(output:find("k%.lua:%d+:"), output)
    end
end)
