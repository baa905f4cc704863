-- What preloading takes over for gesvd. hone gives both thin factors or neither, so a full one must be thin as well.
-- The Jacobi solvers that report their sweeps and residual are left out: rocSOLVER's, and those for one matrix.

--- Whether hone can do what the jobs for the two factors ask.
---@param jobs {left: string, right: string, none: string, thin: string, full: string}
---@return string
local function fits(jobs)
    local text = "vectors ? (LEFT == THIN || (LEFT == FULL && m <= n)) && (RIGHT == THIN || (RIGHT == FULL && m >= n))"
        .. " : RIGHT == NONE"
    return (text:gsub("%u+", function(word)
        return jobs[word:lower()]
    end))
end

local ROCSOLVER_JOBS = {
    left = "left_svect",
    right = "right_svect",
    none = "rocblas_svect_none",
    thin = "rocblas_svect_singular",
    full = "rocblas_svect_all",
}

--- Its factors lie a stride apart even where A is behind pointers. E is only room to work in.
---@param suffix string
---@param form string
---@param matrix string
---@return VendorEntry
local function rocsolver(suffix, form, matrix)
    local job = "vectors ? rocblas_svect_singular : rocblas_svect_none"
    local rest = form == "plain" and " S U ldu V=vh ldv=ldvh E=work fast_alg:int info"
        or " S stride_s U ldu stride_u V=vh ldv=ldvh stride_V=stride_vh E=work stride_E:stride fast_alg:int info batch"
    return {
        library = "rocsolver",
        name = "?gesvd" .. suffix,
        form = form,
        parameters = "left_svect:int right_svect:int m n " .. matrix .. rest,
        sets = { vectors = "left_svect != rocblas_svect_none", indirect_u = "0", indirect_vh = "0" },
        takes = ("(%s) && E && (fast_alg == rocblas_outofplace || fast_alg == rocblas_inplace)"):format(
            fits(ROCSOLVER_JOBS)
        ),
        timed = {
            left_svect = job,
            right_svect = job,
            fast_alg = "rocblas_outofplace",
            stride_E = form ~= "plain" and "n" or nil,
            work_bytes = "sizeof(double) * (size_t)(n * batch)",
        },
    }
end

local CUSOLVER_JOBS = { left = "jobu", right = "jobvt", none = "'N'", thin = "'S'", full = "'A'" }
local BY_QR = {
    library = "cusolver",
    sets = { vectors = "jobu != 'N'" },
    takes = ("m >= n && ldu >= m && ldvt >= n && (%s)"):format(fits(CUSOLVER_JOBS)),
    timed = { jobu = "vectors ? 'S' : 'N'", jobvt = "vectors ? 'S' : 'N'" },
}

local GENERIC = "params jobu:char jobvt:char m n data_type A lda s_type:int S u_type:int U ldu"
    .. " vt_type:int VT=vh ldvt=ldvh compute_type:int"

-- It gives the full U and V, not VH, of matrices that lie side by side.
local JACOBI = { name = "?gesvdjBatched", form = "strided_batched", stages = { operand = "vh", by = "adjoint" } }
local JACOBI_OPERANDS = " m n A lda S U ldu V=other ldv=other_leading "
local JACOBI_LAYOUT = {
    stride_a = "product(lda, n)",
    stride_s = "least(m, n)",
    stride_u = "product(ldu, m)",
    ldvh = "n",
    stride_vh = "product(n, n)",
    other_stride = "product(ldv, n)",
}
local JACOBI_FITS = "(!vectors || m == n) && ldu >= m && ldv >= n && params && !wants_unsorted_values"

local SORTING = { name = "XgesvdjSetSortEig", parameters = "sort_eig:int", notes = "note_sorting(sort_eig)" }

return {
    functions = {
        rocsolver("", "plain", "A lda"),
        rocsolver("_strided_batched", "strided_batched", "A lda stride_a"),
        rocsolver("_batched", "batched", "A lda"),
        lists.merge(BY_QR, {
            name = "Xgesvd",
            parameters = GENERIC .. " work work_bytes host_work host_bytes info",
            query = GENERIC .. " needed_bytes needed_host_bytes",
            expects = {
                s_type = "real_type(data_type)",
                u_type = "data_type",
                vt_type = "data_type",
                compute_type = "data_type",
            },
        }),
        lists.merge(BY_QR, {
            name = "?gesvd",
            parameters = "jobu:char jobvt:char m n A lda S U ldu VT=vh ldvt=ldvh work work_elements rwork:pointer info",
            query = "m n needed_elements",
        }),
        lists.merge(JACOBI, {
            library = "cusolver",
            parameters = "jobz=vectors" .. JACOBI_OPERANDS .. "work work_elements info params batch",
            query = "jobz" .. JACOBI_OPERANDS .. "needed_elements params batch",
            sets = JACOBI_LAYOUT,
            takes = "m <= 32 && n <= 32 && " .. JACOBI_FITS,
            params = "GesvdjInfo",
        }),
        lists.merge(JACOBI, {
            library = "hipsolver",
            parameters = "jobz:int" .. JACOBI_OPERANDS .. "work work_elements info params batch",
            sets = lists.merge(JACOBI_LAYOUT, { vectors = "jobz == HIPSOLVER_EIG_MODE_VECTOR" }),
            takes = "(vectors || jobz == HIPSOLVER_EIG_MODE_NOVECTOR) && " .. JACOBI_FITS,
        }),
        lists.merge(SORTING, { library = "cusolver" }),
        lists.merge(SORTING, { library = "hipsolver" }),
    },
    presumed = {
        { m = { 1, 64 }, n = { 1, 64 } },
        { types = "sdc", m = { 1, 128 }, n = { 1, 128 } },
        { vectors = { 1, 1 }, m = { 1, 512 }, n = { 1, 64 } },
    },
}
