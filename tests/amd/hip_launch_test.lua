-- What a library hands to HIP, against what its code objects expect.
local t = ...

local Builder = require("tuning_db.compile.builder")
local amd = assert(loadfile(t.source .. "/tests/amd/support.lua"))(t)
local files = require("tuning_db.support.files")
local library = require("tuning_db.ship.library")
local lists = require("generator.lists")
local pack = require("tuning_db.compile.pack")
local targets = require("generator.targets")
local tasks = require("tuning_db.support.tasks")

local GPUS = { amd.gfx90a, amd.gfx1152 }
local FUNCTIONS = { s = "spotrf_strided_batched", z = "zpotrf_batched" }

-- No two values are alike, and those that may need more than 32 bits do.
local CALL = {
    type = "s",
    upper = 1,
    n = 3,
    a = 0x7a0000001000,
    lda = 0x100000005,
    stride = -0x500000007,
    info = 0x7b0000002000,
    batch = 1001,
    stream = 0x7c0000003000,
}

-- Not in a test's own directory, whose name LD_LIBRARY_PATH cannot hold.
local libraries = files.scratch()

local shipped
local function shipped_library()
    if not shipped then
        local words = t.command("ship potrf asum dot rot rotm --no-records --targets gfx90a,gfx1152 --out shipped")
        t.run(0, lists.extend({ "env", "-C", libraries.path }, words))
        shipped = libraries.path .. "/shipped"
    end
    return shipped
end

-- `hone ship` takes only winners, and nothing wins on the double. These are its last steps, for any variants.
local function library_of(variants)
    local builder <close> = Builder.new({})
    local kernels = {}
    tasks.run(1, function()
        kernels = lists.map(variants, function(variant)
            return assert(builder:kernel(variant))
        end)
    end)
    local decisions = { units = 0, rules = { { kernel = kernels[1], provenance = "baseline", covers = {} } } }
    local packs = { { architecture = variants[1].target.name, bytes = pack.write(kernels, { decisions }) } }
    local linked = library.link(builder:compiler(targets.host).command[1], packs)
    local directory = libraries.path .. "/" .. variants[1].target.name
    library.install(directory, linked, {})
    return directory
end

