-- getrf for the tall, narrow panels in which `halves` ends.

local classes = import("../lu/classes.lua")
local matrices = import("../solver/matrices.lua")
local small = import("../lu/small.lua")
local steps = import("../lu/steps.lua")

local HEIGHTS, WIDTHS = { 256, 512, 1024, classes.TALLEST }, { 8, 16, 32 }

-- Every block reads every other's candidate, which above this height would take longer than its own rows.
local TALLEST_SPREAD = 1 << 20

local narrow = {}

narrow.WIDEST = WIDTHS[#WIDTHS]

narrow.tall = {
    name = "tall",
    template = "tall.kc",
    parameters = {
        { name = "height", values = HEIGHTS },
        { name = "width", values = WIDTHS },
        { name = "threads", values = { 64, 128, 256, 512 } },
    },
    allows = function(p, element, target)
        local own_rows = p.height // p.threads
        return own_rows >= 1 and own_rows <= 4 and small.fits(own_rows, p.width, p.threads, element, target)
    end,
    serves = function(p)
        return { m = { p.height // 2 + 1, p.height }, n = { 1, p.width } }
    end,
    plan = function(plan, _, size)
        plan.launch({ grid = size.batch, resident = 1 })
    end,
    penalty = function(p)
        return matrices.doublings(p.height // p.threads, 2)
    end,
}

narrow.spread = {
    name = "spread",
    kernels = { step = "spread.kc", interchange = "interchange.kc" },
    parameters = { { name = "columns", values = { narrow.WIDEST } }, { name = "threads", values = { 64, 128 } } },
    serves = function(p)
        return { m = { classes.LARGEST + 1, TALLEST_SPREAD }, n = { 1, p.columns } }
    end,
    plan = function(plan, p, size)
        local parts = plan.let(math.ceil(size.m / p.threads))
        local positions = plan.workspace({ type = "int", rows = size.m, count = size.batch })
        local offers = plan.workspace({ type = "index", rows = 4 * parts, count = size.batch })
        plan.loop(size.n + 1, function(column)
            local with = { column = column, offers = offers, positions = positions }
            plan.launch({ kernel = "step", grid = parts * size.batch, with = with, resident = 1 })
        end)
        steps.interchange(plan, 64, size.batch, { lines = size.n, count = size.n })
    end,
    penalty = function(p)
        return p.threads
    end,
}

--- Each serves any batch. The winner for a full one is nearly the best for one matrix too, but the tallest panels
--- mostly come alone.
---@param device {backend: string, units: integer}
---@return table[]
function narrow.shapes(device)
    local list = {}
    local function add(m, n, covers)
        local batch = m < classes.TALLEST and classes.full_batch(device, m) or 1
        local shape, fixed = { m = m, n = n, batch = batch }, { height = m, width = n }
        list[#list + 1] = { shape = shape, covers = covers, fixed = fixed, quick = false }
    end
    for _, height in ipairs(HEIGHTS) do
        for i, width in ipairs(WIDTHS) do
            add(height, width, { m = { height // 2 + 1, height }, n = { (WIDTHS[i - 1] or 0) + 1, width } })
        end
    end
    add(4 * classes.TALLEST, narrow.WIDEST, { m = { classes.TALLEST + 1, TALLEST_SPREAD }, n = { 1, narrow.WIDEST } })
    return device.backend == "host" and {} or list
end

return narrow
