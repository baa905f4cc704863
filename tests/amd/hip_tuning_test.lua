-- How the tuner treats AMD GPUs. The double runs no kernels, so every candidate is rejected and tuning exits with 1.
local t = ...

local amd = assert(loadfile(t.source .. "/tests/amd/support.lua"))(t)
local files = require("tuning_db.support.files")
local lists = require("generator.lists")

local function tune_words(directory, options)
    local database = { "--db", directory .. "/hone.db" }
    return t.command("tune potrf --quick --device hip:0 --type s --shape n=8,upper=0", database, options or {})
end

local function tune(gpu, directory, options, variables)
    local launches, output = amd.run_on(gpu, directory, 1, tune_words(directory, options), variables)
    t.contains(output, "a baseline was rejected")
    return lists.filter(launches, function(launch)
        return not launch.kernel:find("^peak_")
    end)
end

local function query(directory, sql)
    return t.query(directory .. "/hone.db", sql)
end

local function count_launches(launches, algorithm)
    return #lists.filter(launches, function(launch)
        return launch.kernel:find("^potrf_s_" .. algorithm .. "_")
    end)
end

local function with_endless_thread_kernel(directory, timeout)
    local endless = { "potrf/thread.kc", "${kernel} {", '${kernel} {\n    for (;;) __asm__ volatile("");' }
    return { timeout, "--templates", t.templates(directory, endless) }
end

t.test("a GPU that is overridden is stored apart from the one that it claims to be", function(directory)
    local gpu = lists.merge(amd.gfx1152, { name = "gfx1100" })
    tune(gpu, directory)
    tune(gpu, directory, {}, { HSA_OVERRIDE_GFX_VERSION = "11.0.0" })
    t.equal(query(directory, "SELECT DISTINCT device, gfx_override FROM results ORDER BY device"), {
        { device = "gfx1100-2cu" },
        { device = "gfx1100-2cu-overridden", gfx_override = "11.0.0" },
    })
end)

t.test("--device all takes the GPU and not the host, and records what the GPU is", function(directory)
    tune(amd.gfx1152, directory, { "--device", "all" })
    local sql = "SELECT DISTINCT model, pci_address, driver_version FROM results WHERE device GLOB 'gfx*'"
    t.equal(query(directory, sql), {
        { model = "HIP double", pci_address = "ffff:ff:00.0", driver_version = 70000000 },
    })
    t.equal(query(directory, "SELECT name FROM results WHERE device = 'host'"), {})
end)

