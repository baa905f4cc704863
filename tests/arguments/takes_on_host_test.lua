-- Sources with `takes`, `constants` and optional arrays, through the gate and in a shipped library.
local t = ...

local Builder = require("tuning_db.compile.builder")
local native = require("native")
local pack = require("tuning_db.compile.pack")
local space = require("generator.space")
local targets = require("generator.targets")
local tasks = require("tuning_db.support.tasks")
local smooth = assert(loadfile(t.source .. "/tests/arguments/support.lua"))(t)
local own = smooth.own

local function verify(directory, code, ...)
    return own.hone(directory, code, "verify --target gfx90a", smooth.copy(directory, ...))
end

t.test("a struct, a null pointer and a constant reach the kernel, call after call", function(directory)
    own.hone(directory, 0, "ship --targets host", smooth.copy(directory))
    t.contains(t.run(0, own.program(directory, smooth.PROGRAM)()), "y is 28.25 40.25\ny is 480.25 568.25\n")
end)

t.test("the gate passes the family", function(directory)
    t.contains(verify(directory, 0), ": passed: ")
end)

t.test("the gate sees a variable that is not filled", function(directory)
    t.contains(verify(directory, 1, { "smooth.lua", 'constants = { d_weights = "weights" },', "" }), ": inaccurate: ")
end)

t.test("an array that is longer than its variable is refused", function(directory)
    local output = verify(directory, 1, { "smooth.lua", "most = 8", "most = 9" })
    t.contains(output, "weights has 36 bytes, but the variable d_weights of smooth_s_plain_threads64 holds 32")
end)

t.test("a number that does not fit its type is refused", function(directory)
    local output = verify(
        directory,
        1,
        { "smooth.lua", 'value = 1, type = "char"', 'value = "n", type = "char"' },
        { "smooth.cu", "window.more.step", "1" }
    )
    t.contains(output, "but smooth_s_plain_threads64 takes it in a type that holds -128 to 127")
end)

t.test("a variable that has no symbol is named", function(directory)
    local output = verify(directory, 1, { "smooth.cu", "__constant__", "static __constant__" })
    t.contains(output, "cannot find the variable d_weights, which must not be static")
end)

t.test("a size may be built into the kernel, and a literal be a half", function(directory)
    local family = smooth.copy(
        directory,
        { "smooth.lua", "most = 8", "least = 3, most = 3" },
        { "smooth.lua", "taps = 5", "taps = 3" },
        { "smooth.lua", '{ value = "taps", type = "short" }', '{ value = 3, type = "half" }' },
        { "smooth.cu", "short taps;", "short bits; static constexpr int taps = 3;" },
        { "smooth.cu", "if (i >= n", "if (window.bits != 0x4200 || i >= n" }
    )
    own.hone(directory, 0, "ship --targets host", family)
    local output = t.run(0, own.program(directory, smooth.PROGRAM)())
    t.contains(output, "y is 28.25 40.25\nhone_ssmooth: taps is 8; expected at most 3")
end)

t.test("a source without `takes` gets an optional array, but not its choice", function(directory)
    local family = own.copy(
        directory,
        "examples/multiply",
        { "multiply.lua", 'name = "b",', 'name = "b", is_optional = true,' },
        { "multiply.lua", "flops =", 'skips = { "values", "nonfinite", "large" }, flops =' },
        { "multiply.lua", "{ m = 2048, n = 2048, k = 512 }", "" },
        { "multiply.cu", "? b[size_t(start + y) * n + column]", "? (b ? b[size_t(start + y) * n + column] : 1)" },
        { "reference.c", "b[(size_t)i * n + column]", "(b ? b[(size_t)i * n + column] : 1)" }
    )
    t.contains(own.hone(directory, 0, "verify --variant baseline --target gfx90a", family), ": passed: ")
end)

t.test("a pack whose fields or variables lie outside their bounds does not open", function(directory)
    local builder <close> = Builder.new({})
    local variant, kernel = space.variants(t.read_family(smooth.copy(directory)[2]), "s", targets.host)[1], nil
    tasks.run(1, function()
        kernel = assert(builder:kernel(variant))
    end)
    local function opens()
        return native.pack_families(pack.write({ kernel }, {})) ~= nil
    end
    assert(opens())
    local actions = kernel.plan.actions
    local fields = actions[2].fields
    for _, damage in ipairs({
        { fields[1], "offset", 4 },
        { fields[2], "parameter_bytes", 32 },
        { fields[2], "parameter_bytes", 1024 },
        { fields[2], "parameter_alignment", 0 },
        { fields[3], "bytes", 9 },
        { fields, #fields, nil },
        { actions[1], "target", 1 },
    }) do
        local holder, key, sound = damage[1], damage[2], damage[1][damage[2]]
        holder[key] = damage[3]
        assert(not opens(), key)
        holder[key] = sound
    end
end)
