-- What preloading takes over for geqrf.

local ANY = math.maxinteger

local GENERIC = "params m n data_type A lda tau_type=other_type tau compute_type"

-- Each item's taus are behind a pointer.
local SCATTERED = {
    form = "batched",
    sets = { stride_tau = "least(m, n)" },
    stages = { operand = "tau", by = "scatter" },
}

return {
    functions = {
        { library = "rocsolver" },
        -- What hipblas?geqrfBatched calls. rocSOLVER exports it, but has it in no header.
        lists.merge(SCATTERED, {
            library = "rocsolver",
            name = "?geqrf_ptr_batched",
            parameters = "m n A lda tau=other batch",
        }),
        lists.merge(SCATTERED, {
            library = "cublas",
            name = "?geqrfBatched",
            parameters = "m n A lda tau=other info=host_info batch",
        }),
        {
            library = "cusolver",
            name = "Xgeqrf",
            parameters = GENERIC .. ":int work work_bytes host_work host_bytes info",
            query = GENERIC .. " needed_bytes needed_host_bytes",
            expects = { compute_type = "data_type" },
            clears_info = "one",
        },
        {
            library = "cusolver",
            name = "?geqrf",
            parameters = "m n A lda tau work work_elements info",
            query = "m n A lda needed_elements",
            clears_info = "one",
        },
    },
    -- One block factorises a panel, which is slow for one tall matrix.
    presumed = {
        { m = { 1, 256 }, n = { 1, 128 }, batch = { 1, 1 } },
        { types = "sd", m = { 1, 1024 }, n = { 1, 128 }, batch = { 1, 1 } },
        { m = { 8, 1024 }, n = { 8, 128 }, batch = { 2, ANY } },
        { m = { 128, 512 }, n = { 128, 512 }, batch = { 128, ANY } },
    },
}
