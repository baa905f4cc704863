-- The occupancy in a manifest, against the compiler's own figure.
local t = ...

local amd = assert(loadfile(t.source .. "/tests/amd/support.lua"))(t)
local compilation = require("generator.compilation")
local files = require("tuning_db.support.files")
local lists = require("generator.lists")
local resources_of = require("tuning_db.compile.resources").of_symbol

-- Each is held back by something else: nothing, vector or scalar registers, shared memory, barriers, whole blocks.
local KERNELS = {
    { threads = 256, shared = 0, vector = 1, scalar = 1 },
    { threads = 256, shared = 0, vector = 98, scalar = 1 },
    { threads = 64, shared = 0, vector = 148, scalar = 1 },
    { threads = 256, shared = 0, vector = 1, scalar = 99 },
    { threads = 128, shared = 20000, vector = 1, scalar = 1 },
    { threads = 128, shared = 0, vector = 1, scalar = 1 },
    { threads = 768, shared = 0, vector = 1, scalar = 1 },
}

local SOURCE = [[
extern "C" __attribute__((global, amdgpu_flat_work_group_size(THREADS, THREADS))) void kernel(int *out) {
    __attribute__((shared)) volatile char shared[SHARED + 1];
    if (SHARED)
        shared[*out] = 1;
    __asm__ volatile("" ::: "vVECTOR", "sSCALAR");
}
]]

t.test("every AMD target's occupancy is the compiler's", function(directory)
    local source, object, seen = directory .. "/kernel.hip", directory .. "/kernel.hsaco", {}
    for _, target in ipairs(require("generator.targets.amd")) do
        for _, kernel in ipairs(KERNELS) do
            files.write(source, (SOURCE:gsub("%u+", function(name)
                return kernel[name:lower()]
            end)))
            local command = lists.extend({ amd.clang, source, "-o", object }, compilation.flags(target))
            local remarks = t.run(0, lists.extend(command, { "-Rpass-analysis=kernel-resource-usage" }))
            local expected = tonumber(remarks:match("Occupancy %[waves/SIMD%]: (%d+)"))
            local occupancy = resources_of(files.read(object), "kernel", target).occupancy
            t.equal({ target.name, kernel, occupancy }, { target.name, kernel, expected })
            seen[expected] = true
        end
    end
    assert(#lists.keys(seen) > 8)
end)
