-- The problem of every user's family: it tells the C half of each trial, and judges the family's tolerance.

local errors = require("tuning_db.support.errors")
local gate_cases = require("tuning_db.gate.own.gate_cases")
local gate_shapes = require("tuning_db.gate.own.gate_shapes")
local lists = require("generator.lists")
local native_family = require("native_family")
local problems = require("tuning_db.gate.problems")
local sizes = require("tuning_db.families.sizes")
local value_types = require("generator.value_types")

-- A reference may take a step's timeout, or this long for each element. One that is tried on a speculative case is
-- stopped by its own limit well before the second.
local REFERENCE_SECONDS, SPECULATION_SECONDS = 1e-5, 120

-- How far a tolerance may grow with a size.
local WIDEST_TOLERANCE = 0.25

-- The elements that a reference may be given in all, in the search for those that it does not need.
local SEARCH_WORK = 1 << 21

-- In a far layout each column takes a page.
local NARROW_WORK = 1 << 13

-- A tolerance is too wide if it hides the answer in this share of the results.
local BLIND_SHARE = 0.25

--- What a worker is told of the family, in one type.
---@class OwnKernel
---@field signature integer
---@field tolerance number
---@field flops? Formula
---@field largest Shape of those that are tuned
---@field skips table<string, boolean>
---@field makes_inputs boolean
---@field is_for_vendor boolean
---@field reference_file string
---@field reference? string the path of its shared object, once that is built

local own = {}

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
            is_batched = operand.count ~= nil and values[operand.stride] ~= 0,
            word_bytes = held.alignment,
            element_words = held.bytes // held.alignment,
            rows = rows,
            columns = columns,
            leading = values[operand.leading] or rows,
            low = operand.range[1],
            high = operand.range[2],
        }
end

---@param kernel Kernel
---@param values Shape
---@param more table further fields of the call
local function prepare(kernel, values, more)
    local call = lists.merge(kernel.own, { routine = kernel.routine, count = -1, operands = {} }, more)
    for position, argument in ipairs(kernel.arguments) do
        call.operands[#call.operands + 1] = describe_operand(kernel, position, values)
        call.count = lists.find(kernel.arguments, "count", argument.name) and position - 1 or call.count
    end
    native_family.prepare(call)
end

--- Creating a trial runs the reference. What goes wrong then is no variant's fault, and ends the run; but a
--- speculative case is only left out.
---@param bench Bench
---@param case Case
---@param plan table
---@param values Shape
---@return Trial?
---@return string? cause
function own.trial(bench, case, plan, values)
    local kernel, work = bench.kernel, sizes.work(bench.kernel, values)
    local tolerance = kernel.own.tolerance
    local doing = ("%s: the reference, at %s"):format(kernel.own.reference_file, lists.assignments(values))
    bench.announce({ doing = doing, seconds = case.is_speculative and SPECULATION_SECONDS or REFERENCE_SECONDS * work })
    prepare(kernel, values, {
        poison = plan.poison,
        tolerance = math.max(tolerance, math.min(tolerance * (case.growth or 1), WIDEST_TOLERANCE)),
        is_speculative = case.is_speculative or false,
        most_tries = math.ceil(SEARCH_WORK / work),
    })
    local trial, cause = bench.device:new_trial(plan)
    local fault = native_family.fault()
    if fault and trial then
        trial:close()
    end
    errors.check(case.is_speculative or not fault, ("%s: %s"):format(doing, fault))
    return not fault and trial or nil, cause or case.growth and fault
end

--- Gives each argument's filling: of an input, the number of its range that is nearest to 0.
---@param kernel Kernel
---@param values Shape
---@return integer[]
function own.prepare_probe(kernel, values)
    prepare(kernel, values, { poison = 0, is_speculative = false, most_tries = 0 })
    return lists.map(kernel.arguments, function(argument)
        local range = argument.direction ~= "out" and argument.range
        local held = value_types(argument.type, kernel.element)
        return range and held and sizes.bits(held, math.max(range[1], math.min(range[2], 0))) or 0
    end)
end

--- Tells of a tolerance under which plainly wrong outputs would pass, and rejects a kernel that gives them.
---@return string? note
local function judge_tolerance()
    local warnings = {}
    for _, tally in ipairs(native_family.tallies()) do
        if tally.blind > 0 and tally.blind >= BLIND_SHARE * tally.results then
            local wrong = (tally.is_unchanged and "an unwritten `%s`" or "zeros in `%s`"):format(tally.name)
            local warning = "the tolerance would let %s pass in %d of %d results"
            warning = warning:format(wrong, tally.blind, tally.results)
            if 2 * tally.wrong > tally.blind then
                local detail = ("%s, and in %d the kernel gives just that"):format(warning, tally.wrong)
                error({ status = tally.is_unchanged and "unwritten" or "inaccurate", detail = detail })
            end
            warnings[#warnings + 1] = warning
        end
    end
    return warnings[1] and table.concat(warnings, ", and ") .. ": lower it, or narrow the inputs' `range`"
end

---@param kernel Kernel
---@return fun(): Notes
local function begin(kernel)
    native_family.forget_tallies()
    return function()
        return { tolerance = judge_tolerance(), skipped = gate_cases.left_out(kernel) }
    end
end

---@param routine string
---@param sized Sized
function own.learn(routine, sized)
    problems[routine] = {
        plain_input = "uniform",
        hard_input = "coarse",
        varied_input = "uniform",
        sweep = gate_shapes.sweep,
        corners = gate_shapes.corners,
        grow = gate_shapes.grow,
        edges = gate_cases.edges,
        long = gate_cases.long,
        probes = gate_cases.probes,
        begin = begin,
        shrink = function(_, kernel)
            return gate_shapes.ragged(kernel, kernel.serves)
        end,
        typical = function(serves, kernel)
            return { { shape = gate_shapes.ragged(kernel, serves), input = "uniform" } }
        end,
        narrow = function(serves, kernel)
            local shape = sizes.shrink(kernel, gate_shapes.ragged(kernel, serves), NARROW_WORK, serves)
            return { { shape = shape, input = "uniform" } }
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
