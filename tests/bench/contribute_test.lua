-- `./run contribute`, in a copy of its scripts that installs and builds nothing, and compares at one small point.
-- The HIP double runs no kernels, so on it every check fails. The host, passed off as an AMD GPU, passes them.
local t = ...

local Process = require("tuning_db.support.process")
local amd = assert(loadfile(t.source .. "/tests/amd/support.lua"))(t)
local files = require("tuning_db.support.files")
local lists = require("generator.lists")
local native = require("native")
local record_file = require("tuning_db.store.record_file")

local GRIDS = [[return {
    groups = {
        { name = "Sums", points = { { routine = "asum", type = "s", n = 9 } } },
        { name = "One sytrf", points = { { routine = "sytrf", type = "d", n = 9 } } },
        { name = "Mixed", points = { { routine = "sytrf", type = "d", n = 9 }, { routine = "potrf", n = 9 } } },
    },
    untuned = {}, copy_bytes = 1 << 16, product_order = 32, flush_bytes = 64,
}]]

local HOST_AS_GPU = [[return function(script, ...)
    local native = require("native")
    local host = native.find_device("host")
    host.backend = "hip"
    native.find_device = function() return host end
    return dofile(script)(...)
end]]

local WITH_ROCM = {
    ROCM_PATH = os.getenv("HONE_ROCM_STAND_IN"),
    LD_LIBRARY_PATH = os.getenv("HONE_PRELOAD_TESTS") .. "/rocm",
}

local function write_program(path, text)
    files.make_directories(path:match("(.*)/"))
    files.write(path, "#!/bin/sh\n" .. text .. "\n")
    t.run(0, { "chmod", "+x", path })
end

-- Not in a test's own directory, whose name the loader's path cannot hold.
local function checkout(passes_host_off)
    local scratch = files.scratch()
    local root, runner = scratch.path, os.getenv("HONE_RUNNER")
    t.run(0, { "env", "-C", t.source, "cp", "-R", "--parents", "run", "scripts/contribute", "tests/bench", root })
    files.write(root .. "/tests/bench/comparison/grids.lua", GRIDS)
    files.write(root .. "/host_as_gpu.lua", HOST_AS_GPU)
    for _, path in ipairs({ "scripts/device_library.sh", "scripts/packages.sh", "bin/cmake" }) do
        write_program(root .. "/" .. path, "")
    end
    local first_script = passes_host_off and "host_as_gpu.lua" or ""
    write_program(root .. "/build/tests/lua_runner", ('exec "%s" %s "$@"'):format(runner, first_script))
    assert(native.make_link(t.program, root .. "/build/hone"))
    assert(native.make_link(t.source .. "/templates", root .. "/templates"))
    return scratch
end

local function command(tree, gpu, words, variables)
    local more = lists.merge({ PATH = tree.path .. "/bin:" .. os.getenv("PATH") }, variables or {})
    local run = lists.extend({ tree.path .. "/run" }, lists.words(words))
    if gpu ~= "host" then
        return amd.command_on(gpu, tree.path, run, more)
    end
    local assignments = lists.map(lists.keys(more), function(name)
        return name .. "=" .. more[name]
    end)
    return lists.extend(lists.extend({ "env", "HONE_DEVICE=host" }, assignments), run)
end

local function written(tree, name)
    return files.read(("%s/build/contribution/%s"):format(tree.path, name))
end

-- The file that the last line names.
local function record_to_send(tree, output)
    local name = assert(output:match("\nThe file to send is build/contribution/(%S+%.jsonl)\n$"), output)
    return record_file.read(name, written(tree, name))[1]
end

local function rejections(record)
    return lists.filter(lists.values(record.verdicts), function(verdict)
        return verdict.status ~= "passed"
    end)
end

t.test("it tunes with the vendor's times, ships, verifies, compares, and names records that ship", function(directory)
    local tree <close> = checkout(true)
    local output, record
    t.with_enough_budget(function(budget)
        output = t.run(0, command(tree, "host", "contribute --routines sytrf " .. budget, WITH_ROCM))
        record = record_to_send(tree, output)
        return lists.pluck(record.contests, "vendor_us")[1]
    end)
    t.equal({ lists.unique(lists.pluck(record.contests, "routine")), rejections(record) }, { { "sytrf" }, {} })
    t.equal(lists.unique(lists.pluck(native.decode(written(tree, "verify.json")).checks, "status")), { "passed" })
    local points = native.decode(written(tree, "comparison/comparison.json")).points
    t.equal(lists.pluck(points, "group"), { "One sytrf" })
    t.contains(output, "\n  comparison/comparison.md ")
    t.contains(written(tree, "log.txt"), "kernels of libhone")
    assert(not output:find("Failures are"))
    t.hone(0, "ship sytrf --pack-only", { "--records", tree.path .. "/build/contribution", "--out", directory })
    t.contains(files.read(directory .. "/hone-host.manifest.json"), '"won"')
end)

