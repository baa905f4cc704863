-- Netlib's own test programs, with their calls sent to hone. They exit with 0 even when they fail.
local t = ...

local files = require("tuning_db.support.files")
local lists = require("generator.lists")

local TYPES = { "s", "d", "c", "z" }

local LEVEL_1 = {
    s = "isamax sasum sdot snrm2 srot srotg srotm srotmg",
    d = "dasum ddot dnrm2 drot drotg drotm drotmg idamax",
    c = "cdotc cdotu icamax scasum scnrm2",
    z = "dzasum dznrm2 izamax zdotc zdotu",
}

-- The values of m, n, nrhs, the block size and crossover, and the rank, each after their count; the threshold; and
-- whether to test the routines, the drivers and the error exits, which are XERBLA's and not hone's.
local LAPACK_INPUT = "hone\n1\n0\n8\n0 1 2 3 5 10 50 %d\n3\n1 2 15\n3\n1 3 20\n1 0 1\n1\n50\n30.0\nT\nT\nF\n"

-- Returns the program's report, and the number of calls that reached each of hone's functions.
local function run(directory, library, program, input, ...)
    local preloaded = os.getenv(("HONE_%s_SHIM"):format(library))
    if (files.environment("HONE_HOST_FLAGS") or ""):find("address") then
        preloaded = t.run(0, { "cc", "-print-file-name=libasan.so" }):gsub("\n", " ") .. preloaded
    end
    files.write(directory .. "/input", input)
    local words = { "sh", "-c", '"$@" <"$0/input" 2>"$0/calls"', directory, "env", "OPENBLAS_NUM_THREADS=1", ... }
    local path = os.getenv(("HONE_%s_TESTS"):format(library)) .. "/" .. program
    local report, calls = t.run(0, lists.extend(words, { "LD_PRELOAD=" .. preloaded, path })), {}
    for name in files.read(directory .. "/calls"):gmatch("hone (%w+)\n") do
        calls[name] = (calls[name] or 0) + 1
    end
    return report, calls
end

local function passes(report, name)
    return report:find(" " .. name:upper() .. "%s+%-%-%-%-%- PASS") ~= nil
end

for _, type_name in ipairs(TYPES) do
    t.test("xblat1" .. type_name .. " passes", function(directory)
        local report, calls = run(directory, "BLAS", "xblat1" .. type_name, "")
        t.equal(lists.keys(calls), lists.words(LEVEL_1[type_name]))
        for name, count in pairs(calls) do
            assert(passes(report, name) and count >= 8, ("%s, in %d calls:\n%s"):format(name, count, report))
        end
    end)
end

t.test("a wrong norm from hone would be seen", function(directory)
    local report = run(directory, "BLAS", "xblat1d", "", "HONE_SHIM_SPOILS=dnrm2")
    t.equal({ passes(report, "dnrm2"), passes(report, "dasum") }, { false, true })
end)

-- The files for the summary and for snapshots, each with its unit; three switches, of which the last is for XERBLA's
-- error exits; the threshold; the sizes and the values of alpha and beta, each after their count; and the routines.
local LEVEL_3_INPUT = "'%s'\n7\n'unused'\n-1\nF\nF\nF\n16.0\n%d\n%s\n3\n%s\n3\n%s\n@GEMM  T\n@TRSM  T\n"

-- Returns the routines that passed, and the calls.
local function run_level_3(directory, type_name, sizes, ...)
    local alphas, betas = "0.0 1.0 0.7", "0.0 1.0 1.3"
    if type_name:find("[cz]") then
        alphas, betas = "(0.0,0.0) (1.0,0.0) (0.7,-0.9)", "(0.0,0.0) (1.0,0.0) (1.3,-1.1)"
    end
    local size_count = #lists.words(sizes)
    local input = LEVEL_3_INPUT:gsub("@", type_name:upper()):format("summary", size_count, sizes, alphas, betas)
    local _, calls = run(directory, "LEVEL3", "xblat3" .. type_name, input, "env", "-C", directory, ...)
    local passed = {}
    for name in files.read(directory .. "/summary"):gmatch("(%u+) +PASSED THE COMPUTATIONAL TESTS") do
        passed[#passed + 1] = name:lower()
    end
    return passed, calls
end

for _, type_name in ipairs(TYPES) do
    t.test("xblat3" .. type_name .. " passes gemm and trsm", function(directory)
        local passed, calls = run_level_3(directory, type_name, "0 1 2 9 35")
        t.equal(passed, { type_name .. "gemm", type_name .. "trsm" })
        t.equal(calls, { [passed[1]] = 5 * 5 * 5 * 9 * 9, [passed[2]] = 5 * 5 * 24 * 3 })
    end)
end

t.test("a wrong product from hone would be seen", function(directory)
    t.equal((run_level_3(directory, "d", "1 2", "HONE_SHIM_SPOILS=dgemm")), { "dtrsm" })
end)

-- Returns the report, what passed, and the calls.
local function run_solvers(directory, type_name, largest, ...)
    local paths = ("@PO 9\n@SY %d\n"):format(type_name:find("[cz]") and 11 or 10):gsub("@", type_name:upper())
    local report, calls = run(directory, "LAPACK", "xlintst" .. type_name, LAPACK_INPUT:format(largest) .. paths, ...)
    local passed = {}
    for path, part in report:gmatch("All tests for %u(%u%u) (%a+) +passed") do
        passed[#passed + 1] = path .. " " .. part
    end
    return report, passed, calls
end

for _, type_name in ipairs(TYPES) do
    t.test("xlintst" .. type_name .. " passes the PO and SY paths", function(directory)
        -- The programs' own limit is 132, which takes the host executor too long.
        local largest = files.environment("HONE_DEVICE") and os.getenv("HONE_DEVICE") ~= "host" and 132 or 17
        local report, passed, calls = run_solvers(directory, type_name, largest)
        assert(not report:find("%*%*%*"), report)
        t.equal(passed, { "PO routines", "PO drivers", "SY routines", "SY drivers" })
        t.equal(lists.keys(calls), lists.words((("@potrf @potrs @sytrf @sytrs"):gsub("@", type_name))))
        for name, count in pairs(calls) do
            assert(count >= 300, ("only %d calls of %s reached hone"):format(count, name))
        end
    end)
end

t.test("a wrong solution from hone would be seen", function(directory)
    local _, passed = run_solvers(directory, "d", 4, "HONE_SHIM_SPOILS=dsytrs")
    t.equal(passed, { "PO routines", "PO drivers" })
end)
