-- AMD GPUs. RDNA runs waves of 32, the compiler's default there.

local instructions = require("generator.targets.instructions")

--- What the resident waves share. On RDNA a unit is a pair of compute units.
---@class ComputeUnit
---@field waves integer the most on each of its four SIMDs
---@field registers integer of a SIMD, for each lane
---@field register_step integer a wave gets a multiple of this
---@field shared_kib integer
---@field barriers integer one for each block of several waves

local CDNA_1 = { waves = 10, registers = 256, register_step = 4, shared_kib = 64, barriers = 16 }
local CDNA_2 = { waves = 8, registers = 512, register_step = 8, shared_kib = 64, barriers = 16 }
local CDNA_4 = { waves = 8, registers = 512, register_step = 8, shared_kib = 160, barriers = 16 }
local RDNA_1 = { waves = 20, registers = 1024, register_step = 8, shared_kib = 128, barriers = 32 }
local RDNA_2 = { waves = 16, registers = 1024, register_step = 16, shared_kib = 128, barriers = 32 }
local LARGE_RDNA_3 = { waves = 16, registers = 1536, register_step = 24, shared_kib = 128, barriers = 32 }

-- gfx908's instruction for bf16 has another shape, and is left out.
local FIRST_MFMA = { half = instructions.mfma_f16, float = instructions.mfma_f32 }
local MFMA = {
    half = instructions.mfma_f16,
    bfloat16 = instructions.mfma_bf16,
    float = instructions.mfma_f32,
    double = instructions.mfma_f64,
}
local GFX11_WMMA = { half = instructions.gfx11_f16, bfloat16 = instructions.gfx11_bf16 }
local GFX12_WMMA = { half = instructions.gfx12_f16, bfloat16 = instructions.gfx12_bf16 }

-- In MiB, of the largest product. HIP reports only the L2 cache, which lies before this one.
local INFINITY_CACHE = {
    gfx942 = 256,
    gfx950 = 256,
    gfx1030 = 128,
    gfx1031 = 96,
    gfx1032 = 32,
    gfx1034 = 16,
    gfx1100 = 96,
    gfx1101 = 64,
    gfx1102 = 32,
    gfx1151 = 32,
    gfx1200 = 32,
    gfx1201 = 64,
}

---@type Target[]
local targets = {}

---@param names string separated by spaces
---@param wave integer
---@param clang integer the first release that knows them
---@param unit ComputeUnit
---@param matrix? MatrixInstructions
---@param shared_kib? integer for one block
local function add(names, wave, clang, unit, matrix, shared_kib)
    for name in names:gmatch("%S+") do
        targets[#targets + 1] = {
            name = name,
            backend = "hip",
            wave = wave,
            shared_bytes = (shared_kib or 64) * 1024,
            registers = 256,
            max_threads = 1024,
            unit = unit,
            matrix = matrix,
            last_cache_bytes = INFINITY_CACHE[name] and INFINITY_CACHE[name] << 20,
            needs = ("clang-%d and lld-%d or newer, or a ROCm that supports it"):format(clang, clang),
        }
    end
end

add("gfx906", 64, 17, CDNA_1)
add("gfx908", 64, 17, CDNA_1, FIRST_MFMA)
add("gfx90a gfx942", 64, 17, CDNA_2, MFMA)
add("gfx950", 64, 20, CDNA_4, MFMA, 160)
add("gfx1010 gfx1011 gfx1012 gfx1013", 32, 17, RDNA_1)
add("gfx1030 gfx1031 gfx1032 gfx1033 gfx1034 gfx1035 gfx1036", 32, 17, RDNA_2)
add("gfx1100 gfx1101", 32, 17, LARGE_RDNA_3, GFX11_WMMA)
add("gfx1102 gfx1103 gfx1150", 32, 17, RDNA_2, GFX11_WMMA)
add("gfx1151", 32, 17, LARGE_RDNA_3, GFX11_WMMA)
add("gfx1152", 32, 19, RDNA_2, GFX11_WMMA)
add("gfx1153", 32, 20, RDNA_2, GFX11_WMMA)
add("gfx1200 gfx1201", 32, 19, LARGE_RDNA_3, GFX12_WMMA)

return targets
