local t = ...
local files = require("tuning_db.support.files")
local native = require("native")

local database = dofile(t.source .. "/tests/report/databases.lua")

local function report(code, path, words)
    return t.hone(code, "report", { "--db", path, "--out", path .. ".html" }, words or "")
end

local function views(path, words)
    report(0, path, words)
    local anchors = {}
    for anchor in files.read(path .. ".html"):gmatch('class="view" id="(.-)"') do
        anchors[#anchors + 1] = anchor
    end
    return table.concat(anchors, " ")
end

t.test("filters leave only their devices, routines, types and sizes", function(directory)
    local path = database(directory, { "tuned" })
    t.equal(views(path, "--device host"), "host/nrm2/s")
    t.equal(views(path, "potrf --device gfx90a"), "gfx90a-104cu/potrf/s gfx90a-104cu/potrf/d")
    t.equal(views(path, "--type d"), "gfx90a-104cu/nrm2/d gfx90a-104cu/potrf/d")
    t.equal(views(path, "nrm2 -n 500000"), "gfx90a-104cu/nrm2/s")
    local page = files.read(path .. ".html")
    t.contains(page, "only nrm2, n=500000")
    t.contains(page, ">batch=1, n=1000000</td>")
    t.equal(page:find(">batch=1, n=1000</td>", 1, true), nil)
end)

t.test("a mistyped name gets the nearest, and filters that leave nothing write no page", function(directory)
    local path = database(directory, { "tuned" })
    t.contains(report(2, path, "portf"), "did you mean potrf?")
    t.contains(report(1, path, "--device gfx90b"), "did you mean gfx90a?")
    t.contains(report(1, path, "potrf --device host"), "has no results that match")
    t.equal(native.file_kind(path .. ".html") or "absent", "absent")
end)

t.test("a missing or empty database is an error", function(directory)
    t.contains(report(1, directory .. "/hone.db"), "no such database")
    t.contains(report(1, database(directory, {})), "has no results")
end)

t.test("the database is never changed, even when --out names it", function(directory)
    local path = database(directory, { "tuned" })
    local before = files.read(path)
    report(0, path)
    t.contains(t.hone(2, "report", { "--db", path, "--out", directory .. "/./hone.db" }), "would replace it")
    assert(files.read(path) == before)
end)

t.test("more views than a page holds are refused, and a filter gets under the limit", function(directory)
    local path = database(directory, { "tuned", "many_sizes" }, {
        "UPDATE problems SET routine = 'kernel' || id WHERE routine = 'asum'",
    })
    t.contains(report(1, path), "has 1006 combinations of device, routine and type, and a report holds 1000")
    t.equal(views(path, "kernel1001"), "gfx90a-104cu/kernel1001/s")
end)

t.test("times of zero, infinite errors and empty problems leave every coordinate a number", function(directory)
    local path = database(directory, { "tuned" }, {
        "UPDATE measurements SET time_us = 0, error = 0 WHERE problem = 1",
        "UPDATE measurements SET error = 9e999 WHERE status = 'inaccurate'",
        [[UPDATE problems SET shape = '{"batch":1,"n":0}', bytes = 0 WHERE id = 3]],
        "UPDATE variants SET parameters = 'not JSON' WHERE id = 'slim'",
    })
    report(0, path)
    local page = files.read(path .. ".html")
    t.contains(page, "no finite share of the bound")
    t.contains(page, "Left out: 1 result whose parameters cannot be read.")
    t.equal(page:match("%f[%a]nan%f[%A]") or page:match("%f[%a]inf%f[%A]") or "none", "none")
end)

t.test("the help has an example", function()
    t.contains(t.hone(0, "report --help"), "example: hone report nrm2")
end)

t.test("the fullest device comes first", function(directory)
    local path = database(directory, { "tuned" }, { "UPDATE devices SET name = 'zebra' WHERE id = 1" })
    t.contains(views(path), "zebra/sytrf/z host/nrm2/s")
end)
