-- The compiler holds a kernel's parameters and variables to what its family declares.
local t = ...

local smooth = assert(loadfile(t.source .. "/tests/arguments/support.lua"))(t)

local function build(directory, code, ...)
    return smooth.own.hone(directory, code, "build --targets gfx90a", smooth.copy(directory, ...))
end

t.test("each parameter that is not as declared is named", function(directory)
    local output = build(
        directory,
        1,
        { "smooth.cu", "unsigned n,", "size_t n," },
        { "smooth.cu", "double shift", "float shift" },
        { "smooth.cu", "float *y", "double *y, int more" }
    )
    t.contains(output, "the family declares argument 1, n, as a 4-byte integer")
    t.contains(output, "the family declares argument 2 as a struct of 40 bytes with an alignment of 8")
    t.contains(output, "the family declares argument 6, y, as a pointer to 4-byte floating-point numbers")
    t.contains(output, "the family declares 6 arguments")
end)

t.test("a variable must exist, hold the array's type, and not be const", function(directory)
    for _, declaration in ipairs({ "int d_weights[8]", "const float d_weights[8] = {1}", "float *d_weights" }) do
        local output = build(directory, 1, { "smooth.cu", "float d_weights[8]", declaration })
        t.contains(output, "the family copies weights into d_weights, which must hold 4-byte floating-point numbers")
    end
    t.contains(build(directory, 1, { "smooth.lua", "d_weights", "d_missing" }), "no member named 'd_missing'")
end)

t.test("an array of halves may be taken as a class or as its bits, but not as floats", function(directory)
    local halves = { "smooth.lua", 'direction = "out",', 'direction = "out", type = "half",' }
    t.contains(build(directory, 1, halves), "argument 6, y, as a pointer to 2-byte floating-point numbers")
    for _, type_name in ipairs({ "unsigned short", "_Float16" }) do
        t.contains(build(directory, 0, halves, { "smooth.cu", "float *y", type_name .. " *y" }), "1 of 1")
    end
end)

t.test("a pointer to void, to char or to a class stands for any array", function(directory)
    for _, type_name in ipairs({ "void", "char", "Window", "volatile float" }) do
        local pointer = { "smooth.cu", "float *y) {", type_name .. " *__restrict__ z) { float *y = (float *)z;" }
        t.contains(build(directory, 0, pointer), "1 of 1")
    end
end)
