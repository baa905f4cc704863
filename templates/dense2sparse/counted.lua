-- An algorithm for large GPUs. It counts the marks as it sets them, and follows them in the way that suits the density.

local stages = import("stages.lua")

-- As in protocol.h.
local WORD_MARKS, CHUNK_WORDS, GROUP_CHUNKS = 32, 32, 64

-- A stream has so many counters from the start, and a thread sums a run of them.
local MOST_COUNTERS, THREAD_RUN = 1 << 14, 8

-- A matrix with more words, or with blocks or wide indices, takes the kernels of `marks`.
local MOST_WORDS, MOST_ENTRIES = 1 << 29, (1 << 31) - 1

-- Shorter rows would leave most of the lanes that read along them idle.
local LEAST_COLUMNS_ALONG, PANEL_ROWS = 9, 4096

-- nvcc issues a thread's loads one after the other unless it is told that it may use this many registers.
local REGISTERS = 64

local STARTS_THREADS = 512

-- A matrix is sparse if it keeps fewer than one element in so many, which would leave a wave's list nearly empty. It is
-- dense if it keeps more than one in so many, so that nearly every cache line is read anyway.
local SPARSE, DENSE = 24, 10

-- A tile has this many bytes, and rows of 2^3 words unless the matrix has too few rows or columns.
local TILE_BYTES, TILE_WORD_SHIFT, RESIDENT_TILES = 1 << 15, 3, 4

---@param threads integer
---@return integer blocks of a compute unit
local function resident(threads)
    return 65536 // REGISTERS // threads
end

