-- getrf for the tall, narrow panels in which `halves` ends.

local classes = import("../lu/classes.lua")
local matrices = import("../solver/matrices.lua")
local small = import("../lu/small.lua")
local steps = import("../lu/steps.lua")

local HEIGHTS, WIDTHS = { 256, 512, 1024, classes.TALLEST, 2 * classes.TALLEST }, { 8, 16, 32 }

-- Every block reads every other's candidate, which above this height would take longer than its own rows.
local TALLEST_SPREAD = 1 << 20

-- Half of a compute unit's registers.
local LEAST_STAGE_BYTES = 1 << 17

-- Taller panels mostly come alone.
local TALLEST_OF_A_BATCH = 1024

local narrow = {}

narrow.WIDEST = WIDTHS[#WIDTHS]

--- The taller a panel, the fewer of its columns a stage holds, and the less a kernel for fewer columns gains.
---@param height integer
---@return integer[]
local function widths_at(height)
    return height > classes.TALLEST and { narrow.WIDEST }
        or height == classes.TALLEST and { WIDTHS[1], narrow.WIDEST }
        or WIDTHS
end

narrow.tall = {
    name = "tall",
    template = "tall.kc",
    kernels = { interchange = "interchange.kc" },
    parameters = {
        { name = "height", values = HEIGHTS },
        { name = "width", values = WIDTHS },
        { name = "stage", values = { 4, 8, 16, 32 } },
        { name = "threads", values = { 64, 128, 256, 512 } },
    },
    allows = function(p, element, target)
        local own_rows = p.height // p.threads
        ---@param columns integer
        ---@return boolean
        local function fits(columns)
            local is_least = columns == 4 and columns * element.bytes * p.height <= LEAST_STAGE_BYTES
            return columns <= p.width and (is_least or small.fits(own_rows, columns, p.threads, element, target))
        end
        local are_rows_few = own_rows <= 4 or own_rows == 8 and p.threads == 512
        return own_rows >= 1
            and are_rows_few
            and lists.has(widths_at(p.height), p.width)
            and fits(p.stage)
            and not fits(2 * p.stage)
    end,
    serves = function(p)
        return { m = { p.height // 2 + 1, p.height }, n = { 1, p.width } }
    end,
    may_spill = true,
    plan = function(plan, p, size)
        plan.launch({ grid = size.batch, resident = 1 })
        if p.stage < p.width then
            steps.interchange(plan, 64, size.batch, { lines = size.n, count = size.n })
        end
    end,
    penalty = function(p)
        return matrices.doublings(p.height // p.threads, 2) + 2 * matrices.doublings(p.stage, p.width)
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

--- Each serves any batch: the winner for a full one is nearly the best for one matrix too.
---@param device {backend: string, units: integer}
---@return table[]
function narrow.shapes(device)
    local list = {}
    local function add(m, n, covers)
        local batch = m <= TALLEST_OF_A_BATCH and classes.full_batch(device, m) or 1
        local shape, fixed = { m = m, n = n, batch = batch }, { height = m, width = n }
        list[#list + 1] = { shape = shape, covers = covers, fixed = fixed, quick = false }
    end
    for _, height in ipairs(HEIGHTS) do
        local narrowest = 1
        for _, width in ipairs(widths_at(height)) do
            add(height, width, { m = { height // 2 + 1, height }, n = { narrowest, width } })
            narrowest = width + 1
        end
    end
    local tallest = HEIGHTS[#HEIGHTS]
    add(2 * tallest, narrow.WIDEST, { m = { tallest + 1, TALLEST_SPREAD }, n = { 1, narrow.WIDEST } })
    return device.backend == "host" and {} or list
end

return narrow
