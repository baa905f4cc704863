-- What preloading takes over for getrs.

local ANY = math.maxinteger

local TYPED = "trans n nrhs A lda ipiv B ldb "

return {
    functions = {
        { library = "rocsolver" },
        {
            library = "cublas",
            name = "?getrsBatched",
            form = "batched",
            parameters = TYPED .. "info=host_info batch",
            sets = { stride_ipiv = "n" },
        },
        {
            library = "cusolver",
            name = "Xgetrs",
            parameters = "params trans n nrhs data_type A lda ipiv other_type B ldb info",
            clears_info = "one",
        },
        { library = "cusolver", name = "?getrs", parameters = TYPED .. "info", clears_info = "one" },
    },
    presumed = {
        { n = { 1, 2048 }, nrhs = { 1, 1 }, batch = { 1, 1 } },
        { n = { 1, 32 }, nrhs = { 1, 4 }, batch = { 1, 1 } },
        { n = { 1, 8 }, nrhs = { 1, 8 }, batch = { 1, 1 } },
        { n = { 129, 1024 }, nrhs = { 1, 256 }, batch = { 1, 1 } },
        { n = { 32, 512 }, nrhs = { 1, 4 }, batch = { 2, ANY } },
        { n = { 129, 512 }, nrhs = { 1, 512 }, batch = { 2, ANY } },
        { n = { 8, 32 }, nrhs = { 1, 4 }, batch = { 4096, ANY } },
        { n = { 1, 16 }, nrhs = { 1, 16 }, batch = { 32768, ANY } },
    },
}
