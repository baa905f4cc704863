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

---@param plan table
---@param p table
---@param size table
---@param element Element
---@param launch fun(fields: table)
local function plan_tiles(plan, p, size, element, launch)
    local shape = { elements = tile_elements(p, element), element_bytes = element.bytes, threads = p.threads }
    stages(plan, size, shape, function(stage, tasks, with)
        launch({ kernel = stage, grid = tasks, with = lists.merge(with, { work = tasks }) })
    end)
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
        plan_tiles(plan, p, size, element, plan.launch)
    end,
    penalty = function(p)
        return math.abs(p.threads - 128) + math.abs(p.kibibytes - 16) + p.in_flight + p.streaming
    end,
}

-- Up to one entry in so many elements, placing each by itself takes less time than searching for the tiles' entries.
local SPARSE_RATIO = 64

local by_density = lists.merge(tile, {
    name = "by_density",
    kernels = lists.merge(tile.kernels, direct.kernels),
    serves = function()
        return lists.merge(direct.serves(), { row_major = { 0, 0 } })
    end,
    plan = function(plan, p, size, element)
        local is_dense = plan.let(formula.less(size.m * size.n, SPARSE_RATIO * size.entries))
        plan_tiles(plan, p, size, element, function(fields)
            plan.when(is_dense, function()
                plan.launch(fields)
            end)
        end)
        plan.when(1 - is_dense, function()
            direct.plan(plan, p, size, element)
        end)
    end,
})

return conversion({ dense = "inout", sparse = "in", more = { "entries" }, tunes_coo = true }, {
    routine = "sparse2dense",
    headers = { "../sparse/protocol.h", "../sparse/values.kc", "entries.h", "window.h" },
    algorithms = { tile, direct, by_density },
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