t.test("a candidate that spills is discarded before it runs, unless it is the baseline", function(directory)
    local launches = tune(amd.gfx1152, directory, {}, { HIP_DOUBLE_SCRATCH = 16 })
    t.equal(query(directory, "SELECT DISTINCT status FROM results WHERE NOT is_baseline"), { { status = "spills" } })
    assert(#launches > 0 and count_launches(launches, "global") == #launches)
end)

t.test("a new GPU tries the winner that the built-in records carry to it, unless --no-records", function(directory)
    local function tried(name, option)
        local database = ("%s/%s.db"):format(directory, name)
        tune(amd.gfx90a, directory, { "--db", database, option })
        return lists.pluck(t.query(database, "SELECT DISTINCT name FROM results"), "name")
    end
    local defaults = tried("without", "--no-records")
    local more = lists.filter(tried("with"), function(name)
        return not lists.has(defaults, name)
    end)
    t.equal(#more, 1)
    t.run(0, { "grep", "-rqF", ('"%s"'):format(more[1]), t.source .. "/tuning_db/records" })
end)

t.test("a lack of memory to load a candidate is not held against it", function(directory)
    local _, output = amd.run_on(amd.gfx1152, directory, 0, tune_words(directory), { HIP_DOUBLE_FULL = 1 })
    t.contains(output, "out of memory")
    t.contains(output, "1 of 1 shapes have no winner")
    t.equal(query(directory, "SELECT DISTINCT status FROM results"), { { status = "skipped" } })
    assert(count_launches(tune(amd.gfx1152, directory), "tile") > 0)
end)

t.test_with_timeout("a candidate that hangs on the host never reaches an integrated GPU", function(directory, timeout)
    local launches = tune(amd.gfx1152, directory, with_endless_thread_kernel(directory, timeout))
    local statuses = query(directory, "SELECT DISTINCT status FROM results WHERE name GLOB 'potrf_s_thread_*'")
    t.equal(statuses, { { status = "timeout" } })
    t.equal(count_launches(launches, "thread"), 0)
    assert(#launches > 0, "no other candidate was launched either")
end)

for name, case in pairs({
    ["a discrete GPU"] = { lists.merge(amd.gfx1152, { name = "gfx1100" }) },
    ["an integrated GPU under --no-gentle"] = { amd.gfx1152, "--no-gentle" },
}) do
    t.test_with_timeout(name .. " gets its candidates without that screening", function(directory, timeout)
        local launches =
            tune(case[1], directory, lists.extend(with_endless_thread_kernel(directory, timeout), { case[2] }))
        assert(count_launches(launches, "thread") > 0, "the candidate was not launched")
    end)
end

t.test("a laptop's GPU is told from MI300A by its architecture, whatever HIP reports", function(directory)
    for _, case in ipairs({
        { "gfx1103", false, true },
        { "gfx942", true, false },
        { "gfx1100", true, true },
        { "gfx1100", false, false },
    }) do
        local gpu = lists.merge(amd.gfx1152, { name = case[1], integrated = case[2] })
        local _, output = amd.run_on(gpu, directory, 0, t.command("devices"))
        t.equal({ case[1], output:find("integrated") ~= nil }, { case[1], case[3] })
    end
end)

t.test("a device of this machine is named by its architecture or its model", function(directory)
    for _, name in ipairs({ "gfx90a", "hip Double" }) do
        assert(tune(amd.gfx90a, directory, { "--device", name, "--db", directory .. "/" .. name })[1])
    end
end)

t.test("the views have the registers, shared memory and occupancy of the code that ran", function(directory)
    local launches = tune(amd.gfx90a, directory)
    local rows = query(directory, "SELECT name, registers, shared_bytes, occupancy FROM failures")
    for _, launch in ipairs(launches) do
        local notes, row = amd.llvm("llvm-readelf", "--notes", launch.object), lists.find(rows, "name", launch.kernel)
        local most = 0
        for count in notes:gmatch("%.name: +" .. launch.kernel .. ".-%.vgpr_count: +(%d+)") do
            most = math.max(most, tonumber(count))
        end
        t.equal(row.registers, most)
        assert(row.occupancy >= 1 and row.occupancy <= 8)
    end
    assert(math.max(table.unpack(lists.pluck(rows, "shared_bytes"))) > 0)
end)

t.test("ROCM_PATH's HIP comes before the loader's, and an old clang there hides no newer one", function()
    local rocm <close> = files.scratch()
    files.make_directories(rocm.path .. "/llvm/bin")
    files.make_directories(rocm.path .. "/lib")
    t.run(0, { "cp", os.getenv("HONE_HIP_DOUBLE") .. "/libamdhip64.so.6", rocm.path .. "/lib" })
    t.run(0, { "cp", "/bin/false", rocm.path .. "/llvm/bin/clang" })
    tune(amd.gfx90a, rocm.path, {}, { ROCM_PATH = rocm.path })
    t.equal(query(rocm.path, "SELECT DISTINCT driver_version FROM results"), { { driver_version = 60000000 } })
end)

t.test("an unlisted architecture is described from what its driver reports, and builds", function(directory)
    local gpu = lists.merge(amd.gfx1152, { name = "gfx906", wave = 64 })
    local launches = tune(gpu, directory, {}, { HIP_DOUBLE_SHARED = 48 * 1024 })
    t.equal(query(directory, "SELECT architecture, units, wave, shared_bytes FROM devices"), {
        { architecture = "gfx906", units = 2, wave = 64, shared_bytes = 48 * 1024 },
    })
    t.equal(query(directory, "SELECT name FROM results WHERE status = 'compile_error'"), {})
    t.equal(amd.read_object(launches[1].object).architecture, "gfx906")

    local build = t.command("build potrf --targets gfx906 --type s --variant baseline", { "--out", directory })
    amd.run_on(gpu, directory, 0, build)
    local object = amd.read_object(("%s/gfx906/%s.hsaco"):format(directory, amd.variant("gfx1152", "s", "global").name))
    t.equal({ object.architecture, object.wave }, { "gfx906", 64 })
end)
