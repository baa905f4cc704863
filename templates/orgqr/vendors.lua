-- What preloading takes over for orgqr. The vendors have no batched form.

return {
    functions = {
        { library = "rocsolver", widths = { 32 }, form = "plain" },
        {
            library = "cusolver",
            name = "?orgqr",
            complex_name = "?ungqr",
            parameters = "m n k A lda tau work work_elements info",
            query = "m n k A lda tau needed_elements",
            clears_info = "one",
        },
    },
    presumed = {
        { m = { 1, 96 } },
        { types = "sdc", m = { 1, 128 } },
        { m = { 1, 256 }, n = { 1, 48 } },
        { m = { 1, 1024 }, n = { 1, 8 } },
    },
}
