-- Mistakes in a family's files, and what those files cannot do.
local t = ...

local files = require("tuning_db.support.files")
local native = require("native")
local own = assert(loadfile(t.source .. "/tests/own/support.lua"))(t)

local function line_with(path, part)
    for _, line in ipairs(files.lines(files.read(path))) do
        if line.text:find(part, 1, true) then
            return line.number
        end
    end
    error(part .. " is not in " .. path)
end

-- The message must name the line that has `marker`, by default the edit's own.
local function refuses(name, file, old, new, cause, marker)
    t.test(name, function(directory)
        local output = own.hone(directory, 1, "tune --quick --type s", own.new(directory, { file, old, new }))
        t.contains(output, ("%s:%d:"):format(file, line_with(directory .. "/" .. file, marker or new)))
        t.contains(output, cause)
        assert(not output:find("tuning_db/") and not output:find("generator/"), output)
    end)
end

local function in_family(name, ...)
    refuses(name, "axpy.lua", ...)
end

local GRID, ALLOWS =
    "math.ceil(size.n / (p.threads * p.each))", "p.threads >= target.wave and p.each * element.bytes <= 32"

in_family("a syntax error", '"axpy",', '"axpy" = 1,', "expected")
in_family("a misspelt field", "tolerance =", "tolerence =", "unknown field `tolerence`; did you mean tolerance?")
in_family("a misspelt field of an entry", 'direction = "inout"', 'direction = "inout", row = 1', "did you mean rows?")
in_family("a wrong choice", '"inout"', '"input"', '"input" is not known here; did you mean')
in_family("a value of the wrong kind", "{ 1, 2, 4, 8 }", '{ 1, "2" }', 'entry 2 is "2"; expected a whole number')
in_family("an empty list", "{ 1, 2, 4, 8 }", "{ }", "expected a list")
in_family("an extent that is no size", '"in", rows = "n"', '"in", rows = "m"', '"m", which is no size')
in_family("a formula in quotes", '"in", rows = "n"', '"in", rows = "n + 1"', "write a function")
in_family("an array without a direction", 'direction = "in", rows = "n"', "rows = 9", "needs a `direction`")
in_family("a name used twice", '{ name = "y",', '{ name = "x" ,', "the name x is taken")
in_family("a built-in routine's name", '"axpy",', '"potrf",', "is taken")
in_family("no output", '"inout"', '"in"', "nothing could be checked", "arguments = {")
in_family("a bound that the usual cases would break", '{ name = "n" }', '{ name = "n", at_most = 9 }', "own `cases`")
in_family("a missing file", '"axpy.kc"', '"apxy.kc"', "there is no file")
in_family("a baseline outside the space", "threads = 256, each", "threads = 96, each", "not among 64, 128, 256, 512")
in_family("a baseline that is not allowed", ALLOWS, "p.each > 1", "refuses the baseline", "baseline = {")
in_family("a tolerance that nothing could miss", "s = 1e-6", "s = 1", "less than 1")
in_family("a shape that lacks a size", "{ n = 10000 }", "{ m = 10000 }", "unknown field `m`")
in_family("a shape beyond all memory", "{ n = 10000 }", "{ n = 1 << 60 }", "more than memory can hold")
in_family("a misspelt parameter", ALLOWS, "p.thread > 1", "no parameter 'thread'; did you mean threads?")
in_family("a constraint that is no truth", "return " .. ALLOWS, "return 1", "expected true or false", "allows =")
in_family("a comparison of sizes", GRID, "size.n > 5 and 1 or 2", "not known until a call")
in_family("a grid that is not rounded", GRID, "size.n / p.threads", "must be rounded", "grid =")
in_family("an undefined variable", GRID, "ceil(size.n)", "'ceil' is not defined")

in_family("an endless loop", "return {\n", "while true do end\nreturn {\n", "endless loop", "while true")
in_family("an endless loop in a constraint", "return " .. ALLOWS, "repeat until false", "endless loop")
in_family("an endless tail call", "return " .. ALLOWS, "local function f() return f() end f()", "endless loop")
in_family("a hunger for memory", GRID, '#("x"):rep(1 << 30)', "MiB of memory")
in_family("a pattern without end", GRID, '("a"):rep(99):find(("a*"):rep(40) .. "b")', "endless loop")

