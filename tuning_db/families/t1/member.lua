-- A value in a JSON file, which knows its line. One that the file lacks has the line of what should hold it.

local errors = require("tuning_db.support.errors")
local lists = require("generator.lists")
local native = require("native")

---@class Member
---@field name string as messages call it, such as Arguments[2].Size
---@field value any
---@field private file {path: string, text: string}
---@field private position integer
---@field private starts? table<string|integer, integer> of its own members
local Member = {}
Member.__index = Member

---@param path string
---@param text string
---@return Member
function Member.of_file(path, text)
    local after, value, cause = native.decode_at(text, 1)
    local root = setmetatable({ name = "", value = value, file = { path = path, text = text } }, Member)
    local fault = cause and after - 1 or text:find("%S", after)
    root.position = fault or text:find("%S") or 1
    if fault then
        root:fail("invalid JSON: %s", cause or "expected the end of the file")
    end
    return root
end

---@return integer
function Member:line()
    return 1 + select(2, self.file.text:sub(1, math.max(0, self.position - 1)):gsub("\n", ""))
end

--- A message with its file and line.
---@param format string
---@param ... any
---@return string
function Member:remark(format, ...)
    return ("%s:%d: %s"):format(self.file.path, self:line(), format:format(...))
end

---@param format string
---@param ... any
function Member:fail(format, ...)
    errors.fail("%s", self:remark(format, ...))
end

---@param expected string
function Member:refuse(expected)
    local opener = self.file.text:sub(self.position, self.position)
    local found = self.value == nil and "missing"
        or type(self.value) == "table" and (opener == "[" and "a list" or "an object")
        or native.encode(self.value)
    self:fail("%s is %s; expected %s", self.name == "" and "the file" or self.name, found, expected)
end

--- Where the members of an object or the items of a list start.
---@private
---@param opener "{"|"["
---@return table<string|integer, integer>
function Member:places(opener)
    local text = self.file.text
    if self.value == nil then
        return {}
    elseif text:sub(self.position, self.position) ~= opener then
        self:refuse(opener == "[" and "a list" or "an object")
    elseif not self.starts then
        local starts, at = {}, text:match("^%s*()", self.position + 1)
        while not text:find("^[]}]", at) do
            local key = #starts + 1
            if opener == "{" then
                at, key = native.decode_at(text, at)
                at = text:match("^[%s:]*()", at)
            end
            starts[key], at = at, text:match("^[%s,]*()", (native.decode_at(text, at)))
        end
        self.starts = starts
    end
    return self.starts
end

---@private
---@param key string|integer
---@param name string
---@param position integer
---@return Member
function Member:inner(key, name, position)
    return setmetatable({ name = name, value = (self.value or {})[key], file = self.file, position = position }, Member)
end

---@param key string
---@return Member
function Member:get(key)
    -- The outermost names would only make messages longer.
    local is_outer = self.name == "" or self.name == "ConfigurationSpace" or self.name == "KernelSpecification"
    return self:inner(key, is_outer and key or self.name .. "." .. key, self:places("{")[key] or self.position)
end

--- None if it is missing.
---@return Member[]
function Member:items()
    local items = {}
    for key, position in ipairs(self:places("[")) do
        items[key] = self:inner(key, ("%s[%d]"):format(self.name, key - 1), position)
    end
    return items
end

---@return Member self
function Member:required()
    if self.value == nil then
        self:fail("%s is missing", self.name)
    end
    return self
end

---@param default? string
---@return string
function Member:text(default)
    if type(self.value) ~= "string" and not (self.value == nil and default) then
        self:refuse("text")
    end
    return self.value or default
end

--- The known word that it is, in capitals or not.
---@param known string[]
---@param default? string
---@return string
function Member:choice(known, default)
    local word = self.value == nil and default
        or lists.filter(known, function(word)
            return type(self.value) == "string" and self.value:lower() == word:lower()
        end)[1]
    if not word then
        self:refuse("one of " .. table.concat(known, ", "))
    end
    return word
end

return Member
