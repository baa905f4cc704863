-- Sparse to dense.

local conversion = import("../sparse/conversions.lua")
local direct = import("direct.lua")
local stages = import("stages.lua")

---@param p table
---@param element Element
---@return integer
local function tile_elements(p, element)
    return p.kibibytes * 1024 // element.bytes
end

local tile = {
    name = "tile",
    kernels = { tiles = "tiles.kc", scatter = "scatter.kc" },
    parameters = {
        { name = "kibibytes", values = { 8, 16, 32 } },
        { name = "in_flight", values = { 4, 8 } },
        { name = "streaming", values = { 0, 1 } },
        { name = "threads", values = { 128, 256 } },
    },
    span = tile_elements,
    plan = function(plan, p, size, element)
        local shape = { elements = tile_elements(p, element), element_bytes = element.bytes, threads = p.threads }
        stages(plan, size, shape, function(stage, tasks, with)
            plan.launch({ kernel = stage, grid = tasks, with = lists.merge(with, { work = tasks }) })
        end)
    end,
    penalty = function(p)
        return math.abs(p.threads - 128) + math.abs(p.kibibytes - 16) + p.in_flight + p.streaming
    end,
}

return conversion({ dense = "inout", sparse = "in", more = { "entries" }, tunes_coo = true }, {
    routine = "sparse2dense",
    headers = { "../sparse/protocol.h", "../sparse/values.kc", "entries.h", "window.h" },
    algorithms = { tile, direct },
    baseline = { algorithm = "tile", kibibytes = 32, in_flight = 4, streaming = 0, threads = 256 },
    check = {
        template = "check.kc",
        headers = { "../sparse/protocol.h", "../sparse/values.kc", "entries.h" },
        -- A bit for each element.
        workspace = function(size)
            return (size.m * size.n // 32 + 1) * 4
        end,
    },
})
