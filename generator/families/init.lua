-- The built-in families, and what a family declares. A user's family joins the list when it is loaded.

--- An int64_t, or with a `direction` an operand of `count` column-major items. Extents name scalar arguments.
---@class Argument
---@field name string
---@field direction? "in"|"out"|"inout"
---@field supplied? "parts"|"workspace"|"counters" by the launch; runtime/base/pack.h says what each is
---@field bytes? integer of workspace for each part
---@field panels? {count: integer, extra_columns: integer} a workspace of these for each item, of `rows` rows each
---@field type? string one of generator/value_types.lua, or "bytes", whose size only the family's problem knows
---@field rows? string|integer
---@field columns? string
---@field leading? string
---@field stride? string
---@field count? string
---@field indirect? string where this is not 0, the operand is an array of pointers to the items
---@field triangle? string only a triangle is used: the lower where this is 0
---@field content? "opaque"|"status" not numbers to scan; outputs may hold anything where a status is not 0
---@field by_value? boolean this and the rest are of a user's family: it is a number of its `type`
---@field value? number what it is while tuning, unless it is a size, a leading dimension or a stride
---@field other_values? number[] what the gate tries too
---@field is_listed? boolean the family has named those itself
---@field limits? {least: integer, most: integer, multiple: integer} of a size
---@field range? number[] of an input's random numbers
---@field formula? Formula gives an operand's extent, which no kernel takes

---@class Launch
---@field grid Formula[] the blocks in x, y and z
---@field block integer[]
---@field shared_bytes Formula
---@field loops boolean the kernel covers whatever a clamped grid leaves out

---@alias Parameter {name: string, values: integer[]}
---@alias Parameters table<string, integer|string>
---@alias Shape table<string, integer> values of scalar arguments
---@alias Ranges table<string, integer[]> the lowest and highest values of scalar arguments

---@class Algorithm
---@field name string
---@field template? string
---@field vendor? VendorKernel in place of a template
---@field parameters Parameter[] `threads`, the size of a block, is one of them unless `block` gives that
---@field block? fun(p: table): integer[]
---@field launch? fun(p: table, element: Element, target: Target): Launch in a user's family
---@field allows? fun(p: table, element: Element, target: Target): boolean
---@field items_per_block? fun(p: table, target: Target): integer 1 if absent
---@field serves? fun(p: table): Ranges every shape if absent
--- Shares an item among blocks: the columns that one takes in a turn, and the blocks to aim for on each compute
--- unit, or 0 for a block per turn. A factorisation that splits is launched for each panel of that many columns.
---@field split? fun(p: table, element: Element): integer, integer
---@field penalty? fun(p: table, element: Element, shape: Shape, target: Target): number the lowest is tried first
---@field is_small? fun(p: table): boolean compiles so fast that it may share a unit

---@class TuningShape
---@field shape Shape
---@field covers Ranges the calls that its winner will serve
---@field fixed Parameters candidates that have these parameters must have these values
---@field quick boolean part of a quick run
---@field without_baseline? boolean it would hold the device for seconds here, so it is not timed
---@field incumbent? Variant in a workload, what the library has picked here so far; it defends the title
---@field is_unproven? boolean a user's shape, on which a right kernel may well miss the deadline

---@class Family
---@field routine string
---@field types string[]
---@field arguments Argument[] in the kernel's order
---@field extent? string the argument that counts the items which a launch shares out, unless that has a `launch`
---@field own? OwnFamily
---@field headers? string[] templates that come before its kernels, once in a unit
---@field algorithms Algorithm[]
---@field baseline Parameters serves every shape on every target
--- The kernel that checks a result at run time. Without one, every variant must give the same bits.
---@field check? {template: string, headers: string[]}
---@field checked? string in such a kernel's own family, the routine that it checks
---@field shapes fun(device: {backend: string, units: integer}): TuningShape[]
---@field is_checkable? fun(shape: Shape): boolean false where the host could not hold the inputs and the reference

---@type Family[]
local families = { (require("generator.families.potrf")), (require("generator.families.sytrf")) }
for _, name in ipairs({ "solves", "reductions", "rotations", "givens", "conversions" }) do
    local group = require("generator.families." .. name)
    table.move(group, 1, #group, #families + 1, families)
end
return families
