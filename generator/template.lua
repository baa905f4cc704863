-- Template expansion. A line that starts with % is Lua, and ${expression} is replaced by its value.
-- The output carries #line directives, so that a compiler's errors name the template.

local settings = require("generator.settings")

local template = {}

---@param line string
---@return string
local function pieces_of(line)
    local pieces, from = {}, 1
    for start, expression, after in line:gmatch("()%$(%b{})()") do
        pieces[#pieces + 1] = ("%q, (%s)"):format(line:sub(from, start - 1), expression:sub(2, -2))
        from = after
    end
    pieces[#pieces + 1] = ("%q"):format(line:sub(from))
    return table.concat(pieces, ", ")
end

--- One line of Lua per line of the template, so that Lua's errors name the right line too.
---@param text string
---@return string
local function to_lua(text)
    local code = {}
    -- Editors on Windows add a byte order mark and carriage returns; neither may change a variant's identity.
    for line in (text:gsub("^\u{FEFF}", ""):gsub("\r\n?", "\n"):gsub("%s*$", "\n", 1)):gmatch("(.-)[ \t]*\n") do
        code[#code + 1] = line:match("^%s*%%(.*)") or ("emit_line(%d, %s);"):format(#code + 1, pieces_of(line))
    end
    return "local _ENV, emit_line = ...; " .. table.concat(code, "\n")
end

--- A fraction that the template has worked out has Lua's 14 digits, and one that it was given has all.
---@param is_given table<number, boolean>
---@param ... any a line's text and its substitutions, in turn
---@return string
local function join(is_given, ...)
    local pieces = table.pack(...)
    for i = 2, pieces.n, 2 do
        local piece = pieces[i]
        if type(piece) == "boolean" or is_given[piece] then
            pieces[i] = settings.literal(piece)
        elseif type(piece) ~= "string" and type(piece) ~= "number" then
            error(("substitution %d gives %s, not text or a number"):format(i // 2, type(piece)), 3)
        end
        -- Or x-${step} would be a decrement.
        if type(piece) == "number" and piece < 0 and pieces[i - 1]:find("%-$") then
            pieces[i] = " " .. pieces[i]
        end
    end
    return table.concat(pieces)
end

--- What a template and those that it includes write to.
---@alias Expansion {lines: string[], globals: table, is_given: table, number?: integer, name?: string}

---@alias Template fun(values: table, including?: Expansion): string

---@class TemplateSettings
---@field library? table what it sees beside its values
---@field chunk_name? string what Lua's errors call it, if not by its name
---@field find? fun(name: string): Template for `include`, which expands another here, with the same globals

--- Raises "name:line: cause" on a mistake in the template's Lua, here or on expansion.
---@param name string
---@param text string
---@param options? TemplateSettings
---@return Template
function template.compile(name, text, options)
    options = options or {}
    local library = options.library or { math = math, string = string, table = table, ipairs = ipairs }
    local chunk, mistake = load(to_lua(text), "@" .. (options.chunk_name or name), "t")
    if not chunk then
        error(mistake, 0)
    end
    return function(values, including)
        local is_given = including and including.is_given or {}
        local function look_up(_, key)
            local value = values[key]
            if math.type(value) == "float" then
                is_given[value] = true
            end
            return value == nil and library[key] or value
        end
        local expansion = including
            or { lines = {}, globals = setmetatable({}, { __index = look_up }), is_given = is_given }
        local lines, outer = expansion.lines, rawget(expansion.globals, "include")
        local function emit_line(number, first, ...)
            local line = select("#", ...) == 0 and first or join(is_given, first, ...)
            if number ~= expansion.number or name ~= expansion.name then
                lines[#lines + 1] = ('#line %d "%s"'):format(number, name)
            end
            lines[#lines + 1], expansion.number, expansion.name = line, number + 1, name
        end
        if options.find and values.include == nil then
            expansion.globals.include = function(other)
                options.find(other)(values, expansion)
            end
        end
        chunk(expansion.globals, emit_line)
        expansion.globals.include = outer
        return including and "" or table.concat(lines, "\n") .. "\n"
    end
end

--- For C that is generated whole, where the lines of the template would only confuse.
---@param name string
---@param text string
---@param values table
---@return string
function template.render(name, text, values)
    return (template.compile(name, text)(values):gsub("#line [^\n]*\n", ""))
end

return template
