-- The GE path of Netlib's LAPACK test programs, with their calls sent to hone. They exit with 0 even when they fail.
local t = ...

local files = require("tuning_db.support.files")
local lists = require("generator.lists")

local ON_GPU = (files.environment("HONE_DEVICE") or "host") ~= "host"

-- The programs' own limit is 132, which takes the host executor too long.
local SIZES = ON_GPU and "0 1 2 3 5 10 16 50 132" or "0 1 3 10 35"

-- The values of m, n, nrhs, the block size and crossover, and the rank, each after their count; the threshold; whether
-- to test the routines, the drivers and XERBLA's error exits; and the path, with all its kinds of matrix.
local INPUT = "hone\n#\n@\n#\n@\n1\n2\n1\n1\n1\n1\n50\n30.0\nT\nT\nF\n%sGE 11\n"

-- Returns the parts of the path that passed, the calls that reached each of hone's functions, and the report.
local function run(directory, type_name, sizes, ...)
    local preloaded = os.getenv("HONE_LAPACK_SHIM")
    if (files.environment("HONE_HOST_FLAGS") or ""):find("address") then
        preloaded = t.run(0, { "cc", "-print-file-name=libasan.so" }):gsub("\n", " ") .. preloaded
    end
    local input = INPUT:gsub("[#@]", { ["#"] = #lists.words(sizes), ["@"] = sizes }):format(type_name:upper())
    files.write(directory .. "/input", input)
    local words = { "sh", "-c", '"$@" <"$0/input" 2>"$0/calls"', directory, "env", "OPENBLAS_NUM_THREADS=1", ... }
    local program = os.getenv("HONE_LAPACK_TESTS") .. "/xlintst" .. type_name
    local report, passed, calls = t.run(0, lists.extend(words, { "LD_PRELOAD=" .. preloaded, program })), {}, {}
    for part in report:gmatch("All tests for %uGE (%a+) +passed") do
        passed[#passed + 1] = part
    end
    for name in files.read(directory .. "/calls"):gmatch("hone %a(%w+)\n") do
        calls[name] = (calls[name] or 0) + 1
    end
    return passed, calls, report
end

local function expect_pass(passed, calls, report)
    assert(not report:find("%*%*%*"), report)
    t.equal(passed, { "routines", "drivers" })
    t.equal(lists.keys(calls), { "gesv", "getrf", "getri", "getrs" })
    for name, count in pairs(calls) do
        assert(count >= 20, ("only %d calls of %s reached hone"):format(count, name))
    end
end

for _, type_name in ipairs({ "s", "d", "c", "z" }) do
    t.test("xlintst" .. type_name .. " passes the GE path", function(directory)
        expect_pass(run(directory, type_name, SIZES))
    end)
end

for _, type_name in ipairs({ "s", "z" }) do
    t.test("xlintst" .. type_name .. " passes it with the fast algorithms", function(directory)
        local pack = "HONE_PACK=" .. os.getenv("HONE_LU_WINNERS")
        expect_pass(run(directory, type_name, "2 3 13 20 27", "HONE_DEVICE=host", pack))
    end)
end

t.test("a wrong solution from hone would be seen", function(directory)
    t.equal((run(directory, "d", "2 3", "HONE_SHIM_SPOILS=dgesv")), { "routines" })
end)
