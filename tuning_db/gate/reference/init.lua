-- Judging by a family's reference: tells the C half of each trial, and judges the family's tolerance.

local errors = require("tuning_db.support.errors")
local lists = require("generator.lists")
local native_family = require("native_family")
local sizes = require("generator.families.sizes")
local value_types = require("generator.value_types")

-- A reference may take a step's timeout, or this long for each element. One that is tried on a speculative case is
-- stopped by its own limit well before the second.
local REFERENCE_SECONDS, SPECULATION_SECONDS = 1e-5, 120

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
---@return table?
local function describe_operand(kernel, position, values)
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
        }
end

---@param kernel Kernel
---@param values Shape
---@param more table further fields of the call
local function prepare(kernel, values, more)
    local call = { routine = kernel.routine, object = kernel.judging.object, tolerance = kernel.tolerance, count = -1 }
    call = lists.merge(call, { operands = {} }, more)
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
function reference.trial(bench, case, plan, values)
    local kernel, work = bench.kernel, sizes.work(bench.kernel, values)
    local tolerance = kernel.tolerance
    local doing = ("%s: the reference, at %s"):format(kernel.judging.reference_file, lists.assignments(values))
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
function reference.prepare_probe(kernel, values)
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

--- Starts counting the results that the tolerance is blind to.
---@return fun(): string? conclude gives a note, or rejects the kernel
function reference.watch_tolerance()
    native_family.forget_tallies()
    return judge_tolerance
end

return reference
