-- Tables for people to read.

local lists = require("generator.lists")
local text = require("tuning_db.support.text")

local SPACES = setmetatable({}, {
    __index = function(known, count)
        known[count] = (" "):rep(count)
        return known[count]
    end,
})

local tables = {}

---@param headings string[] one that starts with > is aligned to the right
---@param rows string[][] their cells are replaced by what is safe to print
function tables.print(headings, rows)
    local titles, is_right, widths = {}, {}, {}
    for i, heading in ipairs(headings) do
        titles[i], is_right[i], widths[i] = heading:gsub("^>", ""), heading:find("^>"), 0
    end
    local lines, len, printable = lists.extend({ titles }, rows), utf8.len, text.printable
    for _, cells in ipairs(lines) do
        local is_plain = table.concat(cells):find("^[ -~]*$")
        for i = 1, #cells do
            cells[i] = is_plain and cells[i] or printable(cells[i])
            local width = is_plain and #cells[i] or len(cells[i])
            widths[i] = width > widths[i] and width or widths[i]
        end
    end
    for position, cells in ipairs(lines) do
        for i = 1, #cells do
            local cell = cells[i]
            local padding = (is_right[i] or i < #cells) and SPACES[widths[i] - len(cell)] or ""
            cells[i] = is_right[i] and padding .. cell or cell .. padding
        end
        local line = table.concat(cells, "  ")
        lines[position] = line:sub(-1) == " " and line:match("^(.*%S)") or line
    end
    print(table.concat(lines, "\n"))
end

return tables
