-- Kernels for hipcc, on the HIP double, which holds each launch to the code object's metadata but runs nothing.
local t = ...

local amd = assert(loadfile(t.source .. "/tests/amd/support.lua"))(t)
local files = require("tuning_db.support.files")
local own = assert(loadfile(t.source .. "/tests/own/support.lua"))(t)

local PROGRAM = [[
#include <multiply.h>
#include <stdio.h>
int main(void) {
    hone_handle handle = NULL;
    void *memory = NULL;
    if (hone_create_on(&handle, "hip:0") || hone_malloc(handle, &memory, 64) ||
        hone_smultiply(handle, 33, 50, 7, 1.5f, memory, memory, memory) ||
        hone_smultiply(handle, 1 << 24, 1, 1, 1, memory, memory, memory))
        puts(hone_last_error(handle));
    hone_free(handle, memory);
    return hone_destroy(handle);
}
]]

-- Ships the baseline, and gives the launches and the output of the program.
local function ship_and_call(directory, ...)
    own.hone(directory, 0, "ship --targets gfx90a", own.copy(directory, "examples/multiply", ...))
    t.contains(files.read(directory .. "/dist/share/hone/manifest.json"), "the host executor, in waves of 64")
    own.program(directory, PROGRAM)
    return amd.run_on(
        amd.gfx90a,
        directory,
        0,
        { "env", "-C", directory, "./program" },
        { LD_LIBRARY_PATH = "dist/lib", HIP_DOUBLE_NARROW = 1 }
    )
end

t.test(
    "it is launched with its own grid, block and arguments, and never on a grid that was cut short",
    function(directory)
        local launches, output = ship_and_call(directory)
        t.equal({ #launches, launches[1].grid, launches[1].block }, { 1, "4,3,1", "16,16,1" })
        t.equal({ #launches[1].arguments, ("<i4i4i4f"):unpack(launches[1].arguments) }, { 40, 33, 50, 7, 1.5, 17 })
        t.contains(output, "would need 1048576 blocks in y, where a launch has at most 65535")
    end
)

t.test("one that loops is clamped, and gets its dynamic shared memory", function(directory)
    local more = "loops = true, shared_bytes = function(p, size) return 4 * size.k end, kernel ="
    local loop = "\nfor (int top = blockIdx.y * TILE; top < m; top += gridDim.y * TILE)"
        .. "\nfor (int left = blockIdx.x * TILE; left < n; left += gridDim.x * TILE) {"
        .. "\nconst int column = left + threadIdx.x;"
    local launches = ship_and_call(
        directory,
        { "multiply.lua", "kernel =", more },
        { "multiply.lua", '"k", type = "int"', '"k", type = "int", most = 512' },
        { "multiply.cu", "const int column = blockIdx.x * TILE + threadIdx.x, top = blockIdx.y * TILE;", loop },
        { "multiply.cu", "sums[r];\n}", "sums[r];\n}}" }
    )
    t.equal({ launches[1].shared_bytes, launches[2].grid }, { 28, "1,65535,1" })
end)

t.test("the tuner checks it on the device, and rejects it where it computes nothing", function(directory)
    local family = own.copy(directory, "examples/multiply")
    local words = t.command("tune --quick --device hip:0 --shape m=4000", { "--db", directory .. "/hone.db" }, family)
    t.contains(
        select(2, amd.run_on(amd.gfx90a, directory, 1, words, { HIP_DOUBLE_NARROW = 1 })),
        "multiply_s_tiled_tile16_rows1: unwritten"
    )
end)

t.test("one that only its GPU can run ships without the host", function(directory)
    local edit = { "multiply.cu", "alpha * sums[r];", "alpha * sums[r] * (warpSize / 64);" }
    local output = own.hone(directory, 0, "ship --targets gfx90a", own.copy(directory, "examples/multiply", edit))
    t.contains(output, "left out: multiply for the host, where it is rejected: inaccurate")
end)
