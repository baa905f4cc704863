-- hone tune --shard with hone merge, as under any scheduler.
local t = ...

local Process = require("tuning_db.support.process")
local ShapeSearch = require("tuning_db.tuner.shape_search")
local files = require("tuning_db.support.files")
local lists = require("generator.lists")
local native = require("native")
local ranking = require("tuning_db.tuner.ranking")
local shards = require("tuning_db.tuner.shards")
local space = require("generator.space")
local support = assert(loadfile(t.source .. "/tests/cluster/support.lua"))(t)
local targets = require("generator.targets")

local ONE_SHAPE, rows = support.ONE_SHAPE, support.rows

local function tune_words(database, ...)
    return t.command("tune --device host --db", { database }, ...)
end

local function execute(database, sql)
    local connection <close> = native.open_database(database, false)
    connection:execute(sql)
end

local function run_shards(directory, count, ...)
    local paths = {}
    for index = 1, count do
        paths[index] = ("%s/shard%d.db"):format(directory, index)
        t.run(0, tune_words(paths[index], { "--shard", index .. "/" .. count }, ...))
    end
    return paths
end

-- Runs the command that `hone merge` has printed, as a user's shell would.
local function follow_advice(output)
    local command = assert(output:match("run:\n  hone ([^\n]*)"), output)
    return t.run(0, { "sh", "-c", '"$0" ' .. command, t.program })
end

local function large_space()
    local values = {}
    for value = 1, 16 do
        values[value] = 32 * value
    end
    local parameters = lists.map({ "threads", "x", "y" }, function(name)
        return { name = name, values = values }
    end)
    local family = { routine = "large", algorithms = { { name = "only", parameters = parameters } } }
    family.baseline, family.arguments, family.in_type = { threads = 32, x = 32, y = 32 }, {}, { s = {} }
    return space.variants(family, "s", targets.host), { shape = { width = 9 }, covers = {}, fixed = {} }
end

