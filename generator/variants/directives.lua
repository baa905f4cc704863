-- Splits C++ into its preprocessor directives and the text between them.

--- A directive, or what lies between two.
---@class Stretch
---@field text string whole lines, as they are written
---@field next_line integer the number of the line after it
---@field directive? string such as "include"
---@field operand? string the rest of a directive, on one line and without comments

--- Where the comment or the literal that starts at a place ends.
---@param text string
---@param start integer
---@return integer last
---@return boolean is_blanked
local function end_of_token(text, start)
    local opening = text:sub(start, start + 1)
    local delimiter = text:sub(start - 1, start) == 'R"' and text:match('^"([^%s()\\"]*)%(', start)
    if opening == "/*" or delimiter then
        local _, last = text:find(delimiter and ")" .. delimiter .. '"' or "*/", start + 2, true)
        return last or #text, true
    elseif opening == "//" then
        return text:find("[^\\]\n", start) or #text, true
    elseif opening == "\\\n" then
        return start + 1, true
    elseif opening:find('^"') then
        local place = text:find('["\\\n]', start + 1)
        while place and text:sub(place, place) == "\\" do
            place = text:find('["\\\n]', place + 2)
        end
        return place or #text, false
    end
    -- A lone apostrophe separates digits.
    return text:match("^'\\.[^'\n]*()'", start) or text:match("^'[^'\n]()'", start) or start, false
end

--- As long as the text, with spaces for comments, raw strings and the ends of continued lines.
---@param text string
---@return string
local function blanked(text)
    local pieces, from = {}, 1
    local start = text:find("[/\"'\\]")
    while start do
        local last, is_blanked = end_of_token(text, start)
        if is_blanked then
            pieces[#pieces + 1], from = text:sub(from, start - 1) .. (" "):rep(last - start + 1), last + 1
        end
        start = text:find("[/\"'\\]", last + 1)
    end
    return table.concat(pieces) .. text:sub(from)
end

---@param text string
---@return Stretch[]
return function(text)
    local stretches, from, line = {}, 1, 1
    ---@param after integer
    ---@param directive? string
    ---@param operand? string
    local function cut(after, directive, operand)
        local part = text:sub(from, after - 1)
        from, line = after, line + select(2, part:gsub("\n", ""))
        table.insert(stretches, { text = part, next_line = line, directive = directive, operand = operand })
    end
    for start, code, after in blanked(text):gmatch("()([^\n]*)\n?()") do
        local directive, operand = code:match("^%s*#%s*([%w_]+)%s*(.-)%s*$")
        if directive then
            cut(start --[[@as integer]])
            cut(after, directive, operand)
        end
    end
    cut(#text + 1)
    return stretches
end
