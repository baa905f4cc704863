-- The algorithms that go by panels of columns, and so serve every size. The family says what is done to a panel, and in
-- which order.

local matrices = import("../solver/matrices.lua")

local doublings = matrices.doublings

local GLOBAL_PANEL = 32

local panels = {}

--- All of its numbers count columns.
---@class Panel
---@field first integer
---@field past integer the end of its reflectors
---@field right integer its own end

---@alias PanelWalk fun(plan: table, size: table, width: integer, own: fun(panel: Panel), trailing: fun(panel: Panel))

--- That of a factorisation: from the left, each panel is factorised and then applied to the later columns.
---@type PanelWalk
function panels.forwards(plan, size, width, own, trailing)
    local count = plan.let(math.min(size.m, size.n))
    plan.loop(math.ceil(count / width), function(turn)
        local first = plan.let(turn * width)
        local past = plan.let(math.min(first + width, count))
        local panel = { first = first, past = past, right = past }
        own(panel)
        trailing(panel)
    end)
end

--- The steps of `global`. Its kernels see A through a view, which may be the transpose.
---@param plan table
---@param p table
---@param walk PanelWalk
---@param size table of the view
---@param view table `view_rows`, `view_columns`, `row_step`, `column_step`, and the taus if they are no argument
function panels.launch(plan, p, walk, size, view)
    walk(plan, size, GLOBAL_PANEL, function(panel)
        plan.launch({ grid = size.batch, resident = 1, with = lists.merge(view, panel) })
    end, function(panel)
        local grid = math.ceil((size.n - panel.right) / (p.threads // p.lanes)) * size.batch
        plan.launch({ kernel = "trailing", grid = grid, with = lists.merge(view, panel) })
    end)
end

--- In global memory, with kernels of its own: the baseline.
---@param walk PanelWalk
---@param template string takes one panel
---@return table
function panels.global(walk, template)
    return {
        name = "global",
        template = template,
        kernels = { trailing = "../qr/trailing.kc" },
        parameters = { { name = "lanes", values = { 8, 32 } }, { name = "threads", values = { 64, 256, 1024 } } },
        span = function()
            return GLOBAL_PANEL
        end,
        plan = function(plan, p, size)
            local view = { view_rows = size.m, view_columns = size.n, row_step = 1, column_step = size.lda }
            panels.launch(plan, p, walk, size, view)
        end,
        penalty = function(p, _, shape)
            local lanes = shape.m > 64 and 32 or 8
            return doublings(p.lanes, lanes) + doublings(p.threads, lanes * math.min(shape.n, GLOBAL_PANEL))
        end,
    }
end

--- Calls the family itself on each panel, and ormqr on the later columns. A panel is narrower than any matrix that this
--- serves, so the calls come to an end.
---@param walk PanelWalk
---@param trans integer the operation that ormqr applies
---@param call_own fun(plan: table, arguments: table, panel: Panel)
---@return table
function panels.blocked(walk, trans, call_own)
    return {
        name = "blocked",
        parameters = { { name = "panel", values = { 8, 16, 32, 64, 128 } } },
        block = function()
            return 128
        end,
        serves = function(p)
            return { n = { p.panel + 1, math.maxinteger } }
        end,
        span = function(p)
            return p.panel
        end,
        plan = function(plan, p, size)
            local a = plan.arguments.a
            ---@param panel Panel
            ---@return table
            local function reflectors_of(panel)
                local corner, taus = plan.part(a, panel.first, panel.first), plan.part(plan.arguments.tau, panel.first)
                return { m = size.m - panel.first, a = corner, tau = taus, batch = size.batch }
            end
            walk(plan, size, p.panel, function(panel)
                call_own(plan, lists.merge(reflectors_of(panel), { n = panel.right - panel.first }), panel)
            end, function(panel)
                local later = { n = size.n - panel.right, c = plan.part(a, panel.first, panel.right) }
                local product = { side = 0, trans = trans, k = panel.past - panel.first }
                plan.call("ormqr", lists.merge(reflectors_of(panel), later, product))
            end)
        end,
        -- A panel should fit into a block's registers, until it is the products that take the time.
        penalty = function(p, element, shape)
            local fitting = math.min(32, (1 << 17) // (shape.m * element.bytes))
            return doublings(p.panel, shape.n > 1024 and 128 or fitting > 8 and fitting or 32)
        end,
    }
end

return panels
