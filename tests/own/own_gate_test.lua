-- The gate on users' families: planted faults, and faults of the reference, which are no variant's.
local t = ...

local own = assert(loadfile(t.source .. "/tests/own/support.lua"))(t)

local STORE = "y[i] = alpha * x[i] + y[i];"

local function rejects(name, edit, reason, detail, from)
    t.test(name, function(directory)
        local family = from and own.copy(directory, from, edit) or own.new(directory, edit)
        local output = own.hone(directory, 1, "verify --type d", family)
        t.contains(output, ": " .. reason .. ": ")
        t.contains(output, detail)
    end)
end

local function in_axpy(name, old, new, reason, detail)
    rejects(name, { "axpy.kc", old, new }, reason, detail)
end

local function in_gather(name, old, new, reason, detail)
    rejects(name, { "gather.kc", old, new }, reason, detail, "tests/own/gather")
end

in_axpy("single precision in a double kernel", STORE, "y[i] = alpha * (float)x[i] + y[i];", "inaccurate", "`y` at row")
in_axpy("a NaN", STORE, "y[i] = i == 256 ? 0.0 / 0.0 : alpha * x[i] + y[i];", "inaccurate", "at row 256")
in_axpy("a store past the end", "i < n)", "i <= n)", "out_of_bounds", "")
in_axpy("no loop over the grid", "start += hone_blocks() * ${stretch}", "start = n", "stale_state", "grid of 1")
in_axpy("a slip only where the last block is full", "i < n)", "i < n - (n % ${stretch} == 0))", "inaccurate", "n=256")
in_axpy("a changed input", STORE, STORE .. " ((real *)x)[0] = 0;", "input_changed", "writes `x`")
in_axpy("a barrier that not all reach", STORE, "{ hone_barrier(); " .. STORE .. " }", "divergent_barrier", "")
in_gather("an ignored leading dimension", "k / m * ld", "k / m * m", "out_of_bounds", "padding of `out`")
in_gather("an unwritten entry", "k < m * n;", "k < m * n - 1;", "unwritten", "`out` was not written at row")
in_gather("an integer that is off by one", "255 - found", "255 - found - (found > 3)", "inaccurate", "`zeros`")

t.test("a family with every kind of argument passes, on the host and for waves of 64", function(directory)
    local family = own.copy(directory, "tests/own/gather")
    t.contains(own.hone(directory, 0, "verify --variant all", family), "8 of 8 variants")
    t.contains(own.hone(directory, 0, "verify --target gfx90a --type c", family), "1 of 1 variants")
end)

t.test("a variant that is wrong loses, and its stored command shows that again", function(directory)
    local family = own.new(directory, { "axpy.kc", "alpha * x[i]", "${each == 4 and 1 or 'alpha'} * x[i]" })
    own.hone(directory, 0, "tune --type s", family)
    local failures = t.query(directory .. "/hone.db", "SELECT * FROM failures")
    t.equal(t.query(directory .. "/hone.db", "SELECT name FROM winners WHERE name GLOB '*each4'"), {})
    t.equal({ #failures >= 4, failures[1].name:sub(-5) }, { true, "each4" })
    t.contains(t.run(1, { "sh", "-c", failures[1].reproduce }), "inaccurate")
end)

for name, fault in pairs({
    crashes = { "i < n;", "i < n + 100000;", "Segmentation fault" },
    ["writes an input"] = { "y[i] = ", "y[i] = ((real *)x)[i] = ", "Segmentation fault" },
    ["never returns"] = { "    for (", "    for (volatile int always = 1; always;)\n        for (", "no answer in" },
    ["gives NaN"] = { "alpha * x[i]", "__builtin_sqrt(x[i])", "declare their `range`" },
}) do
    t.test_with_timeout(("a reference that %s is blamed, and no variant"):format(name), function(directory, timeout)
        local family = own.new(directory, { "axpy_reference.c", fault[1], fault[2] })
        local words = {
            "env",
            "-C",
            directory,
            "ASAN_OPTIONS=handle_segv=0",
            t.program,
            "tune",
            "--device=host",
            timeout,
            table.unpack(family),
        }
        local output = t.run(1, words)
        t.contains(output, "axpy_reference.c: the reference, at n=")
        t.contains(output, fault[3])
        t.equal(t.query(directory .. "/hone.db", "SELECT status FROM results"), {})
    end)
end

t.test("a verdict does not outlive its reference, a header of that, or its tolerance", function(directory)
    local family = own.new(
        directory,
        { "axpy_reference.c", "void", '#include "more.h"\nvoid' },
        { "axpy_reference.c", "+ y[i]", "+ y[i] * (1 + MORE)" }
    )
    local function ship_with(more, code)
        require("tuning_db.support.files").write(directory .. "/more.h", "#define MORE " .. more)
        return own.hone(directory, code, "ship", family)
    end
    ship_with("0", 0)
    own.hone(directory, 0, "tune --quick", family)
    t.contains(ship_with("1e-9", 1), "inaccurate")
    t.edit(family[2], "d = 1e-14", "d = 1e-7")
    ship_with("1e-9", 0)
    t.edit(family[2], "d = 1e-7", "d = 1e-12")
    t.contains(ship_with("1e-9", 1), "inaccurate")
end)
