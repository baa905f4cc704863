-- Reads the command line of a script whose every option has a value.

local errors = require("tuning_db.support.errors")
local lists = require("generator.lists")

---@param words string[]
---@param known string[] the options, with their dashes
---@param usage string
---@return table<string, string> values by the options' names
return function(words, known, usage)
    local values = {}
    for i = 1, #words, 2 do
        if not lists.has(known, words[i]) or not words[i + 1] then
            errors.usage("'%s' is no option, or lacks its value\n%s", words[i], usage)
        end
        values[words[i]:sub(3)] = words[i + 1]
    end
    return values
end
