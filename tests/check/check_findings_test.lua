-- What `hone check` finds, and what it admits that it cannot tell.

local t = ...
local files = require("tuning_db.support.files")
local native = require("native")
local support = assert(loadfile(t.source .. "/tests/check/support.lua"))()(t)

local ONE_TARGET = "--target sm_80 --grid 2 --block 64"

t.test("a clean verdict says what was checked and what was not", function(directory)
    local check = support.kernel(
        directory,
        [[
__global__ void reverse(int n, const float *x, float *y) {
    extern __shared__ float tile[];
    tile[threadIdx.x] = x[blockIdx.x * blockDim.x + threadIdx.x];
    __syncthreads();
    if (n < 0)
        y[0] = 1;
    y[blockIdx.x * blockDim.x + threadIdx.x] = tile[blockDim.x - 1 - threadIdx.x];
}
int main() { reverse<<<2, 64, 256>>>(128, nullptr, nullptr); return cudaDeviceSynchronize(); }
]]
    )
    local output = check(0, "--grid 2 --block 64 --shared 256 128 in:n out:n")
    t.contains(
        output,
        "reverse: clean\nChecked: 2 blocks of 64 threads on 1 input, in waves of 32 (sm_80) and 64 (gfx90a)"
    )
    t.contains(output, "Not checked: other inputs")
    t.contains(output, "Not reached: k.cu:6\n")
    t.contains(check(0, ONE_TARGET, "--shared 256 128 in:n out:n --json"), '"findings": [],')
    t.contains(check(1, ONE_TARGET, "--shared 252 128 in:n out:n"), "writes 1 byte after the dynamic shared memory")
    t.contains(check(1, ONE_TARGET, "--shared 64K 128 in:n out:n"), "k.cu: over_limit: it has 65536 bytes")
end)

t.test("each of several faults is reported once, with its lines", function(directory)
    local check = support.kernel(
        directory,
        [[
__device__ int total;
__global__ void faulty(const int *x, int *y, int *z) {
    __shared__ int tile[64], never[64];
    tile[threadIdx.x] = threadIdx.x;
    int sum = tile[63 - threadIdx.x];
    sum += never[threadIdx.x];
    total += 1;
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    z[i] = sum;
    y[i] = x[i + 1];
}
]]
    )
    local output = check(1, "--grid 2 --block 64 in:128 out:128 in:128 --json")
    t.equal(
        support.findings(output),
        { "race 4 5", "uninitialised 6", "race 7", "input_changed 9", "out_of_bounds 10" }
    )
    t.contains(output, "the variable `total`")
    t.contains(output, "thread 63 of block 1 reads 1 element after `x`, on k.cu:10")
end)

t.test("a fault in a header has that header's line", function(directory)
    files.make_directories(directory .. "/lib")
    files.write(directory .. "/lib/put.h", "\n__device__ void put(int *p, int v) { p[SLOT] = v; }\n")
    local check = support.kernel(directory, "#include <put.h>\n__global__ void k(int *p) { put(p, threadIdx.y); }\n")
    local output = check(1, "--target sm_80 --grid 1 --block 2,2 -Ilib -DSLOT=3 out:4")
    t.contains(output, "lib/put.h:2: race: nothing orders two accesses to `p` at element 3: thread (0,0) of block 0")
    t.contains(output, "lib/put.h:2 (from k.cu:2)")
end)

t.test("writes of the same value are a race only with --strict", function(directory)
    local check = support.kernel(directory, "__global__ void k(int *flag) { *flag = 1; }\n")
    t.contains(check(0, ONE_TARGET, "out:1"), "note: nothing orders two writes of the same value to `flag`")
    t.equal(support.findings(check(1, ONE_TARGET, "out:1 --strict --json")), { "same_value 1" })
end)

t.test("a barrier that some threads miss is divergent, unless they have returned", function(directory)
    local check = support.kernel(
        directory,
        [[
__global__ void k(int leaving, int waiting) {
    if (threadIdx.x >= leaving)
        return;
    if (threadIdx.x < waiting)
        __syncthreads();
}
]]
    )
    check(0, ONE_TARGET, "40 64")
    t.equal(support.findings(check(1, ONE_TARGET, "64 40 --json")), { "divergent_barrier 5" })
end)

