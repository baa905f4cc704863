-- `hone tune --vendor`, and what becomes of its times. The stand-in is faster than any kernel unless it is slowed.
local t = ...

local files = require("tuning_db.support.files")
local find_ceilings = require("tuning_db.tuner.vendor.ceilings")
local lists = require("generator.lists")
local native = require("native")
local support = assert(loadfile(t.source .. "/tests/preload/support.lua"))(t)
local targets = require("generator.targets")
local vendor_ranges = require("tuning_db.ship.vendor_ranges")

local ROCM, CUDA = "LD_LIBRARY_PATH=" .. support.built .. "/rocm", "LD_LIBRARY_PATH=" .. support.built .. "/cuda"
local SLOW = "STAND_IN_MILLISECONDS=100"
local TIMES =
    "SELECT shape, function, round(vendor_us, 6), round(ratio, 6), ceilings, name FROM vendor_times ORDER BY 1"

local function hone(directory, ...)
    return support.hone(0, directory, {}, ...)
end

local function tune(directory, variables, n, options)
    return support.hone(0, directory, variables, "tune potrf --quick --type s --uplo L -n " .. n, options or "--vendor")
end

local function times(directory, name)
    return t.query(directory .. "/" .. (name or "hone.db"), TIMES)
end

-- The vendor wins at n = 8 and loses at n = 16.
local tuned = files.scratch()
tune(tuned.path, { ROCM }, 8)
local tuning_output = tune(tuned.path, { ROCM, SLOW }, 16)

local function copy_database(directory)
    files.write(directory .. "/hone.db", files.read(tuned.path .. "/hone.db"))
end

local function check_forwarding(directory)
    local output = hone(directory, "run --", { support.application }, "8 16")
    t.contains(output, "8: status 0 by the vendor\n16: status 0 by hone\n")
    t.contains(output, "(1 vendor is faster)")
end

t.test("a shape where the vendor is faster is forwarded, and libhone still serves it", function(directory)
    copy_database(directory)
    hone(directory, "ship potrf --no-records")
    check_forwarding(directory)
    local output = hone(directory, "why potrf --type s -n 8 --batch 1 --library dist")
    t.contains(output, "measured")
    t.contains(output, "`hone run` leaves this call to the vendor's library")
    assert(output:find("\nvendor +rocsolver_spotrf_strided_batched"), output)
end)

t.test("tune, best, the view and the report show the ratio", function(directory)
    copy_database(directory)
    local row = t.query(directory .. "/hone.db", "SELECT * FROM vendor_times WHERE shape LIKE '%\"n\":16%'")[1]
    assert(row.vendor_us > 99000 and row.ratio == row.vendor_us / row.hone_us)
    local ratio = ("%.2f"):format(row.ratio)
    t.contains(tuning_output, ratio .. "x  ")
    t.contains(hone(directory, "best"), ratio .. "x  " .. row.name)
    t.contains(hone(directory, "best"), "The vendor is faster on 1 of 2 shapes")
    local best = native.decode(hone(directory, "best -n 16 --format json"))[1]
    t.equal({ best.vendor_function, ("%.2f"):format(best.vendor_ratio) }, { row["function"], ratio })
    hone(directory, "report")
    t.contains(files.read(directory .. "/report.html"), ">" .. ratio .. "× (")
    t.contains(files.read(directory .. "/report.html"), ">forwarded: 0.")
end)

