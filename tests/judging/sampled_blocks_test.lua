-- Sources as they are: grids that they do not loop over, and sizes that are compiled in and too large for the host.
local t = ...

local Bench = require("tuning_db.gate.bench")
local Builder = require("tuning_db.compile.builder")
local checks = require("tuning_db.gate.checks")
local judging = assert(loadfile(t.source .. "/tests/judging/support.lua"))(t)
local lists = require("generator.lists")
local sampling = require("tuning_db.gate.sampling")
local space = require("generator.space")
local targets = require("generator.targets")
local tasks = require("tuning_db.support.tasks")

-- Each thread takes long enough over its pixel that the host cannot run all 2^20 of them.
local function image(store, more)
    return lists.merge({
        sizes = '{ name = "n", type = "int", fixed = 1024 }',
        arguments = [[{ name = "x", direction = "in", dimensions = { 1025, "n" } },
            { name = "y", direction = "out", dimensions = { "n", "n" } }]],
        shape = "{}",
        block = "16, 8",
        grid = "size.n // 16, size.n // 8",
        source = ([[
__global__ void k(int, const float *x, float *y) {
    const int i = (blockIdx.y * 8 + threadIdx.y) * 1024 + blockIdx.x * 16 + threadIdx.x;
    const bool is_last = version && blockIdx.x == 63 && blockIdx.y == 127;
    float sum = 0;
    for (int j = 0; j < 256; j++)
        sum += x[i + j];
    %s
}]]):format(store),
    }, more or {})
end

local REFERENCE = [[void k_reference(int n, const float *x, float *y) {
    double sum = 0;
    for (int j = 0; j < 256; j++) sum += x[j];
    for (int i = 0; i < n * n; sum += (double)x[i + 256] - x[i], i++) y[i] = sum; }]]

local function expect(name, parts, code, ...)
    local texts = { ... }
    t.test(name, function(directory)
        local output =
            judging.hone(directory, code, "verify --target gfx1152 --variant all", judging.family(directory, parts))
        for _, text in ipairs(texts) do
            t.contains(output, text)
        end
    end)
end

expect(
    "chosen blocks are judged against the reference",
    image("y[i] = sum + is_last;", { reference = REFERENCE }),
    1,
    "n=1024 is too large for the host: only 24 of its 8192 blocks ran there, and 3072 of the 3072 numbers",
    "version1: inaccurate: n=1024, input uniform, only chosen blocks"
)

expect("or against the baseline's", image("y[i] = sum + is_last;"), 1, "version0: passed", "not the baseline's")

expect(
    "neighbours race",
    image("y[i] = sum;\nif (version && threadIdx.y == 7 && blockIdx.y < 127) y[i + 1024] = -sum;"),
    1,
    "version0: passed",
    "version1: race"
)

t.test("a kernel that loops takes several turns in a chosen block", function(directory)
    local family = judging.family(directory, {
        sizes = '{ name = "n", fixed = 1 << 21 }',
        arguments = '{ name = "y", direction = "out", rows = "n" }',
        shape = "{}",
        kernel = "float sum = 0;" .. judging.EACH .. [[ {
            sum *= ${version};
            for (int j = 0; j < 100; j++) sum += j;
            y[i] = sum; }]],
    })
    local output = judging.hone(directory, 1, "verify --target gfx1152 --variant all", family)
    t.contains(output, "version0: passed")
    t.contains(output, "grid of 21846, only chosen blocks")
end)

expect("the last block strays", image("y[i + is_last] = sum;"), 1, "version0: passed", "version1: out_of_bounds")

expect(
    "results that blocks add up together are left unjudged, and the verdict says so",
    image("atomicAdd(y + i % 1024, sum);", {
        arguments = [[{ name = "x", direction = "in", dimensions = { 1025, "n" } },
            { name = "y", direction = "inout", rows = "n" }]],
        reference = "void k_reference(int n, const float *x, float *y) {}",
        more = "unordered = true",
    }),
    0,
    "their results were not judged, since its blocks work on them together"
)

