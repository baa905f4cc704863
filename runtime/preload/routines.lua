-- The routine table: hone's functions that a vendor has too. `parameters` are those of the strided form after the
-- handle, by their names in struct vendor_call; `stems` name the functions, with their types.

---@class ServedRoutine
---@field routine string
---@field stems string[][] each a name and its type
---@field parameters string
---@field is_solver? boolean

---@param pattern string in which ? stands for the type
---@param types string
---@param ... string[] stems that follow no pattern
---@return string[][]
local function stems(pattern, types, ...)
    local list = {}
    for type_name in types:gmatch(".") do
        list[#list + 1] = { (pattern:gsub("%?", type_name)), type_name }
    end
    return table.move({ ... }, 1, select("#", ...), #list + 1, list)
end

local X, Y = "n x incx stride_x ", "y incy stride_y "
local A, B, PIVOTS = "a lda stride_a ", "b ldb stride_b ", "ipiv stride_ipiv "
local OF_ONE, OF_TWO = X .. "batch result", X .. Y .. "batch result"

---@type ServedRoutine[]
return {
    { routine = "asum", stems = stems("?asum", "sd", { "scasum", "c" }, { "dzasum", "z" }), parameters = OF_ONE },
    { routine = "nrm2", stems = stems("?nrm2", "sd", { "scnrm2", "c" }, { "dznrm2", "z" }), parameters = OF_ONE },
    { routine = "iamax", stems = stems("i?amax", "sdcz"), parameters = OF_ONE },
    { routine = "iamin", stems = stems("i?amin", "sdcz"), parameters = OF_ONE },
    { routine = "dot", stems = stems("?dot", "sd"), parameters = OF_TWO },
    { routine = "dotu", stems = stems("?dotu", "cz"), parameters = OF_TWO },
    { routine = "dotc", stems = stems("?dotc", "cz"), parameters = OF_TWO },
    {
        routine = "rot",
        stems = stems("?rot", "sdcz", { "csrot", "c" }, { "zdrot", "z" }),
        parameters = X .. Y .. "c s batch",
    },
    { routine = "rotm", stems = stems("?rotm", "sd"), parameters = X .. Y .. "param stride_param batch" },
    {
        routine = "rotg",
        stems = stems("?rotg", "sdcz"),
        parameters = "a stride_a b stride_b c stride_c s stride_s batch",
    },
    {
        routine = "rotmg",
        stems = stems("?rotmg", "sd"),
        parameters = "d1 stride_d1 d2 stride_d2 x1 stride_x1 y1 stride_y1 param stride_param batch",
    },
    {
        routine = "potrf",
        stems = stems("?potrf", "sdcz"),
        parameters = "uplo n " .. A .. "info batch",
        is_solver = true,
    },
    {
        routine = "potrs",
        stems = stems("?potrs", "sdcz"),
        parameters = "uplo n nrhs " .. A .. B .. "batch",
        is_solver = true,
    },
    {
        routine = "sytrf",
        stems = stems("?sytrf", "sdcz"),
        parameters = "uplo n " .. A .. PIVOTS .. "info batch",
        is_solver = true,
    },
    {
        routine = "sytrs",
        stems = stems("?sytrs", "sdcz"),
        parameters = "uplo n nrhs " .. A .. PIVOTS .. B .. "batch",
        is_solver = true,
    },
}
