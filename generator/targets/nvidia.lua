-- NVIDIA GPUs. Shared arrays are static, which limits them to 48 KiB whatever the chip has; a pool can take the rest.

local instructions = require("generator.targets.instructions")

local TURING = { half = instructions.m16n8k8_f16 }
local AMPERE =
    { half = instructions.m16n8k16_f16, bfloat16 = instructions.m16n8k16_bf16, double = instructions.m8n8k4_f64 }
local HOPPER = { half = AMPERE.half, bfloat16 = AMPERE.bfloat16, double = instructions.m16n8k8_f64 }

---@param name string
---@param cuda string the first toolkit that knows the target
---@param most_shared_kib integer
---@param matrix MatrixInstructions
---@return Target
local function sm(name, cuda, most_shared_kib, matrix)
    return {
        name = name,
        backend = "cuda",
        wave = 32,
        shared_bytes = 48 * 1024,
        most_shared_bytes = most_shared_kib * 1024,
        registers = 255,
        max_threads = 1024,
        matrix = matrix,
        has_async_copies = name ~= "sm_75",
        needs = ("the CUDA toolkit, %s or newer"):format(cuda),
    }
end

return {
    sm("sm_75", "11.2", 64, TURING),
    sm("sm_80", "11.2", 163, AMPERE),
    sm("sm_86", "11.2", 99, AMPERE),
    sm("sm_89", "11.8", 99, AMPERE),
    sm("sm_90", "11.8", 227, HOPPER),
    sm("sm_100", "12.8", 227, HOPPER),
    sm("sm_120", "12.8", 99, AMPERE),
}
