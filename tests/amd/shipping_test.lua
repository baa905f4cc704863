-- Shipping for AMD GPUs that are not here, and what the library then chooses on them. The records are made up.
local t = ...

local amd = assert(loadfile(t.source .. "/tests/amd/support.lua"))(t)
local faults = dofile(t.source .. "/tests/support/faults.lua")
local files = require("tuning_db.support.files")
local lists = require("generator.lists")
local native = require("native")
local shipping = assert(loadfile(t.source .. "/tests/support/shipping.lua"))(t)

local THREAD, WAVE = "potrf_s_thread_size8_threads64", "potrf_s_wave_size8_threads64"
local SHARED = "potrf_s_shared_size8_threads32"

-- Not a test's own directory, whose name LD_LIBRARY_PATH cannot hold.
local scratch = files.scratch()

local function ship(directory, ...)
    return t.hone(0, "ship", { "--out", directory .. "/dist" }, ...)
end

-- What the library logs, and the kernels that it launches. The double's GPUs have 2 units.
local function choose(gpu, n)
    local words = { os.getenv("HONE_CALL_POTRF"), "spotrf_strided_batched", "0", tostring(n) }
    lists.extend(words, lists.words("4096 99 9999 8192 1 0"))
    local variables = { LD_LIBRARY_PATH = scratch.path .. "/dist/lib", HONE_LOG = 1 }
    local launches, output = amd.run_on(gpu, scratch.path, 0, words, variables)
    return output, lists.pluck(launches, "kernel")
end

t.test("the manifest's resources are those that LLVM reads in the code object", function(directory)
    local name = "sparse2dense_s_tile_kibibytes32_in_flight4_streaming0_threads256"
    ship(directory, "sparse2dense --no-records --targets gfx90a")
    t.hone(0, "build --targets gfx90a --variant", name, { "--out", directory })
    local notes = amd.llvm("llvm-readelf", "--notes", ("%s/gfx90a/%s.hsaco"):format(directory, name))
    local needs = lists.find(shipping.manifest(directory, "gfx90a").kernels, "name", name).resources
    t.contains(notes, (".group_segment_fixed_size: %d\n"):format(needs.shared_bytes))
    t.equal(needs.registers, tonumber(notes:match("%.vgpr_count: +(%d+)")))
    t.equal(needs.scalars_in_lanes, tonumber(notes:match("%.sgpr_spill_count: +(%d+)")))
end)

t.test("a winner with a matrix instruction ships only for a GPU on which it has passed", function(directory)
    local tiles = "gemm_h_tiles_rows16_columns16_depth16_wave_rows16_wave_columns16_stages1_tight0"
    local similar = tiles:gsub("stages1", "stages2")
    local records = shipping.record(directory, "gfx1152-4cu", { { { m = { 1, 16 } }, tiles, reserve = similar } })
    local output = ship(directory, "gemm --targets gfx1152,gfx1153", records)
    assert(not output:find(similar), output)
    t.contains(output, ("left out: this build of %s has not passed the gate on a gfx1153"):format(tiles))
    t.equal(
        { shipping.winners(directory, "gfx1152"), shipping.winners(directory, "gfx1153") },
        { { [tiles] = "measured" }, {} }
    )
    local question = "why gemm --type h --shape m=8,n=8,k=8 --format json --device gfx1153"
    local rows = native.decode(t.hone(0, question, records))
    t.equal(rows[1].provenance, "baseline")
    t.contains(lists.find(rows, "name", tiles).reason, "has not passed the gate on a gfx1153")
end)

