-- What preloading takes over for ormqr. The vendors have no batched form, and only one kind of transpose in a type.

local NAMES = { name = "?ormqr", complex_name = "?unmqr" }
local PARAMETERS = "side trans m n k A lda tau C ldc"

return {
    functions = {
        lists.merge(NAMES, {
            library = "rocsolver",
            parameters = PARAMETERS,
            takes = "trans != (IS_COMPLEX ? rocblas_operation_transpose : rocblas_operation_conjugate_transpose)",
        }),
        lists.merge(NAMES, {
            library = "cusolver",
            parameters = PARAMETERS .. " work work_elements info",
            query = PARAMETERS .. " needed_elements",
            takes = "trans != (IS_COMPLEX ? CUBLAS_OP_T : CUBLAS_OP_C)",
            clears_info = "one",
        }),
    },
    -- cuSOLVER has a fast kernel up to order 32.
    presumed = {
        { side = { 0, 0 }, m = { 48, 128 }, n = { 1, 4096 }, k = { 48, 128 } },
        { side = { 1, 1 }, m = { 1, 128 }, n = { 48, 128 }, k = { 48, 128 } },
    },
}
