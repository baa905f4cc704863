-- A library with kernels that pass the gate where it is shipped, and are wrong where it is used.
local t = ...

local families = require("tuning_db.families")
local files = require("tuning_db.support.files")
local lists = require("generator.lists")
local native = require("native")
local shipping = assert(loadfile(t.source .. "/tests/support/shipping.lua"))(t)

-- Each variant, its template, and a statement that spoils its output once its last thread has ended.
local OFF, TILE = "((real *)%s)[0] *= 1.002f", "tile_kibibytes8_in_flight4_streaming0_threads128"
local FLIPPED = "((unsigned *)%%s)[%d] ^= 1 << 20"
local PLANTS = {
    { "potrf_s_shared_size56_threads64", "potrf/block.kc", OFF, "a" },
    { "potrf_d_shared_size56_threads64", "potrf/block.kc", "*(int *)%s = 7", "info" },
    { "potrs_c_block_panel16_sides1_threads64", "solver/solve_block.kc", OFF, "b" },
    { "sytrf_z_shared_size64_threads64", "sytrf/shared.kc", OFF, "a" },
    { "sytrf_s_shared_size64_threads64", "sytrf/shared.kc", "*(i64 *)%s = 1 << 20", "ipiv" },
    { "sytrs_d_block_panel16_sides1_threads64", "solver/solve_block.kc", '*(real *)%s = __builtin_nan("")', "b" },
    { "asum_c_block_packs2_streaming0_threads64", "blas1/reduce.kc", OFF, "result" },
    { "nrm2_s_block_packs2_streaming0_threads64", "blas1/reduce.kc", OFF, "result" },
    { "dotc_z_block_packs2_streaming0_threads64", "blas1/reduce.kc", OFF, "result" },
    { "iamax_d_block_packs2_streaming0_threads64", "blas1/reduce.kc", "*(i64 *)%s ^= 1", "result" },
    { "rot_s_split_packs2_streaming0_threads64", "blas1/rotate.kc", OFF, "y" },
    { "rotg_d_thread_threads64", "blas1/givens.kc", OFF, "c" },
    { "sparse2dense_s_" .. TILE, "sparse2dense/tiles.kc", FLIPPED:format(0), "dense" },
    { "sparse2dense_d_" .. TILE, "sparse2dense/tiles.kc", FLIPPED:format(3), "dense" },
    { "dense2sparse_s_marks_marking_bytes32_in_flight4_threads64", "dense2sparse/entries.kc", OFF, "values" },
}

local WRAPPER = [[
%% if kernel:find("NAME_", 1, true) then
char *getenv(const char *name);
#define ${kernel:match("NAME[%%w_]*")}(...) ${kernel:match("NAME[%%w_]*")}(__VA_ARGS__); \
    if (getenv("PLANTED") && hone_block() == hone_blocks() - 1 && hone_thread() == ${threads} - 1) %s
%% end
]]

-- Not a test's own directory, whose name LD_LIBRARY_PATH cannot hold.
local scratch = files.scratch()
local library = scratch.path .. "/dist/lib/libhone.so"

local function position_of(routine, name)
    for i, argument in ipairs(lists.find(families, "routine", routine).arguments) do
        if argument.name == name then
            return i - 1
        end
    end
end

