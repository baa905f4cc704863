---@meta native_check
-- What bindings.c offers. Only the type checker reads this file.

--- An entry of DWARF. Its list holds a struct's members, a function's parameters and the like.
---@class DebugEntry
---@field tag string as debug_types.c names it
---@field name? string
---@field type? DebugEntry
---@field bytes? integer
---@field bits? integer of a bit-field
---@field offset? integer
---@field encoding? integer
---@field last? integer index of an array
---@field value? integer
---@field alignment? integer if it is not the natural one
---@field [integer] DebugEntry

---@class NumberField
---@field offset integer
---@field bytes integer
---@field exponent_bits? integer of a floating-point number
---@field is_signed? boolean
---@field is_boolean? boolean

---@class ElementLayout
---@field bytes integer
---@field fields NumberField[]

---@alias SourceLine {file: string, line: integer}

---@class Numbers
---@field kind "usual"|"range"|"counting"|"list"|"stored"
---@field values? string[]
---@field path? string this and the next two of those that are stored in a file
---@field format? NumberField of the first
---@field elements? integer

---@class LoggedFinding
---@field kind string as observer/log.h has them
---@field message string
---@field memory string
---@field lines SourceLine[]

---@class TwinLaunch
---@field image string
---@field wave integer
---@field shared_limit integer
---@field grid integer[]
---@field block integer[]
---@field shared_bytes integer
---@field seconds number
---@field is_in_lockstep? boolean
---@field memories table[] each a Memory with its `contents`, and perhaps what it is `expected` to hold afterwards
---@field pointers MemoryPointer[]

---@alias Difference {element: integer, expected: string, actual: string, lines: SourceLine[]}

---@class LaunchOutcome
---@field findings LoggedFinding[]
---@field has_overflowed boolean
---@field has_run_to_the_end boolean
---@field results? table<integer, {contents: string, difference?: Difference}> by memory, unless a thread was ended
---@field unreached SourceLine[]

---@class native_check
--- Nothing if a number in the file does not fit.
---@field make_numbers fun(layout: ElementLayout, count: integer, kind: Numbers, seed: integer, file?: string): string?
---@field list_kernels fun(preprocessed: string): {name: string, is_template: boolean}[]
--- The functions and variables of these names, in any namespace and with any template's arguments.
---@field find_declarations fun(image: string, names: table<string, boolean>): DebugEntry[]
local native_check = {}

return native_check
