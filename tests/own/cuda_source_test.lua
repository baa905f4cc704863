-- Kernels for nvcc, as far as that goes without a GPU.
local t = ...

local Builder = require("tuning_db.compile.builder")
local files = require("tuning_db.support.files")
local own = assert(loadfile(t.source .. "/tests/own/support.lua"))(t)
local space = require("generator.space")
local targets = require("generator.targets")
local tasks = require("tuning_db.support.tasks")

local function baseline_of(family)
    local builder <close> = Builder.new({})
    local read = t.read_family(family[2])
    local variants, kernel = space.variants(read, "s", targets.find("sm_90")), nil
    tasks.run(1, function()
        local built, rejection = builder:kernel(space.baseline(variants))
        kernel = built or error(rejection.detail)
    end)
    return kernel
end

t.test("the kernel is found under its C++ name, as a template's instance too, beside others", function(directory)
    t.equal(baseline_of(own.copy(directory, "examples/multiply")).plan.kernels[1].symbol, "_Z8multiplyiiifPKfS0_Pf")
    local templated = own.copy(
        directory,
        "examples/multiply",
        {
            "multiply.cu",
            "__global__",
            "__global__ void multiply_less() {}\nnamespace my { template <typename T, int N> __global__",
        },
        { "multiply.cu", "sums[r];\n}", "sums[r];\n}}" },
        { "multiply.lua", 'kernel = "multiply",', 'kernel = "my::multiply<TYPE, TILE>", defines = { TYPE = "float" },' }
    )
    t.contains(baseline_of(templated).plan.kernels[1].symbol, "_ZN2my8multiplyIfLi16E")
end)

t.test("a header that the kernel includes is a part of its identity", function()
    -- nvcc hands its paths to a shell, so it cannot work under a test's own directory.
    local scratch <close> = files.scratch()
    local directory = scratch.path .. "/a b"
    local family =
        own.copy(directory, "examples/multiply", { "multiply.cu", "#ifndef TILE", '#include "more.cuh"\n#ifndef TILE' })
    files.write(directory .. "/more.cuh", "#define MORE 1")
    local before = baseline_of(family).id
    files.write(directory .. "/more.cuh", "#define MORE 2")
    assert(baseline_of(family).id ~= before)
end)

t.test("so is one that only the compiler can find", function()
    local scratch <close> = files.scratch()
    local directory, indirect = scratch.path, '#define MORE "sub/outer.h"\n#include MORE\n#ifndef TILE'
    local family = own.copy(directory, "examples/multiply", { "multiply.cu", "#ifndef TILE", indirect })
    files.make_directories(directory .. "/sub")
    files.write(directory .. "/sub/outer.h", '#ifdef __CUDA_ARCH__\n#include "inner.h"\n#endif\n')
    files.write(directory .. "/sub/inner.h", "#define INNER 1")
    local before = baseline_of(family).id
    files.write(directory .. "/sub/inner.h", "#define INNER 2")
    assert(baseline_of(family).id ~= before)
end)

t.test("the host takes a template's branch for nvcc", function(directory)
    local before = "#if __CUDA_ARCH__ >= 900\n#define FACTOR 3\n#else\n#define FACTOR 2\n#endif\n"
    local parts = { before = before, kernel = own.EACH .. " y[i] *= FACTOR;" }
    local family = own.small(directory, require("generator.lists").merge(own.DOUBLING, parts))
    own.hone(directory, 0, "verify --target sm_80", family)
    t.contains(own.hone(directory, 1, "verify --target sm_90", family), ": inaccurate: ")
end)

t.test("arguments that the kernel does not take are refused before it runs", function(directory)
    local family = own.copy(directory, "examples/multiply", { "multiply.lua", '"n", type = "int"', '"n"' })
    local output = own.hone(directory, 1, "build --targets sm_90 --variant baseline", family)
    t.contains(output, "the family declares argument 2, n, as an 8-byte integer")
end)

t.test("a mistake in the kernel has its file and line", function(directory)
    local family = own.copy(directory, "examples/multiply", { "multiply.cu", "float sums[", "flaot sums[" })
    t.contains(own.hone(directory, 1, "build --targets sm_90 --variant baseline", family), "multiply.cu(13)")
end)

t.test("it ships for a GPU that is absent, once it has passed on the host", function(directory)
    local family = own.copy(directory, "examples/multiply")
    own.hone(directory, 0, "ship --targets sm_90", family)
    t.contains(files.read(directory .. "/dist/share/hone/manifest.json"), "the host executor, in waves of 32")
end)

t.test("with a race it does not ship", function(directory)
    local racy = { "multiply.cu", "threadIdx.x];\n        __syncthreads();", "threadIdx.x];" }
    t.contains(own.hone(directory, 1, "ship --targets sm_90", own.copy(directory, "examples/multiply", racy)), "race: ")
end)

t.test("the host takes its branches for nvcc", function(directory)
    local branch = { "multiply.cu", "alpha * sums[r];", "alpha * sums[r]\n#if CUDART_VERSION > 1000\n+ 1\n#endif\n;" }
    local family = own.copy(directory, "examples/multiply", branch)
    t.contains(own.hone(directory, 1, "verify --target sm_90", family), ": inaccurate: ")
end)

local WITH_CUB = { "multiply.cu", "#ifndef TILE", "#include <cub/thread/thread_operators.cuh>\n#ifndef TILE" }

t.test("a library that the file only includes gives the host its macros", function()
    local scratch <close> = files.scratch()
    local branch = { "multiply.cu", "alpha * sums[r];", "alpha * sums[r]\n#ifdef CUB_VERSION\n+ 1\n#endif\n;" }
    local family = own.copy(scratch.path, "examples/multiply", WITH_CUB, branch)
    t.contains(own.hone(scratch.path, 1, "verify --target sm_90", family), ": inaccurate: ")
end)

t.test("a use of CUB is named with its line, and the kernel then waits for its GPU", function()
    local scratch <close> = files.scratch()
    local use = { "multiply.cu", "alpha * sums[r];", "alpha * sums[r] + sizeof(cub::NullType);" }
    local output =
        own.hone(scratch.path, 1, "ship --targets sm_90", own.copy(scratch.path, "examples/multiply", WITH_CUB, use))
    t.contains(output, "has not passed the gate on a sm_90")
    t.contains(output, "cannot model `cub::NullType` on multiply.cu:29")
end)
