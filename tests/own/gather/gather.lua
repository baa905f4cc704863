-- A batch of padded matrices, with every kind of argument: out(i, j) = table(index(i), j) + offset, and for each
-- item the number of its indices that are 0.
return {
    routine = "gather",
    types = { "d", "c" },
    arguments = {
        { name = "m", type = "int", multiple = 2 },
        { name = "n", least = 2, most = 5000 },
        { name = "offset", type = "int", value = -3 },
        { name = "lookup", direction = "in", rows = 16, columns = "n" },
        { name = "indices", direction = "in", type = "int", rows = "m", count = "batch" },
        {
            name = "out",
            direction = "out",
            rows = "m",
            columns = "n",
            leading = "ld",
            stride = "stride",
            count = "batch",
        },
        { name = "ld", type = "int" },
        { name = "stride" },
        { name = "zeros", direction = "out", type = "byte", count = "batch" },
        { name = "batch" },
    },
    extent = "batch",
    headers = { "shift.kc" },
    algorithms = {
        {
            name = "items",
            template = "gather.kc",
            parameters = { { name = "threads", values = { 64, 32 } }, { name = "lanes", values = { 32, 4 } } },
            items_per_block = function(p)
                return p.threads // p.lanes
            end,
        },
    },
    shapes = function(device)
        return {
            { shape = { m = 4, n = 2, batch = 64 * device.units }, covers = { m = { 2, 8 } }, fixed = { lanes = 4 } },
            { m = 100, n = 10, batch = 8 },
        }
    end,
    reference = "reference.c",
    tolerance = 0,
}
