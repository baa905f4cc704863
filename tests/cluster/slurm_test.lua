-- hone tune --slurm, on real Slurm daemons.
local t = ...

local faults = dofile(t.source .. "/tests/support/faults.lua")
local files = require("tuning_db.support.files")
local lists = require("generator.lists")
local native = require("native")
local slurm_test = assert(loadfile(t.source .. "/tests/cluster/slurm.lua"))(t)
local support = assert(loadfile(t.source .. "/tests/cluster/support.lua"))(t)

local ONE_SHAPE, rows = support.ONE_SHAPE, support.rows

local function tune_words(database, ...)
    return t.command("tune --device host --db", { database }, ONE_SHAPE, ...)
end

-- A shard's file, by the end of its name.
local function task_file(database, ending)
    local name = lists.filter(native.list_directory(database .. ".slurm") or {}, function(name)
        return name:find("^shards") and name:sub(-#ending) == ending
    end)[1]
    return name and database .. ".slurm/" .. name
end

-- Returns the waiting hone once a task stands still in a variant of that algorithm, and progress has been shown.
local function hold_task(cluster, words, database, index, algorithm)
    local held = support.with_variables({ ("HOLD_%s=%d"):format(algorithm, index) }, words)
    return support.start_until(cluster:wrap(held), function(hone)
        local own = task_file(database, ("-%d.db"):format(index))
        return own
            and hone.output:find("host: candidates: %d+ of")
            and support.is_running(own, ("potrf_s_%s_*"):format(algorithm))
    end)
end

slurm_test("a task that is cancelled midway costs only its unfinished work", function(directory, cluster)
    local single, database = directory .. "/single.db", directory .. '/100%a "sure".db'
    local templates = support.holding_templates(directory)
    t.run(0, tune_words(single, templates))
    local words = tune_words(database, templates, "--slurm 3")
    local hone = hold_task(cluster, words, database, 2, "shared")
    local finished = rows(task_file(database, "-2.db"), "status = 'passed'")
    assert(finished[1], "the task had finished nothing")
    cluster:run(0, { "scancel", "1_2" })

    local output = support.finish(hone, 1)
    assert(output:find("task 1_2 %(shard 2/3%) on %a+ was cancelled; its log is "), output)
    t.contains(files.read(output:match("its log is ([^\n]*)")), "CANCELLED")
    t.equal(rows(database, "status <> 'passed'"), {})
    t.equal(t.query(database, "SELECT * FROM winners"), {})
    local missing = #rows(single) - #rows(database)
    t.equal(missing, 6 - #finished)

    output = cluster:run(0, words)
    t.contains(output, "for 1 of 3 shards")
    t.contains(output, ("Merged %d new results"):format(missing))
    t.contains(output, "Winners on host")
    t.equal(rows(database), rows(single))
    local timing = "SELECT samples FROM results JOIN winners USING (variant, shape)"
    t.equal(t.query(database, timing), { { samples = 15 } })
    t.equal({ cluster:queue(), task_file(database, ".db") }, { {} })
end)

slurm_test("a task that is killed in the baseline does not reject it", function(directory, cluster)
    local database = directory .. "/hone.db"
    local words = tune_words(database, support.holding_templates(directory), "--quick --slurm 2")
    local hone = hold_task(cluster, words, database, 1, "global")
    -- scancel would warn it first, even with --signal=KILL.
    local process = t.query(task_file(database, "-1.db"), "SELECT process FROM runs")[1].process
    native.signal(tonumber(process:match("%d+")), "KILL")
    t.contains(support.finish(hone, 1), "task 1_1 (shard 1/2)")
    local setbacks = t.query(database, "SELECT name, status FROM results WHERE status <> 'passed'")
    t.equal(setbacks, { { name = support.BASELINE, status = "skipped" } })
    cluster:run(0, words)
    t.equal({ #rows(database, "status = 'passed'"), support.count(database, "SELECT * FROM winners") }, { 5, 1 })
end)

slurm_test("after Ctrl-C or a lost session the same command follows its array", function(directory, cluster)
    local database = directory .. "/hone.db"
    local words = cluster:wrap(tune_words(database, "--quick --slurm 2 -- --hold"))
    local function waiting_hone(more)
        return support.start_until(support.with_variables(more or {}, words), function(process)
            return process.output:find("2 pending %(JobHeldUser%)")
        end)
    end
    local hone = waiting_hone()
    t.contains(t.run(1, words), "another `hone tune --slurm` is already using")
    native.signal(hone.pid, "INT")
    t.contains(support.finish(hone, 1), "job 1 is still running")
    t.contains(cluster:run(1, tune_words(database, "--slurm 2")), "job 1 is still tuning into")

    -- As if the session had ended before sbatch could answer.
    t.edit(database .. ".slurm/state.json", '"id":"1",', "")
    waiting_hone({ "SQUEUE_PARTITION=other" }):stop("KILL")
    t.equal(cluster:queue(), { "1_1", "1_2" })

    cluster:run(0, { "scontrol", "release", "1" })
    local output = cluster:run(0, tune_words(database, "--quick --slurm 2"))
    assert(not output:find("of 2 shards"), output)
    t.equal({ #rows(database), support.count(database, "SELECT * FROM winners") }, { 5, 1 })
end)

slurm_test("options reach sbatch and the tasks as text, and a refusal is sbatch's own", function(directory, cluster)
    local comment, database = [[$(touch x) "it's" 5%]], "back\\slash.db"
    files.write(directory .. "/" .. comment, "routine,type,n,batch,calls\npotrf,s,7,30,40\n")
    local function tune(code, ...)
        local words =
            t.command("tune --device host --quick --slurm 2", { "--db", database, "--workload", comment }, ...)
        return cluster:run(code, support.with_variables({ "--chdir", directory }, words))
    end
    t.contains(tune(1, "-- --partition=nowhere"), "invalid partition specified: nowhere")
    t.contains(tune(1, "-- --gres=gpu:1"), "Invalid generic resource")
    t.contains(tune(0, "-- --partition other --chdir=/ --comment", { comment }), "Expected gain")
    local jobs = cluster:run(0, lists.words("squeue --noheader --array --states=all --format=%P:%k"))
    t.equal(jobs, ("other:" .. comment .. "\n"):rep(3))
    assert(not native.file_kind(directory .. "/x"))
end)

slurm_test("what --db has is not measured again, unless --retry asks for it", function(directory, cluster)
    local database = directory .. "/hone.db"
    local crash = faults.before_info('extern char *getenv(const char *); if (getenv("CRASH")) info[1LL << 40] = 0;')
    local options = { "--quick", "--templates", t.templates(directory, crash) }
    t.run(0, support.with_variables({ "CRASH=1" }, tune_words(database, options)))
    t.equal(lists.pluck(rows(database, "status = 'crash'"), "name"), { support.SHARED })
    cluster:run(0, tune_words(database, options, "--slurm 2 --retry"))
    t.equal(#rows(database, "status = 'passed'"), 5)
    local by_shards = "SELECT * FROM measurements JOIN runs ON id = run WHERE process GLOB '* shard *'"
    assert(support.count(database, by_shards) <= 1)
    t.contains(files.read(task_file(database, "-2.log")), "candidates: 2 of 2, 0 in")
end)

slurm_test("a failed task is named with its cause, and a damaged file stops no other", function(directory, cluster)
    local database = directory .. "/hone.db"
    cluster:set_variables("two", { HONE_HOST_COMPILER = "missing-cc" })
    local output = cluster:run(1, tune_words(database, "--quick --slurm 1 -- --nodelist=two"))
    t.contains(output, "task 1_1 (shard 1/1) on two failed")
    t.contains(output, "the compiler 'missing-cc'")

    local words = tune_words(database, "--quick --slurm 2 -- --nodelist=one")
    support.submit_and_leave(cluster:wrap(words))
    cluster:await("the tasks", function()
        return not cluster:queue()[1]
    end)
    local damaged = task_file(database, "-2.db")
    files.write(damaged, files.read(damaged):sub(1, 8192) .. ("\xee"):rep(20000))
    output = cluster:run(0, words)
    t.contains(output, "is damaged, and was set aside")
    t.contains(output, "for 1 of 2 shards")
    t.equal(#rows(database, "status = 'passed'"), 5)
end)

slurm_test("a task that Slurm starts again goes on in its own database", function(directory, cluster)
    local database = directory .. "/hone.db"
    local words = tune_words(database, support.holding_templates(directory), "--budget 10m --slurm 1")
    cluster:set_variables("one", { HOLD_shared = "all" })
    local hone = support.start_until(cluster:wrap(words), function()
        local own = task_file(database, "-1.db")
        return own and support.is_running(own, support.SHARED)
    end)
    cluster:set_variables("one", {})
    cluster:run(0, lists.words("scontrol requeue 1_1"))
    cluster:await("the task to be pending", function()
        return cluster:run(0, lists.words("squeue --noheader --format=%T")) == "PENDING\n"
    end)
    -- Slurm would wait two minutes, and until then its old node refuses it.
    cluster:run(0, lists.words("scontrol update JobId=1_1 StartTime=now ExcNodeList=one"))
    support.finish(hone, 0)
    t.equal(#rows(database, "status = 'passed'"), 16)
    local log = files.read(task_file(database, "-1.log"))
    local left = tonumber(log:match(".*candidates: 16 of 16, (%d+) in"))
    assert(left < 16, log)
end)

slurm_test("a user's family is tuned on the cluster as in a single run", function(directory, cluster)
    t.hone(0, "new axpy", { "--out", directory })
    local function tune(database, ...)
        local options = { "--family", directory .. "/axpy.lua", "--db", database }
        return t.command("tune --device host --type s --shape n=5000000", options, ...)
    end
    t.run(0, tune(directory .. "/single.db"))
    t.contains(cluster:run(0, tune(directory .. "/hone.db", "--slurm 2")), "Winners on host")
    t.equal(rows(directory .. "/hone.db"), rows(directory .. "/single.db"))
end)
