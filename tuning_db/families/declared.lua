-- A table of a family file, whose fields are checked as they are read. A mistake is raised with its line.

local errors = require("tuning_db.support.errors")
local lists = require("generator.lists")
local names = require("tuning_db.support.names")
local native_family = require("native_family")
local sandbox = require("tuning_db.families.sandbox")

---@class Declared
---@field file string
---@field fields table
---@field private lines string[]
---@field private line integer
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

---@param file string
---@param text string
---@param fields any what the file returned
---@return Declared
function Declared.of_file(file, text, fields)
    local lines = {}
    for line in text:gmatch("([^\n]*)\n?") do
        lines[#lines + 1] = line:gsub("%-%-.*", "")
    end
    if type(fields) ~= "table" then
        errors.fail("%s:%d: the file returns %s; expected it to end with return { ... }", file, #lines, shown(fields))
    end
    return setmetatable({ file = file, lines = lines, line = 1 }, Declared):inner(fields)
end

---@param fields table
---@param key? any under which this one has it
---@return Declared
function Declared:inner(fields, key)
    local line = native_family.line_of(fields) or self:line_of(key)
    return setmetatable({ file = self.file, lines = self.lines, line = line, fields = fields }, Declared)
end

---@param key? any
---@return integer
function Declared:line_of(key)
    local value = self.fields and self.fields[key]
    if type(value) == "function" then
        return math.max(1, debug.getinfo(value, "S").linedefined)
    end
    local pattern = value ~= nil and type(key) == "string" and "%f[%w_]" .. key:gsub("%p", "%%%0") .. "%s*=[^=]"
    local indent = self.lines[self.line]:match("^%s*")
    -- Tables inside this one may have the same key, further in.
    for _, start in ipairs(pattern and { "^" .. indent, "" } or {}) do
        for line = self.line, #self.lines do
            if (self.lines[line] .. " "):find((line == self.line and "" or start) .. pattern) then
                return line
            end
        end
    end
    return self.line
end

---@param key? any
---@param format string
---@param ... any
function Declared:fail(key, format, ...)
    errors.fail("%s:%d: %s", self.file, self:line_of(key), format:format(...))
end

--- `kinds` are names from KINDS between bars, with a ? at the end if the field may be absent.
---@param key any
---@param kinds string
---@return any
function Declared:get(key, kinds)
    local value, expected = self.fields[key], {}
    for kind in kinds:gmatch("%a+") do
        if KINDS[kind].test(value) then
            return (kind == "count" or kind == "whole") and math.tointeger(value) or value
        end
        expected[#expected + 1] = KINDS[kind].expected
    end
    if value ~= nil or not kinds:find("?", 1, true) then
        local subject = type(key) == "string" and "`" .. key .. "`" or "entry " .. key
        local found = value == nil and "missing" or shown(value)
        self:fail(key, "%s is %s; expected %s", subject, found, table.concat(expected, ", or "))
    end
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
---@param key string
---@param check fun(...): any
---@return function?
function Declared:callback(key, check)
    local body, place = self:get(key, "function?"), self:line_of(key)
    return body
        and function(...)
            local outcome = table.pack(pcall(check, sandbox.call(self.file, body, ...)))
            if not outcome[1] then
                errors.fail("%s:%d: in what `%s` returns: %s", self.file, place, key, errors.message(outcome[2]))
            end
            return table.unpack(outcome, 2, outcome.n)
        end
end

return Declared