refuses("a template's Lua", "axpy.kc", "${step * threads}", "${step * thread}", "'thread' is not defined")
refuses(
    "an endless loop in a template",
    "axpy.kc",
    "for step = 0, each - 1 do",
    "repeat until false for step = 0, 1 do",
    "endless loop"
)
refuses("a template's C", "axpy.kc", "alpha * x[i]", "beta * x[i]", "beta")
refuses("a reference's C", "axpy_reference.c", "alpha * x[i]", "beta * x[i]", "beta")
refuses("a reference with other arguments", "axpy_reference.c", "real *y", "double *y", "float *y")

t.test("neither a family nor a template can run a command or touch a file", function(directory)
    local witness = ("%q"):format(directory .. "/touched")
    for i, attempt in ipairs({
        "os.execute('touch ' .. " .. witness .. ")",
        "io.open(" .. witness .. ", 'w')",
        "require('io')",
        "load('return io')()",
        "dofile('axpy.lua')",
        "_G.io.open(" .. witness .. ", 'w')",
        "debug.getregistry()",
        "getmetatable('').__index.rep = nil",
        "pcall(error)",
    }) do
        local in_file = own.new(directory .. "/a" .. i, { "axpy.lua", "return {\n", attempt .. "\nreturn {\n" })
        t.contains(own.hone(directory, 1, "verify", in_file), "is not available")
        local in_template = own.new(directory .. "/b" .. i, { "axpy.kc", "% local", "% " .. attempt .. "\n% local" })
        t.contains(own.hone(directory, 1, "verify", in_template), "is not available")
    end
    assert(not native.file_kind(directory .. "/touched"))
end)

t.test("a family cannot change hone's own libraries or targets", function(directory)
    local vandal = "string.format, table.concat, math.floor = nil; return {\n"
    local family = own.new(
        directory,
        { "axpy.lua", "return {\n", vandal },
        { "axpy.kc", "% local", "% target.wave = 1 local" }
    )
    t.contains(own.hone(directory, 0, "verify", family), "2 of 2 variants")
end)

t.test("a compiler flag that could run a program is refused", function(directory)
    local edit = { "multiply.lua", 'kernel = "multiply",', 'kernel = "multiply", flags = { "-ccbin=sh" },' }
    local family = own.copy(directory, "examples/multiply", edit)
    t.contains(own.hone(directory, 1, "tune", family), "-ccbin=sh is not among the flags")
end)

t.test("files saved on Windows, and elsewhere, are the same variants", function(directory)
    own.hone(directory, 0, "tune --quick", own.new(directory .. "/clean"))
    local family = own.new(directory .. "/saved")
    for _, name in ipairs({ "axpy.lua", "axpy.kc", "axpy_reference.c" }) do
        local path = directory .. "/saved/" .. name
        files.write(path, "\u{FEFF}" .. files.read(path):gsub("\n", " \r\n") .. "\r\n")
    end
    t.contains(own.hone(directory, 0, "tune --quick", family), "8 of 8, 0 in")
    files.write(family[2], "\xff\xfe" .. ("return {}"):gsub(".", "%0\0"))
    t.contains(own.hone(directory, 1, "tune", family), "save it as UTF-8")
end)

t.test("hone new overwrites nothing, and refuses a name that C cannot have", function(directory)
    files.write(directory .. "/axpy.kc", "mine")
    t.contains(own.hone(directory, 1, "new axpy"), "axpy.kc exists; nothing was written")
    t.equal({ files.read(directory .. "/axpy.kc"), native.file_kind(directory .. "/axpy.lua") }, { "mine" })
    t.contains(own.hone(directory, 2, "new", { "../x y" }), "cannot name a C function")
    t.contains(own.hone(directory, 2, "new nrm2"), "is taken")
end)
