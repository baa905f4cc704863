-- The comparison with the vendor's libraries: its ROCm side against a stand-in on the CPU, and its figures.
local t = ...

local files = require("tuning_db.support.files")
local lists = require("generator.lists")
local native = require("native")

local here = t.source .. "/tests/bench/comparison/"
local build_program, figures = dofile(here .. "program.lua"), dofile(here .. "figures.lua")
local grids, measure = dofile(here .. "grids.lua"), dofile(here .. "measure.lua")
local samples = dofile(t.source .. "/tests/workload/samples.lua")

local SMALL_LIMITS = { copy_bytes = 1 << 16, product_order = 32, flush_bytes = 64 }
local VECTOR_ROUTINES = lists.words("asum nrm2 dot iamax rot")

local shipped, scratch = os.getenv("HONE_SHIPPED"), files.scratch()

local function program()
    local path = scratch.path .. "/measure"
    return native.file_kind(path) and path or build_program("hip", shipped, path) or path
end

local function measured(groups, setup)
    local on_host = { program = program(), device = "host", progress = function() end }
    return measure(lists.merge(SMALL_LIMITS, { groups = groups }), lists.merge(on_host, setup or {}))
end

local function shrunk(point)
    local n = math.min(point.n, point.density and 45 or 9)
    local stays_square = point.m == point.n and lists.has({ "getrf", "geqrf", "orgqr", "gesvd" }, point.routine)
    return lists.merge(point, {
        n = n,
        m = point.m and (stays_square and n or 37),
        k = point.k and ((stays_square or point.routine == "orgqr") and n or 11),
        lda = point.lda and n + 2,
        batch = point.batch and math.min(point.batch, point.routine == "potrf" and 63 or 3),
        nrhs = point.nrhs and math.min(point.nrhs, 3),
        density = point.density and 0.3,
    })
end

-- The real groups, with one small point for each kind of call.
local function small_groups()
    local seen = {}
    return lists.map(grids.groups, function(group)
        local points = lists.map(lists.map(group.points, shrunk), function(point)
            local kind = figures.describe(lists.merge(point, { n = 0, batch = 0 }))
            local is_new = not seen[kind]
            seen[kind] = true
            return is_new and point
        end)
        return lists.merge(group, { points = points })
    end)
end

