-- Turns the program's plain text into roff that shows just that text.

local lists = require("generator.lists")
local valid = require("tuning_db.support.text").valid
local wrapped = require("tuning_db.cli.manual.wrapped")

-- mandoc objects to lines of more than 80 bytes, and a line may still get a \& in front.
local COLUMNS = 78

-- All but the first would be typeset as something that a shell does not take.
local ESCAPES = {
    ["\\"] = "\\e",
    ["-"] = "\\-",
    ["'"] = "\\(aq",
    ['"'] = "\\(dq",
    ["`"] = "\\(ga",
    ["~"] = "\\(ti",
    ["^"] = "\\(ha",
}

local roff = {}

---@param text string
---@return string
local function escaped(text)
    local ascii = valid(text):gsub("%c", " "):gsub("%p", ESCAPES)
    return (ascii:gsub("[\xC2-\xF4][\x80-\xBF]*", function(character)
        return ("\\[u%04X]"):format(utf8.codepoint(character))
    end))
end

--- A line that starts with a dot would be a request.
---@param line string
---@return string
local function guarded(line)
    return (line:gsub("^%.", "\\&."))
end

--- One line, as it would be typed.
---@param text string
---@return string
function roff.literal(text)
    return guarded(escaped(text))
end

--- Lines to be filled. What stands between backticks is set in bold.
---@param text string
---@return string
function roff.prose(text)
    local marked = escaped(text):gsub("\\%(ga(.-)\\%(ga", "\\fB%1\\fR")
    return table.concat(lists.map(wrapped(lists.words(marked), COLUMNS), guarded), "\n")
end

return roff
