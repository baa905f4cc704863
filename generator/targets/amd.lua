-- AMD GPUs. RDNA runs waves of 32, the compiler's default there.

---@param name string
---@param wave integer
---@param clang integer the first release that knows the target
---@param shared_kib? integer
---@return Target
local function gfx(name, wave, clang, shared_kib)
    return {
        name = name,
        backend = "hip",
        wave = wave,
        shared_bytes = (shared_kib or 64) * 1024,
        registers = 256,
        max_threads = 1024,
        needs = ("clang-%d and lld-%d or newer, or a ROCm that supports it"):format(clang, clang),
    }
end

return {
    gfx("gfx908", 64, 17),
    gfx("gfx90a", 64, 17),
    gfx("gfx942", 64, 17),
    gfx("gfx950", 64, 20, 160),
    gfx("gfx1030", 32, 17),
    gfx("gfx1100", 32, 17),
    gfx("gfx1151", 32, 17),
    gfx("gfx1152", 32, 19),
    gfx("gfx1153", 32, 20),
    gfx("gfx1201", 32, 19),
}
