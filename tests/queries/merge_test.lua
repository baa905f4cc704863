-- hone merge.
local t = ...

local files = require("tuning_db.support.files")
local lists = require("generator.lists")
local native = require("native")
local support = assert(loadfile(t.source .. "/tests/queries/support.lua"))(t)

local BASELINE, THREAD, WAVE = support.BASELINE, support.THREAD, support.WAVE

local function winners(path)
    return lists.pluck(t.query(path, "SELECT name FROM winners"), "name")
end

t.test("seeded databases that disagree merge to the same in any order, grouping and repetition", function(directory)
    math.randomseed(8)
    local outcomes, paths = { 10, 10, 11, 12, 13, "race", "skipped", "interrupted" }, {}
    for round = 1, 4 do
        for i = 1, 3 do
            paths[i] = ("%s/%d-%d.db"):format(directory, round, i)
            for _ = 1, 2 do
                local results = lists.map({ THREAD, WAVE, BASELINE }, function(name)
                    return { name, outcomes[math.random(#outcomes)] }
                end)
                table.insert(results, 1, table.remove(results, math.random(3)))
                local more = { date = ("2026-01-0%dT00:00:00Z"):format(math.random(2)), batch = math.random(2) }
                more.error, more.spread_us = math.random(2) / 10, math.random(2) / 10
                support.made_up(paths[i], ({ "gfx1151-20cu", "gfx1152-4cu" })[math.random(2)], results, more)
            end
        end
        local together, in_turn =
            ("%s/together%d.db"):format(directory, round), ("%s/in turn%d.db"):format(directory, round)
        t.hone(0, "merge", paths, { "--out", together })
        for _, i in ipairs({ 3, 1, 2, 3 }) do
            t.hone(0, "merge", { paths[i], "--db", in_turn })
        end
        t.hone(0, "merge", { paths[1], paths[3], "--db", paths[2] })
        local expected = support.views(together)
        assert(#expected.results > 3)
        t.equal(support.views(in_turn), expected)
        t.equal(support.views(paths[2]), expected)
        t.contains(t.hone(0, "merge", { in_turn, "--db", together }), ", 0 of them new")
        t.equal(support.views(together), expected)
    end
end)

t.test("a tuned database arrives whole, and tuning goes on from it", function(directory)
    local source, target = directory .. "/a.db", directory .. "/b.db"
    support.tune(source)
    local bytes = files.read(source)
    t.hone(0, "merge", { source, "--db", target })
    t.equal(support.views(target), support.views(source))
    assert(files.read(source) == bytes)
    t.contains(support.tune(target), "candidates: 7 of 7, 0 in")
end)

t.test("the faster winner takes the title, unless either database has rejected it", function(directory)
    local merged, other = directory .. "/hone.db", { date = "2026-02-02T00:00:00Z" }
    support.made_up(merged, "gfx1152-4cu", { { THREAD, 10 } })
    support.made_up(merged, "gfx1152-4cu", { { WAVE, 12 } }, other)
    t.equal(winners(merged), { THREAD })
    support.made_up(merged, "gfx1152-4cu", { { THREAD, "race" } }, { date = "2020-01-01T00:00:00Z" })
    t.equal(winners(merged), { WAVE })
end)

t.test("a winner that its own database has since replaced does not come back", function(directory)
    local source, target = directory .. "/a.db", directory .. "/b.db"
    support.tune(source)
    support.execute(source, "UPDATE standings SET time_us = 0.001")
    t.hone(0, "merge", { source, "--db", target })
    support.tune(
        source,
        { "--templates", t.templates(directory, { "prelude/host.h", "The host executor.", "Edited." }) }
    )
    t.hone(0, "merge", { source, "--db", target })
    t.equal(support.views(target, "winners"), support.views(source, "winners"))
end)

t.test("if any source is missing, foreign, newer or damaged, nothing is merged", function(directory)
    local good, bad, target = directory .. "/good.db", directory .. "/bad.db", directory .. "/hone.db"
    support.made_up(good, "gfx1151-20cu", { { THREAD, 10 } })
    support.made_up(target, "gfx1152-4cu", { { WAVE, 10 } })
    local bytes, sound = files.read(target), files.read(good)
    for cause, spoil in pairs({
        ["no such database"] = os.remove,
        ["is not a hone database"] = function(path)
            files.write(path, "notes")
        end,
        ["from a newer hone"] = function(path)
            support.execute(path, "PRAGMA user_version = 99")
        end,
        ["cannot be merged, so nothing was"] = function(path)
            support.execute(path, "UPDATE standings SET run = 99")
        end,
        ["malformed"] = function(path)
            files.write(path, sound:sub(1, 8192) .. ("\xee"):rep(#sound - 8192))
        end,
    }) do
        files.write(bad, sound)
        spoil(bad)
        for _, sources in ipairs({ { good, bad }, { bad } }) do
            local output = t.hone(1, "merge", sources, { "--db", target })
            t.contains(output, cause)
            t.contains(output, "bad.db")
            t.hone(1, "merge", sources, { "--db", directory .. "/new.db" })
        end
        assert(files.read(target) == bytes and not native.file_kind(directory .. "/new.db"))
    end
end)