expect(
    "a reference that would take too long is left out, and the verdict says so",
    image("y[i] = sum;", { reference = REFERENCE, more = "flops = function() return 1 << 40 end" }),
    0,
    "their results were not judged, since the reference is too slow"
)

expect("a large call of a short kernel runs whole", {
    sizes = '{ name = "n", type = "int", fixed = 2200000 }',
    arguments = '{ name = "y", direction = "out", type = "uint8", rows = "n" }',
    shape = "{}",
    grid = "math.ceil(size.n / 3200)",
    source = [[__global__ void k(int n, unsigned char *y) {
        for (int i = blockIdx.x * 3200 + threadIdx.x; i < min(n, (int)blockIdx.x * 3200 + 3200); i += 32)
            if (!version || i != 1234567)
                y[i] = 1; }]],
}, 1, "version0: passed", "version1: unwritten", "at row 1234567")

expect("a grid that the library would refuse, of the variant or its baseline, is no case", {
    sizes = '{ name = "n", type = "int" }',
    arguments = '{ name = "y", direction = "inout", rows = "n" }',
    block = 1,
    grid = "1, math.ceil(size.n / (1 + p.version))",
    skips = "",
    source = "__global__ void k(int n, float *y) { for (int i = blockIdx.y; i < n; i += gridDim.y) y[i] *= 2; }",
}, 0, "2 of 2")

expect("a grid that is wide at any size still gets the usual sizes", {
    sizes = '{ name = "n", type = "int" }',
    arguments = '{ name = "y", direction = "inout", rows = "n" }',
    block = 64,
    grid = "1 + 4095 * p.version",
    source = [[__global__ void k(int n, float *y) {
        for (int i = blockIdx.x * 64 + threadIdx.x; i < n - (version && n == 7); i += gridDim.x * 64) y[i] *= 2; }]],
}, 1, "version0: passed", "version1: inaccurate: n=7")

t.test("the quick check starts the same blocks on constant inputs", function(directory)
    judging.family(directory, image("y[i + is_last] = sum;"))
    local builder <close> = Builder.new({})
    local twins = space.variants(t.read_family(directory .. "/k.lua"), "s", targets.twin_of(targets.host))
    local bench, statuses = Bench.open("host", nil, function() end), {}
    tasks.each(twins, 1, function(twin)
        bench:attach({ (assert(builder:kernel(twin))) })
        bench:pin(1)
        statuses[twin.parameters.version + 1] = checks.quick(bench, { n = 1024 }).status
    end)
    t.equal(statuses, { "passed", "out_of_bounds" })
end)

t.test("a device runs such calls whole, and with other values of the numbers", function(directory)
    judging.family(directory, {
        sizes = '{ name = "n", fixed = 1 << 21 }',
        arguments = '{ name = "y", direction = "inout", type = "int8", rows = "n" }, { name = "a", value = 2 }',
        shape = "{}",
        grid = 64,
        kernel = judging.EACH .. " y[i] ^= a > 0 || (${version} && a < 0 && i == 1234567);",
    })
    local builder <close> = Builder.new({})
    local variants, findings = space.variants(t.read_family(directory .. "/k.lua"), "s", targets.host), {}
    local bench = Bench.open("host", nil, function() end)
    bench.is_host = false
    tasks.each(variants, 1, function(variant)
        bench:attach({ (assert(builder:kernel(variant))) })
        bench:pin(1)
        findings[variant.parameters.version] = checks.full(bench, {})
    end)
    t.equal({ findings[0].status, findings[0].cases, findings[1].status }, { "passed", 6, "edge_input" })
    t.contains(findings[0].detail, "planted inputs, other sizes and most layouts were left out")
    t.contains(findings[1].detail, "a=-1")
end)

t.test("the first blocks to be chosen are the ends, their neighbours and the corners", function()
    local blocks = sampling.blocks_of({ 10, 10, 1 })
    t.equal(table.move(blocks, 1, 8, 1, {}), { 0, 99, 1, 10, 98, 89, 9, 90 })
    t.equal(sampling.blocks_of({ 1, 1, 2 }), { 0, 1 })
end)
