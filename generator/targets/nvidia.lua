-- NVIDIA GPUs. Shared arrays are static, which limits them to 48 KiB whatever the chip has.

---@param name string
---@param cuda string the first toolkit that knows the target
---@return Target
local function sm(name, cuda)
    return {
        name = name,
        backend = "cuda",
        wave = 32,
        shared_bytes = 48 * 1024,
        registers = 255,
        max_threads = 1024,
        needs = ("the CUDA toolkit, %s or newer"):format(cuda),
    }
end

return { sm("sm_80", "11.2"), sm("sm_90", "11.8") }
