-- hone bench, on the host.
local t = ...

local faults = dofile(t.source .. "/tests/support/faults.lua")
local lists = require("generator.lists")
local native = require("native")
local support = assert(loadfile(t.source .. "/tests/queries/support.lua"))(t)
local values = require("tuning_db.cli.common.option_values")

local function bench(...)
    return support.json(0, "bench --device host -i 2", ...)
end

t.test("a sweep times and checks what the library would pick at each size, and so does the library", function(directory)
    local database, dist = { "--db", directory .. "/hone.db" }, directory .. "/dist"
    support.tune(database[2])
    t.hone(0, "ship potrf", database, { "--out", dist })
    local sweep = "potrf --type s -n 40:50:10 --batch 1,3"
    local rows = bench(sweep, database)
    t.equal(lists.pluck(rows, "provenance"), { "baseline", "measured", "baseline", "measured" })
    t.equal(lists.pluck(bench(sweep, { "--library", dist }), "name"), lists.pluck(rows, "name"))
    for _, row in ipairs(rows) do
        local n = row.shape.n
        assert(row.error > 0 and row.error <= row.bound and row.status == "passed")
        assert(
            math.abs(row.gflop_per_s * row.time_us * 1000 / (row.shape.batch * n * (n + 1) * (2 * n + 1) / 6) - 1)
                < 1e-9
        )
    end
    t.equal(
        lists.pluck(bench(sweep, "--variant baseline", { "--library", dist }), "provenance"),
        lists.words(("baseline "):rep(4))
    )
end)

t.test("it takes the words of rocblas-bench, and every routine", function()
    local row = bench("-f dot_batched -r f64_r -n 100 --incx 2 --incy 1 --batch_count 4")[1]
    t.equal({ row.routine, row.type, row.shape }, { "dot", "d", { n = 100, incx = 2, incy = 1, batch = 4 } })
    t.equal(#bench("potrs sytrf sytrs asum nrm2 iamax iamin rot rotm --type s -n 9"), 9)
    t.equal(#bench("dense2sparse sparse2dense --type h -m 9 -n 33") + #bench("rotg rotmg --type d --batch 5"), 4)
end)

t.test("a wrong result has no time, and fails the command", function(directory)
    local templates = { "--templates", t.templates(directory, faults.rough_root) }
    local output = t.hone(1, "bench potrf --device host --type s -n 20 --format csv", templates)
    t.contains(output, '\nhost,potrf,s,"batch=1,n=20,upper=0",,')
    t.contains(output, "potrf_s_global_threads128: inaccurate: ")
end)

t.test("sizes are lists, steps or multiples, and too many are refused at once", function()
    t.equal({ values.sizes("3,8:20:6,2:17:x3,5:6") }, { { 3, 8, 14, 20, 2, 6, 5, 6 } })
    t.equal(values.sizes(("%d:%d:5"):format(math.maxinteger - 1, math.maxinteger)), { math.maxinteger - 1 })
    for _, text in ipairs({ "", "-1", "9:3", "1:9:0", "0:9:x2", "1:9:x1", "1:1001", "1e3", "99999999999999999999" }) do
        t.equal(native.encode(values.sizes(text)), "null")
    end
    t.contains(t.hone(2, "bench potrf -n 1:1000 --batch 1:1000"), "a sweep has at most 10000 shapes")
    t.contains(t.hone(2, "bench potrf -n 4000000000"), "more than memory can hold")
    t.contains(t.hone(1, "bench potrf --device host --type s -n 9 --batch 9999 --max-memory 1M"), "--max-memory is")
end)
