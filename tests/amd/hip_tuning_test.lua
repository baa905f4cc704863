-- How the tuner treats AMD GPUs. The double runs no kernels, so every candidate is rejected and tuning exits with 1.
local t = ...

local amd = assert(loadfile(t.source .. "/tests/amd/support.lua"))(t)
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

t.test("a lack of memory to load a candidate is not held against it", function(directory)
    amd.run_on(amd.gfx1152, directory, 0, tune_words(directory), { HIP_DOUBLE_FULL = 1 })
    t.equal(query(directory, "SELECT DISTINCT status FROM results"), { { status = "skipped" } })
    assert(count_launches(tune(amd.gfx1152, directory), "tile") > 0)
end)

t.test_with_timeout("a candidate that hangs on the host never reaches an integrated GPU", function(directory, timeout)
    local gpu = lists.merge(amd.gfx1152, { integrated = true })
    local launches = tune(gpu, directory, with_endless_thread_kernel(directory, timeout))
    local statuses = query(directory, "SELECT DISTINCT status FROM results WHERE name GLOB 'potrf_s_thread_*'")
    t.equal(statuses, { { status = "timeout" } })
    t.equal(count_launches(launches, "thread"), 0)
    assert(#launches > 0, "no other candidate was launched either")
end)

t.test_with_timeout("a discrete GPU gets its candidates without that screening", function(directory, timeout)
    local launches = tune(amd.gfx1152, directory, with_endless_thread_kernel(directory, timeout))
    assert(count_launches(launches, "thread") > 0, "the candidate was not launched")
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
