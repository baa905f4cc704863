-- The mutation benchmark: what it does to a template, and a small run of it.
local t = ...

local lists = require("generator.lists")
local here = t.source .. "/tests/bench/mutation/"
local mutations_of = dofile(here .. "mutations.lua")

local function changes(text, kind)
    return lists.pluck(
        lists.filter(mutations_of("k.kc", text), function(mutation)
            return mutation.kind == kind
        end),
        "now"
    )
end

t.test("each kind changes what it names", function()
    t.equal(changes("x = a[i] + *b;\n", "operator"), { "x = a[i] - *b;" })
    t.equal(changes("x2 = 4 * 0.5;\n", "constant"), { "x2 = 5 * 0.5;", "x2 = 3 * 0.5;", "x2 = 4 * 2 * 0.5;" })
    t.equal(changes("f(g(a, a), b[1]);\n", "swap"), { "f(b[1], g(a, a));" })
    t.equal(
        changes("i64 at = (int)*(int *)p;\n", "narrowing"),
        { "int at = (int)*(int *)p;", "i64 at = (signed char)*(int *)p;" }
    )
    t.equal(changes("if (f(a))\n    x++;\nif (b)\n    break;\n", "guard"), { "if (1)", "if (0)" })
    t.equal(changes("${barrier}(); hone_wave_barrier();\n", "barrier"), { "; hone_wave_barrier();", "${barrier}(); ;" })
end)

t.test("Lua, substitutions and comments are left alone", function()
    t.equal(mutations_of("k.kc", "% local a = 1 + 2\n/* 1 + 2\n * 3 */\nx = ${1 + 2};\n"), {})
end)

t.test("a small run rejects mutants, and no variant without its mutation", function()
    local words = { os.getenv("HONE_RUNNER"), here .. "main.lua", t.program, "3", "40" }
    local output = t.run(0, lists.extend({ "sh", "-c", '"$@"; echo "status $?"', "sh" }, words))
    local rejected, argued, survived = output:match("| all | 40 | (%d+) | %d+ | (%d+) | (%d+) |")
    assert(tonumber(rejected) >= 25 and tonumber(argued) > 0, output)
    t.contains(output, survived == "0" and "status 0" or "status 1")
    assert(output:find("Unchanged, (%d+) of their %1 variants pass"), output)
end)
