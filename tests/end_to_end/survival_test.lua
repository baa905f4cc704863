-- No crash, hang, signal or full disk loses work. HONE_FAULT_DEVICE=cuda:0 plants the faults on a GPU.
local t = ...
local Process = require("tuning_db.support.process")
local faults = dofile(t.source .. "/tests/support/faults.lua")
local files = require("tuning_db.support.files")
local native = require("native")

local ONE_SHAPE, MANY_SHAPES = "--type s --shape n=8,upper=0", "--type s --shape upper=0"
local SHARED = "potrf_s_shared_size8_threads32"

local function tune_words(directory, words, ...)
    return t.command("tune potrf --quick --device host --db", { directory .. "/hone.db" }, words, ...)
end

local function rows(directory, condition)
    local sql = "SELECT shape, name, status FROM results WHERE %s ORDER BY shape, name"
    return t.query(directory .. "/hone.db", sql:format(condition))
end

local function statuses(directory)
    local counts = {}
    for _, row in ipairs(rows(directory, "true")) do
        counts[row.status] = (counts[row.status] or 0) + 1
    end
    return counts
end

local function assert_intact(directory)
    t.equal(t.query(directory .. "/hone.db", "PRAGMA integrity_check"), { { integrity_check = "ok" } })
end

-- Starts a tuner and signals it while the planted endless loop runs.
local function signal_during_hang(directory, templates, signal)
    local tuner = Process.start(tune_words(directory, ONE_SHAPE, { "--templates", templates, "--timeout", "5m" }))
    repeat
        assert(not tuner:wait(0.05), tuner.output)
        local is_ready, started = pcall(rows, directory, ("status = 'started' AND name = '%s'"):format(SHARED))
    until is_ready and started[1]
    native.signal(tuner.pid, signal)
    assert(tuner:wait(60))
    tuner:stop("KILL")
    assert_intact(directory)
    return tuner
end