t.test("every kind of point is checked and timed, with the peer where it has the call", function()
    local groups = small_groups()
    local run = measured(groups, { beside = shipped .. "/packs" })
    t.equal(run.failures, nil)
    t.equal(run.card, "A stand-in on the CPU")
    t.equal(#run.points, #figures.all_points(groups))
    for _, point in ipairs(figures.all_points(figures.of(run, groups))) do
        local is_batch_of_vectors = point.form and point.form ~= "plain" and lists.has(VECTOR_ROUTINES, point.routine)
        local lacks_format = (point.format or ""):find("ell") or point.format == "coo_aos"
        local lacks_peer = is_batch_of_vectors or lacks_format or point.routine == "orgqr"
        t.equal({ point, point.ratio == nil }, { point, not not lacks_peer })
        assert(point.share > 0 and point.gain > 0 and point.lead > 0, figures.describe(point))
        assert(point.hone_provenance ~= "forced" and point.hone_variant:find(point.routine, 1, true))
    end
end)

-- The program with a fault of the stand-in switched on.
local function faulty_program(directory, variable)
    local path = directory .. "/faulty"
    files.write(path, ('#!/bin/sh\n%s=1 exec "%s" "$@"\n'):format(variable, program()))
    t.run(0, { "chmod", "+x", path })
    return path
end

t.test("a result that is 0.2% off gets no time, and the other groups are still measured", function(directory)
    local faulty = faulty_program(directory, "STAND_IN_FAULT")
    local points = {
        { routine = "potrf", type = "c", form = "pointers", n = 9, batch = 70 },
        { routine = "potrs", form = "pointers", n = 9, batch = 70 },
        { routine = "getrf", m = 9, n = 9 },
        { routine = "getrf", form = "pointers", m = 9, n = 9, batch = 70 },
        { routine = "gesv", form = "pointers", n = 9, batch = 70 },
        { routine = "inverse", form = "pointers", n = 9, batch = 70 },
        { routine = "geqrf", form = "pointers", m = 20, n = 9, batch = 70 },
        { routine = "syev", form = "strided", n = 9, batch = 70 },
        { routine = "syev", type = "d", form = "strided", n = 9, batch = 70 },
        { routine = "gesvd", form = "strided", m = 20, n = 9, batch = 70 },
        { routine = "gemm", type = "h", trans_a = 1, m = 9, n = 4, k = 7 },
        { routine = "gemm", form = "strided", m = 9, n = 4, k = 7, batch = 3 },
        { routine = "trsm", form = "pointers", m = 9, n = 4, batch = 70 },
        { routine = "dense2sparse", m = 20, n = 30, density = 0.3 },
        { routine = "sparse2dense", m = 20, n = 30, density = 0.3 },
    }
    for _, routine in ipairs(lists.words("potrf potrs sytrf sytrs getrs asum nrm2 dot iamax rot")) do
        points[#points + 1] = { routine = routine, type = "d", n = 20 }
    end
    local groups = lists.map(points, function(point)
        return { name = figures.describe(point), points = { point, point } }
    end)
    table.insert(groups, { name = "no peer", points = { { routine = "asum", form = "strided", n = 9, batch = 2 } } })
    local run = measured(groups, { program = faulty })
    t.equal(lists.pluck(run.points, "group"), { "no peer" })
    t.equal(#run.failures, #points)
    for _, failure in ipairs(run.failures) do
        local culprit = failure.routine == "syev" and failure.type == "d" and "second_peer" or "peer"
        t.equal(failure.cause:match("(%S+): the check of the result failed"), culprit)
    end
end)

t.test("hone's result is checked where there is no peer", function(directory)
    local groups = { { name = "Q", points = { { routine = "orgqr", form = "pointers", m = 9, n = 7, k = 7 } } } }
    t.equal(measured(groups).failures, nil)
    local run = measured(groups, { program = faulty_program(directory, "STAND_IN_SPOILS_DOWNLOADS") })
    t.contains(run.failures[1].cause, "hone: the check of the result failed")
end)

t.test("the untuned shapes are a workload of two hundred, and none is a standard shape", function(directory)
    local reading = samples.read(directory, dofile(here .. "tables.lua").workload(grids.untuned))
    t.equal(reading.causes, {})
    t.equal(#lists.keys(reading.counts), 200)
    local batches = lists.pluck(grids.untuned, "batch")
    t.equal({ math.min(table.unpack(batches)), math.max(table.unpack(batches)) }, { 1, 1000000 })
    local function key_of(routine, shape)
        return ("%s %d %d %d"):format(routine, shape.m or 0, shape.n or 0, shape.batch or 1)
    end
    local untuned = {}
    for _, point in ipairs(grids.untuned) do
        assert(point.n % 2 == 1, figures.describe(point))
        untuned[key_of(point.routine, point)] = true
    end
    for _, family in ipairs(require("tuning_db.families")) do
        for _, tuning in ipairs(family.shapes({ backend = "cuda", units = 132, wave = 32 })) do
            local standard = key_of(family.routine, tuning.shape)
            assert(not untuned[standard], standard)
        end
    end
end)

t.test("one command measures a shipped library, and writes the tables, the plot and every point", function(directory)
    local small, find_device = lists.merge(grids, SMALL_LIMITS, { groups = small_groups() }), native.find_device
    local function with_small_grids(path)
        return path:find("grids.lua$") and small or dofile(path)
    end
    local compare = loadfile(here .. "main.lua", "t", setmetatable({ dofile = with_small_grids }, { __index = _G }))()
    native.find_device = function()
        return { name = "host", backend = "hip" }
    end
    local code = compare("--library", shipped, "--out", directory, "--only", "one SY", "--beside", shipped .. "/packs")
    native.find_device = find_device
    t.equal(code, 0)
    local markdown = files.read(directory .. "/comparison.md")
    t.contains(markdown, "A stand-in on the CPU, beside rocBLAS 0.0")
    t.contains(markdown, "| One sytrs | 4 |")
    t.contains(markdown, "| The other pack's time over the library's |")
    t.equal(#files.lines(files.read(directory .. "/comparison.csv")), 7)
    t.equal(#native.decode(files.read(directory .. "/comparison.json")).points, 6)
    t.contains(files.read(directory .. "/comparison.svg"), ">One sytrf<")
end)

local function main(code, ...)
    return t.run(code, { os.getenv("HONE_RUNNER"), here .. "main.lua", ... })
end

-- Every point takes 100 microseconds, its baseline 300, and its peer what `peer_us` gives.
local function write_run(path, group_name, peer_us, more)
    local group = lists.find(grids.groups, "name", group_name)
    local points = lists.map(group.points, function(point)
        return lists.merge(point, { group = group_name, hone_us = 100, baseline_us = 300, peer_us = peer_us(point) })
    end)
    local limits = { launch_us = 4, bytes_per_us = 1e15, float_flops_per_us = 1e15, double_flops_per_us = 1e15 }
    local run = { card = "A card", peer = "a peer", limits = limits, points = points }
    files.write(path, native.encode(lists.merge(run, more or {})))
end

t.test("the page gets the means, whether a goal is met, and the losses", function(directory)
    local run, page, group = directory .. "/run.json", directory .. "/page.md", "Batched potrf, lower, pointers"
    files.write(page, "before\n<!-- comparison -->\nold\n<!-- end of comparison -->\nafter\n")
    local function published(peer_us)
        write_run(run, group, peer_us)
        main(0, "--from", run, "--out", directory .. "/out", "--page", page)
        return files.read(page)
    end
    local text = published(function(point)
        return point.type == "s" and 400 or 2500
    end)
    t.contains(text, group .. " | 12 | 10.0 (4.00) | 4.0% (4.0%) | 3.00 (3.00) | 8.5x; each 4x | yes |")
    local under_floor = "Apart from one large gemm, potrf or getrf, it is under 0.95x on 0."
    t.contains(text, "0.5 µs on 0.\n" .. under_floor .. "\n<!-- end of")
    t.contains(text, "<!-- end of comparison -->\nafter\n")
    text = published(function(point)
        return point.type == "d" and point.n == 50 and 80 or 2500
    end)
    t.contains(text, "(0.80) | 4.0% (4.0%) | 3.00 (3.00) | 8.5x; each 4x | **no** |")
    t.contains(text, "it is under 0.95x on 1.")
    t.contains(text, "| potrf d, pointers, lower, n = 50, batch = 10000 | 80.0 | 100 | 0.80 | 4.0% |")
    t.equal(text:match("^before\n<!%-%- comparison %-%->\nA card") ~= nil, true)
    local picture = files.read(directory .. "/comparison.svg")
    t.equal({ select(2, picture:gsub("<circle", "")), (select(2, picture:gsub("#d1242f", ""))) }, { 36, 1 })
    t.equal(#files.lines(files.read(directory .. "/comparison.csv")), 13)
end)

-- The tables of a run of some groups, in which every peer is slow enough and hone takes what `hone_us` gives.
local function tables_of(directory, card, names, hone_us, ...)
    local points = {}
    for _, name in ipairs(names) do
        for _, point in ipairs(lists.find(grids.groups, "name", name).points) do
            points[#points + 1] = lists.merge(point, { group = name, hone_us = hone_us(point), peer_us = 1e9 })
        end
    end
    write_run(directory .. "/run.json", names[1], function() end, { card = card, points = points })
    return main(0, "--from", directory .. "/run.json", "--out", directory, ...)
end

local function always(value)
    return function()
        return value
    end
end

t.test("a quoted time is a ceiling only on the card that it is from", function(directory)
    local function tables_on(card, smallest_us)
        return tables_of(directory, card, { "QR: geqrf, n = 8 to 128" }, function(point)
            return point.type == "d" and point.n == 8 and smallest_us or point.n == 50 and 1e6 or 20
        end)
    end
    t.contains(tables_on("NVIDIA H100 80GB HBM3", 46), "cuSolverDx | yes |")
    local missed = tables_on("NVIDIA H100 80GB HBM3", 47)
    t.contains(missed, "cuSolverDx | **no** |")
    t.contains(missed, "| geqrf d, pointers, m = 8, n = 8, batch = 100000 | 46.2 | 47.0 | 0.98 |")
    t.contains(tables_on("NVIDIA H200", 47), "cuSolverDx | yes |")
end)

t.test("a goal of quoted times alone is not judged on another card", function(directory)
    local names = { "Batched gesvd, n = 64 and 128" }
    t.contains(tables_of(directory, "NVIDIA H100 80GB HBM3", names, always(1590)), "MAGMA | yes |")
    t.contains(tables_of(directory, "NVIDIA H100 80GB HBM3", names, always(1591)), "MAGMA | **no** |")
    t.contains(tables_of(directory, "NVIDIA H200", names, always(1590)), "MAGMA | |")
end)

t.test("orgqr is held to geqrf's time at the same point, and is not judged without it", function(directory)
    local geqrf, orgqr = "QR: geqrf, n = 8 to 128", "QR: orgqr, n = 8 to 128"
    local function tables_with(names, factor)
        return tables_of(directory, "A card", names, function(point)
            local geqrf_us = point.n * (point.type == "d" and 1 or 2)
            local is_varied = point.type == "d" and point.n == 50
            return geqrf_us * (point.routine == "geqrf" and 1 or is_varied and factor or 1.5)
        end)
    end
    t.contains(tables_with({ geqrf, orgqr }, 1.5), "geqrf's time | yes |")
    t.contains(tables_with({ geqrf, orgqr }, 1.6), "geqrf's time | **no** |")
    t.contains(tables_with({ orgqr }, 1), "geqrf's time | |")
end)

t.test("--only takes the groups that match any of several texts", function(directory)
    local all = lists.pluck(grids.groups, "name")
    local text = tables_of(directory, "A card", all, always(1), "--only", "LU:|QR:")
    local shown = lists.filter(all, function(name)
        return text:find("| " .. name .. " |", 1, true)
    end)
    t.equal({ #shown, shown[1], shown[#shown] }, { 11, "LU: getrf, n = 8 to 128", "QR: geqrf, 1,024 x 32" })
end)

t.test("a goal for the share of the limit is of the mean", function()
    local group = lists.find(grids.groups, "name", "Batched gemm")
    local function meets_goal(launch_us)
        local limits = {
            launch_us = launch_us,
            bytes_per_us = 1e15,
            float_flops_per_us = 1e15,
            double_flops_per_us = 1e15,
        }
        local points = lists.map(group.points, function(point)
            return lists.merge(point, { group = group.name, hone_us = 100, peer_us = 100 })
        end)
        return figures.of({ points = points, limits = limits }, { group })[1].meets_goal
    end
    t.equal({ meets_goal(74), meets_goal(76) }, { false, true })
end)

t.test("a copy's speed counts the bytes that it reads and those that it writes", function(directory)
    local timer = directory .. "/timer"
    files.write(timer, "#!/bin/sh\nprintf '@\\tcard=A card\\n'\nprintf '@\\tpeer_us=%s\\n' 2 4 8 16\n")
    t.run(0, { "chmod", "+x", timer })
    t.equal(
        measured({}, { program = timer }).limits,
        { launch_us = 2, bytes_per_us = 32768.0, float_flops_per_us = 8192.0, double_flops_per_us = 4096.0 }
    )
end)

t.test("the peer's time is that of its faster routine, and a loop's is scaled to the whole batch", function(directory)
    local timer, lines = directory .. "/timer", {
        "peer_us=30\\tsecond_peer_us=20",
        "peer_us=10\\tsecond_peer_us=20",
        "peer_us=64\\tpeer_items=32",
    }
    local limits = "printf '@\\tcard=A card\\n'\nprintf '@\\tpeer_us=%s\\n' 2 4 8 16\n"
    files.write(timer, ("#!/bin/sh\n%sprintf '@\\t%s\\n'\n"):format(limits, table.concat(lines, "\\n@\\t")))
    t.run(0, { "chmod", "+x", timer })
    local point = { routine = "syev", n = 9, batch = 500 }
    local run = measured({ { name = "three", points = { point, point, point } } }, { program = timer })
    t.equal(lists.pluck(run.points, "peer_us"), { 20, 10, 1000.0 })
end)

t.test("the limit is that of the bytes, the operations or a launch, whichever is longest", function()
    local point = { group = "one", routine = "potrf", type = "d", n = 10, batch = 100, hone_us = 1000 }
    local function limit(bytes_per_us, flops_per_us)
        local limits = { launch_us = 4, bytes_per_us = bytes_per_us, double_flops_per_us = flops_per_us }
        local groups = { { name = "one", points = { point } } }
        return figures.of({ points = { point }, limits = limits }, groups)[1].points[1].limit_us
    end
    t.equal({ limit(100, 1e9), limit(1e9, 100), limit(1e9, 1e9) }, { 884.0, 385.0, 4 })
end)

t.test("an incomplete run is reported, and not published", function(directory)
    local run, page = directory .. "/run.json", directory .. "/page.md"
    local marks = "<!-- comparison -->\n<!-- end of comparison -->\n"
    files.write(page, marks)
    write_run(run, "One potrf", function() end, {
        failures = { { group = "One sytrf", routine = "sytrf", type = "d", n = 64, cause = "it broke" } },
    })
    local output = main(1, "--from", run, "--out", directory .. "/out", "--page", page)
    t.contains(output, "**One sytrf is incomplete.** sytrf d, n = 64: it broke")
    t.equal(files.read(page), marks)
end)

t.test("wrong usage, the lack of a GPU and a wrong tree are named", function(directory)
    t.contains(main(2, "--out", directory), "one of --hone, --library and --from")
    t.contains(main(2, "--out", directory, "--library", shipped, "--only", "fft"), "no group's name contains 'fft'")
    local on_host = { "env", "HONE_DEVICE=host", os.getenv("HONE_RUNNER"), here .. "main.lua" }
    t.contains(t.run(1, lists.extend(on_host, { "--out", directory, "--library", shipped })), "needs a GPU")
    t.contains(select(2, pcall(build_program, "hip", directory, "x")).message, "no tree of `hone ship`")
end)
