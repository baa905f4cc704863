-- Judging by a reference, a baseline or examples: tells the C half of each trial, and judges the family's tolerance.

local errors = require("tuning_db.support.errors")
local lists = require("generator.lists")
local native = require("native")
local native_family = require("native_family")
local sizes = require("generator.families.sizes")
local value_types = require("generator.value_types")

-- A reference may take a step's timeout, or this long for each element. One that is tried on a speculative case is
-- stopped by its own limit well before the second.
local REFERENCE_SECONDS, SPECULATION_SECONDS = 1e-5, 120

-- Those limits, in seconds of the CPU. A sampled case is its variant's only one with an answer.
local SPECULATION_LIMIT, SAMPLED_LIMIT = 3, 10

-- How far a tolerance may grow with a size.
local WIDEST_TOLERANCE = 0.25

-- The elements that a reference may be given in all, in the search for those that it does not need.
local SEARCH_WORK = 1 << 21

-- A tolerance is too wide if it hides the answer in this share of the results.
local BLIND_SHARE = 0.25

local reference = {}

---@param kernel Kernel
---@param position integer
---@param values Shape
---@param example? Example
---@return table?
local function describe_operand(kernel, position, values, example)
    local operand = kernel.arguments[position]
    local held = sizes.is_present(operand, values) and value_types(operand.type, kernel.element) or nil
    local rows, columns = sizes.extents(kernel.arguments, operand, values)
    return held
        and {
            name = operand.name,
            position = position - 1,
            is_read = operand.direction ~= "out",
            is_written = operand.direction ~= "in",
            is_floating = held.is_floating,
            is_unsigned = held.least == 0,
            exponent_bits = held.exponent_bits or 0,
            is_batched = operand.count ~= nil and values[operand.stride] ~= 0,
            word_bytes = held.alignment,
            element_words = held.bytes // held.alignment,
            rows = rows,
            columns = columns,
            leading = values[operand.leading] or rows,
            low = operand.range[1],
            high = operand.range[2],
            dimensions = sizes.dimensions(kernel.arguments, operand, values),
            input = example and example.inputs[operand.name],
            output = example and example.outputs[operand.name],
        }
end

---@param kernel Kernel
---@param case table a Case, or nothing of one for a probe
---@param values Shape
---@param poison integer
local function prepare(kernel, case, values, poison)
    local judging, tolerance, example = assert(kernel.judging), kernel.tolerance, case.example
    local baseline = judging.by_baseline and (judging.baseline or kernel).id .. (case.is_sampled and " sampled" or "")
    local call = {
        routine = kernel.routine,
        object = judging.object or "",
        source = native.hash(native.encode({ baseline or kernel.routine .. kernel.element.name, example })),
        tolerance = math.max(tolerance, math.min(tolerance * (case.growth or 1), WIDEST_TOLERANCE)),
        poison = poison,
        is_speculative = case.is_speculative or false,
        speculation_seconds = case.is_sampled and SAMPLED_LIMIT or SPECULATION_LIMIT,
        is_sampled = case.is_sampled or false,
        is_example = example ~= nil,
        most_tries = math.ceil(SEARCH_WORK / sizes.work(kernel, values)),
        solves = false,
        count = -1,
        operands = {},
    }
    for position, argument in ipairs(kernel.arguments) do
        local operand = describe_operand(kernel, position, values, example) or nil
        call.operands[#call.operands + 1] = operand
        call.solves = call.solves or operand ~= nil and operand.is_written and not (operand.output or case.is_unsolved)
        call.count = lists.find(kernel.arguments, "count", argument.name) and position - 1 or call.count
    end
    native_family.prepare(call)
end

--- How long the reference or the baseline may take.
---@param kernel Kernel
---@param values Shape
---@return number
function reference.seconds(kernel, values)
    return REFERENCE_SECONDS * sizes.work(kernel, values)
end

--- What is wrong with the answers is no variant's fault, and ends the run; but a speculative case is only left out.
---@param case Case
---@param doing string
---@return string? fault
function reference.check_answers(case, doing)
    local fault = native_family.fault()
    errors.check(case.is_speculative or not fault, ("%s: %s"):format(doing, fault))
    return fault
end

--- Creating a trial runs the reference, if there is one.
---@param bench Bench
---@param case Case
---@param plan table
---@param values Shape
---@return Trial?
---@return string? cause
function reference.trial(bench, case, plan, values)
    local kernel = bench.kernel
    local file = kernel.judging.reference_file
    local source = case.example and case.example.name .. " of " .. kernel.routine
        or file and file .. ": the reference"
        or "the baseline of " .. kernel.routine
    local doing = ("%s, at %s"):format(source, lists.assignments(values))
    bench.announce({
        doing = doing,
        seconds = case.is_speculative and SPECULATION_SECONDS or reference.seconds(kernel, values),
    })
    prepare(kernel, case, values, plan.poison)
    local trial, cause = bench.device:new_trial(plan)
    if trial and native_family.fault() then
        trial:close()
    end
    local fault = reference.check_answers(case, doing)
    return not fault and trial or nil, cause or case.growth and fault
end

--- For a verdict.
---@param kernel Kernel
---@return string?
function reference.note(kernel)
    local judging = assert(kernel.judging)
    if judging.baseline then
        return ("the family has no reference, so it was judged against its baseline, %s"):format(judging.baseline.name)
    end
    local answered = lists.filter(judging.examples or {}, function(example)
        return next(example.outputs)
    end)[1]
    return judging.by_baseline
            and ("the family has no reference and this is its baseline, so its results were %s"):format(
                answered and "judged only on the examples" or "not judged"
            )
        or nil
end

--- Gives each argument's filling: of an input, the number of its range that is nearest to 0.
---@param kernel Kernel
---@param values Shape
---@return integer[]
function reference.prepare_probe(kernel, values)
    prepare(kernel, {}, values, 0)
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

--- Starts counting the results that the tolerance is blind to.
---@return fun(): string? conclude gives a note, or rejects the kernel
function reference.watch_tolerance()
    native_family.forget_tallies()
    return judge_tolerance
end

return reference
