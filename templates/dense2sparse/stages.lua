-- The order of dense2sparse's stages, and the tasks of each. The analysis reads the matrix once and keeps a bit for
-- each element, or for each block. The conversion follows those marks, so it never writes more than was counted.

local _, _, _, ELL, BLOCKED_ELL = table.unpack(import("../sparse/layouts.lua"))

-- As in protocol.h.
local HEADER_BYTES, WORD_MARKS, CHUNK_WORDS, GROUP_CHUNKS, TASK_SLOTS, COPIED_ROWS = 16, 32, 32, 64, 16, 32

-- Each task of `rows` ends with an atomic operation on the same address.
local LEAST_WAVE, MOST_ROW_TASKS = 32, 8192

-- With more, their lists crowd out the cache through which neighbouring waves share reads that run across memory.
local RESIDENT_THREADS = 1152

local stages = {}

--- Launches a stage on so many tasks, each for a wave.
---@alias StageRunner fun(stage: string, tasks: integer, with?: table)

---@param plan table
---@param threads integer of a block
---@param target Target
---@return StageRunner
function stages.runner(plan, threads, target)
    return function(stage, tasks, with)
        local work = plan.let(tasks)
        local grid = math.ceil(work / (threads // target.wave))
        local resident = stage == "entries" and RESIDENT_THREADS // threads or nil
        with = lists.merge(with or {}, { work = work })
        plan.launch({ kernel = stage, grid = grid, resident = resident, with = with })
    end
end

--- An empty row counts as a word, for its offset.
---@param size table
---@return integer
function stages.chunks_of_elements(size)
    return size.m * math.max(math.ceil(size.n / WORD_MARKS), 1) // CHUNK_WORDS + 1
end

---@param size table
---@return integer
function stages.chunks_of_marks(size)
    return size.lines * size.line_words // CHUNK_WORDS + 1
end

--- The analysis of any matrix, which counts the marks in a pass of its own.
---@param plan table
---@param size table
---@param run StageRunner
function stages.mark_and_scan(plan, size, run)
    local chunks = plan.let(stages.chunks_of_marks(size))
    -- Several lanes add to the marks of a block, so those start empty.
    local bytes = formula.less(1, size.block) * chunks * CHUNK_WORDS * 4
    plan.clear(plan.part(plan.arguments.workspace, HEADER_BYTES), bytes)
    run("mark", stages.chunks_of_elements(size))
    run("scan", math.ceil(chunks / GROUP_CHUNKS))
end

---@param plan table
---@param size table
---@param run StageRunner
local function measure_rows(plan, size, run)
    plan.when(formula.less(ELL - 1, size.layout), function()
        run("rows", math.min(math.ceil(size.lines / LEAST_WAVE), MOST_ROW_TASKS))
    end)
end

---@param plan table
---@param size table
---@param run StageRunner
local function fill_padded(plan, size, run)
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

--- The whole plan. Algorithms differ in how they set and count the marks, and in how they fill CSR and COO.
---@param plan table
---@param size table
---@param run StageRunner
---@param own {analyse: function, fill_entries: function}
function stages.plan(plan, size, run, own)
    plan.when(1 - size.converts, function()
        own.analyse()
        measure_rows(plan, size, run)
    end)
    plan.when(size.converts, function()
        plan.when(formula.less(size.layout, ELL), own.fill_entries)
        fill_padded(plan, size, run)
    end)
end

--- The plan of the algorithm `marks`.
---@param plan table
---@param size table
---@param run StageRunner
function stages.of_marks(plan, size, run)
    stages.plan(plan, size, run, {
        analyse = function()
            stages.mark_and_scan(plan, size, run)
        end,
        fill_entries = function()
            run("entries", stages.chunks_of_elements(size))
        end,
    })
end

return stages