local function ship_once()
    if native.file_kind(library) then
        return
    end
    local templates, contests, routines = t.templates(scratch.path), {}, {}
    for i, plant in ipairs(PLANTS) do
        local name, path = plant[1], templates .. "/" .. plant[2]
        routines[i] = name:match("^%w+")
        local operand = ("arguments[%d].pointer"):format(position_of(routines[i], plant[4]))
        files.write(path, files.read(path) .. WRAPPER:format(plant[3]:format(operand)):gsub("NAME", name))
        contests[i] = { routines[i] == "rotg" and { batch = { 1, 9 } } or { n = { 1, 56 } }, name, stale = true }
    end
    local options = lists.extend(shipping.record(scratch.path, "host", contests), { "--templates", templates })
    t.hone(0, "ship", lists.unique(routines), options, { "--out", scratch.path .. "/dist" })
    t.equal(#lists.keys(shipping.winners(scratch.path, "host")), #PLANTS)
end

local function verify(code, directory, is_planted, ...)
    ship_once()
    local words = { "env", "-C", directory, "HONE_DEVICE=host", is_planted and "PLANTED=1" or nil }
    return t.run(code, lists.extend(words, t.command("verify", ...)))
end

t.test("the verify mode returns the baseline's result for each wrong variant, and bans it", function()
    ship_once()
    local words = { "env", "LD_LIBRARY_PATH=" .. scratch.path .. "/dist/lib", "HONE_DEVICE=host", "PLANTED=1" }
    local output = t.run(0, lists.extend(words, { os.getenv("HONE_PLANTED_CALLS") }))
    for _, plant in ipairs(PLANTS) do
        t.contains(output, "the result of " .. plant[1])
    end
end)

t.test("HONE_CHECK_NUMERICS=verify rescues a program that is not changed", function()
    ship_once()
    t.contains(t.run(1, shipping.example(scratch.path, "PLANTED=1")), "199 of 200 factors")
    local output = shipping.run_example(scratch.path, "PLANTED=1", "HONE_CHECK_NUMERICS=verify")
    t.contains(output, "fails its check at item 0; the baseline's is returned, and the variant is no longer used")
    t.contains(output, "200 of 200 factors of size 50 are right, on host, by potrf_s_global_threads128 (baseline)")
end)

t.test("hone verify passes a sound library without a compiler, and finds every planted kernel", function(directory)
    ship_once()
    local words = { "env", "-C", directory, "HONE_DEVICE=host", "PATH=" }
    local sound = t.run(
        0,
        lists.extend(words, t.command("verify rotg sparse2dense --type s --library", { scratch.path .. "/dist" }))
    )
    assert(sound:find("3 of 3 kernels of libhone [%d.]+%+%x+ passed on host .*; 3 got the full gate"), sound)
    local output = verify(1, directory, true, "--budget 0.1s --library", { library })
    for _, plant in ipairs(PLANTS) do
        assert(output:find(plant[1] .. " %(%x+, carried%): "), plant[1] .. " was not found in " .. output)
    end
    local passed, total = output:match("(%d+) of (%d+) kernels")
    t.equal(tonumber(total) - tonumber(passed), #PLANTS)
end)

t.test("the light check runs every kernel, and its report replays", function(directory)
    local output = verify(1, directory, true, "--light --library", { library })
    local passed, total = output:match("(%d+) of (%d+) kernels")
    t.equal(tonumber(total) - tonumber(passed), #PLANTS)
    t.contains(output, "grid of 2")
    t.contains(verify(1, directory, true, "--replay hone-verify.json"), "grid of 2")
    t.contains(verify(0, directory, false, "--light --library", { library }), ("%d of %d kernels"):format(total, total))
    t.contains(verify(2, directory, false, "--light -n 8 --library", { library }), "does not go with --light")
end)

t.test("a report of one shape has what a bug needs, and its replay fails alike", function(directory)
    local name, shape = PLANTS[1][1], "potrf --type s --seed 77 --shape n=50,lda=53,batch=3,upper=1"
    local output = verify(1, directory, true, shape, "--library", { library })
    local report = native.decode(files.read(directory .. "/hone-verify.json"))
    local check = report.checks[1]
    t.equal({ report.version, report.seed }, { select(2, shipping.manifest(scratch.path, "host")).version, 77 })
    t.equal({ #report.checks, check.name, check.shape }, { 1, name, { n = 50, lda = 53, batch = 3, upper = 1 } })
    t.equal(check.variant, lists.find(shipping.manifest(scratch.path, "host").kernels, "name", name).variant)
    assert(report.device.model and report.device.driver_version)
    t.contains(check.detail, "input dominant")
    t.contains(output, check.detail)

    local path = directory .. "/hone-verify.json"
    files.write(path, "\u{FEFF}" .. files.read(path):gsub("\n", "\r\n"))
    t.contains(verify(1, directory, true, "--replay hone-verify.json"), check.detail)
    local errors = lists.map({ "", "--seed 77", "--seed 78" }, function(seed)
        t.contains(verify(0, directory, false, "--replay hone-verify.json --out again.json", seed), "1 of 1 kernels")
        return native.decode(files.read(directory .. "/again.json")).checks[1].error
    end)
    assert(errors[1] == errors[2] and errors[2] ~= errors[3])
    t.contains(verify(0, directory, true, "potrf --type s --shape n=57 --library", { library }), "potrf_s_global")
end)

t.test("a replay runs only what failed, and says when the library is another", function(directory)
    verify(1, directory, true, "rotg --out first.json --library", { library })
    t.edit(directory .. "/first.json", '"version": "' .. native.version, '"version": "9' .. native.version)
    local output = verify(1, directory, true, "--replay first.json")
    t.contains(output, "0 of 1 kernels")
    t.contains(output, "the report's library was 9" .. native.version)
end)

t.test("what is no library, no report or no call is refused with its cause", function(directory)
    files.write(directory .. "/notes", "{}")
    t.contains(verify(1, directory, false, "--library notes"), "is neither a hone pack nor a library")
    t.contains(verify(1, directory, false, "--replay notes"), "notes is not a report of `hone verify --library`")
    t.contains(verify(1, directory, false, "rotm --library", { library }), "has no such kernel for host")
    t.contains(verify(2, directory, false, "potrf --shape n=9,lda=8 --library", { library }), "lda must be at least 9")
    t.contains(verify(2, directory, false, "potrf -n 3 --batch 0 --library", { library }), "batch is 0")
    files.write(directory .. "/cut.so", files.read(library):match("^.-HONE_LINKED_PACK%d") .. ".1.0+0")
    t.contains(verify(1, directory, false, "--library cut.so"), "is neither a hone pack nor a library")
    assert(not native.file_kind(directory .. "/hone-verify.json"))
end)
