-- Solving with the Bunch-Kaufman factors of a batch of symmetric matrices.

local matrices = import("../solver/matrices.lua")
local solve = import("../solver/solves.lua")
local triangles = import("triangles.lua")

local GENERIC = "uplo n nrhs data_type A lda ipiv other_type B ldb"

local XSYTRS = {
    name = "Xsytrs",
    parameters = GENERIC .. matrices.WORKSPACES,
    query = GENERIC .. matrices.NEEDS,
    is_query_wrapped = true,
    clears_info = "one",
}

return solve({
    pivots = matrices.pivots("in"),
    small = { { 64, 96 } },
    large = { { 256, 512 }, { 1024 } },
    algorithms = { triangles },
}, {
    routine = "sytrs",
    doc = [[Solves A X = B with the factor and pivots of hone's sytrf or of LAPACK's. X overwrites B, which is n x
        nrhs. A and ipiv are only read. Pivots that sytrf cannot have written give a meaningless X, but never an
        access outside the matrices.]],
    vendors = {
        { library = "rocsolver" },
        lists.merge(XSYTRS, { library = "hipsolver", is_query_optional = true }),
        lists.merge(XSYTRS, { library = "cusolver" }),
    },
})
