-- What preloading takes over for getri. Where the vendor leaves the factors as they are, hone inverts a copy.

local ANY = math.maxinteger

local OUT_OF_PLACE = { operand = "a", by = "copy" }

---@param suffix string
---@param form string
---@param parameters string
---@return VendorEntry
local function rocsolver(suffix, form, parameters)
    local name = "?getri_outofplace" .. suffix
    return { library = "rocsolver", name = name, form = form, parameters = parameters, stages = OUT_OF_PLACE }
end

local FACTORS, INVERSE = "n A=other lda=other_leading ", " C=a ldc=lda "

return {
    functions = {
        { library = "rocsolver", widths = { 32 } },
        rocsolver("", "plain", FACTORS .. "ipiv" .. INVERSE .. "info"),
        rocsolver("_batched", "batched", FACTORS .. "ipiv stride_ipiv" .. INVERSE .. "info batch"),
        rocsolver(
            "_strided_batched",
            "strided_batched",
            FACTORS .. "stride_A=other_stride ipiv stride_ipiv" .. INVERSE .. "stride_C=stride_a info batch"
        ),
        {
            library = "cublas",
            name = "?getriBatched",
            form = "batched",
            parameters = FACTORS .. "ipiv" .. INVERSE .. "info batch",
            sets = { stride_ipiv = "n" },
            stages = OUT_OF_PLACE,
        },
    },
    -- The copy and the widening of the pivots take two more launches.
    presumed = {
        { types = "sd", n = { 48, 64 } },
        { types = "sd", n = { 16, 16 }, batch = { 16, ANY } },
        { types = "sdc", n = { 12, 32 }, batch = { 4096, ANY } },
        { types = "z", n = { 12, 24 }, batch = { 4096, ANY } },
        { types = "sd", n = { 33, 64 }, batch = { 4096, ANY } },
    },
}
