-- Where a user's family is checked. All that is known of its kernels is their grids, so the cases gather around the
-- sizes at which a variant takes another block.

local arguments = require("tuning_db.own.arguments")
local errors = require("tuning_db.support.errors")
local lists = require("tuning_db.support.lists")
local native_family = require("native_family")
local sizes = require("tuning_db.own.sizes")
local value_types = require("generator.value_types")

local LADDER = { 1, 2, 3, 7, 16, 31, 33, 64, 65, 129, 256, 257, 1025, 4099 }
local SMALL, FURTHEST_EDGE, MOST_THREADS = 5, 1 << 20, 1 << 17

-- The work that a case may grow to, for the sake of a number of blocks.
local MOST_WORK, FEW_BLOCKS = 1 << 23, 64

-- A reference may take a step's timeout, or this long for each element.
local REFERENCE_SECONDS = 1e-5

--- What a worker is told of the family, in one type.
---@class OwnKernel
---@field signature integer
---@field tolerance number
---@field flops? Formula
---@field largest Shape of those that are tuned
---@field is_for_vendor boolean
---@field reference_file string
---@field reference? string the path of its shared object, once that is built

local own = {}

---@type table<string, Problem>
own.problems = {}

---@param kernel Kernel
---@param shape Shape
---@return number
local function blocks_at(kernel, shape)
    local blocks = 1
    for _, steps in ipairs(assert(kernel.launch).grid) do
        blocks = blocks * sizes.evaluate(kernel.arguments, steps, shape)
    end
    return blocks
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
    for _, size in ipairs(arguments.sizes(kernel.arguments)) do
        shape[size.name] = sizes.fit(size, value, serves)
        tuned[size.name] = sizes.fit(size, kernel.own.largest[size.name], serves)
    end
    return sizes.work(kernel, shape) < math.huge and shape or sizes.shrink(kernel, tuned, 0, serves)
end

--- The last value of a size before it takes more blocks; nil if it never does.
---@param kernel Kernel
---@param base Shape
---@param size Argument
---@param serves Ranges
---@return integer?
local function edge_of(kernel, base, size, serves)
    local low, high, blocks = base[size.name], FURTHEST_EDGE, blocks_at(kernel, base)
    if blocks_at(kernel, with(base, size, high, serves)) <= blocks then
        return nil
    end
    while high - low > 1 do
        local middle = (low + high) // 2
        local takes_more = blocks_at(kernel, with(base, size, middle, serves)) > blocks
        low, high = takes_more and low or middle, takes_more and middle or high
    end
    return low
end

