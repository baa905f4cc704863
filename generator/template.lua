-- Template expansion. A line that starts with % is Lua, and ${expression} is replaced by its value.
-- The output carries #line directives, so that a compiler's errors name the template.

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

---@param ... any a line's text and its substitutions, in turn
---@return string
local function join(...)
    local pieces = table.pack(...)
    for i = 1, pieces.n do
        if type(pieces[i]) ~= "string" and type(pieces[i]) ~= "number" then
            error(("substitution %d gives %s, not text or a number"):format(i // 2, type(pieces[i])), 3)
        end
    end
    return table.concat(pieces)
end

---@alias Template fun(values: table): string

--- Raises "name:line: cause" on a mistake in the template's Lua, here or on expansion.
---@param name string
---@param text string
---@param library? table what it sees beside its values
---@param chunk_name? string what Lua's errors call it, if not by its name
---@return Template
function template.compile(name, text, library, chunk_name)
    library = library or { math = math, string = string, table = table, ipairs = ipairs }
    local chunk, mistake = load(to_lua(text), "@" .. (chunk_name or name), "t")
    if not chunk then
        error(mistake, 0)
    end
    return function(values)
        local lines, expected = {}, nil
        local function emit_line(number, first, ...)
            local line = select("#", ...) == 0 and first or join(first, ...)
            if number ~= expected then
                lines[#lines + 1] = ('#line %d "%s"'):format(number, name)
            end
            lines[#lines + 1], expected = line, number + 1
        end
        local function look_up(_, key)
            return values[key] == nil and library[key] or values[key]
        end
        chunk(setmetatable({}, { __index = look_up }), emit_line)
        return table.concat(lines, "\n") .. "\n"
    end
end

return template
