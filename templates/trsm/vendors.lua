-- What preloading takes over for trsm.

local ANY = math.maxinteger

local PARAMETERS = "side uplo trans diag m n alpha A lda B ldb"

local LEFT, RIGHT = 0, 1

-- cuBLAS solves a small system in one short launch, and one with many right-hand sides by its products.
local LEADS = {
    { side = LEFT, order = { 32, 512 }, sides = { 1, 1 }, batch = { 2, ANY } },
    { side = LEFT, order = { 192, 2048 }, sides = { 8, 8 }, batch = { 1, 1 } },
    { side = RIGHT, order = { 192, 2048 }, sides = { 1, 8 }, batch = { 1, 1 } },
    { order = { 192, 512 }, sides = { 8, 256 }, batch = { 1, 2 } },
    { types = "sd", order = { 12, 16 }, sides = { 12, ANY }, batch = { 4096, ANY } },
    { types = "sd", order = { 17, 32 }, sides = { 24, ANY }, batch = { 4096, ANY } },
    { types = "sd", order = { 33, 64 }, sides = { 48, ANY }, batch = { 4096, ANY } },
    { types = "cz", side = LEFT, order = { 12, 16 }, sides = { 12, ANY }, batch = { 4096, ANY } },
    { types = "c", side = LEFT, order = { 17, 32 }, sides = { 24, ANY }, batch = { 4096, ANY } },
    { types = "sdc", order = { 1, 16 }, sides = { 1, ANY }, batch = { 32768, ANY } },
    { types = "z", side = LEFT, order = { 1, 16 }, sides = { 1, 1 }, batch = { 32768, ANY } },
    { types = "z", side = LEFT, order = { 1, 8 }, sides = { 1, ANY }, batch = { 32768, ANY } },
}

local presumed = {}
for _, lead in ipairs(LEADS) do
    for side = lead.side or LEFT, lead.side or RIGHT do
        local m, n = side == LEFT and lead.order or lead.sides, side == LEFT and lead.sides or lead.order
        table.insert(presumed, { types = lead.types, side = { side, side }, m = m, n = n, batch = lead.batch })
    end
end

return {
    functions = {
        { library = "rocblas" },
        { library = "cublas", name = "?trsm_v2", widths = { 32, 64 }, parameters = PARAMETERS },
        {
            library = "cublas",
            name = "?trsmBatched",
            form = "batched",
            widths = { 32, 64 },
            parameters = PARAMETERS .. " batch",
        },
    },
    presumed = presumed,
}
