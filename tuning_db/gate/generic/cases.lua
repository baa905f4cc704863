-- The cases that take a family beyond its declared inputs and tuned sizes. Its `skips` can leave each kind out.

local arguments = require("generator.families.arguments")
local gate_shapes = require("tuning_db.gate.generic.shapes")
local lists = require("generator.lists")
local sizes = require("generator.families.sizes")
local space = require("generator.space")

local SPECIAL_VALUES = { "nan", "infinity", "minus_infinity", "zero" }

-- Up to this much work, each element can be tried for whether the reference needs it.
local SEARCHED_WORK = 1 << 10

-- Only a family with one long array, such as a search, gets the second length in full. A position that is only an
-- offset shows in a probe.
local LONG = {
    { length = (1 << 16) + 3, most_work = sizes.HOST_WORK },
    { length = (1 << 24) + 3, most_work = 3 << 23, unwatched = true },
}
local LONG_STEPS, LONG_SECONDS = 1 << 29, 120

-- A size that is an int stays far enough from 2^31 to take one step past its end.
local PROBED = { small = (1 << 20) + 3, large = (5 << 31) + 3, int = (1 << 30) - (1 << 20) + 3 }
local MOST_PROBED_ELEMENTS, SEEDED_BLOCKS = 1 << 38, 8

local gate_cases = {}

