---@meta native_pack
-- What pack_records.c offers. A record is named by its struct's tag. Only the type checker reads this file.

---@class native_pack
---@field magic string with which a pack starts
--- Every field must be given, and fit. A span is {first, count}, and an array of spans one flat list.
---@field write fun(record: string, fields: table): string
--- For records of text and unsigned numbers. Nothing if the bytes end first.
---@field read fun(record: string, bytes: string, position: integer): table?
---@field bytes fun(record: string): integer
---@field constant fun(name: string): integer "inout" gives PACK_INOUT
local native_pack = {}

return native_pack
