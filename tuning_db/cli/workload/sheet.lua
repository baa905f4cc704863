-- A CSV of shapes: finds its heading and its separator, and turns rows into calls.

local calls = require("tuning_db.cli.workload.calls")
local errors = require("tuning_db.support.errors")
local lists = require("generator.lists")
local native_text = require("native_text")
local values = require("tuning_db.cli.workload.values")

local SEPARATORS = { ",", ";", "\t", "|", " " }

local NO_BREAK_SPACES = { "\u{A0}", "\u{202F}" }

local TOTALS = { total = true, totals = true, sum = true, grandtotal = true }

---@class Sheet
---@field separator string
---@field ignored string[] headings that mean nothing to hone
---@field package width integer
---@field package columns table<string, integer> by field
local Sheet = {}
Sheet.__index = Sheet

---@param text string
---@param separator string
---@return string[]? cells nil if the text ends inside quotes
local function split(text, separator)
    for _, space in ipairs(NO_BREAK_SPACES) do
        text = text:gsub(space, " ")
    end
    text = separator == " " and table.concat(lists.words(text), " ") or text
    local cells = native_text.split_row(text, separator)
    return cells
        and lists.map(cells, function(cell)
            -- A spreadsheet marks a number that is to stay text as '50 or ="50".
            return (cell:match("%S.*") or ""):gsub("%f[%s]%s+$", ""):gsub("^'(%d)", "%1"):gsub('^="(.*)"$', "%1")
        end)
end

--- Between spaces every word must be a heading, or a sentence could pass for one.
---@param line string
---@param separator string
---@return Sheet?
local function under_heading(line, separator)
    local sheet, repeated = setmetatable({ separator = separator, ignored = {}, columns = {} }, Sheet), nil
    local headings = split(line, separator) or {}
    for position, heading in ipairs(headings) do
        local field = calls.vocabulary().fields[values.plain(heading)]
        if field then
            repeated = sheet.columns[field] and field or repeated
            sheet.columns[field] = position
        elseif heading ~= "" then
            table.insert(sheet.ignored, values.shown(heading))
        end
    end
    local columns = sheet.columns
    local has_shapes = columns.routine and #lists.keys(columns) > (columns.calls and 2 or 1)
    if not has_shapes or separator == " " and sheet.ignored[1] then
        return nil
    end
    errors.check(not repeated, ("two columns give %s; rename one"):format(repeated))
    sheet.width = #headings
    return sheet
end

--- A heading names the routine's column, and a size or the type.
---@param line string
---@return Sheet?
function Sheet.of_heading(line)
    local lower = line:lower()
    for _, word in ipairs(calls.ROUTINE_HEADINGS) do
        if lower:find(word, 1, true) then
            return lists.map(SEPARATORS, function(separator)
                return line:find(separator, 1, true) and under_heading(line, separator) or nil
            end)[1]
        end
    end
end

---@param text string
---@return string[]? cells nil if the row goes on in the next line
function Sheet:split(text)
    return split(text, self.separator)
end

--- Whether a line is a row even though one of its cells quotes a log.
---@param line string
---@return boolean
function Sheet:holds(line)
    local cells = self:split(line) or {}
    return #cells == self.width and cells[self.columns.routine]:find("^%a[%w_]*$") ~= nil
end

--- Raises what it cannot understand.
---@param cells string[]
---@return Call? call nil for a blank row, a rule, a remark or a total
function Sheet:call(cells)
    local filled = lists.filter(cells, function(cell)
        return cell:find("%w")
    end)
    local is_remark = #filled == 1 and not calls.is_routine(filled[1]) and not filled[1]:find("%a%w*[,;\t|].*[,;\t|]")
    if #filled == 0 or is_remark or TOTALS[values.plain(filled[1])] then
        return nil
    elseif table.concat(cells, "", self.width + 1) ~= "" then
        errors.fail("it has %d cells, but the heading has %d", #cells, self.width)
    end
    local fields = {}
    for field, position in pairs(self.columns) do
        local cell = cells[position] or ""
        fields[field] = cell ~= "" and cell ~= "-" and cell:lower() ~= "n/a" and cell ~= "NA" and cell or nil
    end
    errors.check(fields.calls or not self.columns.calls, "its number of calls is missing")
    -- Where the decimal mark is a comma, commas do not separate cells.
    return calls.of(fields, self.separator == "," and "." or nil)
end

return Sheet
