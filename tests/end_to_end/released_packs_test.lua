-- What an earlier release has shipped, under today's library. That release is built from the repository's history.
local t = ...

local files = require("tuning_db.support.files")
local lists = require("generator.lists")
local native = require("native")
local own = assert(loadfile(t.source .. "/tests/own/support.lua"))(t)

-- Build tools would interpret the name of a test's own directory.
local scratch = files.scratch()
local program = scratch.path .. "/build/hone"

local function released(directory, line)
    if not native.file_kind(program) then
        local archive, cmake = scratch.path .. "/source.tar", os.getenv("HONE_CMAKE")
        t.run(0, { "git", "-C", t.source, "archive", "-o", archive, os.getenv("HONE_RELEASE") })
        t.run(0, { "tar", "-C", scratch.path, "-xf", archive })
        t.run(0, { cmake, "-S", scratch.path, "-B", scratch.path .. "/build", "-G", "Ninja", "-DBUILD_TESTING=OFF" })
        t.run(0, { cmake, "--build", scratch.path .. "/build", "--target", "hone" })
    end
    local words = { "env", "-C", directory, "-u", "HONE_HOST_FLAGS", "HONE_DEVICE=host", program }
    return t.run(0, lists.extend(words, lists.words(line)))
end

t.test("its packs of every routine pass today's tests of the public functions, and the gate", function(directory)
    released(directory, "tune potrf sytrf potrs nrm2 rot --quick --type s")
    released(directory, "ship --no-records --pack-only --targets host --out " .. scratch.path .. "/all.pack")
    local settings = { "env", "HONE_DEVICE=host", "HONE_PACK=" .. scratch.path .. "/all.pack" }
    for _, name in ipairs({ "conversions", "level1", "potrf", "solvers" }) do
        for _, mode in ipairs({ "HONE_CHECK_NUMERICS=", "HONE_CHECK_NUMERICS=verify" }) do
            local words = { mode, ("%s/%s_test"):format(os.getenv("HONE_UNIT_TESTS"), name) }
            assert(not t.run(0, lists.extend(lists.extend({}, settings), words)):find("baseline's is returned"))
        end
    end
    local output = own.hone(directory, 0, "verify --budget 0.1s --library", { scratch.path .. "/all.pack" })
    assert(output:find("(%d+) of %1 kernels"), output)
end)

t.test("the source that it wrote for a user's family links and runs", function(directory)
    released(directory, "new axpy")
    released(directory, "ship --family axpy.lua --sources --out old")
    own.hone(directory, 0, "ship asum --no-records")
    local main = own.program(directory, files.read(directory .. "/axpy_main.c"), "-Iold", "old/axpy.c")
    t.contains(t.run(0, main()), "axpy_s_plain")
    t.contains(own.hone(directory, 0, "verify --family axpy.lua"), "2 of 2 variants")
end)
