-- Which variants ship: records, refusals, the deny list, pruning and the size limit.
local t = ...

local Builder = require("tuning_db.compile.builder")
local HostGate = require("tuning_db.gate.host_gate")
local Prediction = require("tuning_db.queries.prediction")
local Refusals = require("tuning_db.ship.refusals")
local contents = require("tuning_db.ship.contents")
local families = require("tuning_db.families")
local files = require("tuning_db.support.files")
local lists = require("generator.lists")
local native = require("native")
local plan_targets = require("tuning_db.ship.plan")
local potrf = lists.find(families, "routine", "potrf")
local record_file = require("tuning_db.store.record_file")
local recorded_shapes = require("tuning_db.store.recorded_shapes")
local records = require("tuning_db.store.records")
local shipping = assert(loadfile(t.source .. "/tests/support/shipping.lua"))(t)
local summarize_objections = require("tuning_db.ship.objection_summary")
local targets = require("generator.targets")

local BASELINE, SHARED = "potrf_s_global_threads128", "potrf_s_shared_size8_threads32"
local THREAD, WAVE = "potrf_s_thread_size8_threads64", "potrf_s_wave_size8_threads64"

local function only(n)
    return { n = { n, n } }
end

local function ship(code, directory, ...)
    return t.hone(code, "ship potrf --out", { directory .. "/dist" }, ...)
end

local function rejection(name, id)
    return { name = name, variant = id or "00000000000000aa", status = "race" }
end

t.test("exported records ship the same bytes as their database, however an editor saves them", function(directory)
    local database, out = { "--db", directory .. "/hone.db" }, directory .. "/records"
    t.hone(0, "tune potrf --quick --device host --type s --shape n=50,upper=0", database)
    ship(0, directory, database)
    local library = files.read(directory .. "/dist/lib/libhone.so")
    t.contains(t.hone(0, "export", database, { "--out", out }), "host.jsonl has 1 winner,")
    files.write(out .. "/host.jsonl", "\u{FEFF}" .. files.read(out .. "/host.jsonl"):gsub("\n", " \r\n\r\n"))
    ship(0, directory, { "--records", out })
    assert(files.read(directory .. "/dist/lib/libhone.so") == library)
    t.contains(shipping.run_example(directory), "(measured)")
end)