--- Those that are valid and that the host can afford, and the first whatever it costs.
---@param kernel Kernel
---@param shapes Shape[]
---@return Shape[]
local function affordable(kernel, shapes)
    local seen = {}
    return lists.filter(shapes, function(shape)
        local key, blocks = lists.assignments(shape), blocks_at(kernel, shape)
        local is_cheap = sizes.work(kernel, shape) <= sizes.HOST_WORK and blocks * kernel.threads <= MOST_THREADS
        local is_wanted = not next(seen) or not seen[key] and is_cheap
        seen[key] = true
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
        local edge = edge_of(kernel, base, size, serves)
        local wanted = edge and edge + edge // 2 + 1 or math.min(kernel.own.largest[size.name], 2 * kernel.threads) + 1
        local larger = with(shape, size, wanted | 1, serves)
        shape = sizes.work(kernel, larger) < math.huge and larger or shape
    end
    return sizes.shrink(kernel, shape, sizes.HOST_WORK // 4, serves)
end

---@param serves Ranges
---@param kernel Kernel
---@return Shape[]
local function sweep(serves, kernel)
    local base = all_near(kernel, serves, SMALL)
    local shapes = { ragged(kernel, serves), base, all_near(kernel, serves, 1), all_near(kernel, serves, 64) }
    for _, size in ipairs(arguments.sizes(kernel.arguments)) do
        local edge, top = edge_of(kernel, base, size, serves), serves[size.name] or {}
        local values = lists.extend(edge and { edge - 1, edge, edge + 1, 2 * edge, 2 * edge + 1 } or {}, LADDER)
        for _, value in ipairs(lists.extend(values, { kernel.own.largest[size.name], top[2] or size.limits.most })) do
            table.insert(shapes, with(base, size, value, serves))
        end
    end
    return affordable(kernel, shapes)
end

--- Raises the sizes that take blocks, in turn, until there are so many.
---@param kernel Kernel
---@param start Shape
---@param blocks integer
---@return Shape
local function grown(kernel, start, blocks)
    local most_work = blocks > FEW_BLOCKS and math.min(MOST_WORK, sizes.work(kernel, kernel.own.largest)) or MOST_WORK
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

--- A case's `items` are the blocks that it wants.
---@param kernel Kernel
---@param case Case
---@return Shape
function own.scalars(kernel, case)
    local shape = (case.items or 1) > 1 and grown(kernel, case.shape, case.items) or case.shape
    return sizes.laid_out(kernel.arguments, shape, case.padding or 0)
end

---@param kernel Kernel
---@param position integer
---@param values Shape
---@return table?
local function describe_operand(kernel, position, values)
    local operand = kernel.arguments[position]
    local held, rows, columns =
        value_types(operand.type, kernel.element), sizes.extents(kernel.arguments, operand, values)
    return operand.direction
        and held
        and {
            name = operand.name,
            position = position - 1,
            is_read = operand.direction ~= "out",
            is_written = operand.direction ~= "in",
            is_floating = held.is_floating,
            is_batched = operand.count ~= nil,
            word_bytes = held.alignment,
            element_words = held.bytes // held.alignment,
            rows = rows,
            columns = columns,
            leading = values[operand.leading] or rows,
            low = operand.range[1],
            high = operand.range[2],
        }
end

--- Creating a trial runs the reference. What goes wrong then is no variant's fault, and ends the run.
---@param bench Bench
---@param plan table
---@param values Shape
---@return Trial?
---@return string? cause
function own.trial(bench, plan, values)
    local kernel = bench.kernel
    local call = lists.merge(kernel.own, { routine = kernel.routine, poison = plan.poison, count = -1, operands = {} })
    for position, argument in ipairs(kernel.arguments) do
        call.operands[#call.operands + 1] = describe_operand(kernel, position, values)
        call.count = lists.find(kernel.arguments, "count", argument.name) and position - 1 or call.count
    end
    local doing = ("%s: the reference, at %s"):format(call.reference_file, lists.assignments(values))
    bench.announce({ doing = doing, seconds = REFERENCE_SECONDS * sizes.work(kernel, values) })
    native_family.prepare(call)
    local trial, cause = bench.device:new_trial(plan)
    errors.check(not native_family.fault(), ("%s: %s"):format(doing, native_family.fault()))
    return trial, cause
end

---@param routine string
---@param sized Sized
function own.learn(routine, sized)
    own.problems[routine] = {
        plain_input = "uniform",
        hard_input = "coarse",
        varied_input = "uniform",
        sweep = sweep,
        corners = function(serves, kernel)
            return affordable(kernel, { ragged(kernel, serves), all_near(kernel, serves, 1) })
        end,
        shrink = function(_, kernel)
            return ragged(kernel, kernel.serves)
        end,
        edges = function()
            return {}
        end,
        bytes = function(shape, element)
            return math.floor(sizes.total(sized.arguments, shape, function(operand)
                return assert(value_types(operand.type, element)).bytes * (operand.direction == "inout" and 2 or 1)
            end))
        end,
        flops = function(shape)
            return sized.own.flops and sizes.evaluate(sized.arguments, sized.own.flops, shape) or 0
        end,
    }
end

return own
