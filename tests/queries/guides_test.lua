-- Follows the guides by task, and compares their output with the program's.
local t = ...

local files = require("tuning_db.support.files")
local follower = assert(loadfile(t.source .. "/tests/support/follower.lua"))(t)

-- A test's own directory has a colon in its name, which a library's search path cannot hold.
local function follow(page)
    local scratch <close> = files.scratch()
    t.run(0, { "ln", "-s", t.source .. "/tuning_db", scratch.path })
    return follower.follow(page, scratch.path, follower.shell(scratch.path, t.program:match("(.*)/")))
end

t.test("a page fails if it shows what its command does not print", function(directory)
    local function follows(notes, line)
        local page = "\n```sh\necho 'took   12.5 us on host'; echo done\n```\n\n```text%s\n%s\n```\n"
        files.write(directory .. "/page.md", page:format(notes, line))
        return (pcall(follow, directory .. "/page.md"))
    end
    assert(follows("", "took   12.5 us") and follows("", "took ... on host") and follows(" varies", "took 7 us"))
    assert(not follows("", "took   13.5 us") and not follows("", "took   1..5 us") and not follows("", "took ... done"))
    assert(not follows(" varies", "took 7 ms"))
end)

t.test("the guide to tuning a GPU gives what it says", function()
    t.equal(follow(t.source .. "/docs/tune-a-gpu.md"), 12)
end)

t.test("the guide to asking the database gives what it says", function()
    t.equal(follow(t.source .. "/docs/ask-the-database.md"), 18)
end)

if files.environment("HONE_HAS_AMD_COMPILER") then
    t.test("the guide to shipping a library gives what it says", function()
        t.equal(follow(t.source .. "/docs/ship-a-library.md"), 7)
    end)
end
