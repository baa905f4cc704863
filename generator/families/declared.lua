-- A table of a family file, whose fields are checked as they are read. A mistake is raised with its line.

local errors = require("generator.errors")
local lists = require("generator.lists")
local names = require("generator.names")
local sandbox = require("generator.families.sandbox")

local QUESTION_MARK = ("?"):byte()

---@class Declared
---@field sources Sources
---@field fields table
---@field private chunk Chunk where it is written
---@field private line? integer on which it starts; if that is not known, it is looked for in `outer` under `key`
---@field private outer? Declared
---@field private key? any
local Declared = {}
Declared.__index = Declared

---@param value any
---@return boolean
local function is_list(value)
    local count = 0
    for _ in pairs(type(value) == "table" and value or {}) do
        count = count + 1
    end
    return count > 0 and value[count] ~= nil and #value == count
end

---@type table<string, {expected: string, test: fun(value: any): any}>
local KINDS = {
    name = {
        expected = "a name of up to 23 letters, digits and _, in quotes",
        test = function(value)
            return type(value) == "string" and #value <= 23 and value:find("^%a[%w_]*$")
        end,
    },
    count = {
        expected = "a whole number from 1",
        test = function(value)
            return type(value) == "number" and math.tointeger(value) and value >= 1
        end,
    },
    whole = {
        expected = "a whole number from 0",
        test = function(value)
            return type(value) == "number" and math.tointeger(value) and value >= 0
        end,
    },
    number = {
        expected = "a number",
        test = function(value)
            return type(value) == "number" and math.abs(value) < math.huge
        end,
    },
    list = { expected = "a list, as in { a, b }", test = is_list },
}
for kind, expected in pairs({ string = "text in quotes", table = "a table", boolean = "true or false" }) do
    KINDS[kind] = {
        expected = expected,
        test = function(value)
            return type(value) == kind
        end,
    }
end
KINDS["function"] = {
    expected = "a function",
    test = function(value)
        return type(value) == "function"
    end,
}

---@param value any
---@return string
local function shown(value)
    return type(value) == "string" and ("%q"):format(value)
        or (type(value) == "table" or type(value) == "function") and "a " .. type(value)
        or tostring(value)
end

