-- `takes` and `constants` on the HIP double, which holds each launch to the code object's metadata but runs nothing.
local t = ...

local amd = assert(loadfile(t.source .. "/tests/amd/support.lua"))(t)
local smooth = assert(loadfile(t.source .. "/tests/arguments/support.lua"))(t)

-- Gives the launches and the output of the program.
local function ship_and_call(directory, ...)
    smooth.own.hone(directory, 0, "ship --targets gfx90a", smooth.copy(directory, ...))
    smooth.own.program(directory, smooth.PROGRAM)
    local variables = { LD_LIBRARY_PATH = "dist/lib", HIP_DOUBLE_NARROW = 1 }
    return amd.run_on(amd.gfx90a, directory, 0, { "env", "-C", directory, "./program" }, variables)
end

t.test(
    "each parameter lies where the compiler expects it, and the variable is set before the launch",
    function(directory)
        local launches, output = ship_and_call(directory)
        local x = math.tointeger(output:match("x is at (%d+)"))
        local window = ("<!8 i2 I8 i1 d B Xi8"):pack(3, x, 1, 0.25, 1)
        t.equal(#launches, 2)
        assert(launches[1].arguments == ("<!8 I4 Xi8 c40 f I8 I8 I8"):pack(2, window, 2, 0, 3, x + 64))
        assert(launches[1].variables.d_weights == ("<ffffffff"):pack(1, 2, 3, 0, 0, 0, 0, 0))
        assert(launches[2].variables.d_weights == ("<ffffffff"):pack(2, 3, 4, 5, 6, 7, 8, 9))
    end
)

t.test("a struct keeps an alignment of its own", function(directory)
    local launches = ship_and_call(
        directory,
        { "smooth.cu", "struct Window", "struct alignas(16) Window" },
        { "smooth.lua", "more, true }", "more, true, align = 16 }" }
    )
    t.equal({ #launches[1].arguments, (("<i2"):unpack(launches[1].arguments, 17)) }, { 96, 3 })
end)
