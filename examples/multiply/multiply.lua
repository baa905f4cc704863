-- Tunes multiply.cu as it is. A row of a row-major matrix is what lies side by side, so its length is `rows`.
return {
    routine = "multiply",
    arguments = {
        { name = "m", type = "int" },
        { name = "n", type = "int" },
        { name = "k", type = "int" },
        { name = "alpha", type = "float", value = 1.5 },
        { name = "a", direction = "in", rows = "k", columns = "m" },
        { name = "b", direction = "in", rows = "n", columns = "k" },
        { name = "c", direction = "out", rows = "n", columns = "m" },
    },
    algorithms = {
        {
            name = "tiled",
            source = "multiply.cu",
            kernel = "multiply",
            parameters = {
                { name = "TILE", values = { 16, 8, 32, 64 } },
                { name = "ROWS", values = { 1, 2, 4, 8, 16, 32 } },
            },
            allows = function(p)
                return p.ROWS <= p.TILE
            end,
            block = function(p)
                return p.TILE, p.TILE // p.ROWS
            end,
            grid = function(p, size)
                return math.ceil(size.n / p.TILE), math.ceil(size.m / p.TILE)
            end,
        },
    },
    shapes = { { m = 128, n = 128, k = 128 }, { m = 2048, n = 2048, k = 512 } },
    flops = function(size)
        return 2 * size.m * size.n * size.k
    end,
    reference = "reference.c",
    tolerance = 1e-5,
}