t.test("one shape's thousands of candidates are dealt out once each, evenly, and not by a parameter", function()
    local variants, tuning = large_space()
    local owners = {}
    for index = 1, 16 do
        local hand = shards.dealer({ index = index, count = 16 })(variants, tuning)
        local search = ShapeSearch.new(1, variants, tuning, { shard = { index = index, count = 16 } }, hand)
        assert(math.abs(#search.candidates - 256) <= 1)
        t.equal(#lists.unique(lists.pluck(lists.pluck(search.candidates, "parameters"), "y")), 16)
        t.equal(search:remaining(), 50)
        for _, variant in ipairs(search.candidates) do
            assert(not owners[variant.name])
            owners[variant.name] = index
        end
    end
    t.equal(#lists.keys(owners), 4096)
end)

t.test("a variant stays with its shard from shape to shape, and so is compiled once", function()
    local variants, tuning = large_space()
    local deal = shards.dealer({ index = 2, count = 7 })
    local first, second = deal(variants, tuning), deal(variants, tuning)
    local gained = lists.filter(variants, function(variant)
        return second[variant] and not first[variant]
    end)
    assert(#gained <= 3, #gained)
end)

t.test("the fastest of a slower node is a finalist, and so is the baseline", function()
    local function entry(name, time_us, origin)
        return { variant = { name = name, is_baseline = name == "baseline" }, time_us = time_us, origin = origin }
    end
    local entries = { entry("a", 10, 1), entry("b", 11, 1), entry("c", 12, 1), entry("d", 12.1, 1) }
    lists.extend(entries, { entry("e", 20, 2), entry("f", 21, 2), entry("baseline", 900, 2), entry("far", 500, 3) })
    local finalists = lists.pluck(lists.pluck(ranking.finalists(entries), "variant"), "name")
    t.equal(finalists, { "a", "b", "c", "e", "baseline" })
end)

for name, options in pairs({
    ["a full search"] = ONE_SHAPE,
    ["a quick one"] = "potrf --quick --type s,d --shape n=8",
    ["a budget that is enough"] = ONE_SHAPE .. " --budget 10m",
    ["a workload"] = "--quick --workload",
}) do
    t.test("shards are disjoint and balanced, and cover " .. name, function(directory)
        local single, merged, workload = directory .. "/single.db", directory .. "/hone.db", directory .. "/calls.csv"
        files.write(workload, "routine,type,n,batch,calls\npotrf,s,7,30,40\npotrf,s,3,20,6\n")
        local words = lists.extend(lists.words(options), { options:find("workload") and workload or nil })
        t.run(0, tune_words(single, words))
        local paths, total = run_shards(directory, 3, words), #rows(single)
        local sum = 0
        for _, path in ipairs(paths) do
            sum = sum + #rows(path)
            assert(math.abs(#rows(path) - total / 3) < 2)
        end
        t.equal(sum, total)
        local output = t.hone(0, "merge", paths, { "--db", merged })
        t.equal(rows(merged), rows(single))
        t.equal(t.query(merged, "SELECT * FROM winners"), {})
        t.contains(output, "Winners are still to be named")
        assert(not output:find("have not been merged"))

        follow_advice(output)
        t.equal(rows(merged), rows(single))
        local winners = "SELECT type, shape, covers FROM winners ORDER BY 1, 2"
        t.equal(t.query(merged, winners), t.query(single, winners))
        assert(not t.hone(0, "merge", paths, { "--db", merged }):find("still to be named"))
    end)
end

t.test("a node whose clock flatters it does not decide the winner", function(directory)
    local paths, merged = run_shards(directory, 5, ONE_SHAPE, "--quick"), directory .. "/hone.db"

    t.equal(lists.pluck(rows(paths[1]), "name"), { support.BASELINE })
    for index, path in ipairs(paths) do
        execute(path, ("UPDATE measurements SET time_us = %d"):format(index == 1 and 1 or 3))
    end
    follow_advice(t.hone(0, "merge", paths, { "--db", merged }))
    t.equal(t.query(merged, "SELECT DISTINCT samples FROM results"), { { samples = 15 } })
    t.equal(t.query(merged, "SELECT is_baseline FROM winners"), { { is_baseline = 0 } })
end)

t.test("merge names the shards that are missing, and the finals of a budget search no further", function(directory)
    local shard, merged = directory .. "/shard.db", directory .. "/hone.db"
    t.run(0, tune_words(shard, ONE_SHAPE, "--shard 2/4 --budget 10m"))
    local output = t.hone(0, "merge", { shard, "--db", merged })
    t.contains(output, "These shards have not been merged: 1/4, 3/4, 4/4.")
    follow_advice(output)
    t.equal(support.count(merged, "SELECT * FROM winners"), 1)
    -- Its own four, and the four defaults of the others.
    t.equal(#rows(merged), 8)
    t.run(0, tune_words(merged, "potrf --type s --finals"))
    t.equal(#rows(merged), 8)
end)

t.test("with --out a shard starts from what --db has, and leaves that as it is", function(directory)
    local known, shard = directory .. "/hone.db", directory .. "/shard.db"
    t.run(0, tune_words(known, ONE_SHAPE, "--quick"))
    local bytes, words = files.read(known), tune_words(known, ONE_SHAPE, "--shard 1/2 --out", { shard })
    t.contains(t.run(0, words), "candidates: 9 of 9, 6 in")
    t.contains(t.run(0, words), "candidates: 9 of 9, 0 in")
    assert(files.read(known) == bytes)
end)

-- Starts a shard, and returns it while it runs a variant that stands still.
local function held_shard(database, templates, algorithm)
    local words = tune_words(database, ONE_SHAPE, "--quick --shard 1/1", templates)
    return support.start_until(support.with_variables({ ("HOLD_%s=all"):format(algorithm) }, words), function()
        local is_readable, runs = pcall(t.query, database, "SELECT * FROM runs WHERE boot <> 'another node'")
        return is_readable
            and runs[1]
            and support.is_running(database, "potrf_s_" .. algorithm .. "_*")
            and t.query(database, "SELECT * FROM measurements WHERE status = 'started' AND run = " .. runs[1].id)[1]
    end)
end

local function lose_node(database, templates, algorithm)
    held_shard(database, templates, algorithm):stop("KILL")
    execute(database, "UPDATE runs SET boot = 'another node'")
end

t.test("a lost node condemns no candidate, even by way of a merge", function(directory)
    local shard, merged = directory .. "/shard.db", directory .. "/hone.db"
    local templates = support.holding_templates(directory)
    lose_node(shard, templates, "shared")
    t.hone(0, "merge", { shard, "--db", merged })
    t.run(0, tune_words(merged, ONE_SHAPE, "--quick", templates))
    t.equal(#rows(merged, "status = 'passed'"), 5)
end)

t.test("a candidate that takes two nodes down is left out, but a baseline never", function(directory)
    local templates = support.holding_templates(directory)
    for algorithm, left_out in pairs({ shared = { support.SHARED }, global = {} }) do
        local shard = ("%s/%s.db"):format(directory, algorithm)
        lose_node(shard, templates, algorithm)
        lose_node(shard, templates, algorithm)
        t.run(0, tune_words(shard, ONE_SHAPE, "--quick --shard 1/1", templates))
        t.equal(lists.pluck(rows(shard, "status = 'interrupted'"), "name"), left_out)
        t.equal(#rows(shard, "status = 'passed'"), 5 - #left_out)
    end
end)

for _, signal in ipairs({ "TERM", "KILL" }) do
    t.test(("a SIG%s that reaches the worker before the tuner is no crash"):format(signal), function(directory)
        local shard = directory .. "/shard.db"
        local tuner = held_shard(shard, support.holding_templates(directory), "global")
        for _, child in ipairs(lists.words(t.run(0, { "pgrep", "-P", tostring(tuner.pid), "-f", " worker " }))) do
            native.signal(tonumber(child), signal)
        end
        tuner:wait(0.3)
        tuner:stop(signal)
        t.equal(rows(shard, "status NOT IN ('passed', 'started')"), {})
    end)
end

t.test_with_timeout("a job that is suspended past the timeout blames no candidate", function(directory, _, seconds)
    local shard, templates = directory .. "/shard.db", support.holding_templates(directory)
    -- With a cache of its own, so that it keeps no other test from the device.
    local options = lists.extend(templates, { ("--timeout=%ds"):format(3 * seconds), "--cache", directory .. "/cache" })
    local tuner = held_shard(shard, options, "global")
    t.run(0, { "kill", "-STOP", tostring(tuner.pid) })
    tuner:wait(3.5 * seconds)
    t.run(0, { "kill", "-CONT", tostring(tuner.pid) })
    tuner:wait(0.2)
    tuner:stop("TERM")
    t.equal(rows(shard, "status <> 'passed'"), {})
end)

t.test("a device lock in a shared cache is its own node's, and holds up tuners there", function(directory)
    local cache = directory .. "/cache"
    local words = tune_words(directory .. "/shard.db", ONE_SHAPE, "--quick --shard 2/5 --cache", { cache })
    t.run(0, words)
    local boot = files.read("/proc/sys/kernel/random/boot_id"):match("%S+")
    local locks = lists.filter(native.list_directory(cache), function(name)
        return name:find("%.lock$")
    end)
    t.equal(locks, { ("device-%s-host.lock"):format(boot) })
    local lock = assert(io.open(cache .. "/" .. locks[1]))
    assert(native.try_lock(lock))
    local tuner = Process.start(words)
    assert(not tuner:wait(1), "this machine's own lock was passed")
    lock:close()
    support.finish(tuner, 0)
end)

t.test("wrong usage is refused before anything is made", function(directory)
    local database = directory .. "/hone.db"
    for words, cause in pairs({
        ["--shard 0/4"] = "from 1/N to N/N",
        ["--shard 5/4"] = "from 1/N to N/N",
        ["--shard 2"] = "from 1/N to N/N",
        ["--slurm 0"] = "a number of tasks",
        ["--slurm 2 --shard 1/2"] = "do not go together",
        ["--shard 1/2 --finals"] = "do not go together",
        ["-- --partition=gpu"] = "need --slurm",
        ["--slurm 2 -- --array=1-9"] = "cannot go to sbatch",
        ["--slurm 2 potr"] = "unknown routine",
        ["--slurm 2 --device gpu"] = "gpu",
    }) do
        t.contains(t.run(2, tune_words(database, words)), cause)
    end
    local without_slurm = support.with_variables({ "PATH=" .. directory }, tune_words(database, "--slurm 2"))
    t.contains(t.run(1, without_slurm), "sbatch is not on PATH")
    t.contains(t.run(1, tune_words(database, "--kind gfx90a-104cu")), "this machine has only host")
    assert(not native.file_kind(database))
end)