t.test("a crash or an endless loop is a finding with its line", function(directory)
    local check = support.kernel(
        directory,
        [[
__device__ __noinline__ int deep(int n) { volatile int pad[64]; pad[0] = n; return n ? deep(n + 1) + pad[0] : 0; }
__global__ void k(int how, int zero, int *y, void (*f)()) {
    if (how == 1) y[threadIdx.x] = 7 / zero;
    if (how == 2) f();
    if (how == 3) assert(threadIdx.x != 5);
    if (how == 4) y[threadIdx.x] = deep(1);
    if (how == 5) { int own[4]; own[threadIdx.x] = 1; y[threadIdx.x] = own[0]; }
    if (how == 6) ((int *)(size_t)zero)[threadIdx.x] = 1;
    while (how == 7) __syncthreads();
}
]]
    )
    local output = check(1, "--target sm_80 --grid 1 --block 8 --timeout 0.3s 0..7 0 out:8 null --json")
    local expected = { "crash 1", "crash 3", "crash 4", "crash 5", "out_of_bounds 7", "out_of_bounds 8", "timeout 9" }
    t.equal(support.findings(output), expected)
    for _, deed in ipairs({ "by zero", "no function", "`threadIdx.x != 5`", "overflows", "a null pointer" }) do
        t.contains(output, deed)
    end
    t.equal(native.decode(output).findings[2].arguments, "how=1")
end)

t.test("a launch that is only too large has no verdict", function(directory)
    local check = support.kernel(directory, "__global__ void k() {}\n")
    local output = check(3, "--target sm_80 --grid 2000000000 --block 256 --timeout 0.2s")
    t.contains(output, "of 2000000000 blocks ran in")
end)

t.test("waiting for another thread is no endless loop", function(directory)
    local check = support.kernel(
        directory,
        [[
__global__ void k(int *arrived, int all) {
    const int before = all ? gridDim.x : blockIdx.x;
    if (all) atomicAdd(arrived, 1);
    while (atomicAdd(arrived, 0) < before) {}
    if (!all) atomicAdd(arrived, 1);
}
]]
    )
    local launch = "--target sm_80 --grid 3 --block 1 inout:1:0"
    t.contains(check(0, launch, "0"), "note: some thread orders could not be checked")
    t.contains(
        check(3, launch, "1"),
        "k.cu:4: unmodelled: the host executor cannot model threads that run side by side"
    )
end)

t.test("a handover needs a fence that follows the data and reaches the reader", function(directory)
    local check = support.kernel(
        directory,
        [[
enum Fence { before, each_thread, too_early, too_narrow, none };
__global__ void k(Fence fence, unsigned *done, int *parts, int *sum) {
    if (fence == too_early) __threadfence();
    if (threadIdx.x == 0 || fence == each_thread) parts[blockIdx.x * 64 + threadIdx.x] = 1;
    if (fence == before || fence == each_thread) __threadfence();
    if (fence == too_narrow) __threadfence_block();
    if (fence == each_thread) __syncthreads();
    if (threadIdx.x == 0 && atomicInc(done, gridDim.x) == gridDim.x - 1) {
        __threadfence();
        for (int i = 0; i < 64 * gridDim.x; i += fence == each_thread ? 1 : 64) *sum += parts[i];
    }
}
]]
    )
    local launch = "--target sm_80 --grid 3 --block 64 --json done=inout:1:0 parts=out:192 sum=inout:1"
    check(0, launch, "0..1")
    for _, fence in ipairs({ "too_early", "too_narrow", "none" }) do
        t.equal(support.findings(check(1, launch, fence)), { "race 4 10" })
    end
end)

t.test("the last block to count itself may set the counter back, but no other", function(directory)
    local check = support.kernel(
        directory,
        [[
__global__ void k(unsigned place, unsigned *done) {
    __shared__ bool is_chosen;
    __threadfence();
    if (threadIdx.x == 0) is_chosen = atomicInc(done, 3) == place;
    __syncthreads();
    if (is_chosen && threadIdx.x == 40) *done = 0;
}
]]
    )
    local launch = "--target sm_80 --grid 3 --block 64 --json done=inout:1:0"
    check(0, launch, "2")
    t.equal(support.findings(check(1, launch, "1")), { "race 4 6" })
end)

