-- HIP's and CUDA's device functions, under the gate on the host executor.
local t = ...

local dialect = assert(loadfile(t.source .. "/tests/dialect/support.lua"))(t)

local function verify(directory, code, target, parts)
    return dialect.hone(directory, code, "verify --target", target, dialect.family(directory, parts))
end

for _, target in ipairs({ "host", "gfx1152", "gfx90a" }) do
    t.test("every function gives what is documented, for " .. target, function(directory)
        t.contains(dialect.hone(directory, 0, "verify --target", target, dialect.CONFORMANCE), ": passed: ")
    end)
end

t.test("HIP's own spellings serve too", function(directory)
    t.contains(verify(directory, 0, "gfx90a", dialect.IN_HIP), ": passed: ")
end)

t.test("CUDA's full mask does not cut a wave of 64 in two", function(directory)
    local broadcast = { body = "y[i] = __shfl_sync(0xffffffff, x[i], 0);", expected = "y[i] = x[i / 32 * 32];" }
    t.contains(verify(directory, 0, "gfx1152", broadcast), ": passed: ")
    t.contains(verify(directory, 1, "gfx90a", broadcast), ": wave_size: ")
    broadcast.body = "y[i] = __shfl_sync(0xffffffff, x[i], 0, 32);"
    t.contains(verify(directory, 0, "gfx90a", broadcast), ": passed: ")
end)

t.test("the lanes that take a branch make a coalesced group", function(directory)
    local output = verify(directory, 0, "gfx90a", {
        before = "#include <cooperative_groups.h>",
        body = [[
    float value = 0;
    if (t % 3 == 0) {
        const auto group = cooperative_groups::coalesced_threads();
        value = group.shfl_down(x[i], 1) + group.thread_rank() + group.size() + group.ballot(t == 6);
    }
    y[i] = value;]],
        expected = "const int t = i % 64; y[i] = t % 3 ? 0 : x[t < 63 ? i + 3 : i] + t / 3 + 22 + 4;",
    })
    t.contains(output, ": passed: ")
end)

t.test("a source's own function takes the place of the dialect's", function(directory)
    local output = verify(directory, 0, "gfx1152", {
        before = [[
__device__ float saturate(float x) { return 2 * x; }
__device__ float2 operator+(float2 a, float2 b) { return a; }]],
        body = "y[i] = (make_float2(saturate(x[i]), 0) + make_float2(1, 1)).x;",
        expected = "y[i] = 2 * x[i];",
    })
    t.contains(output, ": passed: ")
end)

for name, statement in pairs({
    __ldg = "y[i] = __ldg(x + i + 1);",
    atomicAdd = "y[i] = x[i]; atomicAdd(y + (i ^ 32), 0.0f);",
    sincosf = "float cosine; sincosf(x[i], y, &cosine);",
    frexpf = "y[i] = frexpf(x[i], (int *)y + n);",
    ["+= on halves"] = "((__half *)y)[0] += __half(1.0f);",
    __half2float = "y[i] = __half2float(((const __half *)x)[2 * n]);",
}) do
    t.test(("a mistake made through %s is found on the source's line"):format(name), function(directory)
        t.contains(verify(directory, 1, "gfx1152", { before = "#include <cuda_fp16.h>", body = statement }), "k.cu:4")
    end)
end

t.test("clang's vectors keep their length", function(directory)
    local parts = {
        before = "typedef float four __attribute__((ext_vector_type(4)));",
        body = "if (t % 4 == 0) *(four *)(y + i) = 2 * __builtin_nontemporal_load((const four *)(x + i));",
        expected = "y[i] = 2 * x[i];",
    }
    t.contains(verify(directory, 0, "gfx90a", parts), ": passed: ")
    parts.before = "using four = float __attribute__((ext_vector_type(4)));"
    t.contains(verify(directory, 1, "host", parts), "ext_vector_type_outside_a_typedef")
end)

t.test("on AMD a vector may lie at any address", function(directory)
    local output = verify(directory, 0, "gfx90a", {
        body = [[
    if (t % 8 == 0) *(float4 *)(y + i) = *(const float4 *)(x + i);
    if (t % 8 == 4) *(float4 *)(y + i) = __ldg((const float4 *)(x + i)) + make_float4(0, 0, 0, 0);]],
    })
    t.contains(output, ": passed: ")
end)

t.test("a clock stops only the kernels that read it", function(directory)
    local parts = { before = "__global__ void other(long *ticks) { *ticks = clock64(); }", body = "y[i] = x[i];" }
    t.contains(verify(directory, 0, "gfx1152", parts), ": passed: ")
    parts.body = "y[i] = x[i] + (clock() < 0);"
    t.contains(verify(directory, 1, "gfx1152", parts), "cannot model a clock on k.cu:4")
end)

for name, statement in pairs({
    this_grid = "cooperative_groups::this_grid().sync();",
    __fadd_rd = "y[i] = __fadd_rd(x[i], 1);",
}) do
    t.test(("%s is not modelled, and is refused with its line"):format(name), function(directory)
        local output = verify(directory, 1, "host", { before = "#include <cooperative_groups.h>", body = statement })
        assert(output:find("k%.cu:4:[^\n]*" .. name), output)
    end)
end
