---@meta native_text
-- What text.c offers. Only the type checker reads this file.

---@class Lines
--- The next line that is not empty, and its number. No line at the end; then the cause, if reading failed.
---@field next fun(self: Lines): string?, integer, string?
---@field close fun(self: Lines)

---@class native_text
--- The file may be gzipped, start with a byte order mark, and end its lines in any way.
---@field open_lines fun(path: string, longest_line: integer): Lines?, string?
--- The cells of a CSV row; nothing if the text ends inside quotes.
---@field split_row fun(text: string, separator: string): string[]?
local native_text = {}

return native_text
