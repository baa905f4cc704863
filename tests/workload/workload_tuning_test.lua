-- From a traced program to the library that it then runs with, on the host executor.
local t = ...

local files = require("tuning_db.support.files")
local groups = require("tuning_db.cli.workload.groups")
local lists = require("generator.lists")
local native = require("native")
local samples = dofile(t.source .. "/tests/workload/samples.lua")

local function tune(directory, text, options)
    files.write(directory .. "/workload", text)
    local paths = { "--workload", directory .. "/workload", "--db", directory .. "/db" }
    return t.hone(0, "tune --device host", options, paths)
end

local function ship(directory, routines)
    local database = native.file_kind(directory .. "/db") and { "--db", directory .. "/db" } or {}
    t.hone(0, "ship --pack-only --targets host", routines, database, { "--out", directory .. "/my.pack" })
end

local function run_program(code, directory, trace, arguments)
    local words = { "env", "HONE_PACK=" .. directory .. "/my.pack", "HONE_TRACE=" .. trace }
    table.insert(words, os.getenv("HONE_TRACED_CALLS"))
    return t.run(code, lists.extend(words, lists.words(arguments)))
end

-- By "N BATCH".
local function winners(directory)
    local by_shape = {}
    for _, row in ipairs(t.query(directory .. "/db", "SELECT * FROM winners")) do
        local shape = native.decode(row.shape)
        by_shape[shape.n .. " " .. shape.batch] = lists.merge(row, { covers = native.decode(row.covers) })
    end
    return by_shape
end

t.test("traced calls are tuned, and the shipped library picks their winners for them alone", function(directory)
    ship(directory, "potrf")
    local baseline = run_program(0, directory, directory .. "/trace", "3 20 5"):match("%S+")
    run_program(0, directory, directory .. "/trace", "7 30 40 3 20 1")
    local output = tune(directory, files.read(directory .. "/trace"), "--quick")
    local heavy, light = winners(directory)["7 30"], winners(directory)["3 20"]
    assert(output:find("heaviest first\n[^\n]*\npotrf +s +batch=30,n=7,upper=1 +40 "), output)
    local gain = (40 * heavy.baseline_us + 6 * light.baseline_us) / (40 * heavy.time_us + 6 * light.time_us)
    t.contains(output, ("Expected gain: %.2fx"):format(gain))
    t.contains(output, "on 46 calls of 2 shapes")

    ship(directory, "potrf")
    assert(heavy.name ~= baseline and light.name ~= baseline)
    t.equal(lists.words(run_program(0, directory, "", "7 30 1 3 20 1 7 31 1")), { heavy.name, light.name, baseline })
end)

t.test("the trace has the shapes of other kinds of routine, and an unwritable file is refused", function(directory)
    ship(directory, "rot dense2sparse sparse2dense")
    run_program(0, directory, directory .. "/trace", "")
    t.equal(samples.read(directory, files.read(directory .. "/trace")).counts, {
        ["rot s batch=1,n=9"] = 3,
        ["dense2sparse s layout=0,m=3,n=5,row_major=1"] = 1,
        ["hone_dense2sparse_analyze timed with the call that follows"] = 1,
        ["sparse2dense s layout=0,m=3,n=5,row_major=1"] = 1,
    })
    t.contains(run_program(1, directory, directory, ""), "expected a file that can be written: Is a directory")
    t.contains(run_program(1, directory, "/dev/full", ""), "No space left")
end)

t.test("the gain is against the earlier winner, which keeps the calls that it covered", function(directory)
    t.hone(0, "tune potrf --device host --quick --type s -n 7 --uplo U", { "--db", directory .. "/db" })
    local earlier = winners(directory)["8 256"]
    local output = tune(directory, "routine,n,batch,uplo\nspotrf,7,30,U\nspotrf,8,256,U\n", "--quick")
    t.equal(winners(directory)["8 256"].covers, earlier.covers)
    local sql = "SELECT time_us FROM results WHERE variant = :variant AND shape = :shape"
    local shape = winners(directory)["7 30"].shape
    local before = t.query(directory .. "/db", sql, { variant = earlier.variant, shape = shape })
    t.equal(output:match("first\n.*batch=30,n=7,upper=1 +1 +(%S+)"), ("%.1f"):format(before[1].time_us))
end)

