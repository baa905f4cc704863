-- T1 files as families.
local t = ...

local files = require("tuning_db.support.files")
local lists = require("generator.lists")
local native = require("native")
local origins = require("tuning_db.families.origins")
local own = assert(loadfile(t.source .. "/tests/own/support.lua"))(t)
local reader = require("generator.families")
local space = require("generator.space")
local support = assert(loadfile(t.source .. "/tests/parameters/support.lua"))(t)
local targets = require("generator.targets")
local translate = require("tuning_db.families.t1")

local BASELINE = "blend_s_t1_block_size_x32_tile1_sum_float_loop_unroll_factor_k0_flaw0"
local TILED = "blend_s_t1_block_size_x16_tile2_sum_float_loop_unroll_factor_k0_flaw0"
local FLAWED = "blend_s_t1_block_size_x32_tile1_sum_float_loop_unroll_factor_k0_flaw1"

-- Copies the family, with edits of its T1 file, each {old, new}.
local function copy(directory, ...)
    own.copy(directory, "tests/parameters/blend")
    for _, edit in ipairs({ ... }) do
        t.edit(directory .. "/blend.json", edit[1], edit[2])
    end
    return directory .. "/blend.json"
end

-- The family as a file would return it, the notes, and its variants.
local function read(directory, ...)
    local path = copy(directory, ...)
    local origin, notes = translate(origins.on_disk(), path)
    local family = reader.read(origin, path, function() end)
    return origin.modules[path], table.concat(notes, "\n"), space.variants(family, "s", assert(targets.find("gfx90a")))
end

t.test("its parameters, conditions, defaults and arguments are the family's", function(directory)
    local fields, notes, variants = read(directory)
    local algorithm = fields.algorithms[1]
    t.equal(notes, "")
    t.equal(lists.pluck(variants, "name"), { TILED, FLAWED, BASELINE })
    t.equal(space.baseline(variants).name, BASELINE)
    t.equal(lists.pluck(fields.arguments, "name"), lists.words("size_x size_y image input weights gain"))
    t.equal(lists.pluck(fields.arguments, "rows"), { 350, 364, 3 })
    t.equal(lists.pluck(fields.arguments, "range"), { { 0, 2.0 }, { 0, 1 }, { 0.25, 0.25 } })
    t.equal(algorithm.takes, { "image", "input", "weights", "gain", { value = 7, type = "int" } })
    t.equal({ algorithm.flags, algorithm.constants }, { { "-O2" }, { weights = "weights" } })
    t.equal(algorithm.defines(variants[1].parameters), { WIDTH = "50", block_size_y = 2 })
end)

t.test("the grid follows Kernel Tuner's divisors, or else the GlobalSize in threads or in blocks", function(directory)
    local function grid(...)
        return { read(directory, ...).algorithms[1].grid({ block_size_x = 16, tile = 3 }) }
    end
    local standard = { '"GridDivX": ["block_size_x", "tile"],', "" }
    t.equal(grid({ "50 / tile", "1" }), { 2, 4, 1 })
    t.equal(grid(standard, { "50 / tile", "100 / tile" }), { 3, 4, 1 })
    t.equal(grid(standard, { '"OpenCL"', '"CUDA"' }), { 17, 7, 1 })
end)

t.test("a Symbol is not passed, Local memory is dynamic, and vectors are arrays of their parts", function(directory)
    local fields = read(
        directory,
        {
            '"Name": "weights", "Type": "float", "MemoryType": "Vector"',
            '"Name": "weights", "Type": "float", "MemoryType": "Symbol"',
        },
        { '"Name": "input", "Type": "float"', '"Name": "const", "Type": "float4"' },
        { '"Scalar", "FillValue": 7', '"Local", "Size": "block_size_x + 1"' }
    )
    local algorithm, input = fields.algorithms[1], fields.arguments[4]
    t.equal({ algorithm.takes, algorithm.constants }, { { "image", "argument2", "gain" }, { weights = "weights" } })
    t.equal({ input.type, input.rows, input.alignment }, { "float", 4 * 364, 16 })
    t.equal(algorithm.shared_bytes({ block_size_x = 16 }), 68)
end)

