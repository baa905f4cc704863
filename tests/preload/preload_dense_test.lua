-- Preloading for level 3, LU, QR, eigenvalues and the SVD, and for programs that use dlsym.
local t = ...

local families = require("tuning_db.families")
local files = require("tuning_db.support.files")
local leads_of = require("tuning_db.ship.leads")
local lists = require("generator.lists")
local records_module = require("tuning_db.store.records")
local shipping = assert(loadfile(t.source .. "/tests/support/shipping.lua"))(t)
local space = require("generator.space")
local support = assert(loadfile(t.source .. "/tests/preload/support.lua"))(t)
local targets = require("generator.targets")

local ROUTINES = lists.words("gemm trsm getrf getrs gesv getri inverse geqrf orgqr ormqr gels syev gesvd")
local MOVERS = lists.words("matcopy scatter narrow_pivots widen_pivots")

-- Every baseline has won up to n = 16, and has beaten the vendor at n = 5.
local scratch = files.scratch()
local dist = scratch.path .. "/dist"
do
    local contests = {}
    for _, routine in ipairs(ROUTINES) do
        for _, type_name in ipairs(lists.find(families, "routine", routine).types) do
            local baseline = support.baseline(routine, type_name, "host")
            table.insert(contests, { { n = { 1, 16 } }, baseline, shape = { n = 5 }, vendor_us = 100 })
        end
    end
    local records = shipping.record(scratch.path, "host", contests)
    t.hone(0, "ship", ROUTINES, MOVERS, "--targets host", records, { "--out", dist })
end

local LOOKER, FIRST, SECOND =
    support.built .. "/looker", support.built .. "/cuda/libcusolver.so", support.built .. "/other_cuda/libcusolver.so"
local BY_HONE = "version %d: statuses 0 and 0, solution 4, forwarded 1\n"
local BY_VENDOR = "version %d: statuses 0 and 0, solution 8, forwarded 2\n"

local function run(directory, variables, library, ...)
    return support.hone(0, directory, variables, { "run", "--library", library, "--" }, ...)
end

t.test("every function is taken or forwarded as the vendor's contract asks", function(directory)
    local output = run(directory, {}, dist, { support.built .. "/every_dense_function", dist .. "/lib/libhone.so" })
    t.contains(output, "PASSED")
end)

t.test("the released functions give the same results where kernels convert their pivots", function(directory)
    local contests = {}
    for _, routine in ipairs({ "iamax", "sytrf", "sytrs" }) do
        for _, type_name in ipairs({ "s", "d", "c", "z" }) do
            table.insert(contests, { { n = { 1, 64 } }, support.baseline(routine, type_name, "host") })
        end
    end
    local records, own = shipping.record(directory, "host", contests), directory .. "/dist"
    t.hone(0, "ship iamax sytrf sytrs narrow_pivots widen_pivots --targets host", records, { "--out", own })
    local words = { support.built .. "/every_function", own .. "/lib/libhone.so", "sytr", "amax" }
    local output = run(directory, { "HONE_LOG=1" }, own, words)
    t.contains(output, "PASSED")
    t.contains(output, "narrow_pivots")
    t.contains(output, "widen_pivots")
end)

t.test("a program that uses dlsym is reached, and its calls count", function(directory)
    local output = run(directory, {}, dist, { LOOKER, FIRST, FIRST })
    t.contains(output, BY_HONE:format(1):rep(2))
    t.contains(output, "cusolverDnSgetrs  2 taken, 2 forwarded")
end)

t.test("a second version of the library keeps its calls, unless the first has been closed", function(directory)
    local beside = run(directory, {}, dist, { LOOKER, FIRST, SECOND, FIRST })
    t.contains(beside, BY_HONE:format(1) .. BY_VENDOR:format(2) .. BY_HONE:format(1))
    t.contains(run(directory, {}, dist, { LOOKER, FIRST, "close", SECOND }), BY_HONE:format(1) .. BY_HONE:format(2))
end)

t.test("the auditor changes nothing in a process without hone", function(directory)
    t.contains(run(directory, {}, dist, { "env", "-u", "LD_PRELOAD", LOOKER, FIRST }), BY_VENDOR:format(1))
end)

t.test("a program whose library has much thread-local memory still starts, without the auditor", function(directory)
    local variable = '__thread char room[BYTES] __attribute__((tls_model("initial-exec")));'
    files.write(directory .. "/room.c", variable .. "char *get(void) { return room; }")
    local function run_with(bytes)
        local path = ("%s/room-%d.so"):format(scratch.path, bytes)
        t.run(0, { "cc", "-shared", "-fPIC", "-DBYTES=" .. bytes, directory .. "/room.c", "-o", path })
        local script = 'LD_PRELOAD="$LD_PRELOAD:$0" exec "$@"'
        return run(directory, {}, dist, { "sh", "-c", script, path, LOOKER, FIRST })
    end
    t.contains(run_with(200), BY_HONE:format(1))
    t.contains(run_with(100000), BY_VENDOR:format(1))
end)

