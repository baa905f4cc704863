-- Tune, ask, ship and run, as a user would.
local t = ...
local faults = dofile(t.source .. "/tests/support/faults.lua")
local files = require("tuning_db.support.files")
local lists = require("generator.lists")
local native = require("native")

local function tune(directory, ...)
    local database = directory .. "/hone.db"
    return database, t.hone(0, "tune potrf --device host --type s --shape n=50,upper=0 --db", { database }, ...)
end

local run_example = assert(loadfile(t.source .. "/tests/support/shipping.lua"))(t).run_example

local function ship(directory, ...)
    return t.hone(0, "ship potrf --targets host --db", { directory .. "/hone.db", "--out", directory .. "/dist" }, ...)
end

t.test("a small space is searched exhaustively, and its winner is what the shipped library runs", function(directory)
    local database, output = tune(directory)
    local winner = t.query(database, "SELECT * FROM winners")[1]
    local results = t.query(database, "SELECT * FROM results ORDER BY time_us")
    t.contains(output, ("candidates: %d of %d"):format(#results, #results))
    assert(#results > 10 and winner.time_us < winner.baseline_us)
    for _, row in ipairs(results) do
        t.equal({ row.device, row.routine, row.status }, { "host", "potrf", "passed" })
        assert(row.error > 0 and row.error <= row.bound and row.spread_us and row.compiler and row.date and row.model)
    end
    t.equal(lists.find(results, "variant", winner.variant).samples, 15)
    assert(results[#results].samples < 5 or results[#results].is_baseline == 1)
    t.contains(output, ("%.2fx"):format(winner.baseline_us / winner.time_us))
    t.contains(t.hone(0, "best potrf --type s --device host --shape n=45 --db", { database }), winner.name)
    t.contains(t.hone(0, "best --shape n=8 --db", { database }), "no winner")

    ship(directory)
    t.contains(
        run_example(directory),
        ("200 of 200 factors of size 50 are right, on host, by %s (measured)"):format(winner.name)
    )
    t.contains(run_example(directory, "HONE_VARIANT=baseline"), "potrf_s_global_threads128 (baseline)")
    t.contains(run_example(directory, "HONE_VARIANT=" .. winner.variant), winner.name .. " (forced)")
end)

t.test("a winner whose template has changed is carried, and one that is now wrong is left out", function(directory)
    tune(directory, "--quick")
    local templates = t.templates(directory, { "potrf/tile.kc", "Cholesky in", "Cholesky, in" })
    ship(directory, { "--templates", templates })
    t.contains(run_example(directory), "(carried)")
    t.edit(templates .. "/" .. faults.tile_race[1], faults.tile_race[2], faults.tile_race[3])
    t.contains(ship(directory, { "--templates", templates }), "is rejected: race")
    t.contains(run_example(directory), "(baseline)")
end)

t.test("nothing ships when a baseline fails the gate, and the old library stays", function(directory)
    local dist = directory .. "/dist"
    t.run(0, { "env", "-C", directory, t.program, "ship", "potrf" })
    local before = files.read(dist .. "/lib/libhone.so")
    local output = t.hone(1, "ship potrf --out", { dist, "--templates", t.templates(directory, faults.pivot_race) })
    t.contains(output, "nothing can ship without its baseline")
    assert(files.read(dist .. "/lib/libhone.so") == before)
end)

t.test("shipping twice gives the same bytes", function(directory)
    tune(directory, "--quick")
    ship(directory)
    local first = files.read(directory .. "/dist/lib/libhone.so")
    ship(directory, { "--cache", directory .. "/cold" })
    assert(files.read(directory .. "/dist/lib/libhone.so") == first)
end)

t.test("build writes sources that its build.ninja compiles to the same objects", function(directory)
    local out, name = directory .. "/out", "/host/potrf_d_global_threads128"
    t.hone(0, "build potrf --targets host --type d --variant baseline --out", { out })
    t.contains(files.read(out .. name .. ".c"), '#line 1 "potrf/block.kc"')
    local object = files.read(out .. name .. ".so")
    os.remove(out .. name .. ".so")
    t.run(0, { "ninja", "-C", out })
    assert(native.runtime_link_flags ~= "" or files.read(out .. name .. ".so") == object)
end)

t.test("--variant defaults is what build writes unasked, and starters is another name for it", function(directory)
    local function built(name, ...)
        local out = directory .. "/" .. name
        t.hone(0, "build nrm2 --targets host --type s", { "--out", out, ... })
        return files.read(out .. "/build.ninja")
    end
    local defaults = built("defaults", "--variant", "defaults")
    for _, algorithm in ipairs({ "split", "block", "wave" }) do
        t.contains(defaults, "nrm2_s_" .. algorithm)
    end
    t.equal(built("starters", "--variant", "starters"), defaults)
    t.equal(built("unasked"), defaults)
end)

t.test("templates saved on Windows give the same variants", function(directory)
    local templates = t.templates(directory)
    local path = templates .. "/potrf/block.kc"
    files.write(path, "\u{FEFF}" .. files.read(path):gsub("\n", "\r\n") .. "\r\n")
    tune(directory, "--quick")
    t.contains(select(2, tune(directory, "--quick --templates", { templates })), ", 0 in")
end)

t.test("a template without a kernel is named", function(directory)
    local templates = t.templates(directory)
    files.write(templates .. "/potrf/block.kc", "")
    local output =
        t.hone(1, "build potrf --targets host --variant baseline --out", { directory, "--templates", templates })
    t.contains(output, "potrf/block.kc: defines no kernel")
end)

t.test("without routines, a shape picks those that it fits", function(directory)
    local database = directory .. "/hone.db"
    t.hone(0, "tune --quick --device host --type s --shape n=4,upper=0 --db", { database })
    local routines = lists.pluck(t.query(database, "SELECT DISTINCT routine FROM results ORDER BY 1"), "routine")
    t.equal(routines, { "potrf", "potrs", "syev", "sytrf", "sytrs" })
    t.contains(t.hone(0, "best --shape upper=0 --db", { database }), "potrf_s_")
end)

t.test("devices lists the host", function()
    assert(t.run(0, { "env", "HONE_DEVICE=host", t.program, "devices" }):find("\nhost +host +1 +32 +64 .*default"))
end)

t.test("every command has help with an example", function()
    local commands = {}
    for command in t.hone(0, "--help"):gmatch("\n  (%a+) ") do
        table.insert(commands, command)
    end
    local names = "check devices new tune ship run build verify bench best why failures diff sql report export import"
        .. " merge"
    t.equal(commands, lists.words(names))
    for _, command in ipairs(commands) do
        t.contains(t.hone(0, command, "--help"), "example: hone " .. command)
    end
end)

t.test("wrong usage exits with 2, names the cause and writes nothing", function(directory)
    for words, cause in pairs({
        [""] = "no command",
        ["tuen"] = "unknown command 'tuen'; did you mean tune?",
        ["tune ptrof"] = "unknown routine 'ptrof'; did you mean potrf? There are: asum",
        ["tune --fast"] = "unknown option '--fast'",
        ["tune --budget soon"] = "--budget is 'soon'",
        ["tune --budget"] = "--budget needs a value",
        ["tune --quick=yes"] = "--quick takes no value",
        ["tune --max-memory -1"] = "--max-memory is '-1'",
        ["tune --device gpu"] = "expected host, hip:N or cuda:N",
        ["tune --device host --type q"] = "unknown type 'q'",
        ["tune --device host --shape q=3"] = "asum has no 'q'",
        ["tune potrf --device host --shape n=0"] = "not tuned at n=0",
        ["tune nrm2 --device host --shape upper=1"] = "nrm2 has no 'upper'",
        ["tune rotm --device host --type z"] = "unknown type 'z'; there are: s, d",
        ["build potrf"] = "name the --targets",
        ["build --targets gfx9000"] = "unknown target 'gfx9000'",
        ["verify --target host --variant nope"] = "no variant 'nope'",
        ["verify --target host --shape n=0"] = "none of these variants serves n=0",
        ["verify --schedule lanes=sideways"] = "--schedule is",
        ["verify --seed 3"] = "--seed needs --library or --replay",
        ["verify --library x --target gfx90a"] = "--target is for variants built here",
        ["verify --replay x --shape n=3"] = "--shape does not go with --replay",
        ["ship --records x --no-records"] = "not both",
        ["devices now"] = "unexpected argument 'now'",
    }) do
        t.contains(t.run(2, lists.extend({ "env", "-C", directory }, t.command(words))), cause)
    end
    t.equal(t.run(0, { "ls", "-A", directory }), "")
end)

t.test("a missing database, device, compiler or template exits with 1 and names it", function(directory)
    for words, cause in pairs({
        ["best"] = "hone.db: no such database",
        ["ship --db other.db"] = "other.db: no such database",
        ["ship --records nowhere"] = "nowhere: No such file",
        ["ship --deny nowhere"] = "nowhere: No such file",
        ["export"] = "hone.db: no such database",
        ["verify --library nowhere.so"] = "nowhere.so: No such file",
        ["verify --replay nowhere.json"] = "nowhere.json: No such file",
        ["tune --device cuda:99"] = "the device is 'cuda:99'",
        ["tune --device host --templates nowhere"] = "--templates nowhere",
        ["tune --device host --db nowhere/hone.db"] = "nowhere/hone.db: unable to open",
        ["build --targets gfx90a --hip-compiler no-such-clang"] = "'no-such-clang'",
    }) do
        t.contains(t.run(1, lists.extend({ "env", "-C", directory }, t.command(words))), cause)
    end
    t.equal(t.run(0, { "ls", "-A", directory }), "")
end)