t.test("defaults that the conditions refuse give way to the nearest configuration", function(directory)
    local _, notes, variants = read(directory, { '"Default": 1', '"Default": 2' })
    t.equal(space.baseline(variants).name, TILED)
    t.contains(notes, "blend.json:3: the defaults are no allowed configuration, so the baseline has block_size_x=16")
end)

t.test("what is not used is named", function(directory)
    local _, notes = read(
        directory,
        { '"-O2"', '"-ccbin=other"' },
        { '"Name": "weights"', '"Name": "taps"' },
        { '"KernelSpecification"', '"Search": { "Name": "Random" }, "KernelSpecification"' }
    )
    t.contains(notes, "blend.json:17: the option -ccbin=other is not used")
    t.contains(
        notes,
        "blend.json:31: Arguments[2].MemType is not used: the kernel's file has no __constant__ called taps"
    )
    t.contains(notes, "blend.json:15: Search is not used")
end)

t.test("what cannot be used is refused with its line", function(directory)
    for _, case in ipairs({
        { '"CUDA"', '"OpenCL"', '16: Language is "OpenCL"; expected one of CUDA, HIP' },
        { '"blend.cu"', '"gone.cu"', "19: there is no file" },
        { '"KernelName": "blend_kernel",', "", "15: KernelName is missing; expected text" },
        { '"[1, 2]"', '"[1, 2.5]"', "5: TuningParameters[1].Values has 2.5, which is no int" },
        { '"Name": "tile"', '"Name": "tile 2"', '5: TuningParameters[1].Name is "tile 2"; expected a name' },
        { '"loop_unroll_factor_k"', '"SUM"', "7: the name SUM is taken" },
        { "tile == 1 or", "tiles == 1 or", "12: Conditions[1].Expression cannot be read: tiles is not known" },
        { "<= 32", "<= 16", "10: no configuration was found that meets the Conditions" },
        { '"Y": "2"', '"Y": "tile - 1"', "20: in LocalSize.Y, at tile = 1: expected a whole number from 1, not 0" },
        { "max(tile)", "tile", "29: in Arguments[1].Size: expected a number, not a list" },
        {
            '"FillType": "Constant"',
            '"FillType": "Script"',
            "31: Arguments[2].FillType is Script, but hone runs no code",
        },
        { '"ReadWrite"', '"ReadOnly"', "25: no Vector is WriteOnly or ReadWrite" },
        { '"Arguments": [', '"Arguments": [3,', "25: Arguments[0] is 3; expected an object" },
        { '"Default": 32 },', '"Default": 32 }', "5: invalid JSON" },
        { '"ConfigurationSpace"', '"results"', "1: expected a T1 file" },
        {
            '"KernelSpecification"',
            '"hone": { "tolerance": 2 }, "KernelSpecification"',
            "15: the tolerance is a share",
        },
        { '"KernelSpecification"', '"hone": { "types": [] }, "KernelSpecification"', "15: hone has an unknown field" },
    }) do
        t.contains(support.failure(read, directory, case), "blend.json:" .. case[3])
    end
end)

t.test("it is checked against its baseline, tuned, and shipped", function(directory)
    local family = { "--family", copy(directory) }
    own.hone(directory, 0, "tune --device host", family)
    local statuses = {}
    for _, row in ipairs(t.query(directory .. "/hone.db", "SELECT name, status FROM results")) do
        statuses[row.name] = row.status
    end
    t.equal(statuses, { [BASELINE] = "passed", [TILED] = "passed", [FLAWED] = "inaccurate" })
    own.hone(directory, 0, "ship --sources --out shipped", family)
    t.contains(files.read(directory .. "/shipped/blend.h"), "hone_sblend(")
    t.contains(files.read(directory .. "/shipped/blend.d"), "blend.json")
    local manifest = native.decode(files.read(directory .. "/shipped/blend.manifest.json"))
    t.equal(lists.find(manifest.targets[1].kernels, "name", BASELINE).gate.status, "passed")
end)
