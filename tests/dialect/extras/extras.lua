-- Uses every math function and every atomic operation that a template has. No result depends on the schedule.
return {
    routine = "extras",
    types = { "s", "d" },
    arguments = {
        { name = "n", most = 500 },
        { name = "x", direction = "in", rows = "n" },
        { name = "y", direction = "out", rows = "n", columns = 6 },
        { name = "ints", direction = "inout", type = "int", rows = 5 },
        { name = "words", direction = "inout", type = "unsigned", rows = 5 },
        { name = "indices", direction = "inout", type = "index", rows = 5 },
        { name = "extremes", direction = "inout", rows = 2 },
        { name = "counts", direction = "out", rows = "n" },
    },
    algorithms = {
        {
            name = "all",
            template = "extras.kc",
            parameters = { { name = "threads", values = { 64 } } },
            grid = function(p, size)
                return math.ceil(size.n / p.threads)
            end,
        },
    },
    shapes = { { n = 500 } },
    skips = { "nonfinite", "large" },
    reference = "reference.c",
    tolerance = { s = 1e-6, d = 1e-14 },
}
