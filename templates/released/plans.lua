-- What the library did with the kernels of the built-in families before packs had plans, in formats 1 to 5. Each entry
-- has the arguments of those kernels in their order, and one plan for all variants, which gets their `facts`.

local dense2sparse = import("../dense2sparse/stages.lua")
local sparse2dense = import("../sparse2dense/stages.lua")

local CONVERSION =
    "stage work m n row_major ld dense layout base wide_offsets wide_indices offsets indices values block "
local STAGES = { mark = 0, scan = 1, rows = 2, entries = 3, slots = 4, blocks = 5, tiles = 0, scatter = 1 }

---@param plan table
---@param facts table
---@param tasks integer
---@param with? table
local function launch(plan, facts, tasks, with)
    plan.launch({ grid = math.ceil(tasks / facts.items_per_block), with = with })
end

---@param plan table
---@param facts table
---@return StageRunner
local function by_stage(plan, facts)
    return function(stage, tasks, with)
        launch(plan, facts, tasks, lists.merge(with or {}, { stage = STAGES[stage], work = tasks }))
    end
end

---@param arguments string
---@param columns? string the size that is shared among blocks
---@return table
local function one_launch(arguments, columns)
    local function launch_parts(plan, size, facts)
        local parts = plan.parts(size.batch, columns and size[columns] or 1, facts.span, facts.blocks_per_unit)
        local with, shared_items = { parts = parts }, math.min(parts - 1, 1) * size.batch
        if arguments:find("counters") then
            with.workspace = plan.workspace({ type = "bytes", rows = 24 * parts, count = shared_items })
            with.counters = plan.counters(shared_items)
        end
        launch(plan, facts, size.batch * parts, with)
    end
    return { arguments = arguments, plan = launch_parts }
end

--- A variant without a span takes the whole matrix as one panel.
---@param plan table
---@param size table
---@param facts table
---@return integer
local function panel_of(plan, size, facts)
    return plan.let(formula.choose(math.min(facts.span, 1), facts.span, size.n))
end

local SOLVE = "upper n nrhs a lda stride_a b ldb stride_b indirect batch parts"
local REDUCTION = "n batch indirect result parts workspace counters x incx stride_x"
local ROTATION = "n batch indirect parts x incx stride_x y incy stride_y by_value "
local of_one, of_two = one_launch(REDUCTION, "n"), one_launch(REDUCTION .. " y incy stride_y", "n")

return {
    asum = of_one,
    nrm2 = of_one,
    iamax = of_one,
    iamin = of_one,
    dot = of_two,
    dotu = of_two,
    dotc = of_two,
    rot = one_launch(ROTATION .. "c s real_sine c_bits s_re_bits s_im_bits", "n"),
    rotm = one_launch(
        ROTATION .. "param stride_param indirect_param flag_bits h11_bits h21_bits h12_bits h22_bits",
        "n"
    ),
    rotg = one_launch("batch indirect a stride_a b stride_b c stride_c s stride_s"),
    rotmg = one_launch("batch indirect d1 stride_d1 d2 stride_d2 x1 stride_x1 y1 stride_y1 param stride_param"),
    potrs = one_launch(SOLVE, "nrhs"),
    sytrs = one_launch(SOLVE .. " ipiv stride_ipiv", "nrhs"),

    potrf = {
        arguments = "upper n a lda stride indirect info batch step",
        plan = function(plan, size, facts)
            local panels = plan.let(math.ceil(size.n / panel_of(plan, size, facts)))
            plan.loop(panels, function(step)
                local below, pairs_below = panels - 1 - step, (panels - step) // 2
                local tasks = math.max(below, 1) + math.min(step, 1) * (1 + pairs_below * pairs_below)
                launch(plan, facts, tasks * size.batch, { step = step })
            end)
        end,
    },

    sytrf = {
        arguments = "upper n a lda stride indirect ipiv stride_ipiv info batch step workspace",
        plan = function(plan, size, facts)
            local panel = panel_of(plan, size, facts)
            local columns = math.min(facts.span, 1) * 2 * (math.min(size.n, panel) + 3)
            local workspace = plan.workspace({ rows = size.n, columns = columns, count = size.batch })
            plan.loop(math.ceil(size.n / panel), function(turn)
                local rest = plan.let(math.max(size.n - (turn + 1) * panel, 0))
                local tiles = math.ceil(rest / facts.threads) * math.ceil(rest / panel)
                launch(plan, facts, size.batch, { step = 2 * turn, workspace = workspace })
                launch(plan, facts, tiles * size.batch, { step = 2 * turn + 1, workspace = workspace })
            end)
        end,
    },

    dense2sparse = {
        arguments = CONVERSION
            .. "ell_cols lines line_words column_shift keep_above keep_up_to workspace answer_address",
        plan = function(plan, size, facts)
            dense2sparse.of_marks(plan, size, by_stage(plan, facts))
        end,
    },

    sparse2dense = {
        arguments = CONVERSION .. "row_shift column_shift entries strip_tiles searches counters",
        plan = function(plan, size, facts, element)
            local tile = { elements = facts.span, element_bytes = element.bytes, threads = facts.threads }
            sparse2dense(plan, size, tile, by_stage(plan, facts))
        end,
    },
}