for fault, status in pairs({ bad_address = "crash", endless_loop = "timeout" }) do
    local name = ("a candidate's %s costs only that candidate, and it is not run again"):format(status)
    t.test_with_timeout(name, function(directory, timeout)
        local options = { "--templates", t.templates(directory, faults[fault]), timeout }
        local words =
            tune_words(directory, ONE_SHAPE, options, { "--device", os.getenv("HONE_FAULT_DEVICE") or "host" })
        t.run(0, words)
        t.equal(statuses(directory), { passed = 4, [status] = 1 })
        t.equal(#t.query(directory .. "/hone.db", "SELECT * FROM winners"), 1)
        t.contains(t.run(0, words), "candidates: 5 of 5, 0 in")
    end)
end

t.test("a group that does not compile is retried singly", function(directory)
    local options = { "--templates", t.templates(directory, faults.syntax_error), "--cache", directory .. "/cache" }
    t.run(0, tune_words(directory, ONE_SHAPE, options, "--jobs 2"))
    t.equal(statuses(directory), { passed = 4, compile_error = 1 })
end)

t.test_with_timeout("after kill -9 the running candidate is left out, until it is retried", function(directory, timeout)
    local templates = t.templates(directory, faults.endless_loop)
    signal_during_hang(directory, templates, "KILL")
    t.run(0, tune_words(directory, ONE_SHAPE, { "--templates", templates }))
    t.equal(statuses(directory), { passed = 4, interrupted = 1 })
    t.run(0, tune_words(directory, ONE_SHAPE, { "--templates", templates }, "--retry", timeout))
    t.equal(statuses(directory), { passed = 4, timeout = 1 })
end)

t.test_with_timeout("Ctrl-C blames no candidate, and the same command goes on", function(directory, timeout)
    local templates = t.templates(directory, faults.endless_loop)
    local tuner = signal_during_hang(directory, templates, "INT")
    t.equal(tuner.code, 1)
    t.contains(tuner.output, "interrupted")
    t.equal(rows(directory, "status <> 'passed'"), {})
    local kept = #rows(directory, "true")
    local output = t.run(0, tune_words(directory, ONE_SHAPE, { "--templates", templates }, timeout))
    t.contains(output, ("candidates: 5 of 5, %d in"):format(5 - kept))
end)

t.test("a full disk leaves the database intact, and the same command completes it", function(directory)
    local clean, more_than_a_page = directory .. "/clean", "--type s,d --shape upper=0"
    files.make_directories(clean)
    t.run(0, tune_words(clean, more_than_a_page))
    t.run(0, tune_words(directory, ONE_SHAPE))
    -- A limit on file sizes stands in for the disk; sh counts it in blocks of 512 bytes.
    local limit = ('ulimit -f %d; exec "$@"'):format(#files.read(directory .. "/hone.db") // 512)
    local output = t.run(1, { "sh", "-c", limit, "sh", table.unpack(tune_words(directory, more_than_a_page)) })
    t.contains(output, "hone.db: disk I/O error")
    assert_intact(directory)
    t.run(0, tune_words(directory, more_than_a_page))
    t.equal(rows(directory, "true"), rows(clean, "true"))
end)

t.test("two tuners share one database and measure nothing twice", function(directory)
    local tuners =
        { Process.start(tune_words(directory, MANY_SHAPES)), Process.start(tune_words(directory, MANY_SHAPES)) }
    for _, tuner in ipairs(tuners) do
        assert(tuner:wait(600) and tuner.code == 0, tuner.output)
    end
    assert_intact(directory)
    -- The last round has every candidate.
    local total = tonumber(tuners[1].output:match(".*candidates: %d+ of (%d+)"))
    t.equal(statuses(directory), { passed = total })
    t.equal(#t.query(directory .. "/hone.db", "SELECT * FROM winners"), 12)
end)

t.test("after a template edit only what changed is rebuilt and measured", function(directory)
    local templates = t.templates(directory)
    local words = tune_words(directory, ONE_SHAPE, { "--templates", templates, "--cache", directory .. "/cache" })
    t.run(0, words)
    local output = t.run(0, words)
    t.contains(output, "candidates: 5 of 5, 0 in")
    t.contains(output, "compiled 0 variants")
    t.edit(templates .. "/potrf/wave.kc", "sound ? 0 : sound_pivots + 1", "!sound * (sound_pivots + 1)")
    output = t.run(0, words)
    t.contains(output, "candidates: 5 of 5, 1 in")
    t.contains(output, "compiled 1 variants")
end)

t.test("a file that is not a hone database, or is newer, is refused untouched", function(directory)
    local path = directory .. "/hone.db"
    local function assert_refused(cause)
        local before = files.read(path)
        t.contains(t.run(1, tune_words(directory, ONE_SHAPE)), cause)
        t.contains(t.hone(1, "best --db", { path }), cause)
        t.contains(t.hone(1, "ship --db", { path, "--out", directory .. "/dist" }), cause)
        assert(files.read(path) == before)
    end
    local function execute(sql)
        local database <close> = native.open_database(path, true)
        database:execute(sql)
    end
    files.write(path, "n,time\n8,1.5\n")
    assert_refused("is not a hone database")
    os.remove(path)
    execute("CREATE TABLE results (device)")
    assert_refused("is not a hone database")
    os.remove(path)
    t.run(0, tune_words(directory, ONE_SHAPE))
    execute("PRAGMA user_version = 999")
    assert_refused("has format 999, from a newer hone")
end)

t.test("a shape that does not fit is skipped, and tried again when it does", function(directory)
    t.contains(t.run(0, tune_words(directory, ONE_SHAPE, "--max-memory 32K")), "1 of 1 shapes have no winner")
    t.equal(statuses(directory), { skipped = 5 })
    t.run(0, tune_words(directory, ONE_SHAPE))
    t.equal(statuses(directory), { passed = 5 })
end)

t.test("a gentle run skips a candidate whose launch would be long", function(directory)
    local slow = faults.before_info("for (volatile int i = 0; i < 100000; i++) {}")
    t.run(0, tune_words(directory, ONE_SHAPE, { "--templates", t.templates(directory, slow) }, "--gentle"))
    t.equal(rows(directory, ("name = '%s'"):format(SHARED))[1].status, "skipped")
    assert(statuses(directory).passed >= 3)
end)

t.test("a gentle run that skips every candidate fails, and names the option that lifts its limit", function(directory)
    local slow = { "blas1/givens.kc", "${kernel} {", "${kernel} {\n    for (volatile int i = 0; i < 300000; i++) {}" }
    local words = { "--templates", t.templates(directory, slow), "--db", directory .. "/hone.db" }
    local output = t.hone(1, "tune rotg --type s --quick --device host --gentle --timeout 60s", words)
    t.contains(output, "one launch would take about")
    t.contains(output, "there is no winner: run it with --no-gentle")
end)

t.test("a budget ends the run in good order, with winners", function(directory)
    local database = directory .. "/hone.db"
    t.with_enough_budget(function(budget)
        os.remove(database)
        t.contains(t.hone(0, "tune potrf --device host --db", { database }, budget), "The budget ran out")
        t.equal(rows(directory, "status <> 'passed'"), {})
        return t.query(database, "SELECT * FROM winners")[1] ~= nil
    end)
end)
