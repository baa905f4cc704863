-- A built-in family differs from a user's only in where it lies.
local t = ...

local files = require("tuning_db.support.files")
local lists = require("generator.lists")
local native = require("native")
local use_centre = assert(loadfile(t.source .. "/tests/families/support.lua"))(t)

t.test("hone built with one more folder in templates/ has that routine in hone.h", function(directory)
    -- Build tools would interpret the name of the test's own directory.
    local scratch <close> = files.scratch()
    local parts = lists.words("CMakeLists.txt LICENSE cmake generator runtime templates tuning_db")
    t.run(0, lists.extend({ "env", "-C", t.source, "cp", "-R", "-t", scratch.path }, parts))
    t.run(0, { "cp", "-R", t.source .. "/tests/families/centre", scratch.path .. "/templates" })
    local cmake, build = os.getenv("HONE_CMAKE"), scratch.path .. "/build"
    t.run(
        0,
        { cmake, "-S", scratch.path, "-B", build, "-G", "Ninja", "-DBUILD_TESTING=OFF", "-DCMAKE_BUILD_TYPE=None" }
    )
    t.run(0, { cmake, "--build", build, "--target", "hone" })
    use_centre(directory, build .. "/hone", {})
    t.contains(files.read(directory .. "/dist/include/hone.h"), "hone_status hone_scentre_batched(")
    assert(not native.file_kind(directory .. "/dist/include/centre.h"))
end)
