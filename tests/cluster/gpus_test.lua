-- hone tune --device all, on the HIP double. That runs no kernels, so every candidate is rejected, and tuning exits
-- with 1; team_test.lua has the finals.
local t = ...

local Process = require("tuning_db.support.process")
local amd = assert(loadfile(t.source .. "/tests/amd/support.lua"))(t)
local files = require("tuning_db.support.files")
local lists = require("generator.lists")
local support = assert(loadfile(t.source .. "/tests/cluster/support.lua"))(t)

local TWINS = { name = "gfx1152,gfx1152", features = "", wave = "32,32" }
local UNLIKE = { name = "gfx1152,gfx1151", features = "", wave = "32,32" }
local ALL = "tune --device all --no-records " .. support.ONE_SHAPE

local function tune_words(gpus, directory, options, failure)
    local words = t.command(ALL, { "--db", directory .. "/hone.db" }, options)
    if failure then
        local path = ("LD_LIBRARY_PATH=%s:%s"):format(os.getenv("HONE_FAILING_GPU"), os.getenv("HONE_HIP_DOUBLE"))
        words = support.with_variables({ path, "FAILING_GPU_MARK=" .. directory .. "/broken" }, words)
    end
    return amd.command_on(gpus, directory, words, failure)
end

-- Returns the database and the output.
local function tune(gpus, directory, options, failure)
    return directory .. "/hone.db", t.run(1, tune_words(gpus, directory, options, failure))
end

local function addresses(database, condition)
    local sql = "SELECT DISTINCT pci_address FROM results WHERE %s ORDER BY 1"
    return lists.pluck(t.query(database, sql:format(condition or "true")), "pci_address")
end

t.test("identical GPUs share the candidates, and each result names the one that gave it", function(directory)
    local database, output = tune(TWINS, directory, "--quick")
    t.equal(select(2, output:gsub("candidates: 5 of 5, 5 in", "")), 1)
    t.equal(addresses(database), { "ffff:ff:00.0", "ffff:ff:01.0" })
    t.equal(addresses(database, "reproduce GLOB '* hip:1 *'"), { "ffff:ff:01.0" })
    t.equal(#support.rows(database), 5)
end)

t.test("different GPUs are tuned at once, so one that hangs takes none of the other's budget", function(directory)
    local database = tune(UNLIKE, directory, "--quick")
    -- gfx1151 is the first in turn.
    local hang = { FAILING_GPU = 1, FAILING_GPU_KERNEL = "potrf", FAILING_GPU_HANGS = 1 }
    t.with_enough_budget(function(budget)
        os.remove(database)
        local tuner = Process.start(tune_words(UNLIKE, directory, "--quick --timeout 5m " .. budget, hang))
        tuner:wait(240)
        tuner:stop("KILL")
        t.contains(tuner.output, "The budget ran out")
        return tuner.code == 1 and #support.rows(database) >= 5
    end)
    t.equal(lists.pluck(support.rows(database), "device"), lists.words(("gfx1152-2cu "):rep(5)))
end)

t.test("a kind of GPU that is broken does not stop another", function(directory)
    files.write(directory .. "/broken", "")
    local database, output = tune(UNLIKE, directory, "--quick", { FAILING_GPU = 1 })
    t.contains(output, "tuning failed on gfx1151-2cu")
    t.equal(#support.rows(database, "device = 'gfx1152-2cu'"), 5)
end)

for how, failure in pairs({
    ["fails from the start"] = {},
    ["hangs from the start"] = { FAILING_GPU_HANGS = 1 },
    ["runs no kernel"] = { FAILING_GPU_KERNEL = "peak" },
}) do
    t.test_with_timeout(("a GPU that %s leaves its share to its twin"):format(how), function(directory, timeout)
        if not failure.FAILING_GPU_KERNEL then
            files.write(directory .. "/broken", "")
        end
        local database, output =
            tune(TWINS, directory, "--quick " .. timeout, lists.merge(failure, { FAILING_GPU = 0 }))
        t.contains(output, "hip:0 (ffff:ff:00.0) has stopped working")
        t.equal(addresses(database), { "ffff:ff:01.0" })
        t.equal(#support.rows(database, "status NOT IN ('crash', 'timeout', 'skipped')"), 5)
    end)
end

t.test("a candidate under which a GPU dies is skipped, and blamed the second time", function(directory)
    local statuses = {}
    for round = 1, 2 do
        os.remove(directory .. "/broken")
        local alone = { name = "gfx1152", features = "", wave = 32 }
        local death = { FAILING_GPU = 0, FAILING_GPU_KERNEL = "potrf_s_shared" }
        local database = tune(alone, directory, "--quick --shard 1/1", death)
        statuses[round] = support.rows(database, ("name = '%s'"):format(support.SHARED))[1].status
    end
    t.equal(statuses, { "skipped", "crash" })
end)

t.test("a GPU that dies midway condemns nothing, and its twin does the rest", function(directory)
    local database, output = tune(TWINS, directory, "", { FAILING_GPU = 1, FAILING_GPU_KERNEL = "potrf" })
    t.contains(output, "hip:1 (ffff:ff:01.0) has stopped working")
    t.equal(support.rows(database, "status IN ('crash', 'timeout')"), {})
    assert(support.count(database, "SELECT DISTINCT name FROM results WHERE status = 'skipped'") <= 1)
    local single = directory .. "/single.db"
    amd.run_on(amd.gfx1152, directory, 1, t.command(ALL, { "--db", single }))
    local names = "SELECT DISTINCT name FROM results ORDER BY 1"
    t.equal(t.query(database, names), t.query(single, names))
end)
