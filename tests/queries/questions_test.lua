-- best, failures, diff and sql, and the formats of their answers.
local t = ...

local files = require("tuning_db.support.files")
local lists = require("generator.lists")
local native = require("native")
local support = assert(loadfile(t.source .. "/tests/queries/support.lua"))(t)

local BASELINE, THREAD, WAVE = support.BASELINE, support.THREAD, support.WAVE

local function near(actual, expected)
    assert(math.abs(actual / expected - 1) < 1e-9, ("expected %g, got %g"):format(expected, actual))
end

t.test("best gives the gain, the error against its bound, and the share of the nearer limit", function(directory)
    local path = directory .. "/hone.db"
    support.made_up(path, "gfx1151-20cu", { { THREAD, 10 }, { BASELINE, 40 } })
    support.made_up(path, "gfx1152-4cu", { { WAVE, 50 } }, { flops_per_us = 1e4 })
    local rows = support.json(0, "best --db", { path })
    t.equal(lists.pluck(rows, "name"), { THREAD, WAVE })
    t.equal({ rows[1].gain, rows[1].error_share, rows[1].shape.n, rows[2].gain }, { 4.0, 0.1, 8 })
    t.equal(lists.pluck(rows, "limit"), { "memory", "arithmetic" })
    near(rows[1].limit_share, 1000 * (72 * 4 + 4) / 1e5 / 10)
    near(rows[2].limit_share, 1000 * 204 / 1e4 / 50)
    assert(t.hone(0, "best --db", { path }):find("10.0 +0.1%% +40.0 +4.00x +29%% +memory +0.10 +" .. THREAD))
    for filters, count in pairs({
        ["--device gfx1152"] = 1,
        ["potrf -n 5"] = 2,
        ["-n 9"] = 0,
        ["--type d"] = 0,
        nrm2 = 0,
    }) do
        t.equal(#support.json(0, "best", filters, "--db", { path }), count)
    end
end)

t.test("tuning measures both limits of its device", function(directory)
    support.tune(directory .. "/hone.db")
    local limits = t.query(directory .. "/hone.db", "SELECT * FROM limits")[1]
    assert(limits.bytes_per_us > 0 and limits.float_flops_per_us > 0 and limits.double_flops_per_us > 0)
end)

t.test("a mistyped name gets the nearest ones", function(directory)
    local database = { "--db", directory .. "/hone.db" }
    support.made_up(database[2], "gfx1152-4cu", { { WAVE, 50 } })
    for _, command in ipairs({ "best", "failures", "diff 1 1", "export", "why -n 3", "bench -n 3" }) do
        t.contains(t.hone(2, command, "SPOTRF", database), "unknown routine 'SPOTRF'; did you mean potrf?")
    end
    t.contains(t.hone(1, "best --device gfx1125", database), "no device 'gfx1125'; did you mean gfx1152?")
    t.contains(t.hone(2, "why potrf -n 3 --device gfx09a", database), "unknown device 'gfx09a'; did you mean gfx90a?")
    t.contains(t.hone(2, "best --format jsno", database), "did you mean json?")
    t.contains(t.hone(2, "best --shape bacth=3", database), "did you mean batch?")
    t.contains(t.hone(2, "best -n 1,2", database), "only `hone bench` takes a list")
end)

t.test("failures puts first what passes on one device and fails on another", function(directory)
    local path = directory .. "/hone.db"
    support.made_up(path, "gfx1151-20cu", { { THREAD, 10 }, { WAVE, "spills" } })
    support.made_up(path, "gfx1152-4cu", { { BASELINE, 10 }, { THREAD, "race" }, { WAVE, "crash" } })
    local rows = support.json(0, "failures --db", { path })
    t.equal(lists.pluck(rows, "status"), { "race", "crash", "spills" })
    t.equal(lists.pluck(rows, "passes_on"), { "gfx1151-20cu" })
    local shown = t.hone(0, "failures --db", { path })
    assert(shown:find("^Pass on one device and fail on another: 1\n"), shown)
    t.contains(shown, THREAD .. " on gfx1152-4cu, but passes on gfx1151-20cu\n    race\n    reproduce: hone verify")
    t.contains(shown, "Rejected as spills: 1")
    for filters, count in pairs({ ["--device gfx1151"] = 1, ["-n 6"] = 3, ["-n 50"] = 0, ["--type z"] = 0 }) do
        t.equal(#support.json(0, "failures", filters, "--db", { path }), count)
    end
end)

t.test("the command that failures gives for a real rejection shows it again", function(directory)
    local faults = dofile(t.source .. "/tests/support/faults.lua")
    support.tune(directory .. "/hone.db", "--uplo L --templates", { t.templates(directory, faults.tile_race) })
    local row = support.json(0, "failures --db", { directory .. "/hone.db" })[1]
    t.contains(t.run(1, { "sh", "-c", row.reproduce }), row.name .. ": " .. row.status)
end)

t.test("diff of two databases fails on what is worse beyond the noise, and only on that", function(directory)
    local before = directory .. "/before.db"
    support.made_up(before, "gfx1152-4cu", { { THREAD, 100 } })
    for position, case in ipairs({
        { { THREAD, 102 }, {}, "", 0, "same" },
        { { WAVE, 110 }, {}, "", 1, "slower" },
        { { WAVE, 110 }, {}, "--tolerance 15%", 0, "same" },
        { { WAVE, 110 }, { spread_us = 6 }, "", 0, "same" },
        { { WAVE, 80 }, {}, "", 0, "faster" },
        { { WAVE, 80 }, { error = 0.5 }, "", 1, "faster, less accurate" },
        { { THREAD, 100 }, { error = 0.15 }, "", 0, "same" },
        { { THREAD, "race" }, {}, "", 1, "rejected as race" },
    }) do
        local after = ("%s/%d.db"):format(directory, position)
        support.made_up(after, "gfx1152-4cu", { case[1] }, case[2])
        t.equal(lists.pluck(support.json(case[4], "diff", { before, after }, case[3]), "change"), { case[5] })
        t.contains(t.hone(case[4], "diff", { before, after }, case[3]), "1 " .. case[5] .. ".")
    end
    t.contains(t.hone(1, "diff", { before, before }, "nrm2"), "no shape has a winner in both")
    t.contains(t.hone(1, "diff", { before, directory .. "/missing.db" }), "missing.db: no such database")
end)

t.test("diff of two devices compares the time of an item where their batches differ", function(directory)
    local database = { "--db", directory .. "/hone.db" }
    support.made_up(database[2], "gfx1151-20cu", { { THREAD, 100 } }, { batch = 2000 })
    support.made_up(database[2], "gfx1152-4cu", { { THREAD, 80 } }, { batch = 400 })
    local row = support.json(1, "diff gfx1151 gfx1152-4cu", database)[1]
    t.equal({ row.change, row.before_us, row.ratio }, { "slower", 20.0, 4.0 })
    t.equal(support.json(0, "diff gfx1152 gfx1151", database)[1].change, "faster")
    support.made_up(database[2], "gfx1152-8cu", { { THREAD, 80 } })
    t.contains(t.hone(2, "diff gfx1151 gfx1152", database), "name one of: gfx1152-4cu, gfx1152-8cu")
end)

t.test("diff of two runs sees each one's own times, once --retime has taken new ones", function(directory)
    local database = { "--db", directory .. "/hone.db" }
    for _, option in ipairs({ "", "", "--retime" }) do
        support.tune(database[2], option)
    end
    -- Runs that start within a second are in no particular order.
    support.execute(database[2], "UPDATE runs SET started = id")
    t.equal(lists.pluck(support.json(0, "diff 1 2", database), "ratio"), { 1.0, 1.0 })
    assert(support.json(0, "diff 1 3 --tolerance 10000", database)[1].ratio ~= 1)
    t.contains(t.hone(1, "diff 1 4", database), "has runs 1 to 3")
end)

t.test("sql answers in each format, lists the views, and refuses to write", function(directory)
    local path = directory .. "/hone.db"
    support.made_up(path, "gfx1152-4cu", { { THREAD, 10 } })
    local bytes, question = files.read(path), { "SELECT name, -1.5 AS x, NULL AS y, 7 AS x FROM results", "--db", path }
    t.equal(t.hone(0, "sql --format csv", question), "name,x,y,x\n" .. THREAD .. ",-1.5,,7\n")
    assert(t.hone(0, "sql", question):find(THREAD .. "  %-1.5  %-  7\n"))
    t.equal(support.json(0, "sql", { "SELECT count(*) AS n, 1e999 AS huge FROM winners", "--db", path }), { { n = 1 } })
    t.equal(t.hone(0, "sql --format json", { "SELECT 1 WHERE 0", "--db", path }), "[\n]\n")
    for _, row in ipairs(support.json(0, "sql --db", { path })) do
        for column in (row.view .. ", " .. row.columns):gmatch("[%w_]+") do
            t.contains(files.read(t.source .. "/docs/database.md"), "`" .. column .. "`")
        end
    end
    for _, statement in ipairs({ "DELETE FROM titles", "PRAGMA user_version = 9", "VACUUM INTO 'copy.db'" }) do
        t.contains(t.hone(1, "sql", { statement, "--db", path }), "only reads")
    end
    t.contains(t.hone(2, "sql", { "SELECT 1; SELECT 2", "--db", path }), "expected one statement")
    t.contains(t.hone(1, "sql", { "SELECT nmae FROM results", "--db", path }), "no such column: nmae")
    assert(files.read(path) == bytes)
end)

t.test("names stay text in SQL, in a spreadsheet, in JSON and on a terminal", function(directory)
    local path, name = directory .. "/hone.db", "=cmd|'; DROP TABLE runs; --\",\n\27[2J$(x)"
    support.made_up(path, "gfx1152-4cu", { { THREAD, 10 }, { WAVE, "race" } })
    t.query(path, "UPDATE devices SET name = :name", { name = name })
    t.query(path, "UPDATE measurements SET detail = :detail", { detail = "@a\xff\xc2\x9b" })
    local filter = { "--db", path, "--device", name }
    t.equal(support.json(0, "best", filter)[1].device, name)
    t.equal(support.json(0, "failures", filter)[1].detail, "@a\u{FFFD}\u{9b}")
    local csv = t.hone(0, "failures --format csv", filter)
    t.contains(csv, '\nrace,"\'=cmd|\'; DROP TABLE runs; --"",\n')
    t.contains(csv, ",'@a\u{FFFD}")
    for _, command in ipairs({ "best", "failures", "why potrf -n 8" }) do
        assert(not t.hone(0, command, filter):find("[\27\xff\x9b]"), command)
    end
    assert(not t.hone(1, "best --device x --db", { path }):find("\27"))
end)

t.test("a database of format 1 answers in place, and is migrated whole by the first write", function(directory)
    local path = directory .. "/hone.db"
    support.execute(path, files.read(t.source .. "/tests/queries/format_1.dump"))
    local bytes, old = files.read(path), support.views(path, "results winners")
    t.equal({ #old.results, #old.winners }, { 6, 2 })
    local history = t.hone(0, "sql", { "SELECT * FROM history", "--db", path })
    t.equal(#support.json(0, "best --db", { path }), 2)
    t.hone(0, "merge", { path, "--db", directory .. "/copy.db" })
    assert(files.read(path) == bytes)
    -- Format 4 has added a column that is never null.
    local function as_before(database)
        local views = support.views(database, "results winners")
        for name, rows in pairs(views) do
            views[name] = lists.map(rows, function(row)
                return (row:gsub('"is_current":1,', ""))
            end)
        end
        return views
    end
    t.equal(as_before(directory .. "/copy.db"), old)
    t.contains(t.hone(0, "sql", { "SELECT 'current: ' || sum(is_current) FROM results", "--db", path }), "current: 6")

    t.hone(0, "merge", { path, "--db", path })
    t.equal(t.query(path, "PRAGMA user_version"), { { user_version = 4 } })
    t.equal(as_before(path), old)
    t.equal(t.hone(0, "sql", { "SELECT * FROM history", "--db", path }), history)
    t.contains(history, native.decode(old.winners[1]).variant)
    support.tune(path)
    t.equal(#t.query(path, "SELECT * FROM history"), 4)
end)

t.test("the views tell the results of the present build from earlier ones, also after a merge", function(directory)
    local path, copy = directory .. "/hone.db", directory .. "/copy.db"
    local edited = t.templates(directory, { "potrf/tile.kc", "${kernel} {", "${kernel} {\n    (void)0;" })
    local function current(database)
        local sql = "SELECT variant FROM results WHERE is_current AND name GLOB '*_tile_*' ORDER BY 1"
        return t.query(database, sql)
    end
    support.tune(path, "--uplo L")
    local first = current(path)
    support.tune(path, "--uplo L --templates", { edited })
    local second = current(path)
    assert(#first > 0 and #second == #first and second[1].variant ~= first[1].variant)
    t.equal(t.query(path, "SELECT count(*) AS n FROM results WHERE NOT is_current"), { { n = #first } })
    support.tune(path, "--uplo L")
    t.equal(current(path), first)
    t.hone(0, "merge", { path, "--db", copy })
    t.equal(current(copy), first)
end)

t.test("a device is named by its model, and a record's rejection is shown again only on such a GPU", function(directory)
    local database = { "--db", directory .. "/hone.db" }
    t.hone(0, "import", { t.source .. "/tuning_db/records" }, database)
    t.equal(support.json(0, "best rotg --device h100", database)[1].device, "sm_90-132cu")
    t.contains(t.hone(1, "best --device H1000", database), "did you mean H100?")
    t.contains(t.hone(0, "why potrf --type s -n 50 --device H100"), "on sm_90-132cu")
    local command = support.json(0, "failures", database)[1].reproduce
    t.contains(
        t.run(1, lists.extend({ "env", "CUDA_VISIBLE_DEVICES=", t.program }, lists.words(command:sub(5)))),
        "this machine has no sm_90"
    )
end)

t.test("a write that fails is an error in every command that prints", function(directory)
    local path = directory .. "/hone.db"
    support.made_up(path, "gfx1151-20cu", { { THREAD, 10 }, { BASELINE, 40 } })
    for _, words in ipairs({ "best", "best --format csv", "failures", "sql", "why potrf -n 8", "best --help" }) do
        local command = lists.extend({ "sh", "-c", '"$@" >/dev/full', "sh" }, t.command(words, { "--db", path }))
        t.contains(t.run(1, command), "cannot write to standard output: No space left on device")
    end
end)

t.test("tuning ends with a line for each routine, and the command to run next", function(directory)
    local words = t.command("tune rotg rotmg --quick --device host --type s,d --db", { "my results.db" })
    local output = t.run(0, lists.extend({ "env", "-C", directory }, words))
    assert(output:find("\nrotg +s,d +2 +2 +%d[^\n]*\nrotmg +s,d +2 +2 "), output)
    assert(output:find("\nNext: hone ship %-%-db 'my results.db'\n$"), output)
end)
