-- Finds the Lua half of a family's problem: where it is checked, and how much work a call is.

--- A call to check. The gate supplies whatever is left out.
---@class Case
---@field shape Shape without the number of items
---@field input string
---@field items? integer
---@field padding? integer added to every leading dimension and stride
---@field indirect? boolean through an array of pointers
---@field misaligned? boolean
---@field tight? boolean operands end where their allocations do
---@field poison? integer
---@field under_load? boolean repeated, with enough items to fill the device

---@class Problem
---@field plain_input string is timed
---@field hard_input string
---@field varied_input string its items take different paths through a kernel
---@field sweep fun(serves: Ranges): Shape[] spans the range
---@field corners fun(serves: Ranges): Shape[] a few, the most demanding first
---@field edges fun(serves: Ranges): Case[] inputs that have broken other libraries
---@field bytes fun(shape: Shape, element: Element): integer the least that a call must move
---@field flops fun(shape: Shape, element: Element): number

---@param routine string
---@return Problem
return function(routine)
    return (require("tuning_db.problems." .. routine))
end