t.test("without ROCm's libraries the records are still written", function()
    local tree <close> = checkout(true)
    local output = t.run(1, command(tree, "host", "contribute --routines=asum --budget=5s", { ROCM_PATH = tree.path }))
    t.contains(output, "The records have no times of the vendor's libraries: ")
    t.contains(output, "The comparison with the vendor's libraries is missing or incomplete.")
    t.equal(record_to_send(tree, output).device.name, "host")
    assert(native.decode(written(tree, "verify.json")).checks[1])
end)

t.test("on a GPU where every check fails, every step is still taken, and the failures are in the records", function()
    local tree <close> = checkout()
    local output = t.run(1, command(tree, amd.gfx1152, "contribute --routines asum --budget 2s", WITH_ROCM))
    t.contains(output, " --vendor\n")
    t.contains(output, "The library did not pass every check.")
    t.contains(output, "please attach log.txt")
    t.contains(written(tree, "comparison/comparison.md"), "**Sums is incomplete.**")
    local record = record_to_send(tree, output)
    t.equal({ record.device.name, record.contests }, { "gfx1152-2cu", {} })
    local checks = native.decode(written(tree, "verify.json")).checks
    for _, check in ipairs(checks) do
        assert(lists.find(rejections(record), "variant", check.variant), check.name)
    end
    assert(checks[1])
end)

t.test("a kernel that fails only in the shipped library is a rejection in the records", function()
    local tree <close> = checkout(true)
    local report = [[{"library": "", "version": "", "seed": 1, "checks": [
        {"action": "gate", "variant": "a1", "name": "rotg_s_one", "status": "race", "detail": "it raced"},
        {"action": "gate", "variant": "a2", "name": "rotg_s_two", "status": "skipped"}]}]]
    local failing = '[ "$1" = verify ] || exec "%s" "$@"\necho \'%s\' > build/contribution/verify.json\nexit 1'
    os.remove(tree.path .. "/build/hone")
    write_program(tree.path .. "/build/hone", failing:format(t.program, report))
    local record = record_to_send(tree, t.run(1, command(tree, "host", "contribute --routines rotg --budget 1m")))
    t.equal(rejections(record), { { name = "rotg_s_one", variant = "a1", status = "race", detail = "it raced" } })
    assert(record.contests[1])
end)

t.test("after Ctrl-C it leaves the records so far, and the same command takes only the steps that are left", function()
    local tree <close> = checkout(true)
    local waiting = '[ "$1" = ship ] && [ -f waits ] && exec sleep 600\nexec "%s" "$@"'
    os.remove(tree.path .. "/build/hone")
    write_program(tree.path .. "/build/hone", waiting:format(t.program))
    files.write(tree.path .. "/waits", "")
    local words = command(tree, "host", "contribute --routines rotg --budget 1m", WITH_ROCM)
    local first = Process.start(words)
    repeat
        local has_ended = first:wait(0.1)
    until has_ended or first.output:find("$ build/hone ship", 1, true)
    t.contains(t.run(1, words), "another contribution is running")
    native.signal(first.pid, "INT")
    assert(first:wait(60) and first.code == 1, first.output)
    t.contains(first.output, "Interrupted. The same command goes on from here.")
    assert(record_to_send(tree, first.output).contests[1])

    os.remove(tree.path .. "/waits")
    local second = t.run(0, words)
    assert(second:find("^Going on with") and not second:find("$ build/hone tune", 1, true), second)
    t.contains(second, "$ build/hone verify")
    t.contains(second, "The comparison has no table of only these routines")
    t.contains(t.run(0, words), "$ build/hone tune")
end)

t.test("a resumed search gets what is left of its budget", function()
    local tree <close> = checkout(true)
    os.remove(tree.path .. "/build/hone")
    write_program(tree.path .. "/build/hone", "sleep 3; kill -INT $PPID; exec sleep 600")
    local words = command(tree, "host", "contribute --budget 1000s")
    t.contains(t.run(1, words), "--budget 1000s")
    local output = t.run(1, words)
    assert(tonumber(output:match("%-%-budget (%d+)s")) <= 997, output)
    t.contains(output, "No records could be written")
end)

t.test("it refuses a machine without a GPU, an overridden GPU and wrong usage, and writes nothing", function()
    local tree <close> = checkout()
    local on_host = command(tree, "host", "contribute --routines rotg")
    t.contains(t.run(1, on_host), "records are measured on a GPU, and hone has none")
    local overridden =
        command(tree, amd.gfx1152, "contribute --routines rotg", { HSA_OVERRIDE_GFX_VERSION = "11.0.0" })
    t.contains(t.run(1, overridden), "HSA_OVERRIDE_GFX_VERSION makes the GPU pass for another")
    for words, cause in pairs({
        ["contribute --budget soon"] = "--budget is 'soon'; expected a time",
        ["contribute --budget"] = "--budget needs a value",
        ["contribute --routines potfr"] = "did you mean potrf",
        ["contribute --routines ,"] = "--routines names no routine",
        ["tune --budget 1h"] = "--budget and --routines go only with contribute",
    }) do
        t.contains(t.run(2, command(tree, amd.gfx1152, words)), cause)
    end
    assert(not native.file_kind(tree.path .. "/build/contribution"))
end)