t.test("amd stands for every member of each family that the compiler knows", function(directory)
    local old_clang = directory .. "/old-clang"
    local script = '#!/bin/sh\ncase "$*" in *gfx1153*) echo unknown >&2; exit 1; esac\nexec \'%s\' "$@"\n'
    files.write(old_clang, script:format(amd.clang))
    t.run(0, { "chmod", "+x", old_clang })
    t.contains(
        ship(directory, "rotmg --no-records --targets amd", { "--hip-compiler", old_clang }),
        "left out gfx1153: "
    )
    local names = lists.pluck(select(2, shipping.manifest(directory, "host")).targets, "target")
    local known = t.run(0, { amd.clang, "--target=amdgcn-amd-amdhsa", "-nogpulib", "-mcpu=help" })
    local expected = lists.words("gfx906 gfx908 gfx90a gfx942 gfx950 host")
    for family in ("gfx101 gfx103 gfx110 gfx115 gfx120"):gmatch("%S+") do
        for name in known:gmatch("(" .. family .. "%d)\n") do
            expected[#expected + 1] = name ~= "gfx1153" and name or nil
        end
    end
    table.sort(expected)
    t.equal(names, expected)
    t.contains(t.hone(1, "ship rotmg --targets amd --hip-compiler false"), "false cannot compile for gfx908")
end)

t.test("a choice steps down from measured, through each kind of carried, to the baseline", function(directory)
    local options = shipping.record(directory, "gfx1152-2cu", {
        { { n = { 1, 2 } }, THREAD },
        { { n = { 3, 3 } }, WAVE, 60, stale = true },
    })
    shipping.record(directory, "gfx1152-4cu", { { { n = { 1, 4 } }, SHARED } })
    shipping.record(directory, "gfx1151-20cu", { { { n = { 1, 6 } }, WAVE } })
    shipping.record(directory, "gfx1030-40cu", { { { n = { 1, 8 } }, THREAD } })
    ship(scratch.path, "potrf --targets gfx1152,gfx1153,gfx90a", options)
    local gfx1153 = lists.merge(amd.gfx1152, { name = "gfx1153" })
    for _, step in ipairs({
        { amd.gfx1152, 2, THREAD, "measured: it passed the gate and won on this device, for n 1 to 2" },
        { amd.gfx1152, 3, WAVE, "carried: its parameters won on this device with another template, compiler or gate" },
        { amd.gfx1152, 4, SHARED, "carried: its parameters won on another device of this architecture" },
        { amd.gfx1152, 6, WAVE, "carried: its parameters won on a related architecture" },
        { amd.gfx1152, 7, "potrf_s_global_threads128", "baseline: no tuned variant covers this shape" },
        { gfx1153, 2, THREAD, "carried: its parameters won on a related architecture" },
        { gfx1153, 3, WAVE, "carried: its parameters won on a related architecture" },
        -- To another wave size, only a gain of twofold carries.
        { amd.gfx90a, 2, THREAD, "carried: its parameters won on a related architecture" },
        { amd.gfx90a, 3, "potrf_s_global_threads128", "baseline: no tuned variant covers this shape" },
    }) do
        local log, kernels = choose(step[1], step[2])
        t.equal(kernels, { step[3] })
        t.contains(log, step[4])
    end
end)

t.test("a shape without a winner to carry keeps a baseline that came close, not a wider range's", function(directory)
    local options = shipping.record(directory, "gfx1151-20cu", {
        { { n = { 1, 2 } }, THREAD, 60 },
        { { n = { 3, 3 } }, SHARED, 40 },
        { { n = { 4, 4 } }, THREAD, 10 },
        { { n = { 1, 8 } }, WAVE },
    })
    files.write(directory .. "/deny.txt", ("gfx90a %s wrong\n"):format(THREAD))
    ship(scratch.path, "potrf --targets gfx90a", options, { "--deny", directory .. "/deny.txt" })
    -- None of the first three can be carried. Only at n = 4 is the baseline far behind.
    local baseline = "potrf_s_global_threads128"
    for n, expected in pairs({ [2] = baseline, [3] = baseline, [4] = WAVE, [5] = WAVE }) do
        t.equal(select(2, choose(amd.gfx90a, n)), { expected })
    end
end)

t.test("a winner whose block is smaller than the target's wave is followed by its neighbour", function(directory)
    local options = shipping.record(directory, "gfx1151-20cu", { { { n = { 1, 8 } }, SHARED, shape = { n = 8 } } })
    local neighbour = SHARED:gsub("threads32", "threads64")
    ship(directory, "potrf --targets gfx90a", options)
    t.equal(shipping.winners(directory, "gfx90a"), { [neighbour] = "carried" })
    local served = lists.find(shipping.manifest(directory, "gfx90a").kernels, "name", neighbour).won[1]
    t.equal({ served.winner_us, served.time_us }, { 10 })
    local explained = t.hone(0, "why potrf --type s -n 8 --device gfx90a", options)
    t.contains(explained:match("picked[^\n]*"), "it has no recorded time, but is one step from a fast variant on a")
    files.write(directory .. "/deny.txt", ("gfx1151 %s wrong\n"):format(SHARED))
    ship(directory, "potrf --targets gfx90a", options, { "--deny", directory .. "/deny.txt" })
    t.equal(shipping.winners(directory, "gfx90a"), {})
end)

t.test("a fallback that was slower than the baseline is not carried", function(directory)
    local options = shipping.record(directory, "gfx1151-20cu", {
        { { n = { 1, 8 } }, SHARED, 60, reserve = WAVE, reserve_us = 120 },
    })
    files.write(directory .. "/deny.txt", ("gfx1152 %s wrong\n"):format(SHARED))
    ship(directory, "potrf --targets gfx1152", options, { "--deny", directory .. "/deny.txt" })
    t.equal(shipping.winners(directory, "gfx1152"), {})
end)

t.test("what won on a CPU never carries to a GPU", function(directory)
    ship(directory, "potrf --targets gfx1152", shipping.record(directory, "host", { { { n = { 1, 8 } }, THREAD } }))
    t.equal(shipping.winners(directory, "host"), { [THREAD] = "measured" })
    t.equal(shipping.winners(directory, "gfx1152"), {})
end)

t.test("a winner that uses scratch memory or too much shared memory on the target is left out", function(directory)
    local options = shipping.record(directory, "gfx1151-20cu", { { { n = { 1, 8 } }, SHARED } })
    for statement, cause in pairs({
        ["volatile int held[99]; held[n] = failed; failed = held[lda];"] = "spills: ",
        ["HONE_SHARED(volatile int, more, 16384); more[n] = failed; failed = more[lda];"] = "compile_error: ",
    }) do
        native.remove_tree(directory .. "/templates")
        local templates = { "--templates", t.templates(directory, faults.before_info(statement)) }
        local output = ship(directory, "potrf --targets gfx1152", options, templates)
        t.contains(output, SHARED .. " for gfx1152 is rejected: " .. cause)
        t.equal(shipping.winners(directory, "gfx1152"), {})
    end
end)

t.test("a carried winner that is left out gives way to its fallback", function(directory)
    local options = shipping.record(directory, "gfx1151-20cu", { { { n = { 1, 8 } }, SHARED, reserve = WAVE } })
    ship(directory, "potrf --targets gfx1152", options)
    t.equal(shipping.winners(directory, "gfx1152"), { [SHARED] = "carried" })
    local spill = faults.before_info("volatile int held[99]; held[n] = failed; failed = held[lda];")
    ship(scratch.path, "potrf --targets gfx1152", options, { "--templates", t.templates(directory, spill) })
    local log, kernels = choose(amd.gfx1152, 8)
    t.equal(kernels, { WAVE })
    t.contains(log, "carried: its parameters won on a related architecture")
end)

t.test("a library without a GPU's code gets it from a pack in its directory", function()
    ship(scratch.path, "potrf")
    t.hone(0, "ship potrf --no-records --pack-only --targets gfx90a,gfx1152 --out", { scratch.path .. "/dist/lib" })
    -- Another GPU's pack is never opened.
    files.write(scratch.path .. "/dist/lib/hone-gfx1152.pack", "damaged")
    local log, kernels = choose(amd.gfx90a, 2)
    t.contains(log, "/dist/lib/hone-gfx90a.pack\n")
    t.equal(kernels, { "potrf_s_global_threads128" })
end)

t.test("the bytes depend on neither the order of the targets nor the directories", function(directory)
    local options = shipping.record(directory, "gfx1151-20cu", { { { n = { 1, 6 } }, WAVE } })
    ship(directory .. "/first", "potrf --targets gfx90a,gfx1152", options)
    local words = t.command("ship potrf --targets gfx1152,gfx90a --cache cold --out second/dist", options)
    t.run(0, lists.extend({ "env", "-C", directory, "TMPDIR=" .. directory }, words))
    t.run(0, { "diff", "-r", directory .. "/first", directory .. "/second" })
end)

t.test("a kernel that does not compile shows its error, after however many warnings", function(directory)
    local edit =
        { "blas1/givens.kc", "${kernel} {", ('#warning "of no account"\n'):rep(40) .. "${kernel} {\n    mistaken;" }
    local templates = { "--templates", t.templates(directory, edit), "--out", directory }
    t.contains(
        t.hone(1, "ship rotg --pack-only --no-records --targets gfx1152", templates),
        "undeclared identifier 'mistaken'"
    )
end)
