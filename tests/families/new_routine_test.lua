-- A routine is one folder.
local t = ...

local files = require("tuning_db.support.files")
local lists = require("generator.lists")
local use_centre = assert(loadfile(t.source .. "/tests/families/support.lua"))(t)

t.test("a new folder in a copy of the templates is tuned, shipped, traced, queried and called", function(directory)
    local templates = t.templates(directory)
    t.run(0, { "cp", "-R", t.source .. "/tests/families/centre", templates })
    use_centre(directory, t.command()[1], { "--templates", templates })
end)

t.test("a folder in an older copy keeps a name that a built-in routine has since taken", function(directory)
    local templates = t.templates(directory)
    t.run(0, { "env", "-C", templates, "rm", "-r", "lu", "getrf", "getrs", "gesv", "getri", "inverse", "tiny_lu" })
    t.hone(0, "new getrf", { "--out", templates .. "/getrf" })
    local output = t.hone(0, "verify getrf --variant baseline --type s --device host", { "--templates", templates })
    t.contains(output, "1 of 1 variants")
    assert(not output:find("getrf_s_panels"), output)
end)

-- The Python package calls the routines as any program does, and all its calls are in one file. Records are data.
t.test("outside templates/, tests, docs, records and Python's calls, at most two files name a solver", function()
    local grep = { "env", "-C", t.source, "grep", "-rli", "--exclude=_algorithms.*", "--exclude=*.jsonl" }
    local places = lists.words("CMakeLists.txt README.md run cmake examples generator runtime scripts tuning_db")
    for _, solver in ipairs({ "potrf", "potrs", "sytrf", "sytrs" }) do
        local naming = t.run(0, lists.extend(lists.extend(lists.extend({}, grep), { solver }), places))
        assert(#files.lines(naming) <= 2, naming)
    end
end)
