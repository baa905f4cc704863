-- How each backend turns a source file into a code object.

local lists = require("generator.lists")

local compilation = {}

-- Where a compiler finds hone's headers for HIP and CUDA, from the directory in which it runs.
compilation.DIALECT = "prelude/dialect/"

---@type table<string, {source: string, object: string}>
compilation.extensions = {
    hip = { source = ".hip", object = ".hsaco" },
    cuda = { source = ".cu", object = ".cubin" },
    host = { source = ".c", object = ".so" },
}

-- Contraction is off so that results do not depend on the CPU. A kernel brings its own libm, and may not count on any
-- other library that the tuner has and a program lacks.
local HOST_FLAGS = "-std=c11 -fPIC -shared -ffp-contract=off -fno-math-errno -Werror=implicit-function-declaration"
    .. " -Wl,--no-as-needed -lm"

local FLAGS = {
    -- Code object version 6, the default, would need ROCm 6.3. Without -cuid the file's path enters the object.
    hip = "-x hip --offload-arch=TARGET --offload-device-only -nogpuinc -nogpulib --no-gpu-bundle-output"
        .. " -mcode-object-version=5 -cuid=hone -O3",
    cuda = "-cubin -arch=TARGET",
    host = HOST_FLAGS .. " -O1 -s -Wl,-z,defs",
}

-- A twin reports its accesses and basic blocks to the gate's own hooks, so it gets no sanitizer's library. -Og moves no
-- load past the test that guards its use. The line table and the relocations lead from code back to the template.
local TWIN_FLAGS = " -Og -g1 -Wl,--emit-relocs -fno-optimize-sibling-calls -fstack-protector-strong -U_FORTIFY_SOURCE"
    .. " -Werror=attributes -fsanitize=thread --param=tsan-instrument-func-entry-exit=0 -fsanitize-coverage=trace-pc"
    .. " -fsanitize=bounds -nodefaultlibs -lc -lgcc_s"

-- A source on the host keeps only what its kernels reach, and needs no C++ library. A shared variable that is never
-- written, or never read, must still be there to be watched.
local HOST_SOURCE_FLAGS = "-x c++ -std=c++17 -w -fpermissive -Wno-narrowing -fPIC -shared -ffp-contract=off"
    .. " -fno-math-errno -fno-strict-aliasing -fno-exceptions -fno-rtti -fno-threadsafe-statics -fno-extern-tls-init"
    .. " -fwhole-program -fno-ipa-reference-addressable -ffunction-sections -fdata-sections -gdwarf-4 -g1"
    .. " -nostartfiles -Wl,--gc-sections,-Bsymbolic"
    .. (" -T %shost.ld -isystem %sinclude"):format(compilation.DIALECT, compilation.DIALECT)
    .. " -Wl,--no-as-needed -lm"

-- For kernels that use the vendor's headers. hipcc knows which code object its own ROCm loads.
local VENDOR_FLAGS = {
    hip = "-x hip --offload-arch=TARGET --cuda-device-only --no-gpu-bundle-output -c -std=c++17 -O3",
    cuda = FLAGS.cuda,
    host = HOST_SOURCE_FLAGS .. " -O1 -Wl,-z,defs",
}

---@param target Target
---@param for_vendor? boolean
---@return string
local function twin_flags(target, for_vendor)
    if not for_vendor then
        return HOST_FLAGS .. TWIN_FLAGS
    end
    -- AMD's GPUs move a vector from any address.
    local alignment = target.original.backend == "hip" and "" or " -fsanitize=alignment"
    return HOST_SOURCE_FLAGS .. TWIN_FLAGS:gsub(" %-Werror=attributes", "") .. alignment
end

---@param target Target
---@param for_vendor? boolean
---@return string[]
function compilation.flags(target, for_vendor)
    local text = target.original and twin_flags(target, for_vendor)
        or (for_vendor and VENDOR_FLAGS or FLAGS)[target.backend]
    local flags = {}
    for flag in text:gmatch("%S+") do
        flags[#flags + 1] = flag:gsub("TARGET", { TARGET = target.name })
    end
    return flags
end

--- For a source on AMD, with hone's headers in place of HIP's.
---@param target Target
---@return string[]
function compilation.dialect_flags(target)
    local more = { "-std=c++17", "-w", "-DHONE_WAVE=" .. target.wave, "-isystem", compilation.DIALECT .. "include" }
    return lists.extend(compilation.flags(target), more)
end

--- With these nvcc finds headers under HIP's names, unless the family has its own.
compilation.HIP_FOR_NVCC = { "-isystem", compilation.DIALECT .. "nvcc" }

--- A command that compiles, made to stop after preprocessing.
---@param command string[]
---@param target Target
---@param lists_macros? boolean in place of the text
---@return string[]
function compilation.preprocessing(command, target, lists_macros)
    local words = {}
    for _, word in ipairs(command) do
        words[#words + 1] = word ~= "-cubin" and word ~= "-c" and word or nil
    end
    words[#words + 1] = "-E"
    words[#words + 1] = lists_macros and (target.backend == "cuda" and "-Xcompiler=-dM" or "-dM") or nil
    return words
end

return compilation
