-- HIP and CUDA files, as they are, under the gate on the host executor.
local t = ...

local files = require("tuning_db.support.files")
local lists = require("generator.lists")
local own = assert(loadfile(t.source .. "/tests/own/support.lua"))(t)

local FAMILY = [[
return {
    routine = "k",
    arguments = {
        { name = "n", type = "int", most = 300 },
        { name = "x", direction = "in", rows = "n" },
        { name = "y", direction = "out", rows = "n" },
    },
    algorithms = { {
        name = "a", source = "k.cu", kernel = "${kernel}", parameters = { { name = "THREADS", values = { 64 } } },
        block = function(p) return ${block} end,
        grid = function(p, size) return ${grid} end, ${more}
    } },
    shapes = { { n = 256 } }, reference = "reference.c", tolerance = 1e-6, ${family}
}]]

-- Each stretch of 64 is turned round, but for a ragged last one.
local REFERENCE = [[
void k_reference(int n, const float *x, float *y) {
    for (int i = 0; i < n; i++)
        y[i] = (i | 63) < n ? x[i ^ 63] : x[i];
}]]

local KERNEL = [[
__global__ void k(int n, const float *x, float *y) {
    __shared__ float tile[THREADS];
    const int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
    if (i >= n)
        return;
    tile[t] = x[i];
    __syncthreads();
    y[i] = tile[(i | 63) < n ? 63 - t : t];
}
]]

-- `parts` may have edits of the kernel, each {old, new}, text to go `before` and `after` it, and the family's fields.
local function family_of(directory, parts)
    local usual = { kernel = "k", block = "64", grid = "math.ceil(size.n / 64)", more = "", family = "" }
    files.write(directory .. "/k.lua", (FAMILY:gsub("%${(%w+)}", lists.merge(usual, parts))))
    files.write(directory .. "/k.cu", (parts.before or "") .. KERNEL .. (parts.after or ""))
    files.write(directory .. "/reference.c", REFERENCE)
    for _, edit in ipairs(parts) do
        t.edit(directory .. "/k.cu", edit[1], edit[2])
    end
    return { "--family", directory .. "/k.lua" }
end

local function expect(name, parts, status, ...)
    local texts = { ... }
    t.test(name, function(directory)
        local command = "verify --target " .. (parts.target or "gfx1152")
        local output = own.hone(directory, status == "passed" and 0 or 1, command, family_of(directory, parts))
        for _, text in ipairs(lists.extend({ ": " .. status .. ": " }, texts)) do
            t.contains(output, text)
        end
    end)
end

t.test("threads may return before a barrier, and no line is said to be unreached", function(directory)
    local output = own.hone(directory, 0, "verify --target gfx90a", family_of(directory, {}))
    assert(not output:find("no case reached"), output)
end)

expect(
    "a missing barrier is a fault, with its line and the array's name",
    { { "__syncthreads();", "" } },
    "uninitialised",
    "the shared array `tile`",
    "k.cu:8"
)

expect(
    "a barrier that only some threads take is divergent",
    { { "__syncthreads();", "if (t < 40) __syncthreads(); else __syncthreads();" } },
    "divergent_barrier",
    "k.cu:7"
)

expect("a read past an array has its line", { { "i >= n", "i > n" } }, "out_of_bounds", "`x`", "k.cu:6")

expect(
    "a race between blocks has both lines",
    { before = "__device__ int count;\n", { "tile[t] = x[i];", "tile[t] = x[i]; if (t == 0) count++;" } },
    "race",
    "block 1",
    "k.cu:7"
)

expect(
    "a failed assertion is a crash",
    { before = "#include <cassert>\n", { "tile[t] = x[i];", "tile[t] = x[i]; assert(i != 70);" } },
    "crash",
    "`i != 70`",
    "k.cu:7"
)

expect("blocks and grids have three dimensions", {
    block = "4, 8, 2",
    grid = "1, 2, math.ceil(size.n / 128)",
    {
        "t = threadIdx.x, i = blockIdx.x * blockDim.x + t",
        "t = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x,"
            .. " i = ((blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x) * 64 + t",
    },
}, "passed")

local DYNAMIC = { "__shared__ float tile[THREADS];", "extern __shared__ __align__(16) T tile[];" }
local TEMPLATE = { "__global__ void", "template <typename T> static __global__ __launch_bounds__(THREADS) void" }

expect(
    "a template may have dynamic shared memory",
    { DYNAMIC, TEMPLATE, kernel = "k<float>", more = "shared_bytes = function() return 256 end" },
    "passed"
)

expect("dynamic shared memory ends where the launch says, outside a function too", {
    before = "extern __shared__ float tile[];\n",
    more = "shared_bytes = function() return 252 end",
    { "__shared__ float tile[THREADS];", "" },
}, "out_of_bounds", "the dynamic shared memory")

