-- Turns the program's plain text into Markdown that shows just that text.

local lists = require("generator.lists")
local wrapped = require("tuning_db.cli.manual.wrapped")

local COLUMNS = 120

local markdown = {}

--- An underscore inside a word marks nothing, and is easier to read as it is.
---@param text string
---@return string
local function escaped(text)
    return (text:gsub("()([\\`*_<>%[%]&~$])", function(position, mark)
        local is_inside_word = text:sub(math.max(position - 1, 1), position + 1):find("^%w_%w$")
        return is_inside_word and mark or "\\" .. mark
    end))
end

---@param text string
---@return string
function markdown.code(text)
    local fence = "`"
    while text:find(fence, 1, true) do
        fence = fence .. "`"
    end
    local space = #fence > 1 and " " or ""
    return fence .. space .. text .. space .. fence
end

--- On one line. What stands between backticks is code.
---@param text string
---@return string
function markdown.text(text)
    local line, parts, from = table.concat(lists.words(text), " "), {}, 1
    for start, code, after in line:gmatch("()(`[^`]+`)()") do
        lists.extend(parts, { escaped(line:sub(from, start - 1)), code })
        from = after
    end
    return table.concat(parts) .. escaped(line:sub(from))
end

--- No line of it starts a list, a heading or a table.
---@param text string
---@return string
function markdown.paragraph(text)
    local pieces = {}
    for _, word in ipairs(lists.words(markdown.text(text))) do
        local is_marker = word:find("^[-+=#|:]+$") or word:find("^%d+[.)]$") or word:find("^``")
        if is_marker and pieces[1] then
            pieces[#pieces] = pieces[#pieces] .. " " .. word
        else
            table.insert(pieces, is_marker and word:gsub("%p", "\\%0", 1) or word)
        end
    end
    return table.concat(wrapped(pieces, COLUMNS), "\n")
end

--- A row of a table.
---@param ... string its cells, in Markdown
---@return string
function markdown.row(...)
    local cells = lists.map({ ... }, function(cell)
        return (cell:gsub("|", "\\|"))
    end)
    return "| " .. table.concat(cells, " | ") .. " |"
end

--- Each as code, with commas between them.
---@param words string[]
---@return string
function markdown.codes(words)
    return table.concat(lists.map(words, markdown.code), ", ")
end

return markdown
