-- Importing files as Kernel Tuner, KTT and Python write them, and asking across their devices.
local t = ...

local files = require("tuning_db.support.files")
local lists = require("generator.lists")
local support = assert(loadfile(t.source .. "/tests/queries/support.lua"))(t)

local function import(directory, name, text, code)
    files.write(directory .. "/" .. name, text)
    return t.hone(code or 0, "import", { directory .. "/" .. name, "--db", directory .. "/hone.db" })
end

local function rows(directory, columns)
    return t.query(directory .. "/hone.db", ("SELECT %s FROM results ORDER BY name"):format(columns))
end

local function t4(objective, ...)
    local entries = lists.map({ ... }, function(entry)
        local layout = [[{"configuration": {"x": %s}, "objectives": ["%s"], "times": {"runtimes": [%s]},
                          "invalidity": "correct", "correctness": 1, "measurements": [%s] }]]
        return layout:format(entry[1], objective, entry[2], entry[3] or "")
    end)
    return ('{"results": [%s], "metadata": {"timeunit": "milliseconds"}}'):format(table.concat(entries, ","))
end

local CACHE = [[
{
"device_name": "Some GPU", "kernel_name": "blur", "problem_size": [64, 32], "tune_params_keys": ["x", "y"],
"tune_params": {"x": [1, 2], "y": ["a", "b"] }, "objective": "time",
"cache": {
"1,a": {"x": 1, "y": "a", "time": 0.5, "times": [0.4, 0.5, 0.6], "compile_time": 9, "GFLOP/s": NaN},
"1,b": {"x": 1, "y": "b", "time": "CompilationFailedConfig"},
"2,a": {"x": 2, "y": "a", "__error__": "InvalidConfig"},]]

t.test("Kernel Tuner's cache is read, closed or as an interrupted run leaves it", function(directory)
    for name, text in pairs({ open = CACHE, closed = CACHE:sub(1, -2) .. "}\n}" }) do
        local own = directory .. "/" .. name
        files.make_directories(own)
        t.contains(import(own, "cache.json", text), "3 results of blur on Some GPU")
        t.equal(rows(own, "name, status, time_us, samples"), {
            { name = "x=1,y=a", status = "passed", time_us = 500.0, samples = 3 },
            { name = "x=1,y=b", status = "compile_error" },
            { name = "x=2,y=a", status = "over_limit" },
        })
        t.equal(rows(own, "shape")[1].shape, '{"x":64,"y":32}')
    end
    t.contains(import(directory, "cut.json", CACHE:sub(1, -9), 1), "cut.json: invalid JSON on line 7")
    t.contains(import(directory, "cut.json", t4("time", { 1, 2 }):match("^(.*})%], "), 1), "expected ',' or ']'")
end)

t.test("KTT's output is read, with what its compiler reported", function(directory)
    import(
        directory,
        "out.json",
        [[
{"Metadata": {"Device": "Some GPU", "TimeUnit": "Nanoseconds", "Timestamp": "2025-02-03 04:05:06 UTC"}, "Results": [
 {"KernelName": "sum", "Status": "Ok", "TotalDuration": 2500.0, "Configuration": [{"Name": "WIDTH", "Value": 8}],
  "ComputationResults": [{"CompilationData": {"RegistersCount": 24, "LocalMemorySize": 512}}] },
 {"KernelName": "sum", "Status": "ValidationFailed", "TotalDuration": 1.0,
  "Configuration": [{"Name": "WIDTH", "Value": 9}], "ComputationResults": [] }] }]]
    )
    t.equal(rows(directory, "name, status, time_us, registers, shared_bytes"), {
        { name = "WIDTH=8", status = "passed", time_us = 2.5, registers = 24, shared_bytes = 512 },
        { name = "WIDTH=9", status = "inaccurate" },
    })
    t.equal(
        rows(directory, "device, routine, date")[1],
        { device = "Some GPU", routine = "sum", date = "2025-02-03T04:05:06Z" }
    )
end)

t.test("an objective that is a time is followed in its own unit", function(directory)
    import(directory, "k-g.json", t4("Total", { 1, 7, '{"name": "Total", "value": 120.5, "unit": "Microseconds"}' }))
    t.equal(rows(directory, "time_us"), { { time_us = 120.5 } })
end)

t.test("any other objective is named, by the import and by best", function(directory)
    local score = '{"name": "score", "value": -1.5, "unit": ""}'
    t.contains(import(directory, "k-g.json", t4("score", { 1, 2, score })), "Its objective, score, is kept")
    t.contains(t.hone(0, "best --db", { directory .. "/hone.db" }), "its objective: score=-1.5")
    t.contains(import(directory, "k-g.json", t4("score", { 1, "", score }), 1), "cannot rank by its objective, score")
end)

t.test("NaN and Infinity cost only their own results, and stay text in a string", function(directory)
    local timed = '{"name": "time", "value": %s, "unit": "ms"}'
    local text = t4(
        "time",
        { 1, "NaN, 2", '{"name": "power", "value": -Infinity}' },
        { 2, "", timed:format("NaN") },
        { 3, "", timed:format("Infinity") },
        { [["a\":NaN,"]], 1 }
    )
    t.contains(import(directory, "K-X.T4.JSON", text), "of K on X")
    t.equal(rows(directory, "name, status, time_us"), {
        { name = "x=1", status = "passed", time_us = 2000.0 },
        { name = "x=2", status = "skipped" },
        { name = "x=3", status = "skipped" },
        { name = 'x=a":NaN,', status = "passed", time_us = 1000.0 },
    })
end)

t.test("--across names the variant whose worst slowdown is least, among those that passed on all", function(directory)
    local database = { "--db", directory .. "/hone.db" }
    import(directory, "k-One GPU.json", t4("time", { 1, 10 }, { 2, 12 }, { 3, 30 }, { 4, 10 }))
    import(directory, "k-Two.json", t4("time", { 1, 3 }, { "2.0", 1.5 }, { 3, 1 }))
    local row = support.json(0, "best --across one,Two", database)[1]
    t.equal({ row.name, row.worst, row["on One GPU"], row["on Two"], row.shared }, { "x=2", 1.5, 1.2, 1.5, 3 })
    t.contains(t.hone(2, "best --across Two,Two", database), "two devices or more")
    t.contains(t.hone(1, "best --across Two,Twi", database), "did you mean Two?")
end)

t.test(
    "--across pairs hone's own problems though their batches differ, and leaves out a rejected one",
    function(directory)
        local path = directory .. "/hone.db"
        support.made_up(
            path,
            "gfx1151-20cu",
            { { support.THREAD, 10 }, { support.WAVE, 11 }, { support.BASELINE, 40 } }
        )
        support.made_up(
            path,
            "gfx1152-4cu",
            { { support.WAVE, 5 }, { support.THREAD, "race" }, { support.BASELINE, 9 } },
            { batch = 200 }
        )
        local row = support.json(0, "best --across gfx1151,gfx1152 --db", { path })[1]
        t.equal({ row.name, row.worst, row.shared }, { support.WAVE, 1.1, 2 })
    end
)