--- Without its comments.
---@param chunk Chunk
---@return string[]
local function lines_of(chunk)
    local lines = {}
    for line in chunk.text:gmatch("([^\n]*)\n?") do
        lines[#lines + 1] = line:gsub("%-%-.*", "")
    end
    return lines
end

--- Runs a family's file.
---@param sources Sources
---@return Declared
function Declared.of_file(sources)
    local origin = sources.origin
    local chunk = { path = origin.located(sources.file), text = origin.read(sources.file) }
    local fields = sources:run(sources.file)
    if type(fields) ~= "table" then
        local objection = "%s:%d: the file returns %s; expected it to end with return { ... }"
        errors.fail(objection, chunk.path, #lines_of(chunk), shown(fields))
    end
    return setmetatable({ sources = sources, chunk = chunk, line = 1 }, Declared):inner(fields)
end

---@param fields table
---@param key? any under which this one has it
---@return Declared
function Declared:inner(fields, key)
    local place_of, inner = self.sources.origin.place_of, { sources = self.sources, fields = fields }
    local line, number
    if place_of then
        line, number = place_of(fields)
    end
    inner.chunk, inner.line, inner.outer, inner.key = sandbox.chunks[number] or self.chunk, line, self, key
    return setmetatable(inner, Declared)
end

---@param key? any
---@return Chunk
---@return integer line
function Declared:place_of(key)
    local value, chunk, first = self.fields and self.fields[key], self.chunk, self.line
    if type(value) == "function" then
        local written = debug.getinfo(value, "S")
        return sandbox.chunks[tonumber(written.short_src:match("%d+$"))] or chunk, math.max(1, written.linedefined)
    elseif not first then
        chunk, first = assert(self.outer):place_of(self.key)
    end
    local pattern = value ~= nil and type(key) == "string" and "%f[%w_]" .. key:gsub("%p", "%%%0") .. "%s*=[^=]"
    local lines = lines_of(chunk)
    -- Tables inside this one may have the same key, further in.
    for _, start in ipairs(pattern and { "^" .. (lines[first] or ""):match("^%s*"), "" } or {}) do
        for line = first, #lines do
            if (lines[line] .. " "):find((line == first and "" or start) .. pattern) then
                return chunk, line
            end
        end
    end
    return chunk, first
end

---@param key? any
---@param format string
---@param ... any
function Declared:fail(key, format, ...)
    local chunk, line = self:place_of(key)
    errors.fail("%s:%d: %s", chunk.path, line, format:format(...))
end

--- `kinds` are names from KINDS between bars, with a ? at the end if the field may be absent.
---@param key any
---@param kinds string
---@return any
function Declared:get(key, kinds)
    local value, expected = self.fields[key], {}
    if value == nil and kinds:byte(-1) == QUESTION_MARK then
        return nil
    end
    for kind in kinds:gmatch("%a+") do
        if KINDS[kind].test(value) then
            return (kind == "count" or kind == "whole") and math.tointeger(value) or value
        end
        expected[#expected + 1] = KINDS[kind].expected
    end
    local subject = type(key) == "string" and "`" .. key .. "`" or "entry " .. key
    local found = value == nil and "missing" or shown(value)
    self:fail(key, "%s is %s; expected %s", subject, found, table.concat(expected, ", or "))
end

---@param key any
---@param known string[]
---@param default? string
---@return string?
function Declared:choice(key, known, default)
    local value = self:get(key, "string?")
    if value and not lists.has(known, value) then
        self:fail(key, "%q is not known here; %s", value, names.advice(value, known))
    end
    return value or default
end

--- Refuses any other field.
---@param known string[]
function Declared:only(known)
    local strays = lists.merge(self.fields)
    for _, key in ipairs(known) do
        strays[key] = nil
    end
    for key, value in pairs(strays) do
        if type(key) ~= "string" then
            self:fail(nil, "%s stands here without a field's name; %s", shown(value), names.advice("", known))
        end
    end
    local first = lists.keys(strays)[1]
    if first then
        self:fail(first, "unknown field `%s`; %s", first, names.advice(first, known))
    end
end

--- The entries of a list, each as `read` gives it from the list and its position.
---@generic T
---@param key any
---@param read fun(list: Declared, position: integer): T
---@param is_optional? boolean it may be absent or empty
---@return T[]
function Declared:list(key, read, is_optional)
    local given, entries = self.fields[key], {}
    if is_optional and (given == nil or type(given) == "table" and next(given) == nil) then
        return entries
    end
    local list = self:inner(self:get(key, "list"), key)
    for position = 1, #list.fields do
        entries[position] = read(list, position)
    end
    return entries
end

---@param key any
---@return Declared
function Declared:record(key)
    return self:inner(self:get(key, "table"), key)
end

--- A field's function, made safe to call. `check` turns its results into what is returned, or raises the cause.
---@param key any
---@param check fun(...): any
---@return function?
function Declared:callback(key, check)
    local body = self:get(key, "function?")
    ---@param is_right boolean
    ---@param ... any
    ---@return any ...
    local function accept(is_right, ...)
        if not is_right then
            self:fail(key, "in what `%s` returns: %s", key, errors.message((...)))
        end
        return ...
    end
    return body and function(...)
        return accept(pcall(check, self.sources:call(body, ...)))
    end
end

--- A list of texts, which may be absent.
---@param key string
---@param known? string[] the only ones allowed
---@return string[]
function Declared:texts(key, known)
    return self:list(key, function(list, position)
        return known and list:choice(position, known) or list:get(position, "string")
    end, true)
end

return Declared
