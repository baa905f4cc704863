-- Where a kernel is checked: at its family's own `cases`, or at those that the gate makes up from its declaration.

local Sources = require("generator.families.sources")
local errors = require("tuning_db.support.errors")
local generic = require("tuning_db.gate.generic.problem")
local lists = require("generator.lists")
local origins = require("tuning_db.families.origins")

--- A call to check. The gate supplies whatever is left out.
---@class Case
---@field shape Shape without the number of items; it may set increments and strides
---@field input string
---@field items? integer
---@field padding? integer a multiple of it, another for each operand, is added to its leading dimension and stride
---@field misaligned? integer from 1 to 3: how many words past a boundary of 16 bytes the first operand starts
---@field stride_sign? integer -1 for items that run backwards, 0 for inputs that all items share
---@field only? string the one operand that those three apply to
---@field indirect? boolean through an array of pointers
---@field tight? boolean operands end where their allocations do
---@field numbers? table<string, number> in place of the `value`s of a family's numbers
---@field poison? integer
---@field seed? integer
---@field parts? integer the most blocks that share an item, in place of the variant's own choice
---@field smaller? Shape scales the shape down, for the host and for a device with too little memory
---@field under_load? boolean repeated, with enough items to fill the device
---@field seconds? number that it may take, if that is more than a step's timeout; it runs in one schedule
---@field has_duplicates? boolean its input asks for one element to be written twice
---@field example? Example whose files give its inputs
---@field is_sampled? boolean the blocks that run are chosen once it is known how long one takes
---@field has_stages? boolean of such a case: its blocks may read what others would have written
---@field is_unsolved? boolean the reference is not run
---@field advice? string for whoever reads a rejection
---@field is_speculative? boolean a reference may well not take it, and then it is left out
---@field growth? number how many times its rounding errors may exceed those of the sizes that a tolerance was set for
---@field far? "leading"|"stride" this and the rest are for twins: the step that is longer than 32 bits can count
---@field grid? integer the most blocks in a launch
---@field blocks? integer[] the only ones that run, counted round and round the grid
---@field only_launch? integer of a probe, the one that runs, counted from 1
---@field skipped_launch? integer or one that does not
---@field unclamped? boolean a probe's grid has all the blocks that the launch wants
---@field live? {first: integer, run: integer, period: integer, batch: integer} the `items` among a larger batch
---@field ignores_lines? boolean it runs another kernel than the one whose lines are traced
---@field unwatched? boolean its accesses are too many to check
---@field most_steps? integer the basic blocks after which it is given up

--- A call of which only chosen blocks run.
---@class Probe
---@field large Case
---@field small? Case shows how far into each operand those blocks should get
---@field control? Case a smaller one: if that fails too, the kernel needs the blocks that are left out

---@class Problem
---@field plain_input string is timed
---@field hard_input string
---@field varied_input string its items take different paths through a kernel
---@field is_oblivious? boolean its accesses are the same on the hard input as on the plain one
---@field sweep fun(serves: Ranges, kernel?: Kernel): Shape[] spans the range
---@field corners fun(serves: Ranges, kernel?: Kernel): Shape[] a few, the most demanding first
---@field typical fun(serves: Ranges, kernel: Kernel): Case[] cheap ones, to be laid out in every way
---@field narrow? fun(serves: Ranges, kernel: Kernel): Case[] in their place where each column takes a page of its own
---@field smallest? fun(serves: Ranges): Case[] for batches of billions; a block must keep its items in every launch
---@field long? fun(serves: Ranges, kernel: Kernel): Case[] for a twin, with positions that narrower types cannot hold
---@field probes? fun(serves: Ranges, kernel: Kernel): Probe[]
---@field examples? fun(serves: Ranges, kernel: Kernel): Case[]
---@field smallest_calls? fun(serves: Ranges, kernel: Kernel): Shape[] if one of them is heavy, few cases are run
---@field amend? fun(operand: Argument, shape: Shape): Argument? gives an operand the extents that it does not declare
---@field grow? fun(kernel: Kernel, shape: Shape, blocks: integer): Shape where a case's items are no argument
---@field begin? fun(kernel: Kernel): (fun(): Notes) before the full gate; what it returns may reject the kernel after
---@field shrink? fun(shape: Shape, kernel: Kernel): Shape stands for a timed shape in the quick check
---@field edges fun(serves: Ranges, kernel: Kernel): Case[] inputs that have broken other libraries

local REQUIRED = lists.words("plain_input hard_input varied_input sweep corners typical edges")

---@type table<string, Problem>
local known = {}

--- The file returns a problem, or a function that makes one for a routine.
---@param routine string
---@param file CasesFile
---@return Problem
local function read(routine, file)
    local origin = file.is_embedded and origins.embedded or origins.on_disk(file.templates)
    local sources = Sources.new(origin, file.path)
    local problem = sources:run(file.path)
    problem = type(problem) == "function" and sources:call(problem, routine) or problem
    for _, key in ipairs(REQUIRED) do
        if type(problem) ~= "table" or not problem[key] then
            errors.fail("%s must return a table with `%s`", origin.located(file.path), key)
        end
    end
    for key, field in pairs(file.is_embedded and {} or problem) do
        problem[key] = type(field) == "function"
                and function(...)
                    return sources:call(field, ...)
                end
            or field
    end
    return problem
end

local problems = {}

---@param kernel Kernel
---@return Problem
function problems.of(kernel)
    local file = kernel.judging.cases
    known[kernel.routine] = known[kernel.routine] or file and read(kernel.routine, file) or generic.problem(kernel)
    return known[kernel.routine]
end

--- A case on the inputs of the example that has its shape. Without one it stays as it is, if the family takes others.
---@param kernel Kernel
---@param case Case
---@return Case
function problems.on_example(kernel, case)
    local wanted = lists.assignments(case.shape)
    local found = lists.filter(case.example and { case.example } or kernel.judging.examples or {}, function(example)
        return lists.assignments(example.shape) == wanted
    end)[1]
    if not found and kernel.judging.skips.random then
        errors.fail(
            "%s skips random inputs, and has no example at %s in type %s",
            kernel.routine,
            wanted,
            kernel.element.name
        )
    end
    return found and lists.merge(case, { input = found.name, numbers = found.numbers, example = found }) or case
end

return problems