--- Each number in turn at each of its other values, and then all that may be 0 together.
---@param kernel Kernel
---@return table<string, number>[]
local function settings_of(kernel)
    local settings, zeros = {}, {}
    for _, argument in ipairs(kernel.judging.skips.values and {} or kernel.arguments) do
        for _, value in ipairs(argument.other_values or {}) do
            settings[#settings + 1] = { [argument.name] = value }
            zeros[argument.name] = value == 0 and 0 or zeros[argument.name]
        end
    end
    settings[#settings + 1] = #lists.keys(zeros) > 1 and zeros or nil
    return settings
end

--- With one item, so that what all items share can be planted too.
---@param kernel Kernel
---@param shape Shape
---@param serves Ranges
---@return Shape[]
local function planted_shapes(kernel, shape, serves)
    local count = lists.find(kernel.arguments, "name", lists.pluck(kernel.arguments, "count")[1])
    shape = count and gate_shapes.with(shape, count, 1, serves) or shape
    local is_searched = sizes.work(kernel, shape) <= SEARCHED_WORK
    return { shape, not is_searched and sizes.shrink(kernel, shape, SEARCHED_WORK, serves) or nil }
end

--- A call in host pointer mode, where kernels get some inputs as arguments. Outputs would not stay on the device.
---@param kernel Kernel
---@param shape Shape
---@return Case?
local function by_value_case(kernel, shape)
    local flags = {}
    for _, operand in ipairs(kernel.arguments) do
        if operand.by_pointer_mode and (not operand.value_flag or operand.count) then
            return nil
        elseif operand.value_flag then
            flags[operand.value_flag] = 1
        end
    end
    return next(flags) and { shape = shape, input = "uniform", numbers = flags }
end

---@param serves Ranges
---@param kernel Kernel
---@return Case[]
function gate_cases.edges(serves, kernel)
    local ragged, cases, with_zeros = gate_shapes.ragged(kernel, serves), {}, { {} }
    for _, numbers in ipairs(settings_of(kernel)) do
        local advice = 'list the `values` that a number may have, or give the family `skips = { "values" }`'
        cases[#cases + 1] = { shape = ragged, input = "uniform", numbers = numbers, advice = advice }
        with_zeros[#with_zeros + 1] = select(2, next(numbers)) == 0 and numbers or nil
    end
    local can_plant = kernel.judging.reference_file and not kernel.judging.skips.nonfinite
    for _, shape in ipairs(can_plant and planted_shapes(kernel, ragged, serves) or {}) do
        for _, numbers in ipairs(with_zeros) do
            for _, value in ipairs(SPECIAL_VALUES) do
                local advice = 'give the family `skips = { "nonfinite" }` if no input holds such a value'
                -- Zeros would undo a structure that makes the problem well conditioned.
                local would_undo = value == "zero" and kernel.judging.makes_inputs
                for _, share in ipairs(would_undo and {} or { "most_", "some_" }) do
                    cases[#cases + 1] = { shape = shape, input = share .. value, numbers = numbers, advice = advice }
                end
            end
        end
    end
    cases = lists.map(cases, function(case)
        return lists.merge(case, { is_speculative = true })
    end)
    return lists.extend(cases, { by_value_case(kernel, ragged) })
end

---@param serves Ranges
---@param kernel Kernel
---@return Case[]
function gate_cases.long(serves, kernel)
    local base, cases = gate_shapes.all_near(kernel, serves, 1), {}
    for _, size in ipairs(arguments.sizes(kernel.arguments)) do
        for _, long in ipairs(LONG) do
            local shape = gate_shapes.with(base, size, long.length, serves)
            local is_long = shape[size.name] >= long.length and base[size.name] < long.length
            if is_long and sizes.work(kernel, shape) <= long.most_work and gate_shapes.can_launch(kernel, shape) then
                cases[#cases + 1] = {
                    shape = shape,
                    input = kernel.judging.is_compared and "sparse" or "uniform",
                    grid = gate_shapes.loops(kernel) and 7 or nil,
                    growth = long.length / gate_shapes.LONGEST_RUNG,
                    is_speculative = true,
                    unwatched = long.unwatched,
                    most_steps = LONG_STEPS,
                    seconds = LONG_SECONDS,
                }
            end
        end
    end
    return cases
end

--- Some sizes at a length, or as near to it as the host has addresses for.
---@param kernel Kernel
---@param serves Ranges
---@param grown Argument[]
---@param length integer
---@return Shape?
local function probed_shape(kernel, serves, grown, length)
    local shape = gate_shapes.all_near(kernel, serves, 3)
    for _, size in ipairs(grown) do
        shape = gate_shapes.with(shape, size, size.type == "int" and math.min(length, PROBED.int) or length, serves)
    end
    local elements = sizes.total(kernel.arguments, shape, function()
        return 1
    end)
    if elements <= MOST_PROBED_ELEMENTS and gate_shapes.can_launch(kernel, shape) then
        return shape
    end
    return length > 4 and probed_shape(kernel, serves, grown, length * 3 // 4 | 1) or nil
end

--- The grid's last block, the one that has the last task if the grid is clamped, and the first.
---@param kernel Kernel
---@param shape Shape
---@return Case
local function probe_case(kernel, shape)
    local last_task = math.tointeger(gate_shapes.blocks_at(kernel, shape) - 1) or -1
    return { shape = shape, input = "constant", items = 1, blocks = { last_task, -1, 0 } }
end

--- Each size alone, and then all together.
---@param serves Ranges
---@param kernel Kernel
---@return Probe[]
function gate_cases.probes(serves, kernel)
    local takes_constants = kernel.judging.is_compared and not kernel.judging.makes_inputs
    local all, probes = {}, {}
    for _, size in ipairs(takes_constants and arguments.sizes(kernel.arguments) or {}) do
        all[#all + 1] = size.limits.least < size.limits.most and size or nil
    end
    local groups = lists.map(all, function(size)
        return { size }
    end)
    for _, grown in ipairs(lists.extend(groups, { all[2] and all })) do
        local small = probed_shape(kernel, serves, grown, math.floor(PROBED.small ^ (1 / #grown)))
        local large = probed_shape(kernel, serves, grown, #grown > 1 and (1 << 17) + 3 or PROBED.large)
        if small and large then
            local probe = { small = probe_case(kernel, small), large = probe_case(kernel, large) }
            for seed = 1, SEEDED_BLOCKS do
                table.insert(probe.large.blocks, seed * 0x9e3779b97f4a7c15 >> 2)
            end
            probes[#probes + 1] = probe
        end
    end
    return probes
end

--- Those of the family's examples that a kernel serves.
---@param serves Ranges
---@param kernel Kernel
---@return Case[]
function gate_cases.examples(serves, kernel)
    return lists.map(kernel.judging.examples or {}, function(example)
        return space.covers(serves, example.shape)
            and { shape = example.shape, input = example.name, numbers = example.numbers, example = example }
    end)
end

--- What of these the family's declarations leave out.
---@param kernel Kernel
---@return string?
function gate_cases.left_out(kernel)
    local skips, parts = kernel.judging.skips, {}
    for _, argument in ipairs(skips.values and {} or kernel.arguments) do
        if argument.is_listed and argument.value ~= 0 and not lists.has(argument.other_values, 0) then
            parts[#parts + 1] = ("`%s` at 0"):format(argument.name)
        end
    end
    local shared = skips.unwritten_shared and "reads of unwritten shared memory" or nil
    if skips.random then
        return "the family skips all inputs but its examples" .. (shared and ", and " .. shared or "")
    end
    parts[#parts + 1] = skips.values and "other values of its numbers" or nil
    parts[#parts + 1] = skips.nonfinite and "NaN, Inf and zeros in its inputs" or nil
    parts[#parts + 1] = skips.large and "large sizes and offsets" or nil
    parts[#parts + 1] = shared
    return parts[1] and "the family skips " .. table.concat(parts, ", and ")
end

return gate_cases