local function call_potrf(gpu, directory, code, library_directory, call, variables)
    local words = { os.getenv("HONE_CALL_POTRF"), FUNCTIONS[call.type] }
    for _, name in ipairs({ "upper", "n", "a", "lda", "stride", "info", "batch", "stream" }) do
        words[#words + 1] = tostring(call[name])
    end
    local path = { LD_LIBRARY_PATH = library_directory .. "/lib" }
    return amd.run_on(gpu, directory, code, words, lists.merge(path, variables or {}))
end

-- Reads the launch's bytes as the kernel would, by the code object's own layout.
local function expect_arguments(launch, layout, call)
    local is_batched, received = FUNCTIONS[call.type] == "zpotrf_batched", {}
    for i, argument in ipairs(layout) do
        received[i] = { argument.kind, (string.unpack("<i" .. argument.size, launch.arguments, argument.offset + 1)) }
    end
    t.equal(received, {
        { "by_value", call.upper },
        { "by_value", call.n },
        { "global_buffer", call.a },
        { "by_value", call.lda },
        { "by_value", is_batched and 0 or call.stride },
        { "global_buffer", call.info },
        { "by_value", call.batch },
        { "by_value", is_batched and 1 or 0 },
        launch.kernel:find("_right_") and { "by_value", call.step or 0 } or nil,
    })
    t.equal(#launch.arguments, layout[#layout].offset + layout[#layout].size)
end

local function expect_launch(launches, gpu, variant, built, call)
    t.equal(lists.pluck(launches, "kernel"), { variant.name })
    local launch, object = launches[1], amd.read_object(launches[1].object)
    assert(files.read(launch.object) == files.read(built), "HIP got another image than `hone build` writes")
    t.equal({ object.kernel, object.architecture, object.wave }, { launch.kernel, gpu.name, gpu.wave })
    t.equal(launch.block, object.threads .. ",1,1")
    t.equal(launch.grid, math.ceil(call.batch / variant.items_per_block) .. ",1,1")
    t.equal({ launch.shared_bytes, launch.stream }, { 0, call.stream })
    expect_arguments(launch, object.arguments, call)
end

t.test("a shipped library launches the code of the GPU that it finds", function(directory)
    for _, gpu in ipairs(GPUS) do
        local baseline = amd.variant(gpu.name, "s", "global")
        local built = amd.build(directory, { baseline })[baseline.name]
        expect_launch(call_potrf(gpu, directory, 0, shipped_library(), CALL), gpu, baseline, built, CALL)
    end
end)

t.test("every algorithm gets the block and the arguments that its code object declares", function(directory)
    for _, gpu in ipairs(GPUS) do
        local variants = amd.every_algorithm(gpu.name)
        local built, linked = amd.build(directory, variants), library_of(variants)
        for _, variant in ipairs(variants) do
            local upper = variant.serves.upper and variant.serves.upper[1]
            local call = lists.merge(CALL, { type = variant.element.name, upper = upper })
            call.n = math.max(call.n, variant.serves.n and variant.serves.n[1] or 0)
            local launches = call_potrf(gpu, directory, 0, linked, call, { HONE_VARIANT = variant.name })
            if variant.span > 0 then
                -- Three panels: two tiles below the first; then one and an update, or none, beside the diagonal's.
                t.equal(lists.pluck(launches, "grid"), { "2002,1,1", "3003,1,1", "2002,1,1" })
                for i, launch in ipairs(launches) do
                    local layout = amd.read_object(launch.object).arguments
                    expect_arguments(launch, layout, lists.merge(call, { step = i - 1 }))
                end
            else
                expect_launch(launches, gpu, variant, built[variant.name], call)
            end
        end
    end
end)

t.test("a huge batch gets the largest grid that HIP accepts, and its whole count", function(directory)
    local call = lists.merge(CALL, { type = "z", batch = (1 << 40) + 1 })
    local launch = call_potrf(amd.gfx90a, directory, 0, shipped_library(), call)[1]
    local object = amd.read_object(launch.object)
    t.equal(launch.grid, ((1 << 32) - 1) // object.threads .. ",1,1")
    expect_arguments(launch, object.arguments, call)
end)

t.test("HONE_MAX_GRID limits the grid", function(directory)
    local launches = call_potrf(amd.gfx1152, directory, 0, shipped_library(), CALL, { HONE_MAX_GRID = 7 })
    t.equal(lists.pluck(launches, "grid"), { "7,1,1" })
end)

t.test("a GPU without code is told the commands that fix it, and does not get the host", function(directory)
    local gpu = lists.merge(amd.gfx90a, { name = "gfx942" })
    local launches, output = call_potrf(gpu, directory, 1, shipped_library(), CALL)
    t.contains(output, "no code: this library has no code for gfx942 (HIP double)")
    t.contains(output, "`hone tune --device hip:0 && hone ship --targets gfx942 --out DIR`")
    t.equal(#launches, 0)
end)

t.test("code for another wave size than the GPU reports is not launched", function(directory)
    local gpu = lists.merge(amd.gfx1152, { wave = 64 })
    local launches, output = call_potrf(gpu, directory, 1, shipped_library(), CALL)
    t.contains(output, "was built for waves of 32, but hip:0 has waves of 64")
    t.equal(#launches, 0)
end)

t.test("level 1 keeps streams and graphs apart, and checks pointers", function(directory)
    local path = { LD_LIBRARY_PATH = shipped_library() .. "/lib" }
    local _, output = amd.run_on(amd.gfx90a, directory, 0, { os.getenv("HONE_HIP_QUEUES") }, path)
    t.contains(output, "[  PASSED  ]")
end)
