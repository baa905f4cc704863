-- Kernels for hipcc, on the HIP double, which holds each launch to the code object's metadata but runs nothing.
local t = ...

local GATE_VERSION = require("tuning_db.gate.version")
local Builder = require("tuning_db.compile.builder")
local amd = assert(loadfile(t.source .. "/tests/amd/support.lua"))(t)
local files = require("tuning_db.support.files")
local native = require("native")
local own = assert(loadfile(t.source .. "/tests/own/support.lua"))(t)
local shipping = assert(loadfile(t.source .. "/tests/support/shipping.lua"))(t)
local space = require("generator.space")
local targets = require("generator.targets")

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

-- Ships the baseline as if a GPU had passed it, and gives the launches and the output of the program.
local function ship_and_call(directory, ...)
    local family = own.copy(directory, "examples/multiply", ...)
    local builder <close> = Builder.new({})
    local baseline = space.baseline(space.variants(t.read_family(family[2]), "s", targets.find("gfx90a")))
    local verdict = { kind = "verdict", name = baseline.name, variant = builder:identify(baseline), status = "passed" }
    verdict.gate_version, verdict.detail = GATE_VERSION, require("tuning_db.gate.notes").FOR_VENDOR
    local records, path = shipping.record(directory, "gfx90a-2cu", {}), directory .. "/records/gfx90a-2cu.jsonl"
    files.write(path, files.read(path) .. native.encode(verdict))
    own.hone(directory, 0, "ship --targets gfx90a", family, records)
    t.contains(files.read(directory .. "/dist/share/hone/manifest.json"), "host-schedule check was not run")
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
    local launches = ship_and_call(directory, { "multiply.lua", "kernel =", more })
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
