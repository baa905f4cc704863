-- What preloading takes over for syev. It leaves out the Jacobi solvers that report their sweeps and residual:
-- rocSOLVER's, and those for one matrix.

local ANY = math.maxinteger

local functions = {}

-- E is only room to work in, unless the iteration fails.
local ROCSOLVER_OPERANDS = {
    { "", "plain", "A lda D=w E=work info" },
    { "_strided_batched", "strided_batched", "A lda stride_a D=w stride_D=stride_w E=work stride_E:stride info batch" },
    { "_batched", "batched", "A lda D=w stride_D=stride_w E=work stride_E:stride info batch" },
}
for _, method in ipairs({ "d", "" }) do
    for _, kind in ipairs(ROCSOLVER_OPERANDS) do
        local suffix, form, operands = table.unpack(kind)
        table.insert(functions, {
            library = "rocsolver",
            name = "?syev" .. method .. suffix,
            complex_name = "?heev" .. method .. suffix,
            form = form,
            parameters = "evect:int uplo n " .. operands,
            sets = { vectors = "evect == rocblas_evect_original" },
            takes = "(vectors || evect == rocblas_evect_none) && E",
            timed = {
                evect = "vectors ? rocblas_evect_original : rocblas_evect_none",
                stride_E = form ~= "plain" and "n" or nil,
                work_bytes = "sizeof(double) * (size_t)(n * batch)",
            },
        })
    end
end

local GENERIC = "params jobz=vectors uplo n data_type A lda w_type"
local TYPES = { w_type = "real_type(data_type)", compute_type = "data_type" }
local ROOM = ":int W compute_type:int work work_bytes host_work host_bytes info"
local NEEDS = " W compute_type needed_bytes needed_host_bytes"

local TYPED = "uplo n A lda W "
local JACOBI = { name = "?syevjBatched", complex_name = "?heevjBatched", form = "strided_batched" }
local SIDE_BY_SIDE = { stride_a = "product(lda, n)", stride_w = "n" }

lists.extend(functions, {
    { library = "cusolver", name = "Xsyevd", parameters = GENERIC .. ROOM, query = GENERIC .. NEEDS, expects = TYPES },
    {
        library = "cusolver",
        name = "XsyevBatched",
        form = "strided_batched",
        parameters = GENERIC .. ROOM .. " batch",
        query = GENERIC .. NEEDS .. " batch",
        sets = SIDE_BY_SIDE,
        expects = TYPES,
    },
    {
        library = "cusolver",
        name = "?syevd",
        complex_name = "?heevd",
        parameters = "jobz=vectors " .. TYPED .. "work work_elements info",
        query = "jobz " .. TYPED .. "needed_elements",
    },
    lists.merge(JACOBI, {
        library = "cusolver",
        parameters = "jobz=vectors " .. TYPED .. "work work_elements info params batch",
        query = "jobz " .. TYPED .. "needed_elements params batch",
        sets = SIDE_BY_SIDE,
        takes = "params && !wants_unsorted_values",
        params = "SyevjInfo",
    }),
    lists.merge(JACOBI, {
        library = "hipsolver",
        parameters = "jobz:int " .. TYPED .. "work work_elements info params batch",
        sets = lists.merge(SIDE_BY_SIDE, { vectors = "jobz == HIPSOLVER_EIG_MODE_VECTOR" }),
        takes = "(vectors || jobz == HIPSOLVER_EIG_MODE_NOVECTOR) && params && !wants_unsorted_values",
    }),
    { library = "cusolver", name = "XsyevjSetSortEig", parameters = "sort_eig:int", notes = "note_sorting(sort_eig)" },
    { library = "hipsolver", name = "XsyevjSetSortEig", parameters = "sort_eig:int", notes = "note_sorting(sort_eig)" },
})

return {
    functions = functions,
    -- One block solves a matrix. Near n = 32, cuSOLVER's Jacobi solver is a little faster for a small batch.
    presumed = {
        { n = { 1, 24 } },
        { n = { 33, 48 } },
        { n = { 1, 48 }, batch = { 1, 1 } },
        { vectors = { 1, 1 }, n = { 1, 96 }, batch = { 1, 1 } },
        { n = { 33, 96 }, batch = { 128, ANY } },
        { types = "sdc", n = { 33, 128 }, batch = { 128, ANY } },
        { n = { 1, 96 }, batch = { 1024, ANY } },
    },
}