t.test("a barrier of the whole grid orders its blocks, which keep their shared memory", function(directory)
    local check = support.kernel(
        directory,
        [[
#include <cooperative_groups.h>
__global__ void k(int *x, int waiting_blocks, bool waits_again) {
    __shared__ int kept[64], late;
    const auto grid = cooperative_groups::this_grid();
    const int rank = kept[threadIdx.x] = grid.thread_rank();
    for (int turn = 1; turn <= 3; turn++) {
        const int next = x[(rank + 1) % grid.size()];
        if (blockIdx.x < waiting_blocks) grid.sync(); else return;
        x[rank] = next;
        if (waits_again) grid.sync();
    }
    assert(kept[threadIdx.x ^ 1] == (rank ^ 1) && (!waits_again || x[rank] == (rank + 3) % grid.size()));
    if (blockIdx.x == 0 && threadIdx.x == 0) late = 1;
    grid.sync();
    if (blockIdx.x == 2) x[rank] = late;
}
]]
    )
    local launch = "--target gfx90a --grid 3 --block 64 --json inout:192:index"
    t.equal(support.findings(check(1, launch, "3 true")), { "uninitialised 15" })
    t.equal(support.findings(check(1, launch, "3 false")), { "race 7 9", "uninitialised 15" })
    t.equal(support.findings(check(1, launch, "2 true")), { "divergent_barrier 8" })
end)

t.test("threads that share a random generator race", function(directory)
    local check = support.kernel(
        directory,
        [[
#include <curand_kernel.h>
__global__ void k(curandState *states, int sharing, float *y) {
    curand_init(1, threadIdx.x, 0, &states[threadIdx.x]);
    __syncthreads();
    y[threadIdx.x] = curand_uniform(&states[threadIdx.x / sharing]);
    assert(y[threadIdx.x] > 0 && y[threadIdx.x] <= 1);
}
]]
    )
    local output = check(1, "--target sm_80 --grid 1 --block 64 --json out:64 1..2 out:64")
    t.equal({ support.findings(output), native.decode(output).findings[1].arguments }, { { "race 5" }, "sharing=2" })
end)

t.test("each run starts with the variables' first values", function(directory)
    local check = support.kernel(
        directory,
        "__device__ int next;\n__global__ void k(int *y) { y[atomicAdd(&next, 1)] = threadIdx.x; }\n"
    )
    t.contains(check(0, "--grid 2 --block 64 out:128"), "`y` depends on the order in which threads run")
end)

t.test("what the host cannot model is named with its line", function(directory)
    local assembly =
        support.kernel(directory, '__global__ void k(int *y) {\n    asm("mov.u32 %0, %%laneid;" : "=r"(*y));\n}\n')
    t.contains(assembly(3, ONE_TARGET, "out:1"), "k.cu:2: unmodelled: the host executor cannot model inline assembly")
    local library =
        support.kernel(directory, "#include <cub/cub.cuh>\n__global__ void k() { cub::BlockReduce<int, 32> r; }\n")
    local report = native.decode(library(3, ONE_TARGET, "--json"))
    t.equal({ report.verdict, report.unmodelled[1].lines }, { "unmodelled", { { file = "k.cu", line = 2 } } })
end)

t.test("a file that does not compile or link is a mistake, and no finding", function(directory)
    local check = support.kernel(directory, "__global__ void k(int *y) {\n    *y = missing;\n}\n")
    t.contains(check(2, ONE_TARGET, "out:1"), "k.cu:2:10: error: 'missing' was not declared")
    t.equal(native.decode(check(2, ONE_TARGET, "out:1 --json")).verdict, "error")
    check =
        support.kernel(directory, "__device__ int absent();\n__global__ void k(int *y) { assert(absent() == 0); }\n")
    t.contains(check(2, ONE_TARGET, "out:1"), "`absent`, which is declared but not defined")
    t.contains(check(0, ONE_TARGET, "out:1 --stubs"), "note: `absent` is not defined, so its calls did nothing")
    t.contains(t.hone(2, "check", { directory .. "/none.cu" }), "none.cu: No such file")
end)
