-- What preloading takes over for gemm. The vendors' products are good, so hone gets only those it was timed to win.

local SHAPE = "transa=trans_a transb=trans_b m n k alpha "

-- By form: cuBLAS's suffix, and the strides and the count that its parameters have.
local FORMS = {
    { form = "plain", suffix = "", stride = "", batch = "" },
    { form = "strided_batched", suffix = "StridedBatched", stride = " stride_%s", batch = " batch" },
    { form = "batched", suffix = "Batched", stride = "", batch = " batch" },
}

local IS_SHORT = "(data_type == CUDA_R_16F || data_type == CUDA_R_16BF)"
local IS_SHORT_IN_ROCBLAS = "data_type == rocblas_datatype_f16_r || data_type == rocblas_datatype_bf16_r"

local functions = { { library = "rocblas" } }

for _, kind in ipairs(FORMS) do
    ---@param name string
    ---@param type_parameter string
    ---@return string
    local function matrix(name, type_parameter)
        return ("%s %s ld%s%s "):format(name:upper(), type_parameter, name, kind.stride:format(name))
    end
    local typed = SHAPE .. matrix("a", "") .. matrix("b", "") .. "beta " .. matrix("c", "")
    local mixed = SHAPE .. matrix("a", "a_type=data_type") .. matrix("b", "b_type=other_type")
    mixed = mixed .. "beta " .. matrix("c", "c_type:int")
    local is_strided = kind.form == "strided_batched"

    local cublas = { library = "cublas", form = kind.form, widths = { 32, 64 }, plain_math = true }
    lists.extend(functions, {
        lists.merge(cublas, {
            name = kind.form == "plain" and "?gemm_v2" or "?gemm" .. kind.suffix,
            parameters = typed .. kind.batch,
        }),
        -- The second algorithm lets cuBLAS round wider types to those of its tensor cores.
        lists.merge(cublas, {
            name = "Gemm" .. kind.suffix .. "Ex",
            parameters = mixed .. kind.batch .. " compute_type:int algo:int",
            expects = {
                c_type = "data_type",
                compute_type = "real_type(data_type) == CUDA_R_64F ? CUBLAS_COMPUTE_64F : CUBLAS_COMPUTE_32F",
            },
            takes = "algo == CUBLAS_GEMM_DEFAULT || (algo == CUBLAS_GEMM_DEFAULT_TENSOR_OP && " .. IS_SHORT .. ")",
            timed = { algo = "CUBLAS_GEMM_DEFAULT" },
        }),
        -- It writes to D, which for hone must be C.
        {
            library = "rocblas",
            name = kind.form == "plain" and "gemm_ex" or "gemm_" .. kind.form .. "_ex",
            form = kind.form,
            widths = { 32, 64 },
            parameters = mixed
                .. "D:pointer d_type:int ldd:size "
                .. (is_strided and "stride_d:stride" or "")
                .. kind.batch
                .. " compute_type:int algo:int solution_index:int flags:int",
            expects = {
                c_type = "data_type",
                D = "C",
                d_type = "data_type",
                ldd = "ldc",
                stride_d = is_strided and "stride_c" or nil,
                compute_type = IS_SHORT_IN_ROCBLAS .. " ? rocblas_datatype_f32_r : data_type",
                algo = "rocblas_gemm_algo_standard",
                flags = "0",
            },
        },
    })
end

return { functions = functions, presumed = {} }
