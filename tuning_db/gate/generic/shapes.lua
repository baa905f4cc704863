-- The sizes at which a family without `cases` is checked. All that is known of its kernels is their grids, so they
-- gather around the sizes at which a variant takes another block.

local arguments = require("generator.families.arguments")
local lists = require("generator.lists")
local plans = require("generator.variants.plans")
local sizes = require("generator.families.sizes")
local space = require("generator.space")

local LADDER = { 1, 2, 3, 7, 16, 31, 33, 64, 65, 129, 256, 257, 1025, 4099 }
local SMALL, FURTHEST_EDGE, MOST_THREADS = 5, 1 << 20, 1 << 17

-- The work that a case may grow to, for the sake of a number of blocks.
local MOST_WORK, FEW_BLOCKS = 1 << 23, 64

-- From these on, one call is too much for the host executor to watch in each of the usual cases: so much work, so many
-- threads, or so many threads that have an element each.
local HEAVY_WORK, HEAVY_THREADS, HEAVY_BUSY_THREADS = 1 << 21, 1 << 22, 1 << 18

-- For all the cases of a sweep together, if a kernel's grid is large at any size.
local THREADS_OF_WIDE_GRIDS = 1 << 22

-- As in runtime/launch.c.
local MOST_BLOCKS, MOST_THREADS_IN_X = { (1 << 31) - 1, 65535, 65535 }, (1 << 32) - 1

---@param kernel Kernel
---@param shape Shape
---@return number largest the blocks of a launch
---@return number total those of all launches
---@return {grid: number[], blocks: number, repeats: number, kernel?: PlanKernel}[] launches
local function blocks_at(kernel, shape)
    return plans.blocks(
        kernel.plan,
        lists.map(kernel.arguments, function(argument)
            return shape[argument.name]
                or argument.formula and sizes.evaluate(kernel.arguments, argument.formula, shape)
                or 0
        end)
    )
end

--- A loop's turns count too, so the cases gather around the ends of panels as well.
---@param kernel Kernel
---@param shape Shape
---@return number
local function all_blocks_at(kernel, shape)
    return (select(2, blocks_at(kernel, shape)))
end

--- The library refuses a grid beyond the limits, unless the kernel loops over it. A baseline that gives the answers
--- must be launched too.
---@param kernel Kernel
---@param shape Shape
---@return boolean
local function can_launch(kernel, shape)
    for _, launch in ipairs((select(3, blocks_at(kernel, shape)))) do
        for axis, blocks in ipairs(launch.kernel and not launch.kernel.loops and launch.grid or {}) do
            if blocks > MOST_BLOCKS[axis] or blocks * launch.kernel.block[axis] > MOST_THREADS_IN_X then
                return false
            end
        end
    end
    return not kernel.judging.baseline or can_launch(kernel.judging.baseline, shape)
end

---@param kernel Kernel
---@param shape Shape
---@return boolean
local function is_heavy(kernel, shape)
    local work, threads = sizes.work(kernel, shape), all_blocks_at(kernel, shape) * kernel.threads
    return work >= HEAVY_WORK or threads >= HEAVY_THREADS or math.min(work, threads) >= HEAVY_BUSY_THREADS
end

---@param shape Shape
---@param size Argument
---@param value integer
---@param serves Ranges
---@return Shape
local function with(shape, size, value, serves)
    return lists.merge(shape, { [size.name] = sizes.fit(size, value, serves) })
end

--- Every size as near to `value` as it may be; where that leaves an array empty, a tuned shape scaled down.
---@param kernel Kernel
---@param serves Ranges
---@param value integer
---@return Shape
local function all_near(kernel, serves, value)
    local shape, tuned = {}, {}
    for _, argument in ipairs(kernel.arguments) do
        local option = argument.choice and (serves[argument.name] or { 0 })[1]
        shape[argument.name], tuned[argument.name] = option, option
    end
    for _, size in ipairs(arguments.sizes(kernel.arguments)) do
        shape[size.name] = sizes.fit(size, value, serves)
        tuned[size.name] = sizes.fit(size, kernel.judging.largest[size.name], serves)
    end
    return sizes.work(kernel, shape) < math.huge and shape or sizes.shrink(kernel, tuned, 0, serves)
end

--- The last value of a size before it takes more blocks; nil if it never does.
---@param kernel Kernel
---@param base Shape
---@param size Argument
---@param serves Ranges
---@param count? fun(kernel: Kernel, shape: Shape): number the blocks, if not those of the largest launch
---@return integer?
local function edge_of(kernel, base, size, serves, count)
    count = count or blocks_at
    local low, high, blocks = base[size.name], FURTHEST_EDGE, count(kernel, base)
    if count(kernel, with(base, size, high, serves)) <= blocks then
        return nil
    end
    while high - low > 1 do
        local middle = (low + high) // 2
        local takes_more = count(kernel, with(base, size, middle, serves)) > blocks
        low, high = takes_more and low or middle, takes_more and middle or high
    end
    return low
