-- Each thread applies the dialect's functions to its inputs, and reference.c works out in plain C what they are
-- documented to give. It passes on the host executor, so a pass on a GPU shows that the two agree.
--
-- Column c of `exact` is the c-th call of put() in conformance.cu, and likewise for `close`.
local THREADS, EXACT_COLUMNS, CLOSE_COLUMNS = 64, 111, 20

return {
    routine = "conformance",
    arguments = {
        { name = "n", type = "int", least = THREADS, most = 4 * THREADS, multiple = THREADS },
        { name = "seeds", direction = "in", type = "unsigned", rows = "n" },
        { name = "exact", direction = "out", type = "unsigned", rows = "n", columns = EXACT_COLUMNS },
        { name = "close", direction = "out", type = "float", rows = "n", columns = CLOSE_COLUMNS },
    },
    algorithms = {
        {
            name = "all",
            source = "conformance.cu",
            kernel = "conformance",
            block = function()
                return 16, 2, 2
            end,
            grid = function(_, size)
                return size.n // THREADS
            end,
        },
    },
    shapes = { { n = 4 * THREADS } },
    skips = { "values", "nonfinite", "large" },
    reference = "reference.c",
    tolerance = 1e-5,
}
