-- `hone new --from` drafts a family that the gate accepts once its guesses are put right.

local t = ...
local files = require("tuning_db.support.files")
local lists = require("generator.lists")

local function draft(directory, text, ...)
    files.write(directory .. "/k.cu", text)
    t.hone(0, "new drafted", { "--from", directory .. "/k.cu", "--out", directory .. "/family" }, ...)
    return directory .. "/family/drafted.lua"
end

t.test(
    "a draft has the signature's arguments and the guarded macros, and passes once it is filled in",
    function(directory)
        local path = draft(
            directory,
            [[
#ifndef K_CU
#define K_CU 1
#ifndef EACH
#define EACH 2 // elements of a thread
#endif
#if !defined(SUM)
#define SUM float
#endif
enum Mode { plain, doubled };
struct Scaling { float factor; bool negates; Mode mode; };
template <typename T> __global__ void scale(const float2 *in, Scaling how, unsigned n, T *end) {
    for (size_t i = (blockIdx.x * size_t(blockDim.x) + threadIdx.x) * EACH, j = 0; j < EACH && i < n; i++, j++)
        end[i] = SUM(in[i].x + in[i].y) * (how.negates ? -how.factor : how.factor) * (how.mode + OFFSET);
}
#endif
]],
            "--kernel scale<double> -D OFFSET=1"
        )
        local family = t.read_family(path)
        t.equal(lists.pluck(family.algorithms[1].parameters, "name"), { "EACH", "SUM" })
        t.contains(files.read(path), '{ name = "in_", direction = "in", type = "float", dimensions = { "n", 2 }')
        t.edit(path, '"inout"', '"out"')
        t.edit(path, "values = { 2 }", "values = { 2, 1 }")
        t.edit(path, "size.n / 256", "size.n / (256 * p.EACH)")
        t.edit(path, 'name = "n", type = "int"', 'name = "n", type = "int", most = 3000')
        t.edit(path, "n = 1048576", "n = 3000")
        t.contains(t.hone(0, "verify --target gfx90a --variant all", { "--family", path }), "2 of 2 variants")
    end
)

t.test("a kernel with no size, Kernel Tuner's macros and inline assembly is drafted too", function(directory)
    local path = draft(
        directory,
        [[
#ifndef kernel_tuner
#define block_size_x 128
#define unroll 4
#endif
__global__ void lanes(int *y) { asm("mov.u32 %0, %%laneid;" : "=r"(y[threadIdx.x])); }
]]
    )
    t.equal(lists.pluck(t.read_family(path).algorithms[1].parameters, "name"), { "block_size_x", "unroll" })
    t.contains(files.read(path), "math.ceil(size.n / p.block_size_x)")
    t.contains(t.hone(1, "new drafted", { "--from", directory .. "/k.cu", "--out", directory .. "/family" }), "exists")
end)

t.test("a parameter that no family can pass is named", function(directory)
    files.write(directory .. "/k.cu", "__global__ void k(float **rows) {}\n")
    local output = t.hone(1, "new drafted", { "--from", directory .. "/k.cu", "--out", directory })
    t.contains(output, "a family cannot pass `float **rows`")
end)
