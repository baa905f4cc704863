-- AMD GPUs. RDNA runs waves of 32, the compiler's default there.

---@type Target[]
local targets = {}

---@param names string separated by spaces
---@param wave integer
---@param clang integer the first release that knows them
---@param shared_kib? integer
local function add(names, wave, clang, shared_kib)
    for name in names:gmatch("%S+") do
        targets[#targets + 1] = {
            name = name,
            backend = "hip",
            wave = wave,
            shared_bytes = (shared_kib or 64) * 1024,
            registers = 256,
            max_threads = 1024,
            needs = ("clang-%d and lld-%d or newer, or a ROCm that supports it"):format(clang, clang),
        }
    end
end

add("gfx908 gfx90a gfx942", 64, 17)
add("gfx950", 64, 20, 160)
add("gfx1010 gfx1011 gfx1012 gfx1013", 32, 17)
add("gfx1030 gfx1031 gfx1032 gfx1033 gfx1034 gfx1035 gfx1036", 32, 17)
add("gfx1100 gfx1101 gfx1102 gfx1103", 32, 17)
add("gfx1150 gfx1151", 32, 17)
add("gfx1152", 32, 19)
add("gfx1153", 32, 20)
add("gfx1200 gfx1201", 32, 19)

return targets
