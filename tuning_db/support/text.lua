-- Makes text from drivers, files and users safe to show, and words counts.

local text = {}

--- Replaces what is not UTF-8, and NUL.
---@param raw string
---@return string
function text.valid(raw)
    local parts, from = {}, 1
    while true do
        local length, bad = utf8.len(raw, from)
        parts[#parts + 1] = raw:sub(from, length and -1 or bad - 1)
        if length then
            return (table.concat(parts, "\u{FFFD}"):gsub("\0", "\u{FFFD}"))
        end
        from = bad + 1
    end
end

--- One line, with nothing that a terminal would obey.
---@param raw string
---@return string
function text.printable(raw)
    if not raw:find("[^ -~]") then
        return raw
    end
    return (text.valid(raw):gsub("%s*\n%s*", " "):gsub("%c", "?"):gsub("\xC2[\x80-\x9F]", "?"))
end

---@param count integer
---@param noun string whose plural ends in s
---@return string
function text.count(count, noun)
    return ("%d %s%s"):format(count, noun, count == 1 and "" or "s")
end

--- A spreadsheet would run a cell that starts like a formula, so that gets an apostrophe.
---@param raw string
---@return string
function text.csv_cell(raw)
    local cell = (raw:find("^%s*[=+@-]") or raw:find("^[\t\r]")) and "'" .. raw or raw
    cell = cell:find("[^ -~]") and text.valid(cell) or cell
    return cell:find('[,;"%c]') and '"' .. cell:gsub('"', '""') .. '"' or cell
end

return text
