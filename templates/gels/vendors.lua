-- What preloading takes over for gels. cuSOLVER's function of that name refines iteratively, which hone does not.

local ANY = math.maxinteger

--- It has only one kind of transpose in a type.
---@param suffix string
---@param form string
---@param operands string
---@return VendorEntry
local function rocsolver(suffix, form, operands)
    return {
        library = "rocsolver",
        name = "?gels" .. suffix,
        form = form,
        parameters = "trans m n nrhs " .. operands,
        takes = "trans != (IS_COMPLEX ? rocblas_operation_transpose : rocblas_operation_conjugate_transpose)",
    }
end

return {
    functions = {
        rocsolver("", "plain", "A lda B ldb info"),
        rocsolver("_strided_batched", "strided_batched", "A lda stride_a B ldb stride_b info batch"),
        rocsolver("_batched", "batched", "A lda B ldb info batch"),
        {
            library = "cublas",
            name = "?gelsBatched",
            form = "batched",
            parameters = "trans m n nrhs A lda C=b ldc=ldb host_info info batch",
            takes = "trans == CUBLAS_OP_N && m >= n",
        },
    },
    presumed = {
        { m = { 12, 512 }, n = { 12, 128 }, nrhs = { 1, 4 } },
        { m = { 8, 512 }, n = { 8, 128 }, nrhs = { 1, 4 }, batch = { 32768, ANY } },
    },
}
