-- What preloading takes over for getrf. A call without pivots asks for no pivoting, and stays the vendor's.

local ANY = math.maxinteger

local GENERIC = "params m n data_type A lda "

return {
    functions = {
        { library = "rocsolver", has_wide_info = true },
        -- What hipsolverDnXgetrf calls. rocSOLVER exports it, but has it in no header.
        { library = "rocsolver", widths = { 64 }, suffix = "_info32", form = "plain" },
        {
            library = "cublas",
            name = "?getrfBatched",
            form = "batched",
            parameters = "n A lda ipiv info batch",
            sets = { m = "n", stride_ipiv = "n" },
        },
        {
            library = "cusolver",
            name = "Xgetrf",
            parameters = GENERIC .. "ipiv compute_type=other_type work work_bytes host_work host_bytes info",
            query = GENERIC .. "compute_type needed_bytes needed_host_bytes",
        },
        -- It is not told how large its workspace is.
        {
            library = "cusolver",
            name = "?getrf",
            parameters = "m n A lda work ipiv info",
            query = "m n A lda needed_elements",
            sets = { work_elements = "INT_MAX" },
        },
    },
    -- A small batch of tiny matrices does not make up for the launch that narrows the pivots.
    presumed = {
        { m = { 1, 96 }, n = { 1, 96 }, batch = { 1, 1 } },
        { m = { 1, 256 }, n = { 1, 64 }, batch = { 1, 1 } },
        { m = { 1, 1024 }, n = { 1, 32 }, batch = { 1, 1 } },
        { types = "c", m = { 1, 128 }, n = { 1, 128 }, batch = { 1, 1 } },
        { types = "sd", m = { 1, 1024 }, n = { 1, 1024 }, batch = { 1, 1 } },
        { m = { 32, 512 }, n = { 32, 512 }, batch = { 2, ANY } },
        { m = { 16, 32 }, n = { 16, 32 }, batch = { 16, ANY } },
        { m = { 12, 32 }, n = { 12, 32 }, batch = { 4096, ANY } },
        { m = { 8, 32 }, n = { 8, 32 }, batch = { 32768, ANY } },
    },
}
