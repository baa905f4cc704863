-- How each backend turns a source file into a code object.

local compilation = {}

---@type table<string, {source: string, object: string}>
compilation.extensions = {
    hip = { source = ".hip", object = ".hsaco" },
    cuda = { source = ".cu", object = ".cubin" },
    host = { source = ".c", object = ".so" },
}

local FLAGS = {
    -- Code object version 6, the default, would need ROCm 6.3. Without -cuid the file's path enters the object.
    hip = "-x hip --offload-arch=TARGET --offload-device-only -nogpuinc -nogpulib --no-gpu-bundle-output"
        .. " -mcode-object-version=5 -cuid=hone -O3",
    cuda = "-cubin -arch=TARGET",
    -- Contraction is off so that results do not depend on the CPU.
    host = "-std=c11 -O1 -fPIC -shared -s -ffp-contract=off -fno-math-errno -Werror=implicit-function-declaration",
}

-- For kernels that use the vendor's headers. hipcc knows which code object its own ROCm loads.
local VENDOR_FLAGS = {
    hip = "-x hip --offload-arch=TARGET --cuda-device-only --no-gpu-bundle-output -c -std=c++17 -O3",
    cuda = FLAGS.cuda,
}

---@param target Target
---@param for_vendor? boolean
---@return string[]
function compilation.flags(target, for_vendor)
    local flags = {}
    for flag in (for_vendor and VENDOR_FLAGS or FLAGS)[target.backend]:gmatch("%S+") do
        flags[#flags + 1] = flag:gsub("TARGET", { TARGET = target.name })
    end
    return flags
end

return compilation