t.test("a tree without the auditor works as before, and one that LD_AUDIT cannot name has a link", function(directory)
    t.run(0, { "cp", "-R", dist, directory })
    t.contains(run(directory, {}, "dist", { LOOKER, FIRST }), BY_HONE:format(1))
    os.remove(directory .. "/dist/lib/libhone-audit.so")
    local output = run(directory, {}, "dist", { "sh", "-c", 'echo "audit=$LD_AUDIT."; "$@"', "sh", LOOKER, FIRST })
    t.contains(output, "audit=.\n" .. BY_VENDOR:format(1))
end)

t.test("an auditor that was named already stays, and hone's is not named twice", function(directory)
    local other = scratch.path .. "/other.so"
    files.write(other, files.read(dist .. "/lib/libhone-audit.so"))
    local variables = { ("LD_AUDIT=%s/lib/libhone-audit.so:%s"):format(dist, other) }
    local output = run(directory, variables, dist, { "sh", "-c", 'echo "audit=$LD_AUDIT."' })
    t.contains(output, ("audit=%s/lib/libhone-audit.so:%s.\n"):format(dist, other))
end)

-- Ships one routine whose baseline has won the contests, and says who gets each call of shapes.c.
local function takers(directory, routine, contests, calls)
    for _, contest in ipairs(contests) do
        contest[2] = support.baseline(routine, "s", "host")
    end
    local records, own = shipping.record(directory, "host", contests), directory .. "/dist"
    t.hone(0, "ship", routine, "--targets host", records, { "--out", own })
    local output = run(directory, {}, own, { support.built .. "/preload_shapes", routine }, calls)
    return output:match("[^\n]*"), output
end

t.test("gemm is taken only around a shape where hone was timed to be faster", function(directory)
    local function contest(low, n, vendor_us)
        local shape = { trans_a = 0, trans_b = 0, m = n, n = n, k = n, batch = 8 }
        return { { n = { low, n + 1 } }, shape = shape, vendor_us = vendor_us }
    end
    local contests = { contest(1, 8, 20), contest(10, 12, 10.5), contest(14, 16, 9), contest(18, 20) }
    local calls = "8,8,8,0 5,5,5,0 8,8,99,0 4,4,8,0 9,9,8,0 8,9,8,0 8,8,4,0 8,8,8,1"
        .. " 12,12,8,0 11,11,8,0 16,16,8,0 20,20,8,0"
    local who, output = takers(directory, "gemm", contests, calls)
    t.equal(who, "hone hone hone vendor vendor vendor vendor vendor hone vendor vendor vendor ")
    t.contains(output, "cublasSgemmStridedBatched  4 taken, 8 forwarded (8 vendor is faster)")
end)

t.test("syev is taken where a lead is presumed or timed, unless the vendor was timed faster", function(directory)
    local contests = {
        { { n = { 1, 4 } } },
        { { n = { 5, 8 } }, shape = { n = 8, batch = 2 }, vendor_us = 9 },
        { { n = { 25, 26 } } },
        { { n = { 27, 28 } }, shape = { n = 28, batch = 2 }, vendor_us = 20 },
    }
    t.equal((takers(directory, "syev", contests, "4,0,2,0 8,0,2,0 26,0,2,0 28,0,2,0")), "hone vendor vendor hone ")
end)

t.test("a function whose layout needs a routine that was not shipped is forwarded", function(directory)
    local who, output = takers(directory, "gesvd", { { { n = { 1, 8 } } } }, "4,0,2,0")
    t.equal(who, "vendor ")
    t.contains(output, "(1 not tuned)")
end)

t.test("on the built-in records, hone leads on small batched products and not on large ones", function()
    local record = records_module.merge(records_module.of_directory())[1]
    local function leads(routine, type_name, shape)
        local shapes = lists.map(record.contests, function(recorded)
            local is_own = recorded.routine == routine and recorded.type == type_name
            return is_own and { device = record.device, recorded = recorded }
        end)
        local baseline = space.baseline_of(lists.find(families, "routine", routine), type_name, targets.find("sm_90"))
        return #lists.filter(leads_of(baseline, shapes), function(ranges)
            return space.covers(ranges, shape)
        end) > 0
    end
    local batch = { trans_a = 0, trans_b = 0, side = 0, vectors = 1, m = 16, n = 16, k = 16, nrhs = 1, batch = 100000 }
    local large = lists.merge(batch, { m = 4096, n = 4096, k = 4096, batch = 1 })
    assert(leads("gemm", "h", batch))
    for _, routine in ipairs(ROUTINES) do
        t.equal({ routine, leads(routine, "s", large) }, { routine, false })
        assert(routine == "gemm" or routine == "ormqr" or leads(routine, "s", batch), routine)
    end
    assert(not leads("gemm", "h", large) and not leads("syev", "z", lists.merge(batch, { n = 128 })))
end)