local HOST_CODE = [[
#include <iostream>
#include <stdexcept>
#include <vector>
struct Noisy {
    std::vector<int> numbers{1, 2};
    Noisy() : numbers{3}, count(4) { std::abort(); }
    bool operator()(int) const { throw std::runtime_error(R"x(a } and
        a ")x"); }
    int count;
} noisy;
namespace launches {
template <int N, typename = typename std::enable_if<N < 100>::type> void launch(dim3 gridDim, float *y) {
    k<<<gridDim, N, 0, 0>>>(1'000, y, y);
}
}
extern "C" { int main() { float *y; cudaMalloc(&y, 4); k<<<1, 1>>>(1, y, y); std::cout << '}' << std::endl; } }
struct Index {
    int blockDim;
    __host__ __device__ explicit Index(int size) : blockDim(size) {}
};
__device__ int unused() { int lane; asm("mov.u32 %0, %%laneid;" : "=r"(lane)); return lane; }
]]

expect("the host's code in a file, and functions that no kernel calls, make no difference", {
    after = HOST_CODE,
    { "tile[t] = x[i];", 'memcpy(tile + t, x + i, 4); printf("%d", t); asm volatile("" ::: "memory");' },
    before = "#include <stdio.h>\n#include <string.h>\n",
}, "passed")

local NEIGHBOURS = [[
#include <cublas_v2.h>
#include <thrust/sort.h>
using namespace thrust;
static cublasHandle_t handle = make_handle();
cublasStatus_t multiply(cublasHandle_t handle, const float *a);
__global__ void other(cudaTextureObject_t image, float *y) {
#pragma unroll
    for (int i = 0; i < 2; i++) y[i] = tex2D<float>(image, i, 0);
}
static constexpr __device__ int unused_width() { return cub::WIDTH; }
namespace turn {
enum { LAST = 63 };
typedef int (*Rule)(int);
struct Place { int t; };
__device__ inline int operator~(Place place) { return LAST - place.t; }
template <typename T> struct Width { static constexpr int value = 0; };
template <> struct Width<float> { static constexpr int value = 64; };
struct Mirror { __device__ static int of(int t); };
__device__ int Mirror::of(int t) { return ~Place{t} + Width<float>::value - 64; }
}
using turn::Mirror;
]]

expect(
    "other kernels and the host's declarations may use what the host executor lacks",
    { before = NEIGHBOURS, { "63 - t", "turn::Rule(Mirror::of)(t)" } },
    "passed"
)

expect(
    "a kernel may not call the host's functions",
    { before = "float twice(float x) { return 2 * x; }\n", { "= x[i]", "= twice(x[i])" } },
    "compile_error",
    "k.cu:1",
    "hone_host_function"
)

expect(
    "inline assembly is named with its line",
    { { "tile[t] = x[i];", 'tile[t] = x[i]; asm volatile("s_nop 0");' } },
    "needs_gpu",
    "cannot model inline assembly on k.cu:6"
)

expect(
    "it takes the target's branches",
    { target = "gfx90a", { "63 - t", "LAST - t" }, before = "#ifdef __gfx90a__\n#define LAST 63\n#endif\n" },
    "passed"
)

expect("a vector at an address that NVIDIA's GPUs refuse is a crash", {
    target = "sm_90",
    before = "struct __align__(8) Pair { float first, second; };\n",
    { "= x[i]", "= ((const Pair *)(x + i))->first" },
}, "crash", "not aligned to 8 bytes", "k.cu:7")

local SKIPS_SHARED = 'skips = { "unwritten_shared" },'
local DISCARDS = {
    "y[i] = tile[(i | 63) < n ? 63 - t : t];",
    "volatile float other = tile[63 - t];\ny[i] = (i | 63) < n ? other : tile[t];",
}

expect("a read of unwritten shared memory is a fault even if its value is dropped", { DISCARDS }, "uninitialised")
expect("unless the family skips that", { DISCARDS, family = SKIPS_SHARED }, "passed", "skips reads of unwritten shared")
expect(
    "and then one that is used shows",
    { { "(i | 63) < n ? 63 - t : t", "63 - t" }, family = SKIPS_SHARED },
    "unwritten"
)

expect("AMD's GPUs move a vector from any address", {
    {
        "= x[i];",
        "= x[i]; if (i + 4 <= n) { float4 four = *(const float4 *)(x + i); tile[t] = *(volatile float *)&four; }",
    },
}, "passed")

t.test("it is tuned, shipped and called on the host", function(directory)
    local family = family_of(directory, { after = HOST_CODE })
    own.hone(directory, 0, "tune --quick", family)
    own.hone(directory, 0, "ship", family)
    local program = own.program(
        directory,
        [[
#include <k.h>
#include <stdio.h>
int main(void) {
    float x[70], y[70];
    for (int i = 0; i < 70; i++)
        x[i] = (float)i;
    hone_handle handle;
    if (hone_create(&handle) || hone_sk(handle, 70, x, y))
        return 1;
    printf("%g %g %g\n", y[0], y[63], y[69]);
    return hone_destroy(handle);
}]]
    )
    t.contains(t.run(0, program()), "63 0 69")
end)

t.test("the build.ninja of `hone build` stands alone", function(directory)
    own.hone(directory, 0, "build --targets host --out built", family_of(directory, {}))
    t.run(0, { "sh", "-c", 'cd "$0" && rm host/*.so && ninja && ls host/*.so', directory .. "/built" })
end)