end

--- Those that are valid and that the host can afford, and the first whatever it costs.
---@param kernel Kernel
---@param shapes Shape[]
---@return Shape[]
local function affordable(kernel, shapes)
    local seen, first_threads, spent = {}, all_blocks_at(kernel, shapes[1]) * kernel.threads, 0
    return lists.filter(shapes, function(shape)
        local key, threads = lists.assignments(shape), all_blocks_at(kernel, shape) * kernel.threads
        local is_narrow = threads <= MOST_THREADS or threads == first_threads and spent < THREADS_OF_WIDE_GRIDS
        local is_wanted = not next(seen) or not seen[key] and is_narrow and sizes.work(kernel, shape) <= sizes.HOST_WORK
        seen[key], spent = true, spent + (is_wanted and threads or 0)
        return is_wanted
    end)
end

--- A full block and a ragged one in every direction; a size that takes no blocks is odd, and over a wave or a block.
---@param kernel Kernel
---@param serves Ranges
---@return Shape
local function ragged(kernel, serves)
    local base = all_near(kernel, serves, SMALL)
    local shape = base
    for _, size in ipairs(arguments.sizes(kernel.arguments)) do
        local edge = edge_of(kernel, base, size, serves) or edge_of(kernel, base, size, serves, all_blocks_at)
        local wanted = edge and edge + edge // 2 + 1
            or math.min(kernel.judging.largest[size.name], 2 * kernel.threads) + 1
        local larger = with(shape, size, wanted | 1, serves)
        shape = sizes.work(kernel, larger) < math.huge and larger or shape
    end
    -- Where sizes are fixed, shrinking the others to nothing would save little.
    local least = sizes.work(kernel, sizes.shrink(kernel, shape, 0, serves))
    return sizes.shrink(kernel, shape, math.max(sizes.HOST_WORK // 4, 1.25 * least), serves)
end

---@param serves Ranges
---@param kernel Kernel
---@return Shape[]
local function sweep(serves, kernel)
    local base = all_near(kernel, serves, SMALL)
    local shapes = { ragged(kernel, serves), base, all_near(kernel, serves, 1), all_near(kernel, serves, 64) }
    for _, size in ipairs(arguments.sizes(kernel.arguments)) do
        local values, top = {}, serves[size.name] or {}
        for _, count in ipairs({ blocks_at, all_blocks_at }) do
            local edge = edge_of(kernel, base, size, serves, count)
            lists.extend(values, edge and { edge - 1, edge, edge + 1, 2 * edge, 2 * edge + 1 } or {})
        end
        lists.extend(lists.extend(values, LADDER), { kernel.judging.largest[size.name], top[2] or size.limits.most })
        for _, value in ipairs(values) do
            table.insert(shapes, with(base, size, value, serves))
        end
    end
    if space.covers(serves, kernel.judging.largest) then
        table.insert(shapes, kernel.judging.largest)
    end
    return affordable(kernel, shapes)
end

--- Raises the sizes that take blocks, in turn, until there are so many.
---@param kernel Kernel
---@param start Shape
---@param blocks integer
---@return Shape
local function grown(kernel, start, blocks)
    local most_work = blocks > FEW_BLOCKS and math.min(MOST_WORK, sizes.work(kernel, kernel.judging.largest))
        or MOST_WORK
    local shape = start
    repeat
        local before = shape
        for _, size in ipairs(arguments.sizes(kernel.arguments)) do
            local larger = with(shape, size, shape[size.name] * 3 // 2 + 1 | 1, kernel.serves)
            local helps = blocks_at(kernel, shape) < blocks and edge_of(kernel, shape, size, kernel.serves)
            shape = helps and sizes.work(kernel, larger) <= most_work and larger or shape
        end
    until shape == before
    return shape
end

return {
    LONGEST_RUNG = LADDER[#LADDER],
    blocks_at = blocks_at,
    can_launch = can_launch,
    is_heavy = is_heavy,

    --- Whether a limit on the grid changes any of its launches. A library's kernel may come without its plan.
    ---@param kernel Kernel
    ---@return boolean
    loops = function(kernel)
        return not kernel.plan or lists.find(kernel.plan.kernels, "loops", true) ~= nil
    end,

    with = with,
    all_near = all_near,
    ragged = ragged,
    sweep = sweep,

    ---@param serves Ranges
    ---@param kernel Kernel
    ---@return Shape[]
    corners = function(serves, kernel)
        return affordable(kernel, { ragged(kernel, serves), all_near(kernel, serves, 1) })
    end,

    --- A case's items are the blocks that it wants.
    ---@param kernel Kernel
    ---@param shape Shape
    ---@param blocks integer
    ---@return Shape
    grow = function(kernel, shape, blocks)
        return blocks > 1 and grown(kernel, shape, blocks) or shape
    end,
}
