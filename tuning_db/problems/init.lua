-- Finds the Lua half of a family's problem: where it is checked, and how much work a call is.

local lists = require("tuning_db.support.lists")
local own = require("tuning_db.own.problem")

--- A call to check. The gate supplies whatever is left out.
---@class Case
---@field shape Shape without the number of items; it may set increments and strides
---@field input string
---@field items? integer
---@field padding? integer added to every leading dimension and stride
---@field indirect? boolean through an array of pointers
---@field misaligned? boolean
---@field tight? boolean operands end where their allocations do
---@field poison? integer
---@field seed? integer
---@field parts? integer the most blocks that share an item, in place of the variant's own choice
---@field twin? Shape scales the shape down, for the host and for a device with too little memory
---@field under_load? boolean repeated, with enough items to fill the device

---@class Problem
---@field plain_input string is timed
---@field hard_input string
---@field varied_input string its items take different paths through a kernel
---@field sweep fun(serves: Ranges, kernel?: Kernel): Shape[] spans the range
---@field corners fun(serves: Ranges, kernel?: Kernel): Shape[] a few, the most demanding first
---@field complete? fun(values: Shape, padding: integer) sets scalars of the layout that no operand declares
---@field shrink? fun(shape: Shape, kernel: Kernel): Shape stands for a timed shape in the quick check
---@field edges fun(serves: Ranges, kernel: Kernel): Case[] inputs that have broken other libraries
---@field bytes fun(shape: Shape, element: Element): integer the least that a call must move
---@field flops fun(shape: Shape, element: Element): number

---@type table<string, Problem>
local PROBLEMS = lists.merge(
    { potrf = require("tuning_db.problems.potrf"), sytrf = require("tuning_db.problems.sytrf") },
    (require("tuning_db.problems.solves")),
    (require("tuning_db.problems.reductions")),
    (require("tuning_db.problems.rotations")),
    (require("tuning_db.problems.givens")),
    (require("tuning_db.problems.conversions"))
)

---@param routine string
---@return Problem
return function(routine)
    return PROBLEMS[routine] or own.problems[routine]
end
