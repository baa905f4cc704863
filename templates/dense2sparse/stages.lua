-- The order of dense2sparse's stages, and the tasks of each. The analysis reads the matrix once and keeps a bit for
-- each element, or for each block. The conversion follows those marks, so it never writes more than was counted.

local _, _, _, ELL, BLOCKED_ELL = table.unpack(import("../sparse/layouts.lua"))

-- As in protocol.h.
local HEADER_BYTES, WORD_MARKS, CHUNK_WORDS, GROUP_CHUNKS, TASK_SLOTS, COPIED_ROWS = 16, 32, 32, 64, 16, 32

-- Each task of `rows` ends with an atomic operation on the same address.
local LEAST_WAVE, MOST_ROW_TASKS = 32, 8192

--- An empty row counts as a word, for its offset.
---@param size table
---@return integer
local function chunks_of_elements(size)
    return size.m * math.max(math.ceil(size.n / WORD_MARKS), 1) // CHUNK_WORDS + 1
end

--- Launches a stage on so many tasks, each for a wave.
---@alias StageRunner fun(stage: string, tasks: integer, with?: table)

---@param plan table
---@param size table
---@param run StageRunner
local function analyse(plan, size, run)
    local chunks = plan.let(size.lines * size.line_words // CHUNK_WORDS + 1)
    plan.clear(
        plan.part(plan.arguments.workspace, HEADER_BYTES),
        formula.less(1, size.block) * chunks * CHUNK_WORDS * 4
    )
    run("mark", chunks_of_elements(size))
    run("scan", math.ceil(chunks / GROUP_CHUNKS))
    plan.when(formula.less(ELL - 1, size.layout), function()
        run("rows", math.min(math.ceil(size.lines / LEAST_WAVE), MOST_ROW_TASKS))
    end)
end

---@param plan table
---@param size table
---@param run StageRunner
local function convert(plan, size, run)
    plan.when(formula.less(size.layout, ELL), function()
        run("entries", chunks_of_elements(size))
    end)
    plan.when(formula.less(ELL - 1, size.layout), function()
        run("slots", math.ceil(size.lines / LEAST_WAVE) * math.ceil(size.ell_cols // size.block / TASK_SLOTS))
    end)
    plan.when(formula.equal(size.layout, BLOCKED_ELL), function()
        -- Across memory, a wave takes a few rows of a few columns, so that reads and writes both come in runs.
        local shift = plan.let(math.min(formula.doublings(1, size.ell_cols), formula.choose(size.row_major, 5, 3)))
        run(
            "blocks",
            math.ceil(size.m / COPIED_ROWS) * math.ceil(size.ell_cols / (1 << shift)),
            { column_shift = shift }
        )
    end)
end

---@param plan table
---@param size table
---@param run StageRunner
return function(plan, size, run)
    plan.when(1 - size.converts, function()
        analyse(plan, size, run)
    end)
    plan.when(size.converts, function()
        convert(plan, size, run)
    end)
end