t.test("the times survive merging, export and import, and shipping from the records", function(directory)
    copy_database(directory)
    local expected = times(directory)
    t.equal(#expected, 2)
    hone(directory, "merge hone.db hone.db --db merged.db")
    hone(directory, "export --db merged.db")
    hone(directory, "import records --db imported.db")
    t.equal(times(directory, "imported.db"), expected)
    os.remove(directory .. "/hone.db")
    hone(directory, "ship potrf --records records")
    check_forwarding(directory)
end)

t.test("a winner that is tuned again without --vendor keeps the record's vendor time", function(directory)
    hone(directory, { "export", "--db", tuned.path .. "/hone.db" })
    tune(directory, {}, 8, "")
    hone(directory, "ship potrf --records records")
    check_forwarding(directory)
    hone(directory, "export")
    t.equal(select(2, files.read(directory .. "/records/host.jsonl"):gsub('"vendor_us"', "")), 2)
end)

t.test("the vendor is timed again only on request, and a merge in any order keeps the later time", function(directory)
    copy_database(directory)
    tune(directory, { ROCM, SLOW }, 8)
    t.equal(times(directory), times(tuned.path))
    t.run(0, { "sleep", "1" }) -- runs are ordered by the second in which they start
    tune(directory, { ROCM, SLOW }, 8, "--vendor --retime")
    t.equal(
        t.query(directory .. "/hone.db", "SELECT count(*) AS lost FROM vendor_times WHERE ratio < 1"),
        { { lost = 0 } }
    )
    local sql, earlier = "SELECT vendor_us FROM vendor_times ORDER BY shape", tuned.path .. "/hone.db"
    for name, sources in pairs({ forward = { earlier, "hone.db" }, backward = { "hone.db", earlier } }) do
        hone(directory, "merge --db " .. name, sources)
        t.equal(t.query(directory .. "/" .. name, sql), t.query(directory .. "/hone.db", sql))
    end
end)

t.test("each call is timed with the function that a program would use, if the vendor has one", function(directory)
    local rows = { "spotrf,8,1,1", "spotrs,8,1,4", "spotrs,8,2,4", "ssytrf,8,1,1", "ssytrs,8,1,1", "isamax,8,1,1" }
    files.write(directory .. "/calls.csv", "routine,n,nrhs,batch\n" .. table.concat(rows, "\n"))
    local function timed(library)
        support.hone(0, directory, { library }, "tune --workload calls.csv --quick --vendor --retime")
        local sql = "SELECT function FROM vendor_times ORDER BY routine, shape"
        return table.concat(lists.pluck(t.query(directory .. "/hone.db", sql), "function"), " ")
    end
    t.equal(timed(CUDA), "cusolverDnXpotrf cusolverDnSpotrsBatched cusolverDnSsytrf cusolverDnXsytrs")
    local solves = ("rocsolver_spotrs_strided_batched "):rep(2)
    t.equal(timed(ROCM), "rocblas_isamax rocsolver_spotrf " .. solves .. "rocsolver_ssytrf rocsolver_ssytrs_64")
end)

t.test("the newer routines are timed too, one matrix and a batch each with its own function", function(directory)
    local rows = {}
    for _, routine in ipairs(lists.words("sgemm hgemm strsm sgetrf sgetrs sgetri sgeqrf sorgqr sgels ssyev sgesvd")) do
        lists.extend(rows, { routine .. ",4,4,4,1,1", routine .. ",4,4,4,1,3" })
    end
    files.write(directory .. "/calls.csv", "routine,m,n,k,vectors,batch\n" .. table.concat(rows, "\n"))
    local function timed(library)
        support.hone(0, directory, { library }, "tune --workload calls.csv --quick --vendor --retime")
        local sql = "SELECT function FROM vendor_times ORDER BY routine, type, shape"
        return lists.pluck(t.query(directory .. "/hone.db", sql), "function")
    end
    t.equal(
        timed(CUDA),
        lists.words([[cublasSgelsBatched cublasGemmEx cublasGemmStridedBatchedEx cublasSgemm_v2
        cublasSgemmStridedBatched cusolverDnXgeqrf cublasSgeqrfBatched cusolverDnXgesvd cusolverDnSgesvdjBatched
        cusolverDnXgetrf cublasSgetrfBatched cublasSgetriBatched cusolverDnXgetrs cublasSgetrsBatched cusolverDnSorgqr
        cusolverDnXsyevd cusolverDnXsyevBatched cublasStrsm_v2 cublasStrsmBatched]])
    )
    local in_rocm = table.concat(timed(ROCM), " "):gsub("_strided_batched", "+"):gsub("roc%l+_", "")
    local expected = [[sgels sgels+ gemm_ex gemm+_ex sgemm sgemm+ sgeqrf sgeqrf+ sgesvd sgesvd+ sgetrf sgetrf+ sgetri
        sgetri+ sgetrs sgetrs+ sorgqr ssyevd ssyevd+ strsm strsm+]]
    t.equal(lists.words(in_rocm), lists.words(expected))
end)

t.test("a vendor that fails gets no time, and costs no winner", function(directory)
    local output = tune(directory, { ROCM, "STAND_IN_STATUS=6" }, 8)
    t.contains(output, "not timed for spotrf at batch=256,n=8,upper=0: rocsolver_spotrf_strided_batched gave status 6")
    t.equal(times(directory), {})
    t.equal(#t.query(directory .. "/hone.db", "SELECT * FROM winners"), 1)
    t.equal(t.query(directory .. "/hone.db", "SELECT * FROM failures"), {})
end)

t.test("--vendor without a vendor's library is an error", function(directory)
    local output = support.hone(1, directory, {}, "tune potrf --quick --type s --uplo L -n 8 --vendor")
    t.contains(output, "--vendor needs a GPU with its vendor's library")
end)

t.test("a narrow win is followed up its range until it ends, and a wide one is not", function()
    local tuning = { shape = { n = 100, nrhs = 8 }, covers = { n = { 1, 1000 }, nrhs = { 2, math.maxinteger } } }
    local function ceilings(hone_us, vendor_us)
        local probes = 0
        local function time_at(shape)
            probes = probes + 1
            return { beside_us = hone_us(shape), time_us = vendor_us or 1.5 * hone_us(shape) }
        end
        return { find_ceilings(tuning, { "n", "nrhs" }, time_at(tuning.shape), time_at) or "none", probes - 1 }
    end
    local function by_sides(shape)
        return shape.nrhs
    end
    local function by_both(shape)
        return shape.n * shape.nrhs
    end
    t.equal(ceilings(by_sides, 31), { { nrhs = 16 }, 9 })
    t.equal(ceilings(by_both, 1700), { { n = 200, nrhs = 8 }, 4 })
    t.equal(ceilings(by_both), { { nrhs = 32 }, 10 })
    local function slow_with_few_sides(shape)
        return shape.nrhs == 2 and shape.n or 100 + shape.nrhs
    end
    t.equal(ceilings(slow_with_few_sides, 300)[1].n, 200)
    t.equal(ceilings(by_sides, 32), { "none", 0 })
    t.equal(ceilings(by_sides, 7), { "none", 0 })
end)

t.test("calls above a ceiling are forwarded, also after an export and an import", function(directory)
    copy_database(directory)
    t.query(directory .. "/hone.db", [[UPDATE vendor_timings SET ceilings = '{"n":14}' WHERE time_us > beside_us]])
    hone(directory, "export")
    hone(directory, "import records --db imported.db")
    hone(directory, "ship potrf --no-records --db imported.db")
    local output = hone(directory, "run --", { support.application }, "14 15")
    t.contains(output, "14: status 0 by hone\n15: status 0 by the vendor\n")
    t.contains(hone(directory, "why potrf --type s -n 15 --batch 1"), "it gets the calls above n=14")
end)

t.test("the vendor's times hold for untimed ranges within theirs, and for no other vendor's GPUs", function()
    local device = { backend = "cuda" }
    local function shape(low, high, vendor_us, ceiling)
        local recorded = { covers = { n = { low, high } }, vendor_us = vendor_us, times = { { time_us = 2 } } }
        return { device = device, recorded = lists.merge(recorded, { vendor_ceilings = { n = ceiling } }) }
    end
    local list = {
        shape(5, 5),
        shape(6, 6, 3),
        shape(1, 9, 1),
        shape(9, 20),
        shape(35, 45),
        shape(50, 50),
        shape(30, 60, 3, 40),
    }
    local function kept(target)
        return lists.map(list, function(one)
            return (vendor_ranges.kept(list, one, targets.find(target)) or { n = { 0, 0 } }).n[2]
        end)
    end
    t.equal(kept("sm_80"), { 0, 6, 0, 20, 40, 0, 40 })
    t.equal(kept("gfx90a"), { 5, 6, 9, 20, 45, 50, 60 })
end)

t.test("a database of format 2 is read as it is, and migrated by the first tuning", function(directory)
    copy_database(directory)
    local path = directory .. "/hone.db"
    do
        local database <close> = native.open_database(path, false)
        database:execute(
            [[DROP VIEW vendor_times; DROP TABLE vendor_timings; DROP VIEW current_builds;
                           DROP TABLE builds; DROP TABLE resources; DROP VIEW winners; PRAGMA user_version = 2]]
        )
        database:execute(native.embedded("tuning_db/store/schema.sql"):match("CREATE VIEW winners .*"))
    end
    local before = files.read(path)
    assert(not hone(directory, "best"):find("vendor"))
    t.contains(hone(directory, { "sql", "SELECT count(*) + 40 FROM vendor_times" }), "40")
    hone(directory, "merge hone.db --db merged.db")
    assert(files.read(path) == before)
    tune(directory, { ROCM }, 8)
    t.equal(t.query(path, "PRAGMA user_version"), { { user_version = 4 } })
    t.equal({ #times(directory), #t.query(path, "SELECT * FROM winners") }, { 1, 2 })
end)