--- What `divided` needs to find a word's row.
---@param plan table
---@param size table
---@return table
local function row_divisor(plan, size)
    local words = plan.let(math.min(math.max(size.line_words, 1), MOST_WORDS))
    local shift = plan.let(31 + formula.doublings(1, words))
    return { row_factor = plan.let((1 << shift) // words + 1), row_shift = shift }
end

--- 1 if the matrix has elements, no blocks, and so few words that 32 bits can number them.
---@param plan table
---@param size table
---@return integer
---@return integer words
local function has_short_words(plan, size)
    local words = plan.let(size.m * math.ceil(size.n / WORD_MARKS))
    return plan.let(formula.less(0, words) * formula.less(words, MOST_WORDS) * formula.less(size.block, 2)), words
end

---@class OneLaunch
---@field is_taken integer 1 if the call is the analysis of a small matrix
---@field counts table for its chunks and its blocks' arrivals

---@param plan table
---@param size table
---@param words integer
---@return OneLaunch
local function one_launch(plan, size, words)
    local counts = plan.let((words // (CHUNK_WORDS * THREAD_RUN) + 1) * THREAD_RUN + 1)
    local is_taken = plan.let(formula.less(counts, (1 - size.converts) * MOST_COUNTERS))
    return { is_taken = is_taken, counts = plan.counters(is_taken * counts) }
end

---@param plan table
---@param p table
---@param size table
---@param target Target
---@param fused? OneLaunch
local function count(plan, p, size, target, fused)
    local chunks, divisor = plan.let(stages.chunks_of_marks(size)), row_divisor(plan, size)
    local is_along = plan.let(size.row_major * formula.less(LEAST_COLUMNS_ALONG - 1, size.n))
    local tasks = plan.let(math.ceil(chunks * CHUNK_WORDS / target.wave))
    local panel_shift = plan.let(formula.doublings(1, math.min(size.m, PANEL_ROWS)))
    local seats = math.ceil(size.m / (1 << panel_shift)) * size.line_words << panel_shift
    local blocks = plan.let(math.ceil(seats / p.threads))
    local function launch(suffix, with)
        plan.launch({
            kernel = "count_along" .. suffix,
            grid = is_along * math.ceil(tasks / (p.threads // target.wave)),
            with = lists.merge(divisor, with, { work = tasks }),
            resident = resident(p.threads),
        })
        plan.launch({
            kernel = "count_across" .. suffix,
            grid = (1 - is_along) * blocks,
            with = lists.merge(divisor, with, { work = blocks, panel_shift = panel_shift }),
            resident = resident(p.threads),
        })
    end
    if fused then
        plan.when(fused.is_taken, function()
            launch("_all", { counts = fused.counts })
        end)
    end
    plan.when(fused and 1 - fused.is_taken or 1, function()
        launch("", {})
        local grid = math.ceil(chunks / (GROUP_CHUNKS * STARTS_THREADS // target.wave))
        plan.launch({ kernel = "starts", grid = grid, block = STARTS_THREADS, with = { is_counted = is_along } })
    end)
end

---@param plan table
---@param size table
---@param element Element
local function transpose(plan, size, element)
    local threads = math.min(256, TILE_BYTES // WORD_MARKS // element.bytes)
    local thread_shift = formula.doublings(1, threads)
    local for_few_rows = math.max(TILE_WORD_SHIFT, thread_shift - formula.doublings(1, size.m))
    local shift = plan.let(math.min(formula.doublings(1, size.line_words), for_few_rows))
    local strips = plan.let(math.ceil(size.line_words / (1 << shift)))
    local work = plan.let(strips * math.ceil(size.m / (1 << thread_shift - shift)))
    local with = { word_shift = shift, strips = strips, work = work }
    plan.launch({ kernel = "transpose", grid = work, block = threads, with = with, resident = RESIDENT_TILES })
end

--- In CSR and COO, `ell_cols` has the number of entries.
---@param plan table
---@param size table
---@param element Element
---@param target Target
---@param run StageRunner
---@param fits integer whether it has short words
local function fill_entries(plan, size, element, target, run, fits)
    local is_narrow = plan.let(fits * formula.less(size.ell_cols, (1 - size.wide_indices) * MOST_ENTRIES))
    local spacing = plan.let(size.m * size.n // math.max(size.ell_cols, 1))
    local is_sparse = plan.let(is_narrow * formula.less(SPARSE, spacing))
    local is_across = plan.let(is_narrow * formula.less(spacing, (1 - size.row_major) * DENSE))
    plan.when(is_sparse, function()
        local chunks_in_task = 4 * target.wave // CHUNK_WORDS
        run("gather", math.ceil(stages.chunks_of_marks(size) / chunks_in_task), row_divisor(plan, size))
    end)
    plan.when(is_across, function()
        transpose(plan, size, element)
    end)
    plan.when(1 - is_sparse - is_across, function()
        run("entries", stages.chunks_of_elements(size))
    end)
end

local kernels, own = {}, "count_along count_across starts gather transpose"
for _, name in ipairs(lists.words("mark scan rows entries slots blocks " .. own)) do
    kernels[name] = name .. ".kc"
end

return {
    name = "counted",
    kernels = lists.merge(kernels, {
        count_along_all = kernels.count_along,
        count_across_all = kernels.count_across,
    }),
    parameters = {
        { name = "fused", values = { 0, 1 } },
        { name = "in_flight", values = { 4, 8 } },
        { name = "threads", values = { 128, 256 } },
    },
    items_per_block = function(p, target)
        return p.threads // target.wave
    end,
    plan = function(plan, p, size, element, target)
        local run = stages.runner(plan, p.threads, target)
        local fits, words = has_short_words(plan, size)
        local fused = p.fused == 1 and one_launch(plan, size, words) or nil
        stages.plan(plan, size, run, {
            analyse = function()
                plan.when(fits, function()
                    count(plan, p, size, target, fused)
                end)
                plan.when(1 - fits, function()
                    stages.mark_and_scan(plan, size, run)
                end)
            end,
            fill_entries = function()
                fill_entries(plan, size, element, target, run, fits)
            end,
        })
    end,
    penalty = function(p)
        return 4 * (1 - p.fused) + (256 - p.threads) / 128 + (8 - p.in_flight) / 4
    end,
}
