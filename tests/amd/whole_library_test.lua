-- The library that users get for gfx90a and gfx1152: every routine, with what carries from the built-in records.
local t = ...

local amd = assert(loadfile(t.source .. "/tests/amd/support.lua"))(t)
local families = require("tuning_db.families")
local files = require("tuning_db.support.files")
local lists = require("generator.lists")
local shipping = assert(loadfile(t.source .. "/tests/support/shipping.lua"))(t)

-- These plans have no kernel of their own.
local ONLY_CALLING = { "potrs triangles", "gesv calls", "geqrf blocked" }

-- With an empty cache, shipping on two cores takes longer than the harness allows.
t.command_seconds = 3 * 3600

-- Not a test's own directory, whose name LD_LIBRARY_PATH cannot hold.
local scratch = files.scratch()

t.test("every routine ships for both wave sizes, gated, within the target's limits and 15 MB", function()
    t.run(0, lists.extend({ "env", "-C", scratch.path }, t.command("ship --targets gfx90a,gfx1152")))
    assert(#files.read(scratch.path .. "/dist/lib/libhone.so") < 2 * 15e6)
    for _, gpu in ipairs({ amd.gfx90a, amd.gfx1152 }) do
        local has = {}
        for _, kernel in ipairs(shipping.manifest(scratch.path, gpu.name).kernels) do
            local needs = kernel.resources
            if needs then
                t.equal({ needs.scratch_bytes, needs.spilled_registers, needs.wave }, { 0, 0, gpu.wave })
                assert(needs.shared_bytes <= 64 * 1024)
            else
                local plan = ("%s %s"):format(kernel.name:match("^(%w+)_%a_(%a+)"))
                assert(lists.has(ONLY_CALLING, plan), kernel.name .. " has no resources")
            end
            assert(kernel.gate.cases > 0)
            t.equal({ kernel.gate.status, kernel.gate.on }, { "passed", "the host executor, in waves of " .. gpu.wave })
            assert(not (kernel.gate.detail or ""):find("reached"), kernel.name .. " has lines that no case reached")
            has[kernel.type .. kernel.routine], has[kernel.provenance] = true, true
        end
        assert(has.carried)
        for _, family in ipairs(families) do
            for _, type_name in ipairs(family.types) do
                assert(has[type_name .. family.routine], family.routine)
            end
        end
    end
end)

t.test("its gfx90a code has only the atomics that PCIe carries", function(directory)
    amd.run_on(amd.gfx90a, directory, 0, { os.getenv("HONE_HIP_DOUBLE") .. "/every_routine_7" }, {
        HIP_DOUBLE_ARCHITECTURE = "gfx90a,gfx90a",
        HIP_DOUBLE_WAVE = "64,64",
        LD_LIBRARY_PATH = scratch.path .. "/dist/lib",
    })
    local seen = {}
    for _, name in ipairs(require("native").list_directory(directory)) do
        local code = name:find("%.hsaco$") and amd.llvm("llvm-objdump", "-d", directory .. "/" .. name) or ""
        for operation in code:gmatch("_atomic_(%a+)") do
            seen[operation] = true
        end
    end
    t.equal(lists.keys(seen), { "add", "cmpswap" })
end)

t.test("its launches suit the metadata of its kernels", function(directory)
    local _, log = amd.run_on(amd.gfx90a, directory, 0, { os.getenv("HONE_HIP_DOUBLE") .. "/every_routine_7" }, {
        HIP_DOUBLE_ARCHITECTURE = "gfx90a,gfx1152",
        HIP_DOUBLE_WAVE = "64,32",
        HONE_LOG = 1,
        LD_LIBRARY_PATH = scratch.path .. "/dist/lib",
    })
    t.contains(log, "carried: ")
end)
