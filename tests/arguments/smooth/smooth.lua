-- A kernel whose parameters are not its family's arguments.
local function length(size)
    return size.n + size.taps - 1
end

local function last(_, size)
    return length(size) - 1
end

local more = { { value = 1, type = "char" }, { value = 0.25, type = "double" } }
local window = { { value = "taps", type = "short" }, "x", more, true }

return {
    routine = "smooth",
    arguments = {
        { name = "n", most = 1 << 30 },
        { name = "taps", most = 8 },
        { name = "alpha", value = 1.5 },
        { name = "weights", direction = "in", rows = "taps" },
        { name = "x", direction = "in", rows = length },
        { name = "y", direction = "out", rows = "n" },
    },
    algorithms = {
        {
            name = "plain",
            source = "smooth.cu",
            kernel = "smooth",
            takes = {
                { value = "n", type = "unsigned" },
                window,
                "alpha",
                "NULL",
                { value = last, type = "size_t" },
                "y",
            },
            constants = { d_weights = "weights" },
            parameters = { { name = "THREADS", values = { 64 } } },
            block = function(p)
                return p.THREADS
            end,
            grid = function(p, size)
                return math.ceil(size.n / p.THREADS)
            end,
        },
    },
    shapes = { { n = 1000, taps = 5 } },
    reference = "reference.c",
    tolerance = 1e-5,
}
