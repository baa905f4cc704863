-- Writes build.ninja.

local lists = require("generator.lists")

local ninja = {}

---@class BuildStep
---@field command string[] the compiler and its flags
---@field source string
---@field object string

---@param word string
---@return string
function ninja.shell_quote(word)
    return word:match("^[%w_./=,:+@-]+$") or ("'%s'"):format(word:gsub("'", [['\'']]))
end

---@param words string[]
---@return string line for a shell
function ninja.command_line(words)
    return table.concat(lists.map(words, ninja.shell_quote), " ")
end

---@param text string
---@param special string a pattern for what Ninja would otherwise interpret
---@return string
local function escape(text, special)
    if text:find("[\r\n]") then
        error(("Ninja cannot use a name with a line break: %q"):format(text), 0)
    end
    return (text:gsub(special, "$%0"))
end

-- An object or a log appears only when it is complete, so whoever waits for one need only look for the file.
-- A compiler that loops is stopped after ten minutes of CPU time.
local RULE = [[
rule compile
  command = ulimit -S -t 600; if $compiler $in -o $out.part >$out.messages 2>&1; then mv $out.part $out; $
    else cat $out.messages; mv $out.messages $out.log; false; fi
  description = $out
]]

--- A step that fails leaves the compiler's messages in OBJECT.log.
---@param steps BuildStep[]
---@return string
function ninja.write(steps)
    local lines = { RULE }
    for _, step in ipairs(steps) do
        lines[#lines + 1] = ("build %s: compile %s\n  compiler = %s\n"):format(
            escape(step.object, "[$ :]"),
            escape(step.source, "[$ :]"),
            escape(ninja.command_line(step.command), "%$")
        )
    end
    return table.concat(lines, "\n")
end

return ninja
