-- What preloading takes over for inverse.

local ANY = math.maxinteger

return {
    functions = {
        {
            library = "cublas",
            name = "?matinvBatched",
            form = "batched",
            parameters = "n A lda C ldc info batch",
            most = { n = 32 },
        },
    },
    presumed = {
        { n = { 24, 32 } },
        { n = { 16, 32 }, batch = { 16, ANY } },
        { n = { 8, 32 }, batch = { 4096, ANY } },
        { n = { 1, 32 }, batch = { 32768, ANY } },
    },
}
