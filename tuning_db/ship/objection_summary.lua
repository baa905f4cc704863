-- Shortens the reasons why winners were left out, of which a whole library has dozens that say the same.

local lists = require("generator.lists")

local MOST_ALIKE = 3

--- Variants' names and counts are the words with digits. What a gate has found takes more lines, and is always shown.
---@param objection string
---@return string
local function kind_of(objection)
    return objection:find("\n") and objection or (objection:gsub("%S*%d%S*", ""))
end

---@param objections string[]
---@return string[] lines
return function(objections)
    local kinds, alike, lines = {}, {}, {}
    for _, objection in ipairs(lists.unique(objections)) do
        local kind = kind_of(objection)
        kinds[#kinds + 1] = not alike[kind] and kind or nil
        alike[kind] = lists.extend(alike[kind] or {}, { objection })
    end
    for _, kind in ipairs(kinds) do
        local group = alike[kind]
        local folded = ("%s\n  The manifest lists %d more like this one, under left_out."):format(group[1], #group - 1)
        lists.extend(lines, #group > MOST_ALIKE and { folded } or group)
    end
    return lines
end
