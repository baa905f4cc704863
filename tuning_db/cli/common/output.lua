-- The rows of an answer, as a table for people, as CSV or as JSON.

local errors = require("tuning_db.support.errors")
local lists = require("generator.lists")
local names = require("generator.names")
local native = require("native")
local tables = require("tuning_db.cli.common.tables")
local text = require("tuning_db.support.text")

-- A table is measured before it is printed; the other formats stream.
local MOST_TABLE_ROWS = 100000

---@class Column
---@field key string|integer in a row
---@field name? string in CSV and JSON, if it is not the key
---@field heading? string in a table, which leaves out the columns without one; > aligns it to the right
---@field format? string for a table's numbers
---@field scale? number likewise

-- Many rows share one shape.
local SHAPE_TEXTS = setmetatable({}, {
    __mode = "k",
    __index = function(known, shape)
        known[shape] = lists.assignments(shape)
        return known[shape]
    end,
})

local output = {}

output.FORMATS = { "table", "csv", "json" }

---@param options {format?: string}
---@param known? string[] the default first
---@return string
function output.format(options, known)
    known = known or output.FORMATS
    local format = (options.format or known[1]):lower()
    for _, name in ipairs(known) do
        if name == format then
            return format
        end
    end
    error({ message = ("unknown format '%s'; %s"):format(options.format, names.advice(format, known)), code = 2 })
end

--- A table is a shape.
---@param value any
---@param column Column
---@return string
local function shown(value, column)
    local kind = type(value)
    if kind == "string" then
        return value
    elseif kind == "number" and column.format then
        -- A record keeps 15 digits. Bits beyond those must not decide a tie, or its import would print differently.
        local kept = math.type(value) == "float" and tonumber(("%.15g"):format(value)) or value
        return column.format:format(kept * (column.scale or 1))
    elseif math.type(value) == "float" then
        return ("%.15g"):format(value)
    end
    return kind == "table" and SHAPE_TEXTS[value] or value == nil and "-" or tostring(value)
end

---@param columns Column[]
---@param next_row fun(): table?
local function print_table(columns, next_row)
    local headed, rows = lists.filter(columns, function(column)
        return column.heading
    end), {}
    for row in next_row do
        if #rows == MOST_TABLE_ROWS then
            errors.fail("a table has at most %d rows: select fewer, or use --format csv", MOST_TABLE_ROWS)
        end
        local cells = {}
        for i = 1, #headed do
            cells[i] = shown(row[headed[i].key], headed[i])
        end
        rows[#rows + 1] = cells
    end
    tables.print(lists.pluck(headed, "heading"), rows)
end

---@param value any
---@return string
local function csv_cell(value)
    if type(value) == "number" then
        return tostring(value)
    end
    return value == nil and "" or text.csv_cell(type(value) == "table" and SHAPE_TEXTS[value] or tostring(value))
end

---@param value any
---@return string
local function json_value(value)
    if type(value) == "number" and math.abs(value) < math.huge then
        return tostring(value)
    end
    return native.encode(type(value) == "string" and text.valid(value) or value)
end

---@param format string
---@param columns Column[]
---@param rows table[]|fun(): table?
function output.print(format, columns, rows)
    local count, cells = 0, {}
    local next_row = type(rows) == "function" and rows or function()
        return rows[count + 1]
    end
    local function counted()
        local row = next_row()
        count = count + (row and 1 or 0)
        return row
    end
    if format == "table" then
        print_table(columns, counted)
        return
    end
    local labels = lists.map(columns, function(column)
        return (format == "csv" and csv_cell or json_value)(column.name or column.key)
    end)
    io.stdout:setvbuf("full")
    io.write(format == "csv" and table.concat(labels, ",") .. "\n" or "[")
    for row in counted do
        for i, column in ipairs(columns) do
            local value = row[column.key]
            cells[i] = format == "csv" and csv_cell(value) or labels[i] .. ":" .. json_value(value)
        end
        local line = table.concat(cells, ",")
        io.write(format == "csv" and line .. "\n" or (count > 1 and ",\n{" or "\n{") .. line .. "}")
    end
    io.write(format == "csv" and "" or "\n]\n")
    io.stdout:flush()
end

return output