t.test("--remeasure times the earlier winner of an edited template, and no other guess", function(directory)
    local database, shape = { "--db", directory .. "/hone.db" }, "tune potrf --device host --type s --shape n=8,upper=0"
    t.hone(0, shape, "--quick", database)
    local winner = t.query(database[2], "SELECT name FROM winners")[1].name
    local templates =
        t.templates(directory, { "prelude/scalar.h", "typedef long long i64;", "typedef long long  i64;" })
    t.hone(0, shape, "--remeasure", database, { "--templates", templates })
    local twice =
        lists.pluck(t.query(database[2], "SELECT name FROM results GROUP BY name HAVING count(*) = 2"), "name")
    assert(lists.has(twice, winner) and lists.has(twice, BASELINE), table.concat(twice, " "))
    assert(#twice < #t.query(database[2], "SELECT DISTINCT name FROM results"))
    t.contains(t.hone(2, "tune --remeasure --finals"), "--remeasure and --finals do not go together")
end)

t.test("--remeasure times a record's near-winners too", function(directory)
    local database, shape = { "--db", directory .. "/hone.db" }, "tune potrf --device host --type s --shape n=8,upper=0"
    local first, near = directory .. "/first.db", "potrf_s_wave_size8_threads256"
    t.hone(0, shape, "--quick", { "--db", first })
    local tuned = native.decode(t.query(first, "SELECT shape FROM winners")[1].shape)
    shipping.record(directory, "host", { { { n = { 1, 8 } }, WAVE, shape = tuned, near_winner = near, stale = true } })
    t.hone(0, "import", { directory .. "/records" }, database)
    t.hone(0, shape, "--remeasure", database)
    local checked = lists.pluck(t.query(database[2], "SELECT name FROM results WHERE error NOTNULL"), "name")
    assert(lists.has(checked, WAVE) and lists.has(checked, near), table.concat(checked, " "))
end)

t.test("a quick run times what would ship now, though it is no default", function(directory)
    local function timed(name)
        local database = { "--db", ("%s/%s.db"):format(directory, name) }
        if name == "recorded" then
            t.hone(0, "import", { directory .. "/records" }, database)
        end
        t.hone(0, "tune potrf --quick --device host --type s --shape n=8,upper=0", database)
        local rows = t.query(database[2], "SELECT name FROM results WHERE shape ->> 'batch' AND status = 'passed'")
        return lists.pluck(rows, "name")
    end
    local recorded = "potrf_s_wave_size8_threads256"
    shipping.record(directory, "host", { { { n = { 1, 8 } }, recorded, stale = true } })
    local defaults = timed("empty")
    assert(not lists.has(defaults, recorded))
    t.equal(lists.filter(timed("recorded"), function(name)
        return not lists.has(defaults, name)
    end), { recorded })
end)

t.test("an export adds to a record, and a database's winner comes before a record's", function(directory)
    local database, out = { "--db", directory .. "/hone.db" }, directory .. "/records"
    local options = shipping.record(directory, "host", { { only(3), THREAD } }, { rejection(WAVE) })
    t.hone(0, "tune potrf --quick --device host --type s --shape n=50,upper=0", database)
    t.contains(t.hone(0, "export", database, { "--out", out }), "has 2 winners, 1 of them from")
    local text = files.read(out .. "/host.jsonl")
    t.contains(text, '"status": "race"')
    t.hone(0, "export", database, { "--out", out })
    t.equal(files.read(out .. "/host.jsonl"), text)

    local winner = t.query(database[2], "SELECT name FROM winners")[1].name
    files.write(out .. "/host.jsonl", (text:gsub(winner, "potrf_s_gone")))
    ship(0, directory, options, database)
    t.equal(shipping.winners(directory, "host"), { [winner] = "measured", [THREAD] = "measured" })
    t.contains(t.hone(1, "export --device gfx90a", database), "no device 'gfx90a'; there are: host")
end)

-- The longest that fits, since one algorithm's name may begin with another's.
local function algorithm_of(name)
    local routine, rest = name:match("^(%w+)_%a_(.*)")
    local fitting = lists.filter(lists.pluck(lists.find(families, "routine", routine).algorithms, "name"), function(own)
        return (rest .. "_"):find(own .. "_", 1, true) == 1
    end)
    table.sort(fitting)
    return assert(fitting[#fitting], name)
end

t.test("the built-in fallbacks are of other algorithms than their winners, and survive a database", function(directory)
    local database, fallbacks = { "--db", directory .. "/hone.db" }, {}
    t.hone(0, "import", { t.source .. "/tuning_db/records" }, database)
    t.hone(0, "export", database, { "--out", directory .. "/records" })
    -- Where two cards have tuned a shape, the database picks a fallback from the results of both.
    local files_with = {}
    local function key_of(contest)
        return contest.routine .. contest.type .. lists.assignments(contest.shape)
    end
    for _, record in ipairs(records.of_directory()) do
        for _, contest in ipairs(record.contests) do
            files_with[key_of(contest)] = (files_with[key_of(contest)] or 0) + 1
        end
    end
    for i, list in ipairs({ records.of_directory(), records.of_directory(directory .. "/records") }) do
        fallbacks[i] = lists.map(records.merge(list)[1].contests, function(contest)
            assert(not contest.reserve or algorithm_of(contest.reserve_name) ~= algorithm_of(contest.times[1].name))
            return files_with[key_of(contest)] == 1 and recorded_shapes.fallback(contest) or nil
        end)
    end
    assert(#fallbacks[1] > 100)
    t.equal(fallbacks[2], fallbacks[1])
end)

t.test("a mistake in a record is named with its line, and nothing is written", function(directory)
    local options = shipping.record(directory, "host", { { only(3), THREAD } })
    local path = directory .. "/records/host.jsonl"
    local text = files.read(path)
    for _, case in ipairs({
        { '"format": 1', '"format": 2', ":1: it has format 2" },
        { '"units": 1', '"units": "many"', ':1: expected "units" to be a positive whole number' },
        { "%[3, 3%]", "[3, 2]", ':2: expected "covers" to be [lowest, highest] by name' },
        { '"time_us": 10', '"time_us": -1', ':2: expected "time_us" to be a positive number' },
        { '"verdict"', '"verdikt"', ':3: expected "kind" to be device, contest' },
        { "}\n$", "", ":3: invalid JSON" },
        { ".+", "", " is empty" },
    }) do
        files.write(path, (text:gsub(case[1], case[2], 1)))
        t.contains(ship(1, directory, options), "host.jsonl" .. case[3])
    end
    assert(not native.file_kind(directory .. "/dist"))
end)

t.test("the built-in records are of GPUs, with a pass for every time, as export writes them", function()
    local built_in = records.of_directory()
    assert(#built_in > 0)
    local folder, is_a_file = t.source .. "/tuning_db/records/", {}
    for _, name in ipairs(native.list_directory(folder)) do
        is_a_file[name:find("%.jsonl$") and files.read(folder .. name) or name] = true
    end
    for _, record in ipairs(built_in) do
        assert(record.device.backend ~= "host" and record.device.model and record.device.driver_version)
        for _, contest in ipairs(record.contests) do
            t.equal(record.verdicts[contest.times[1].variant].status, "passed")
        end
        assert(is_a_file[record_file.write(records.merge({ record })[1])])
    end
end)

t.test("a variant that failed on any device of the architecture is refused, whatever its passes", function(directory)
    local id = shipping.id_of("host", THREAD)
    local options = shipping.record(directory, "host", { { only(3), THREAD, 10, WAVE, 10.1 } })
    for _, failed in ipairs({ id, "00000000000000aa" }) do
        shipping.record(directory, "host-2cu", {}, { rejection(THREAD, failed) })
        t.contains(ship(0, directory, options), "left out: " .. THREAD .. " was rejected on host-2cu: race")
        t.equal(shipping.winners(directory, "host"), { [WAVE] = "measured" })
    end
    t.equal(shipping.manifest(directory, "host").left_out, { THREAD .. " was rejected on host-2cu: race" })
end)

t.test("a rejection follows its winner into another build, and ends when its device passes one", function(directory)
    local old = ("%016x"):format(native.hash(THREAD))
    local options = shipping.record(directory, "host", { { only(3), THREAD, stale = true } })
    shipping.record(directory, "host-2cu", { { only(3), THREAD } }, { rejection(THREAD, old) })
    t.contains(ship(0, directory, options), "was rejected on host-2cu")
    shipping.record(directory, "host", { { only(3), THREAD } })
    assert(not ship(0, directory, options):find("rejected"))
    t.equal(shipping.winners(directory, "host"), { [THREAD] = "measured" })
end)

t.test("a deny list refuses by name, pattern or id, on its own architecture only", function(directory)
    local options = shipping.record(directory, "host", { { only(3), THREAD }, { only(4), WAVE }, { only(5), SHARED } })
    local path = directory .. "/deny.txt"
    local text = "\u{FEFF}# a note\r\n\r\nho*\tpotrf_s_thread_* hangs\r\nHOST  %s  100%% wrong\r\ngfx90a potrf_* no"
    files.write(path, text:format(shipping.id_of("host", WAVE)))
    local output = ship(0, directory, options, { "--deny", path })
    t.contains(output, THREAD .. " is denied for host: hangs")
    t.contains(output, WAVE .. " is denied for host: 100% wrong")
    t.equal(shipping.winners(directory, "host"), { [SHARED] = "measured" })
    for line, cause in pairs({
        ["host potrf_s_thred_* typo"] = "deny.txt:1: no target 'host' has a variant 'potrf_s_thred_*'",
        ["gfx99 potrf_* typo"] = "deny.txt:1: no target 'gfx99'",
        ["host " .. THREAD] = "deny.txt:1: expected an architecture, a variant and a reason",
        ["* " .. BASELINE .. " no"] = "nothing can ship without its baseline",
    }) do
        files.write(path, line)
        t.contains(ship(1, directory, options, { "--deny", path }), cause)
    end
end)

t.test("a winner and a denial whose algorithm has been replaced do not stop a library", function(directory)
    local retired, path = "potrf_s_left_upper0_panel32_depth8_rows8_columns8_threads64", directory .. "/deny.txt"
    local options = shipping.record(directory, "host", { { only(3), THREAD }, { only(4), retired, stale = true } })
    files.write(path, ("host %s hangs\n"):format(retired))
    local output = ship(0, directory, options, { "--deny", path })
    t.contains(output, retired .. " won on host, but the family no longer has it")
    t.equal(shipping.winners(directory, "host"), { [THREAD] = "measured" })
end)

t.test("within 2% of the best, a variant that ships anyway takes the winner's place", function(directory)
    for rival_us, expected in pairs({
        [10.19] = { [WAVE] = "measured" },
        [10.21] = { [WAVE] = "measured", [THREAD] = "measured" },
    }) do
        local contests =
            { { only(3), THREAD, 10, WAVE, rival_us }, { only(4), WAVE }, { only(5), SHARED, 99, BASELINE, 100 } }
        ship(0, directory, shipping.record(directory, "host", contests))
        t.equal(shipping.winners(directory, "host"), expected)
    end
end)

local function plan_of(directory, contests)
    shipping.record(directory, "host", contests)
    local known = records.of_directory(directory .. "/records")
    local builder <close> = Builder.new({})
    local host_gate <close> = HostGate.new(builder, {})
    local planner = { records = known, refusals = Refusals.new(known), builder = builder, host_gate = host_gate }
    return plan_targets(planner, { potrf }, { targets.host })[1]
end

local function plan_of_three_winners(directory)
    return plan_of(directory, { { only(3), THREAD, 1 }, { only(4), WAVE, 99 }, { only(5), SHARED, 1 } })
end

t.test("a full pack gives up the winner that gains the least", function(directory)
    local plan = plan_of_three_winners(directory)
    local whole = #contents.pack({ plan })
    contents.fit(plan, whole)
    t.equal(plan.left_out, {})
    contents.fit(plan, whole - 1)
    t.equal(plan.left_out, { WAVE .. " gains the least for its size, and the pack for host is full" })
    assert(#contents.pack({ plan }) < whole)
end)

t.test("the calls of a winner that gained little get the baseline then, not a wider range's", function(directory)
    local plan = plan_of(directory, { { only(4), WAVE, 99 }, { { n = { 1, 8 } }, THREAD, 1 } })
    contents.fit(plan, #contents.pack({ plan }) - 1)
    local selector = Prediction.selector_for("host", 1)
    selector:attach(contents.pack({ plan }))
    for n, expected in pairs({ [4] = BASELINE, [5] = THREAD }) do
        t.equal(selector:choose("potrf", "s", Prediction.arguments(potrf, { n = n, batch = 1 })).name, expected)
    end
end)

t.test("a baseline that was nearly as fast keeps the shape of a winner that is left out tuned", function(directory)
    for winner_us, provenance in pairs({ [90] = "measured", [80] = "baseline" }) do
        local plan = plan_of(directory, { { only(4), WAVE, winner_us, baseline = BASELINE } })
        contents.fit(plan, #contents.pack({ plan }) - 1)
        local selector = Prediction.selector_for("host", 1)
        selector:attach(contents.pack({ plan }))
        local choice = selector:choose("potrf", "s", Prediction.arguments(potrf, { n = 4, batch = 1 }))
        t.equal({ choice.name, choice.provenance }, { BASELINE, provenance })
    end
end)

t.test("many like reasons for leaving winners out are told once, but every finding of the gate", function()
    local function for_each(sentence)
        return lists.map({ 1, 2, 3, 4 }, function(number)
            return sentence:format(number, number)
        end)
    end
    local spills, wrong = for_each("k_s_a_tile%d spills %d"), for_each("k_s_b_tile%d is wrong\n  reproduce: %d")
    local few = { table.unpack(spills, 2) }
    t.equal(summarize_objections(few), few)
    t.equal(
        summarize_objections(lists.extend(spills, wrong)),
        lists.extend({ "k_s_a_tile1 spills 1\n  The manifest lists 3 more like this one, under left_out." }, wrong)
    )
end)

t.test("before a pack is full, its kernels share a dictionary, whose damage is noticed", function(directory)
    local plan = plan_of_three_winners(directory)
    local plain = contents.pack({ plan })
    contents.squeeze(plan, #plain)
    assert(contents.pack({ plan }) == plain)
    contents.squeeze(plan, #plain - 1)
    local squeezed, path = contents.pack({ plan }), directory .. "/squeezed.pack"
    assert(#squeezed < #plain)
    local verify = "verify potrf --device host --type s -n 4 --library"
    files.write(path, squeezed)
    t.contains(t.hone(0, verify, { path, "--out", directory .. "/report.json" }), WAVE)
    local at = assert(squeezed:find(plan.dictionary, 1, true)) + #plan.dictionary - 1
    files.write(path, squeezed:sub(1, at - 1) .. string.char(squeezed:byte(at) ~ 1) .. squeezed:sub(at + 1))
    t.contains(t.hone(1, verify, { path, "--out", directory .. "/report.json" }), "the dictionary of")
end)

t.test("the manifest gives every kernel its provenance and its gate, and the library's version", function(directory)
    local options = shipping.record(directory, "host", { { only(3), THREAD }, { only(4), WAVE, stale = true } })
    ship(0, directory, options)
    local target, manifest = shipping.manifest(directory, "host")
    local places = {}
    for _, kernel in ipairs(target.kernels) do
        t.equal(kernel.gate.status, "passed")
        places[kernel.provenance] = kernel.gate.on
    end
    local executor = "the host executor, in waves of 32"
    t.equal(places, { measured = "host", carried = executor, baseline = executor, check = executor })
    t.equal(#target.kernels, 2 + 4 + 5)
    t.equal(lists.find(target.kernels, "name", THREAD).won[1].time_us, 10)
    t.contains(shipping.run_example(directory, "HONE_LOG=1"), "libhone " .. manifest.version .. " on ")
end)

t.test(
    "a deny list's unknown id is named, its reason may be Latin-1, and UTF-16 is refused by name",
    function(directory)
        local path = directory .. "/deny.txt"
        local function ship_denying(code, text)
            files.write(path, text)
            return t.hone(code, "ship rotg --pack-only --no-records", { "--deny", path, "--out", directory })
        end
        t.contains(ship_denying(0, "host 0123456789abcdef d\xE9fectueux\n"), "deny.txt:1: no build that has a verdict")
        t.contains(ship_denying(1, "host rotg_s_* d\xE9fectueux\n"), "is denied for host: d\u{FFFD}fectueux")
        t.contains(ship_denying(1, "\xFF\xFE" .. ("host rotg_s_* x"):gsub(".", "%0\0")), "deny.txt is UTF-16")
    end
)
