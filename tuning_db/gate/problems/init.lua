-- The Lua half of each family's problem, by routine: where it is checked, and how much work a call is.

local lists = require("generator.lists")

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
---@field numbers? table<string, number> in place of the `value`s of a user's family
---@field poison? integer
---@field seed? integer
---@field parts? integer the most blocks that share an item, in place of the variant's own choice
---@field smaller? Shape scales the shape down, for the host and for a device with too little memory
---@field under_load? boolean repeated, with enough items to fill the device
---@field seconds? number that it may take, if that is more than a step's timeout; it runs in one schedule
---@field has_duplicates? boolean its input asks for one element to be written twice
---@field advice? string for whoever reads a rejection
---@field is_speculative? boolean a user's reference may well not take it, and then it is left out
---@field growth? number how many times its rounding errors may exceed those of the sizes that a tolerance was set for
---@field far? "leading"|"stride" this and the rest are for twins: the step that is longer than 32 bits can count
---@field grid? integer the most blocks in a launch
---@field blocks? integer[] the only ones that run, counted round and round the grid
---@field only_launch? integer of a probe, the one that runs, counted from 1
---@field skipped_launch? integer or one that does not
---@field unclamped? boolean a probe's grid has all the blocks that the launch wants
---@field live? {first: integer, run: integer, period: integer, batch: integer} the `items` among a larger batch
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
---@field amend? fun(operand: Argument, shape: Shape): Argument? gives an operand the extents that it does not declare
---@field grow? fun(kernel: Kernel, shape: Shape, blocks: integer): Shape where a case's items are no argument
---@field begin? fun(kernel: Kernel): (fun(): Notes) before the full gate; what it returns may reject the kernel after
---@field shrink? fun(shape: Shape, kernel: Kernel): Shape stands for a timed shape in the quick check
---@field edges fun(serves: Ranges, kernel: Kernel): Case[] inputs that have broken other libraries
---@field bytes fun(shape: Shape, element: Element): integer the least that a call must move
---@field flops fun(shape: Shape, element: Element): number

--- A user's family joins these when it is loaded.
---@type table<string, Problem>
return lists.merge(
    { potrf = require("tuning_db.gate.problems.potrf"), sytrf = require("tuning_db.gate.problems.sytrf") },
    (require("tuning_db.gate.problems.solves")),
    (require("tuning_db.gate.problems.reductions")),
    (require("tuning_db.gate.problems.rotations")),
    (require("tuning_db.gate.problems.givens")),
    (require("tuning_db.gate.problems.conversions"))
)