t.test("many near-identical shapes share a few winners, and only timed calls count", function(directory)
    local rows = { "routine,n,batch,uplo,calls", "spotrf,2,300,U,1000" }
    for batch = 301, 400 do
        rows[#rows + 1] = ("spotrf,2,%d,U,1"):format(batch)
    end
    local output = tune(directory, table.concat(rows, "\n"), "--quick")
    local tuned, covered = lists.values(winners(directory)), 0
    for _, winner in ipairs(tuned) do
        t.equal(winner.covers.n, { 2, 2 })
        covered = covered + winner.covers.batch[2] - winner.covers.batch[1] + 1
    end
    assert(#tuned < 10 and winners(directory)["2 300"])
    t.equal(covered, 101)
    t.contains(output, ("leaves out %d calls of %d shapes, near a tuned shape"):format(101 - #tuned, 101 - #tuned))
end)

t.test("thousands of shapes make few groups, of which none crosses the end of a standard range", function(directory)
    local rows = { "routine,n" }
    for n = 3000, 6000 do
        rows[#rows + 1] = "snrm2," .. n
    end
    local list = groups.of(samples.read(directory, table.concat(rows, "\n")).served, { backend = "cuda", units = 132 })
    assert(#list < 20)
    for _, group in ipairs(list) do
        t.equal(group.calls[1].shape.n > 4096, group.calls[#group.calls].shape.n > 4096)
    end
end)

t.test("with a budget the most time spent is done first, and filters narrow the workload", function(directory)
    local text = "routine,n,batch,uplo,calls\n"
        .. [[
spotrf,1,1,U,20
spotrf,4,300,U,1
spotrf,3,9,U,5000
dpotrf,3,9,U,9
spotrf,3,9,L,9
sasum,9,1,,1]]
    t.contains(tune(directory, text, "potrf --type s --uplo L --budget 0.001s"), "no winner yet: potrf s batch=9,n=3")
    t.query(directory .. "/db", "CREATE TABLE crowned (problem)")
    local trigger = "CREATE TRIGGER note AFTER INSERT ON titles BEGIN INSERT INTO crowned VALUES (new.problem); END"
    t.query(directory .. "/db", trigger)
    t.contains(tune(directory, text, "potrf --type s --uplo U --quick --budget 10m"), "leave 5021 calls of 3 shapes")
    local sql = "SELECT json_extract(shape, '$.n') n FROM crowned AS c JOIN problems ON id = problem ORDER BY c.rowid"
    local order = lists.unique(lists.pluck(t.query(directory .. "/db", sql), "n"))
    t.equal({ table.unpack(order, 1, 3) }, { 3, 4, 1 })
    assert(order[4], "no standard shape followed")
end)

t.test_with_timeout("a shape that is too large or too slow is left out by name", function(directory, timeout, seconds)
    local text = "routine,n,batch\nspotrf,100,1000000\nspotrf,9000000000000000000,9\nspotrf,128,400\n"
    -- Every algorithm finds its matrices with this function.
    local find = "i64 stride, i64 item) {\n    return (scalar *)"
    local endless = find:gsub("\n", "\n    for (volatile int slow = item == 399; slow;) {}\n")
    local templates = t.templates(directory, { "prelude/scalar.h", find, endless })
    local output = tune(directory, text, { "--quick", timeout, "--templates", templates })
    local no_answer = ("no answer in %d s; see --timeout"):format(seconds)
    for _, part in ipairs({ "--max-memory is", "too large to be checked", no_answer }) do
        t.contains(output, part)
    end
    t.equal(t.query(directory .. "/db", "SELECT DISTINCT status FROM results"), { { status = "skipped" } })
end)
