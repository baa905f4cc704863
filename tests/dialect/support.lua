-- Small families for the dialect's tests, and what the compilers make of them.
local t = ...

local files = require("tuning_db.support.files")
local lists = require("generator.lists")
local own = assert(loadfile(t.source .. "/tests/own/support.lua"))(t)

local dialect = { hone = own.hone }

dialect.CONFORMANCE = { "--family", t.source .. "/tests/dialect/conformance/conformance.lua" }
dialect.EXTRAS = { "--family", t.source .. "/tests/dialect/extras/extras.lua" }

local FAMILY = [[
return {
    routine = "k",
    arguments = {
        { name = "n", type = "int", least = 64, most = 128, multiple = 64 },
        { name = "x", direction = "in", rows = "n" },
        { name = "y", direction = "out", rows = "n" },
    },
    algorithms = { {
        name = "a", source = "${file}", kernel = "k", block = function() return 64 end,
        grid = function(p, size) return size.n // 64 end, ${more}
    } },
    shapes = { { n = 128 } }, reference = "reference.c", tolerance = 1e-5, skips = { "nonfinite" },
}]]

local KERNEL = [[
${before}
__global__ void k(int n, const float *x, float *y) {
    const int t = threadIdx.x, i = blockIdx.x * 64 + t;
    ${body}
}
${after}
]]

local REFERENCE = [[
#include <math.h>
void k_reference(int n, const float *x, float *y) {
    for (int i = 0; i < n; i++) { ${expected} }
}]]

-- Writes a family of one kernel with 64 threads, and returns the option that names it. With one line `before` it, the
-- kernel's `body` starts on line 4. `expected` sets y[i].
function dialect.family(directory, parts)
    parts = lists.merge({ file = "k.cu", before = "", after = "", more = "", expected = "y[i] = x[i];" }, parts)
    for name, text in pairs({ ["k.lua"] = FAMILY, [parts.file] = KERNEL, ["reference.c"] = REFERENCE }) do
        files.write(directory .. "/" .. name, (text:gsub("%${(%w+)}", parts)))
    end
    return { "--family", directory .. "/k.lua" }
end

-- Runs `hone build` with some variables set. Gives its output, and the path of its first code object.
function dialect.build(directory, code, target, family, ...)
    t.run(0, { "rm", "-rf", directory .. "/out" })
    local command = t.command("build --targets", target, family, { "--out", directory .. "/out" })
    local output = t.run(code, lists.extend({ "env", ... }, command))
    local found = t.run(0, { "find", directory .. "/out", "-name", "*.hsaco", "-o", "-name", "*.cubin" })
    return output, found:match("[^\n]+")
end

-- A kernel in HIP's own spellings, with host code. It gives x[i ^ 1] + x[i].
dialect.IN_HIP = {
    file = "k.hip",
    before = [[
#include <hip/hip_runtime.h>
#include <hip/hip_bf16.h>
#include <hip/hip_bfloat16.h>
#include <hip/hip_complex.h>
#include <hip/hip_cooperative_groups.h>
#include <hip/hip_fp16.h>
#include <hip/hip_math_constants.h>]],
    body = [[
    HIP_DYNAMIC_SHARED(float, tile)
    tile[hipThreadIdx_x] = x[i];
    cooperative_groups::this_thread_block().sync();
    float2 pair = make_float2(__shfl_xor(tile[t], 1), x[i]) * 2.0f;
    pair -= pair / 2;
    const float one = hip_bfloat16(1.5f) - __bfloat162float(__hip_bfloat16(0.5f));
    const bool is_right = __all(__lane_id() == t % warpSize) && __popcll(__ballot(t % 2)) == warpSize / 2;
    y[i] = hipCrealf(hipCmulf(pair, make_hipFloatComplex(one, -one))) * is_right * (HIP_PI_F > 3);]],
    after = [[
hipError_t launch(float *x, hipStream_t stream) {
    float *y;
    hipMalloc(&y, 256);
    hipLaunchKernelGGL(k, dim3(1), dim3(64), 256, stream, 64, x, y);
    return hipDeviceSynchronize();
}]],
    more = "shared_bytes = function() return 256 end",
    expected = "y[i] = x[i ^ 1] + x[i];",
}

return dialect
