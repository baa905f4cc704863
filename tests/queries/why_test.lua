-- hone why agrees with the library.
local t = ...

local files = require("tuning_db.support.files")
local lists = require("generator.lists")
local shipping = assert(loadfile(t.source .. "/tests/support/shipping.lua"))(t)
local support = assert(loadfile(t.source .. "/tests/queries/support.lua"))(t)

local BASELINE, THREAD, WAVE = support.BASELINE, support.THREAD, support.WAVE
local SHARED = "potrf_s_shared_size8_threads32"

local function why(...)
    return support.json(0, "why potrf --type s", ...)
end

t.test("it names what the shipped library then runs, with no compiler at hand", function(directory)
    local database, dist = { "--db", directory .. "/hone.db" }, directory .. "/dist"
    support.tune(database[2])
    t.hone(0, "ship potrf", database, { "--out", dist })
    local words = lists.extend({ "env", "PATH=" }, t.command("why potrf --type s -n 50 --batch 200", database))
    local name, provenance = t.run(0, words):match("\npicked +(%S+) +%S+ +(%S+)")
    t.contains(shipping.run_example(directory), ("by %s (%s)"):format(name, provenance))
    for _, n in ipairs({ "40", "41", "56", "57" }) do
        for _, uplo in ipairs({ "L", "U" }) do
            local shape = { "-n", n, "--uplo", uplo, "--device", "host" }
            local foreseen, shipped = why(shape, database)[1], why(shape, { "--library", dist })[1]
            t.equal(
                { foreseen.name, foreseen.provenance, foreseen.reason },
                { shipped.name, shipped.provenance, shipped.reason }
            )
            t.equal(shipped.provenance, (n == "41" or n == "56") and "measured" or "baseline")
        end
    end
    local templates = t.templates(directory, { "prelude/host.h", "The host executor.", "Edited." })
    t.equal(why("-n 50", database, { "--templates", templates })[1].provenance, "carried")
end)

t.test("it lists the runners-up, the baseline and what was rejected or denied", function(directory)
    local database = { "--db", directory .. "/hone.db", "--no-records" }
    support.made_up(database[2], "gfx1152-4cu", { { THREAD, 10 }, { WAVE, 12 }, { SHARED, "race" }, { BASELINE, 40 } })
    local rows = why("-n 7", database)
    t.equal(lists.pluck(rows, "role"), { "picked", "runner-up", "runner-up", "rejected" })
    t.equal(lists.pluck(rows, "name"), { THREAD, WAVE, BASELINE, SHARED })
    t.equal({ rows[2].reason, rows[3].reason }, { "+20.0%", "+300.0%, the baseline" })
    t.equal({ rows[4].reason, rows[1].timed_shape.n }, { "was rejected on gfx1152-4cu: race", 8 })
    t.equal(lists.pluck(why("-n 9", database), "name"), { BASELINE })

    files.write(directory .. "/deny", "gfx1152 potrf_s_thread_size8_threads64 hangs")
    rows = why("-n 7", database, { "--deny", directory .. "/deny" })
    t.equal(
        { rows[1].provenance, lists.find(rows, "name", THREAD).reason },
        { "baseline", "is denied for gfx1152: hangs" }
    )
end)

t.test(
    "a device that has not been tuned gets what carries to it, with the device that the times are from",
    function(directory)
        local database = { "--db", directory .. "/hone.db", "--no-records" }
        support.made_up(database[2], "gfx1152-4cu", { { THREAD, 10 } })
        for device, reason in pairs({
            ["gfx1152-8cu"] = "another device of this architecture",
            gfx1153 = "a related architecture",
        }) do
            local picked = why("-n 7 --device", device, database)[1]
            t.equal(
                { picked.name, picked.provenance, picked.device, picked.timed_on },
                { THREAD, "carried", device, "gfx1152-4cu" }
            )
            t.contains(picked.reason, reason)
        end
        t.equal(why("-n 7 --device host", database)[1].provenance, "baseline")
    end
)

t.test("on another architecture it names the fallback, which is the fastest of another algorithm", function(directory)
    local database = { "--db", directory .. "/hone.db", "--no-records" }
    support.made_up(database[2], "gfx1152-4cu", { { THREAD, 10 }, { WAVE, 12 }, { SHARED, 13 }, { BASELINE, 40 } })
    local rows = why("-n 7 --device gfx1153", database)
    t.equal(lists.find(rows, "name", WAVE).reason, "+20.0%, the fallback if the pick cannot ship")
    t.equal(lists.find(rows, "name", SHARED).reason, "+30.0%")
end)

t.test("a question that is incomplete, or about code that a library lacks, is told so", function(directory)
    local in_directory = { "env", "-C", directory }
    t.contains(t.run(2, lists.extend(in_directory, t.command("why potrf -n 5"))), "name a --device")
    t.contains(t.hone(2, "why potrf --device gfx90a"), "potrf needs a size: give -n")
    t.contains(t.hone(2, "why -n 5 --device gfx90a"), "name a routine")
    t.hone(0, "ship rotg --out", { directory })
    t.contains(t.hone(1, "why potrf -n 5 --device gfx90a --library", { directory }), "has no spotrf for gfx90a")
end)

t.test("it says why another GPU's winner was not carried", function(directory)
    local records = shipping.record(directory, "gfx90a-104cu", { { { n = { 5, 8 } }, support.THREAD, 80 } })
    local rows = support.json(0, "why potrf --type s -n 8 --device gfx1152", records)
    t.equal({ rows[1].provenance, rows[2].role, rows[2].name }, { "baseline", "not carried", support.THREAD })
    t.contains(rows[2].reason, "won on gfx90a-104cu, but it gained only 1.25x there")
end)
