-- The programs that link with the HIP double, each on its versions 5, 6 and 7.
local t = ...

local amd = assert(loadfile(t.source .. "/tests/amd/support.lua"))(t)
local files = require("tuning_db.support.files")
local lists = require("generator.lists")

local GPUS = { amd.gfx90a, amd.gfx1152, lists.merge(amd.gfx90a, { name = "gfx942" }) }

-- Not a test's own directory, whose name LD_LIBRARY_PATH cannot hold.
local built = files.scratch()

local function once(make)
    local is_made = false
    return function()
        if not is_made then
            make()
            is_made = true
        end
    end
end

local sample_kernels = once(function()
    for name, options in pairs({
        gfx90a = "--offload-arch=gfx90a -mcode-object-version=5",
        gfx1152 = "--offload-arch=gfx1152 -mcode-object-version=5",
        xnack_on = "--offload-arch=gfx90a:xnack+ -mcode-object-version=5",
        xnack_off = "--offload-arch=gfx90a:xnack- -mcode-object-version=5",
        atomic_add = "--offload-arch=gfx90a -mcode-object-version=5 -DATOMIC=__atomic_fetch_add",
        atomic_or = "--offload-arch=gfx90a -mcode-object-version=5 -DATOMIC=__atomic_fetch_or",
        version_6 = "--offload-arch=gfx90a -mcode-object-version=6",
    }) do
        local words = { amd.clang, "-o", ("%s/%s.hsaco"):format(built.path, name) }
        lists.extend(words, lists.words("-x hip --offload-device-only -nogpuinc -nogpulib --no-gpu-bundle-output -O3"))
        lists.extend(words, lists.words(options))
        t.run(0, lists.extend(words, { t.source .. "/tests/amd/sample_kernels.hip" }))
    end
end)

local shipped_library = once(function()
    local words = t.command("ship --no-records --targets gfx90a,gfx1152 --out shipped")
    t.run(0, lists.extend({ "env", "-C", built.path }, words))
end)

-- Registers a test that a program passes with the first `gpu_count` GPUs, once `prepare` has built what it needs.
local function test_program(name, program, gpu_count, prepare)
    local gpus = table.move(GPUS, 1, gpu_count, 1, {})
    local variables = {
        HIP_DOUBLE_ARCHITECTURE = table.concat(
            lists.map(gpus, function(gpu)
                return gpu.name .. gpu.features
            end),
            ","
        ),
        HIP_DOUBLE_WAVE = table.concat(lists.pluck(gpus, "wave"), ","),
        LD_LIBRARY_PATH = built.path .. "/shipped/lib",
    }
    for version = 5, 7 do
        t.test(("HIP %d: %s"):format(version, name), function(directory)
            prepare()
            local path = ("%s/%s_%d"):format(os.getenv("HONE_HIP_DOUBLE"), program, version)
            local words = { "env", "-C", built.path, "-u", "HIP_DOUBLE_RECORD", path }
            amd.run_on(gpus[1], directory, 0, words, variables)
        end)
    end
end

test_program("each of the double's checks can fail", "double_refusals", 2, sample_kernels)
test_program("the backend survives a failure of any call", "backend_failures", 2, sample_kernels)
test_program("a shipped library survives a failure of any call", "library_failures", 2, shipped_library)
test_program("every routine's launch suits its kernel's metadata", "every_routine", 2, shipped_library)
test_program("different GPUs get their own code, and one without any is refused", "several_gpus", 3, shipped_library)
test_program("streams and graphs are kept apart", "hip_queues", 1, shipped_library)
