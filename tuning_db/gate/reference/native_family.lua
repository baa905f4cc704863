---@meta native_family
-- What bindings.c offers. Only the type checker reads this file.

---@class native_family
--- Like xpcall, within limits of steps, time and memory. With `notes_tables`, place_of then knows the tables it made.
---@field guard fun(file: string, notes_tables: boolean, handler: function, body: function, ...): boolean, any, ...
---@field place_of fun(made: table): integer?, integer? its line, and its file's place among the sandbox's chunks
---@field prepare fun(call: table) describes the next trial; struct reference_call has the fields
---@field adopt_judge fun(routine: string, object: string) in its place, for a family with a judge of its own
---@field fault fun(): string? what was wrong with the answers for that trial
---@field lacks_answers fun(): boolean this and the next two are explained in comparison.h
---@field learn fun(learns: boolean)
---@field sample_counts fun(): integer, integer
--- Since forget_tallies, for each output and each plainly wrong answer: zeros, or with `is_unchanged` its input.
---@field tallies fun(): {name: string, is_unchanged: boolean, results: integer, blind: integer, wrong: integer}[]
---@field forget_tallies fun()
local native_family = {}

return native_family
