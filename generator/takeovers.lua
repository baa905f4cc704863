-- Reads templates/NAME/vendors.lua, which says what preloading takes over for a built-in routine. It stands apart from
-- the family's declaration, since the gate has no use for it.

local lists = require("generator.lists")

---@class Takeover
---@field functions VendorEntry[] runtime/preload/functions.lua says what their fields mean
---@field presumed table[] the ranges in which hone counts as faster without `hone tune --vendor`, each with the letters
--- of its `types` unless it holds for all. tests/bench/takeover_bench.py times such calls

---@param routine string
---@param read fun(path: string): string? a file, by its path in the project
---@return Takeover? takeover nothing if the routine has no such file
return function(routine, read)
    local path = ("templates/%s/vendors.lua"):format(routine)
    local text = read(path)
    local environment = { lists = lists, ipairs = ipairs, table = table, math = math }
    return text and assert(load(text, "@" .. path, "t", environment))()
end
