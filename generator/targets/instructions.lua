-- The GPUs' matrix instructions, which add A B to D, and which entries of the three each lane of a wave holds.

--- A lane's elements of one matrix. The positions are C expressions of `lane` and of `e`, which counts the elements.
---@class Fragment
---@field count integer
---@field row string
---@field column string

---@class MatrixInstruction
---@field vendor "amd"|"nvidia"
---@field name string of clang's built-in function, or of the PTX instruction
---@field rows integer of A and D
---@field columns integer of B and D
---@field depth integer the columns of A, and the rows of B
---@field a Fragment
---@field b Fragment
---@field d Fragment

--- By the type of A and B. D is double for double, and otherwise float.
---@alias MatrixInstructions table<"half"|"bfloat16"|"float"|"double", MatrixInstruction>

--- On AMD, a lane holds a part of one row of A, and of one column of B and of D.
---@param name string
---@param depth integer
---@param factors {count: integer, k: string}
---@param sums {count: integer, row: string}
---@return MatrixInstruction
local function amd(name, depth, factors, sums)
    return {
        vendor = "amd",
        name = "__builtin_amdgcn_" .. name,
        rows = 16,
        columns = 16,
        depth = depth,
        a = { count = factors.count, row = "lane % 16", column = factors.k },
        b = { count = factors.count, row = factors.k, column = "lane % 16" },
        d = { count = sums.count, row = sums.row, column = "lane % 16" },
    }
end

local ONE_EACH, FOUR_EACH = { count = 1, k = "lane / 16" }, { count = 4, k = "lane / 16 * 4 + e" }
local FOUR_ROWS = { count = 4, row = "lane / 16 * 4 + e" }

-- Both halves of the wave hold all of A and B.
local GFX11_FACTORS, GFX11_SUMS = { count = 16, k = "e" }, { count = 8, row = "2 * e + lane / 16" }
local GFX12_FACTORS = { count = 8, k = "e / 4 * 8 + lane / 16 * 4 + e % 4" }
local GFX12_SUMS = { count = 8, row = "lane / 16 * 8 + e" }

---@param name string
---@param rows integer
---@param depth integer
---@param a {row: string, k: string}
---@param b_k string
---@return MatrixInstruction
local function nvidia(name, rows, depth, a, b_k)
    return {
        vendor = "nvidia",
        name = ("mma.sync.aligned.m%dn8k%d.row.col.%s"):format(rows, depth, name),
        rows = rows,
        columns = 8,
        depth = depth,
        a = { count = rows * depth // 32, row = a.row, column = a.k },
        b = { count = depth // 4, row = b_k, column = "lane / 4" },
        d = { count = rows // 4, row = "lane / 4 + e / 2 * 8", column = "lane % 4 * 2 + e % 2" },
    }
end

local DOUBLES, PAIR = "f64.f64.f64.f64", "lane % 4 * 2 + e % 2"
local A_IN_PAIRS = { row = "lane / 4 + e / 2 % 2 * 8", k = PAIR .. " + e / 4 * 8" }
local B_IN_PAIRS = PAIR .. " + e / 2 * 8"
local A_OF_DOUBLES = { row = "lane / 4 + e % 2 * 8", k = "lane % 4 + e / 2 * 4" }

---@type table<string, MatrixInstruction>
return {
    mfma_f32 = amd("mfma_f32_16x16x4f32", 4, ONE_EACH, FOUR_ROWS),
    mfma_f64 = amd("mfma_f64_16x16x4f64", 4, ONE_EACH, { count = 4, row = "4 * e + lane / 16" }),
    mfma_f16 = amd("mfma_f32_16x16x16f16", 16, FOUR_EACH, FOUR_ROWS),
    mfma_bf16 = amd("mfma_f32_16x16x16bf16_1k", 16, FOUR_EACH, FOUR_ROWS),
    gfx11_f16 = amd("wmma_f32_16x16x16_f16_w32", 16, GFX11_FACTORS, GFX11_SUMS),
    gfx11_bf16 = amd("wmma_f32_16x16x16_bf16_w32", 16, GFX11_FACTORS, GFX11_SUMS),
    gfx12_f16 = amd("wmma_f32_16x16x16_f16_w32_gfx12", 16, GFX12_FACTORS, GFX12_SUMS),
    gfx12_bf16 = amd("wmma_f32_16x16x16_bf16_w32_gfx12", 16, GFX12_FACTORS, GFX12_SUMS),

    m8n8k4_f64 = nvidia(DOUBLES, 8, 4, A_OF_DOUBLES, "lane % 4"),
    m16n8k8_f64 = nvidia(DOUBLES, 16, 8, A_OF_DOUBLES, "lane % 4 + e * 4"),
    m16n8k8_f16 = nvidia("f32.f16.f16.f32", 16, 8, A_IN_PAIRS, B_IN_PAIRS),
    m16n8k16_f16 = nvidia("f32.f16.f16.f32", 16, 16, A_IN_PAIRS, B_IN_PAIRS),
    m16n8k16_bf16 = nvidia("f32.bf16.bf16.f32", 16, 16, A_IN_PAIRS, B_IN_PAIRS),
}
