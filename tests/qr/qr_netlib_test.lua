-- The QR and LS paths of Netlib's LAPACK test programs, with their calls sent to hone. The programs exit with 0 even
-- when they fail.
local t = ...

local files = require("tuning_db.support.files")
local lists = require("generator.lists")

-- The values of m, n, nrhs, the block size and crossover, and the rank, each after their count; the threshold; whether
-- to test the routines, the drivers and the error exits, which are XERBLA's and not hone's; and the paths.
local INPUT = "hone\n#\n#\n2\n1 15\n1\n3\n0\n1\n50\n30.0\nT\nT\nF\n@QR 8\n@LS 6\n"

local ON_HOST = (files.environment("HONE_DEVICE") or "host") == "host"

-- Returns the paths that passed, the number of calls that reached each of hone's functions, and the report.
local function run(directory, type_name, sizes, spoiled)
    local input = INPUT:gsub("#", #lists.words(sizes) .. "\n" .. sizes):gsub("@", type_name:upper())
    files.write(directory .. "/input", input)
    local is_sanitized = (files.environment("HONE_HOST_FLAGS") or ""):find("address")
    local sanitizer = is_sanitized and t.run(0, { "cc", "-print-file-name=libasan.so" }):gsub("\n", " ") or ""
    local report = t.run(0, {
        "sh",
        "-c",
        'env OPENBLAS_NUM_THREADS=1 "$@" <"$0/input" 2>"$0/calls"',
        directory,
        "HONE_SHIM_SPOILS=" .. (spoiled or ""),
        "LD_PRELOAD=" .. sanitizer .. os.getenv("HONE_QR_SHIM"),
        os.getenv("HONE_LAPACK_TESTS") .. "/xlintst" .. type_name,
    })
    local passed, calls = {}, {}
    for path in report:gmatch("All tests for %u(%u%u) %a+ +passed") do
        passed[#passed + 1] = path
    end
    for _, line in ipairs(files.lines(files.read(directory .. "/calls"))) do
        local name = line.text:match("^hone %a(%a+)$") or line.text
        calls[name] = (calls[name] or 0) + 1
    end
    return passed, calls, report
end

for type_name, of_q in pairs({ s = "orgqr ormqr", d = "orgqr ormqr", c = "ungqr unmqr", z = "ungqr unmqr" }) do
    t.test(("xlintst%s passes the QR and LS paths"):format(type_name), function(directory)
        -- The programs' own limit is 132, which takes the host executor too long.
        local passed, calls, report = run(directory, type_name, ON_HOST and "0 1 2 5 35" or "0 1 2 3 5 10 50 132")
        assert(not report:find("%*%*%*"), report)
        t.equal(passed, { "QR", "LS" })
        t.equal(lists.keys(calls), lists.words("gels geqrf " .. of_q))
        for name, count in pairs(calls) do
            assert(count >= 100, ("only %d calls of %s reached hone"):format(count, name))
        end
    end)
end

t.test("a wrong factor or solution from hone would be seen", function(directory)
    t.equal((run(directory, "d", "2 3", "dgels")), { "QR" })
    assert(not lists.has(run(directory, "d", "2 3", "dgeqrf"), "QR"))
end)
