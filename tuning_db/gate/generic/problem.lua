-- The problem of a family that has no `cases`. Each kind of case is made for every combination of its choices.

local arguments = require("generator.families.arguments")
local gate_cases = require("tuning_db.gate.generic.cases")
local gate_shapes = require("tuning_db.gate.generic.shapes")
local lists = require("generator.lists")
local reference = require("tuning_db.gate.reference")
local sizes = require("generator.families.sizes")

-- In a far layout each column takes a page.
local NARROW_WORK = 1 << 13

---@param kernel Kernel
---@param serves Ranges
---@return Ranges[] each with one option of every choice
local function combinations(kernel, serves)
    local all = { serves }
    for _, argument in ipairs(kernel.arguments) do
        local range = argument.choice and (serves[argument.name] or { 0, #argument.choice.options - 1 })
        local longer = {}
        for option = range and range[1] or 0, range and math.min(range[2], #argument.choice.options - 1) or -1 do
            for _, ranges in ipairs(all) do
                table.insert(longer, lists.merge(ranges, { [argument.name] = { option, option } }))
            end
        end
        all = range and longer or all
    end
    return all
end

---@param make fun(serves: Ranges, kernel: Kernel): table[]
---@return fun(serves: Ranges, kernel: Kernel): table[]
local function for_each_choice(make)
    return function(serves, kernel)
        local list = {}
        for _, ranges in ipairs(combinations(kernel, serves)) do
            lists.extend(list, make(ranges, kernel))
        end
        return list
    end
end

---@param shape Shape
---@param kernel Kernel
---@return Shape
local function shrink(shape, kernel)
    local serves = lists.merge(kernel.serves)
    for _, argument in ipairs(arguments.of_shape(kernel.arguments)) do
        local option = argument.choice and shape[argument.name]
        serves[argument.name] = option and { option, option } or serves[argument.name]
    end
    return gate_shapes.ragged(kernel, serves)
end

---@param kernel Kernel
---@return fun(): Notes
local function begin(kernel)
    local judge_tolerance = reference.watch_tolerance()
    return function()
        local skipped = gate_cases.left_out(kernel)
        return { tolerance = judge_tolerance(), skipped = skipped, answers = reference.note(kernel) }
    end
end

---@param serves Ranges
---@param kernel Kernel
---@return Case[] cases one, or none if it serves no example
local function lightest_example(serves, kernel)
    local cases = lists.sort_by(gate_cases.examples(serves, kernel), function(case)
        return sizes.work(kernel, case.shape)
    end)
    return { cases[1] }
end

--- Of a family whose kernels take only its examples' inputs. The lightest gets every layout and schedule.
---@return Problem
local function problem_of_examples()
    local function lightest(serves, kernel)
        return lists.pluck(lightest_example(serves, kernel), "shape")
    end
    return {
        plain_input = "example",
        hard_input = "example",
        varied_input = "example",
        sweep = lightest,
        corners = lightest,
        smallest_calls = lightest,
        typical = lightest_example,
        shrink = function(_, kernel)
            return lightest(kernel.serves, kernel)[1]
        end,
        edges = function()
            return {}
        end,
        examples = gate_cases.examples,
        grow = function(_, shape)
            return shape
        end,
        begin = begin,
    }
end

local generic = {}

--- A judge is asked only for the input "uniform".
---@param sample Kernel
---@return Problem
function generic.problem(sample)
    if sample.judging.skips.random then
        return problem_of_examples()
    end
    return {
        plain_input = "uniform",
        hard_input = sample.judging.is_compared and "coarse" or "uniform",
        varied_input = "uniform",
        sweep = for_each_choice(gate_shapes.sweep),
        corners = for_each_choice(gate_shapes.corners),
        edges = for_each_choice(gate_cases.edges),
        long = for_each_choice(gate_cases.long),
        probes = for_each_choice(gate_cases.probes),
        examples = gate_cases.examples,
        smallest_calls = for_each_choice(function(serves, kernel)
            return { sizes.shrink(kernel, gate_shapes.all_near(kernel, serves, 1), 0, serves) }
        end),
        grow = gate_shapes.grow,
        begin = begin,
        shrink = shrink,
        typical = for_each_choice(function(serves, kernel)
            return { { shape = gate_shapes.ragged(kernel, serves), input = "uniform" } }
        end),
        narrow = for_each_choice(function(serves, kernel)
            local shape = sizes.shrink(kernel, gate_shapes.ragged(kernel, serves), NARROW_WORK, serves)
            return { { shape = shape, input = "uniform" } }
        end),
    }
end

return generic
