-- The preloadable library for ROCm on the HIP double.
local t = ...

local amd = assert(loadfile(t.source .. "/tests/amd/support.lua"))(t)
local shipping = assert(loadfile(t.source .. "/tests/support/shipping.lua"))(t)
local support = assert(loadfile(t.source .. "/tests/preload/support.lua"))(t)

t.test("streams, captures, devices and failures are followed, whatever HONE_DEVICE says", function(directory)
    local contests = { { { n = { 1, 64 } }, support.baseline("sytrf", "s", "gfx90a") } }
    local records, dist = shipping.record(directory, "gfx90a-2cu", contests), directory .. "/dist"
    t.hone(0, "ship sytrf --targets gfx90a", records, { "--out", dist })
    local _, output = amd.run_on(
        amd.gfx90a,
        directory,
        0,
        t.command({ "run", "--library", dist, "--", support.built .. "/on_gpus" }),
        { HIP_DOUBLE_ARCHITECTURE = "gfx90a,gfx90a,gfx1152", HIP_DOUBLE_WAVE = "64,64,32", HONE_DEVICE = "host" }
    )
    t.contains(output, "calls: 7 taken, 2 forwarded, 1 failed")
end)
