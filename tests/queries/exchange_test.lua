-- hone export and hone import: records, and the T4 format.
local t = ...

local Intake = require("tuning_db.queries.exchange.intake")
local Store = require("tuning_db.store.database")
local faults = dofile(t.source .. "/tests/support/faults.lua")
local files = require("tuning_db.support.files")
local lists = require("generator.lists")
local native = require("native")
local record_file = require("tuning_db.store.record_file")
local shipping = assert(loadfile(t.source .. "/tests/support/shipping.lua"))(t)
local support = assert(loadfile(t.source .. "/tests/queries/support.lua"))(t)
local take_tuner_file = require("tuning_db.queries.exchange.tuner_files")

local FOREIGN = [[
{"schema_version": "1.0.0", "metadata": {"timeunit": "miliseconds"}, "results": [
 {"timestamp": "2024-05-06 07:08:09.5+02:00", "configuration": {"x": 16, "cached": false, "order": [1, 2]},
  "times": {"compilation": 900, "runtimes": [2, 3, 7]}, "invalidity": "correct", "correctness": 1,
  "measurements": [{"name": "GFLOP/s", "value": 5}, {"name": "time", "value": 4, "unit": ""}], "objectives": ["time"]},
 {"configuration": {"x": 32}, "times": {"runtimes": [1.5]}, "invalidity": "correct", "correctness": 1},
 {"configuration": {"x": 32}, "invalidity": "correct", "measurements": [{"name": "time", "value": 1600, "unit": "us"}]},
 {"configuration": {"x": 64}, "times": {"compilation_time": 9}, "invalidity": "compile", "correctness": 0,
  "measurements": [{"name": "time", "value": "CompilationFailedConfig", "unit": ""}]},
 {"configuration": {"x": 8}, "times": {"runtimes": [0.1]}, "invalidity": "correct", "correctness": 0}]}
]]

local function tuned_with_a_rejection(directory)
    local path = directory .. "/hone.db"
    support.tune(path, "--uplo L --templates", { t.templates(directory, faults.tile_race) })
    support.tune(path, "--uplo U")
    return path
end

local function provenances_shipped(directory, database)
    t.hone(0, "ship potrf --targets host", { "--db", database, "--out", directory .. "/dist" })
    return lists.unique(lists.values(shipping.winners(directory, "host")))
end

