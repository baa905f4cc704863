-- Puts into a user's words the mistake for which a twin did not compile or load.

local lists = require("generator.lists")
local obstacles = require("tuning_db.gate.obstacles")

local MOST_MISTAKES = 8

local refusals = {}

---@param messages string the compiler's
---@return string
function refusals.mistakes_in(messages)
    local lines = {}
    for text in obstacles.with_plain_quotes(messages):gmatch("[^\n]+") do
        local is_wanted = text:find("error: ") and not text:find("^collect2")
            or text:find("undefined reference")
            or text:find("required from here")
        text = text
            :gsub("undefined reference to `hone_host_function'", "a kernel calls this host function")
            :gsub("^prelude/entry:[%d:]* error", "in --kernel, --constant or an & argument")
            :gsub("No such file or directory$", "%0; name its directory with -I")
        lines[#lines + 1] = is_wanted and #lines < MOST_MISTAKES and text or nil
    end
    return lines[1] and table.concat(lists.unique(lines), "\n") or messages
end

--- A mangled name has its length before it.
---@param symbol string
---@return string
function refusals.name_of(symbol)
    local length, rest = symbol:match("^_Z(%d+)(.*)")
    return length and rest:sub(1, tonumber(length)) or symbol
end

---@param failure string the loader's
---@return string
function refusals.of_loader(failure)
    local symbol = failure:match("undefined symbol: (%S+)")
    local advice = "the kernel uses `%s`, which is declared but not defined; --include the file that defines it"
    return symbol and advice:format(refusals.name_of(symbol)) .. (symbol:find("^_Z") and ", or give --stubs" or "")
        or failure
end

return refusals
