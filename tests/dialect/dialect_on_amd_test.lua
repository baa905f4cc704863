-- What clang alone makes of a source for AMD's GPUs.
local t = ...

local amd = assert(loadfile(t.source .. "/tests/amd/support.lua"))(t)
local dialect = assert(loadfile(t.source .. "/tests/dialect/support.lua"))(t)
local files = require("tuning_db.support.files")

-- With a hipcc that knows no target, and no device library.
local function build(directory, code, target, parts)
    local family = dialect.family(directory, parts)
    return dialect.build(directory, code, target, family, "HONE_HIPCC=false", "HONE_DEVICE_LIBRARY=" .. directory)
end

local function disassembly(directory, target, parts)
    return amd.llvm("llvm-objdump", "-d", (select(2, build(directory, 0, target, parts))))
end

local function count(text, pattern)
    return select(2, text:gsub(pattern, ""))
end

t.test("a file with host code builds, and so does the build.ninja that comes with it", function(directory)
    local _, object = build(directory, 0, "gfx1152", dialect.IN_HIP)
    local described, bytes = amd.read_object(object), files.read(object)
    t.equal({ described.architecture, described.wave }, { "gfx1152", 32 })
    os.remove(object)
    t.run(0, { "ninja", "-C", directory .. "/out" })
    assert(files.read(object) == bytes)
end)

t.test("a barrier waits for stores, and a shuffle moves only the words that it must", function(directory)
    local code = disassembly(directory, "gfx90a", {
        body = [[
    __shared__ float tile[64];
    tile[t] = __shfl_down_sync(0xffffffff, x[i], 1);
    __syncthreads();
    y[i] = __shfl_xor((double)tile[63 - t], 1);]],
    })
    assert(code:find("ds_write_b32.-s_waitcnt[^\n]*lgkmcnt%(0%).-s_barrier.-ds_read_b32"), code)
    t.equal(count(code, "ds_bpermute_b32"), 3)
    t.contains(code, "v_mbcnt_hi")
end)

t.test("atomics are the GPU's own, and a fence reaches as far as its name says", function(directory)
    local body = "y[i] = x[i]; %s(); y[i + n] = x[atomicMax((int *)y, t) + atomicAdd((unsigned *)y + 1, t)];"
    local code = disassembly(directory, "gfx90a", { body = body:format("__threadfence") })
    assert(
        code:find("global_store_dword.-s_waitcnt vmcnt%(0%).-buffer_wbinvl1.-global_atomic_smax.-global_atomic_add"),
        code
    )
    t.equal(count(code, "buffer_wbl2"), 0)
    t.contains(disassembly(directory, "gfx90a", { body = body:format("__threadfence_system") }), "buffer_wbl2")
end)

t.test("halves use the GPU's arithmetic, and assembly is kept", function(directory)
    local code = disassembly(directory, "gfx1152", {
        before = "#include <cuda_fp16.h>",
        body = [[
    const __half2 *pairs = (const __half2 *)x;
    asm volatile("s_sleep 7");
    ((__half2 *)y)[i] = __hfma2(pairs[i], pairs[i + n], pairs[t]);]],
    })
    assert(code:find("fmac?_f16"), code)
    t.contains(code, "s_sleep 7")
end)

t.test("a loop is unrolled as often as a macro says, even under an older standard", function(directory)
    local code = disassembly(directory, "gfx1152", {
        before = "constexpr int turns = 3;\n#define TURNS turns\n#define FACTOR TURNS",
        body = '\n#pragma unroll FACTOR\nfor (int j = 0; j < 3000; j++) asm volatile("s_sleep 7");',
        more = 'flags = { "-std=c++11" }',
    })
    t.equal(count(code, "s_sleep 7"), 3)
end)

t.test("a kernel that needs the missing device library says so", function(directory)
    local output = build(directory, 1, "gfx1152", { body = "y[i] = sin((double)x[i]);" })
    t.contains(output, "it needs ROCm's device library for __ocml_sin_f64, and none was found that serves gfx1152")
    output = dialect.build(directory, 1, "gfx90a", dialect.EXTRAS, "HONE_DEVICE_LIBRARY=" .. directory)
    t.contains(output, "it needs ROCm's device library")
    output = dialect.build(directory, 1, "gfx90a", dialect.EXTRAS, "HONE_DEVICE_LIBRARY=" .. directory .. "/none")
    t.contains(output, "/none', which is not a directory")
end)

t.test("a hipcc that knows the target comes first, but for a source that only CUDA's headers serve", function(directory)
    local hipcc = "HONE_HIPCC=" .. t.source .. "/tests/dialect/hipcc/hipcc"
    local function uses_hipcc(parts)
        dialect.build(directory, 0, "gfx90a", dialect.family(directory, parts), hipcc)
        return files.read(directory .. "/out/build.ninja"):find("hipcc/hipcc", 1, true) ~= nil
    end
    t.equal(uses_hipcc({ before = "// It needs no cuda_runtime.h.", body = "y[i] = x[i];" }), true)
    files.write(directory .. "/common.h", "#include <cuda_runtime.h>\n")
    t.equal(uses_hipcc({ before = '#include "common.h"', body = "y[i] = x[i];" }), false)
end)
