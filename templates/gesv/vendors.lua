-- What preloading takes over for gesv. cuSOLVER's function of that name refines iteratively, which hone does not.

local ANY = math.maxinteger

return {
    functions = { { library = "rocsolver", widths = { 32 } } },
    -- These follow from getrf's and getrs's, and have not been timed against rocSOLVER.
    presumed = {
        { n = { 1, 96 } },
        { n = { 1, 128 }, batch = { 2, ANY } },
    },
}