t.test("records come back as they went, and with --all so does every result", function(directory)
    local source = tuned_with_a_rejection(directory)
    for _, option in ipairs({ "", "--all" }) do
        local stem = directory .. "/" .. option
        t.hone(0, "export", option, { "--db", source, "--out", stem .. "first.jsonl" })
        for _ = 1, 2 do
            t.hone(0, "import", { stem .. "first.jsonl", "--db", stem .. "copy.db" })
        end
        t.hone(0, "export", option, { "--db", stem .. "copy.db", "--out", stem .. "second.jsonl" })
        t.equal(files.read(stem .. "second.jsonl"), files.read(stem .. "first.jsonl"))
        t.equal(t.hone(0, "best --db", { stem .. "copy.db" }), t.hone(0, "best --db", { source }))
        t.equal(#support.json(0, "failures --db", { stem .. "copy.db" }), 1)
    end
    t.equal(support.views(directory .. "/--allcopy.db", "results"), support.views(source, "results"))
end)

-- A shape with a winner at 100 us, and results of other variants at the given times.
local function database_with_times(directory, results)
    shipping.record(directory, "host", { { { n = { 8, 8 } }, "potrf_s_thread_size8_threads64", 100 } })
    local path = directory .. "/records/host.jsonl"
    local record = record_file.read(path, files.read(path))[1]
    record.results = lists.map(results, function(given)
        local result = { routine = "potrf", type = "s", shape = record.contests[1].shape, status = "passed" }
        result.name, result.variant, result.time_us = "potrf_s_thread_" .. given[1], given[1], given[2]
        result.parameters = { algorithm = "thread" }
        return lists.merge(result, given.with or {})
    end)
    record.verdicts.racy = { name = "potrf_s_thread_racy", variant = "racy", status = "race", gate_version = 1 }
    files.write(path, record_file.write(record))
    t.hone(0, "import", { path, "--db", directory .. "/hone.db" })
    return directory .. "/hone.db"
end

local function exported_near_winners(database)
    t.hone(0, "export", { "--db", database, "--out", database .. ".jsonl" })
    return record_file.read("x", files.read(database .. ".jsonl"))[1].contests[1].near_winners
end

t.test("a record keeps the four fastest near-winners, and so do import and merge", function(directory)
    local results = { { "e", 105 }, { "d", 104 }, { "c", 103 }, { "b", 102 }, { "a", 101 } }
    local kept = exported_near_winners(database_with_times(directory, results))
    t.equal(lists.pluck(kept, "variant"), { "a", "b", "c", "d" })
    t.equal(kept[1], { name = "potrf_s_thread_a", variant = "a", time_us = 101.0 })
    t.hone(0, "import", { directory .. "/hone.db.jsonl", "--db", directory .. "/imported.db" })
    t.hone(0, "merge", { directory .. "/imported.db", "--db", directory .. "/merged.db" })
    t.equal(exported_near_winners(directory .. "/merged.db"), kept)
    files.write(directory .. "/bad.jsonl", (files.read(directory .. "/hone.db.jsonl"):gsub(": 101", ": -1")))
    local refusal = t.hone(1, "import", { directory .. "/bad.jsonl", "--db", directory .. "/bad.db" })
    t.contains(refusal, 'bad.jsonl:2: expected "time_us" to be a positive number')
end)

t.test("a near-winner is within 15%, was not rejected, and is its name's latest build", function(directory)
    local database = database_with_times(directory, {
        { "near", 114 },
        { "far", 116 },
        { "racy", 90 },
        { "old", 101, with = { name = "potrf_s_thread_edited", date = "2020-01-01T00:00:00Z" } },
        { "edited", 200, with = { date = "2021-01-01T00:00:00Z" } },
    })
    t.equal(lists.pluck(exported_near_winners(database), "variant"), { "near" })
end)

t.test("a time on a tie prints as its record does", function(directory)
    local source, record, copy = directory .. "/hone.db", directory .. "/r.jsonl", directory .. "/copy.db"
    support.tune(source, "--uplo U")
    t.hone(0, "export", { "--db", source, "--out", record })
    local printed = lists.map({ "3537.45", "3537.4500000000003" }, function(time)
        files.write(record, (files.read(record):gsub('"time_us": [%d.]+', '"time_us": ' .. time)))
        t.hone(0, "import", { record, "--db", copy .. time })
        return t.hone(0, "best --db", { copy .. time })
    end)
    t.contains(printed[1], "3537.4 ")
    t.equal(printed[2], printed[1])
end)

t.test("the built-in records come back as they went", function(directory)
    for _, name in ipairs({ "sm_90-132cu.jsonl", "sm_90-132cu_h200.jsonl", "sm_90-132cu-h200-gemm.jsonl" }) do
        local record, database = t.source .. "/tuning_db/records/" .. name, ("%s/%s.db"):format(directory, name)
        t.hone(0, "import", { record, "--db", database })
        t.hone(0, "export", { "--db", database, "--out", directory .. "/" .. name })
        t.run(0, { "diff", record, directory .. "/" .. name })
    end
end)

t.test("so does a fallback whose algorithm has been replaced, beside such a winner", function(directory)
    local record = files.read(t.source .. "/tuning_db/records/sm_90-132cu.jsonl")
    local text = record:gsub("(potrf_%a_)right_tiles", "%1right")
    files.write(directory .. "/old.jsonl", (text:gsub("(potrf_%a_)right_registers", "%1nested")))
    t.hone(0, "import", { directory .. "/old.jsonl", "--db", directory .. "/hone.db" })
    t.hone(0, "export", { "--db", directory .. "/hone.db", "--out", directory .. "/again.jsonl" })
    t.contains(files.read(directory .. "/again.jsonl"), '"reserve_name": "potrf_d_nested_')
end)

t.test("whole numbers may be written with a point", function(directory)
    local record = t.source .. "/tuning_db/records/sm_90-132cu.jsonl"
    local pointed, count = files.read(record):gsub('("[%a_]+": %d+)([,}])', "%1.0%2")
    assert(count > 100)
    files.write(directory .. "/pointed.jsonl", pointed)
    t.hone(0, "import", { directory .. "/pointed.jsonl", "--db", directory .. "/hone.db" })
    t.hone(0, "export", { "--db", directory .. "/hone.db", "--out", directory .. "/again.jsonl" })
    t.run(0, { "diff", record, directory .. "/again.jsonl" })
end)

t.test("an imported time is measured only if its id and its gate result are those of this build", function(directory)
    local source, path = directory .. "/hone.db", directory .. "/record.jsonl"
    support.tune(source, "--uplo L")
    t.hone(0, "export", { "--db", source, "--out", path })
    local text, id = files.read(path), t.query(source, "SELECT variant FROM winners")[1].variant
    for position, case in ipairs({
        { text, { "measured" } },
        { text:gsub(id, "0123456789abcdef"), { "carried" } },
        { text:gsub('"gate_version": %d+', '"gate_version": 0'), { "carried" } },
        { text:gsub('[^\n]*"kind": "verdict"[^\n]*', ""), {} },
        { text:gsub('"passed", "variant": "' .. id, '"race", "variant": "' .. id), {} },
    }) do
        local database = ("%s/%d.db"):format(directory, position)
        files.write(path, case[1])
        t.hone(0, "import", { path, "--db", database })
        t.equal(provenances_shipped(directory, database), case[2])
    end
end)

t.test("results go through T4 and back, but bring no winner, and replace nothing that was measured", function(directory)
    local source, path, copy = tuned_with_a_rejection(directory), directory .. "/out.json", directory .. "/copy.db"
    t.hone(0, "export", { "--db", source, "--out", path })
    local file = native.decode(files.read(path))
    t.equal({ file.schema_version, #file.results }, { "1.0.0", 7 })
    for _, entry in ipairs(file.results) do
        assert(entry.configuration.threads and entry.times and entry.timestamp and entry.objectives[1] == "time")
        t.equal(
            { entry.invalidity, entry.correctness },
            entry.hone.status == "race" and { "correctness", 0 } or { "correct", 1 }
        )
    end
    t.hone(0, "import", { path, "--db", copy })
    local same =
        "SELECT device, shape, variant, name, parameters, status, round(time_us, 6), samples, date FROM results"
    t.equal(t.query(copy, same .. " ORDER BY 2, 3"), t.query(source, same .. " ORDER BY 2, 3"))
    t.equal(provenances_shipped(directory, copy), {})

    local before = support.views(source, "results winners")
    files.write(path, (files.read(path):gsub('"value":[%d.]+', '"value":0.0001'):gsub('"date":"2', '"date":"3')))
    t.hone(0, "import", { path, "--db", source })
    t.equal(support.views(source, "winners").winners, before.winners)
    t.equal(t.query(source, "SELECT name FROM results WHERE time_us < 1"), {})
end)

t.test("another tuner's results arrive whole, with names from the file's, and leave shipping alone", function(directory)
    local path, database = directory .. "/blur-My GPU.t4.json", { "--db", directory .. "/hone.db" }
    files.write(path, "\u{FEFF}" .. FOREIGN:gsub("\n", "\r\n"))
    t.run(0, { "gzip", path })
    t.contains(
        t.hone(0, "import", { path .. ".gz" }, database),
        "5 results (1 repeat a configuration) of blur on My GPU"
    )
    local columns = "SELECT name, status, time_us, spread_us, samples, detail FROM results ORDER BY 1"
    local expected = {
        {
            name = "cached=false,order=[1,2],x=16",
            status = "passed",
            time_us = 4000.0,
            spread_us = 1000.0,
            samples = 3,
        },
        { name = "x=32", status = "passed", time_us = 1500.0, spread_us = 0.0, samples = 1 },
        { name = "x=64", status = "compile_error", detail = "CompilationFailedConfig" },
        { name = "x=8", status = "inaccurate", spread_us = 0.0, samples = 1 },
    }
    t.equal(t.query(database[2], columns), expected)
    t.equal(t.query(database[2], "SELECT DISTINCT date FROM results"), { { date = "2024-05-06T05:08:09Z" } })
    t.equal(support.json(0, "best blur", database)[1].name, "x=32")
    t.equal(provenances_shipped(directory, database[2]), {})
    t.hone(0, "ship rotg", database, { "--out", directory })

    t.hone(0, "export --all", database, { "--out", directory .. "/all" })
    t.hone(0, "import", { directory .. "/all", "--db", directory .. "/all.db" })
    t.equal(support.views(directory .. "/all.db", "results"), support.views(database[2], "results"))
    t.hone(0, "ship rotg --pack-only", { "--records", directory .. "/all", "--out", directory })

    t.hone(0, "export --format t4", database, { "--out", directory .. "/again" })
    t.hone(0, "import --routine blur --device", { "My GPU", directory .. "/again", "--db", directory .. "/again.db" })
    local same = "SELECT device, variant, parameters, status, time_us, date FROM results ORDER BY name"
    t.equal(t.query(directory .. "/again.db", same), t.query(database[2], same))
end)

t.test("the recorded search spaces, where they are at hand, import whole", function(directory)
    local spaces, expected = t.source .. "/../shared/search-spaces", 0
    for _, name in ipairs(native.list_directory(spaces) or {}) do
        local text = name:find("%.json%.gz$") and native.read_unzipped(spaces .. "/" .. name, 1 << 30) or ""
        expected = expected + select(2, text:gsub('"configuration"', ""))
    end
    if expected > 0 and native.runtime_link_flags == "" then
        t.hone(0, "import", { spaces, "--db", directory .. "/hone.db" })
        t.equal(t.query(directory .. "/hone.db", "SELECT count(*) AS n FROM results"), { { n = expected } })
    end
end)

t.test("a file with a mistake is named with its place, and none of the files is imported", function(directory)
    local good, bad, database = directory .. "/good.json", directory .. "/bad.json", directory .. "/hone.db"
    files.write(good, FOREIGN)
    t.run(0, { "gzip", "-k", good })
    for text, cause in pairs({
        [FOREIGN:sub(1, 300)] = "bad.json: invalid JSON on line 4",
        ["{}"] = 'it has no "results"',
        [FOREIGN:gsub('"compile"', '"odd"')] = 'bad.json: result 4: expected "invalidity" to be one of',
        [FOREIGN:gsub('"miliseconds"', '"ticks"')] = "bad.json: result 1: the unit of time is ticks",
        [FOREIGN:gsub("%[1.5%]", "[]")] = "bad.json: result 2: it is correct, but has neither",
        [files.read(good .. ".gz"):sub(1, -20)] = "unexpected end of file",
        ["\xFF\xFE" .. FOREIGN:gsub(".", "%0\0")] = "bad.json is UTF-16 text",
        ['{"results": [[' .. ("{},"):rep(1e6) .. "{}]]}"] = "one value takes more than 16 MiB",
        [FOREIGN .. "{}"] = "expected the end of the file",
        ["<?xml"] = "OutputFormat::JSON",
        ["SQLite format 3\0"] = "use `hone merge`",
    }) do
        files.write(bad, text)
        t.contains(t.hone(1, "import", { good, bad, "--db", database }), cause)
        assert(not native.file_kind(database))
    end
    t.contains(select(2, native.read_unzipped(good .. ".gz", 10)), "good.json.gz: it holds more than the limit")
end)

-- Replaces some value, however deep, with one of another kind.
local function damage(value)
    local keys = lists.keys(value)
    local key = keys[math.random(#keys)]
    if type(value[key]) == "table" and next(value[key]) and math.random(6) > 1 then
        return damage(value[key])
    end
    value[key] = ({ -1, 0, 1e300, math.maxinteger, "", "x y", true, {}, { 1 }, { a = {} } })[math.random(11)]
end

t.test(
    "seeded damage to either format is taken or refused with a message, and never trips the reader",
    function(directory)
        local source = tuned_with_a_rejection(directory)
        t.hone(0, "export", { "--db", source, "--out", directory .. "/own.json" })
        t.hone(0, "export --all", { "--db", source, "--out", directory .. "/own.jsonl" })
        local lines = lists.pluck(files.lines(files.read(directory .. "/own.jsonl")), "text")
        local texts, refused =
            { FOREIGN, files.read(directory .. "/own.json"), "[" .. table.concat(lines, ",") .. "]" }, 0
        local store <close> = Store.open(directory .. "/intake.db", "write")
        math.randomseed(4)
        for round = 1, 900 do
            local value, intake = native.decode(texts[round % 3 + 1]), Intake.new(store)
            damage(value.results and math.random(5) > 1 and value.results or value)
            store.connection:execute("BEGIN")
            local taken, cause = pcall(function()
                if round % 3 < 2 then
                    take_tuner_file(intake, "x", native.encode(value), { given = { routine = "r", device = "d" } })
                end
                local text = round % 3 == 2 and table.concat(lists.map(lists.values(value), native.encode), "\n")
                for _, record in ipairs(text and record_file.read("x", text) or {}) do
                    intake:record(record)
                end
            end)
            store.connection:execute("ROLLBACK")
            assert(
                taken or type(cause) == "table" and cause.message:find("^x[: ]"),
                ("round %d: %s"):format(round, cause)
            )
            refused = refused + (taken and 0 or 1)
        end
        assert(refused > 100 and refused < 800)
    end
)
