-- A JSON object with a long list in it, read an entry at a time so that memory does not grow with the list.

local errors = require("tuning_db.support.errors")
local native = require("native")

local CLOSERS = { ["["] = "]", ["{"] = "}" }

---@class Document
---@field path string
---@field members table<string, any> all but the lists
---@field lists table<string, integer> where each starts
---@field private text string
---@field private unclosed string the list after which the text may end
local Document = {}
Document.__index = Document

---@private
---@param position integer
---@param cause string
function Document:fail(position, cause)
    local line = 1
    for _ in self.text:sub(1, position - 1):gmatch("\n") do
        line = line + 1
    end
    errors.fail("%s: invalid JSON on line %d: %s", self.path, line, cause)
end

---@private
---@param position integer
---@return string character the next that is not blank, or "" at the end
---@return integer position its own
function Document:peek(position)
    local at, character = self.text:match("^[ \t\r\n]*()(.?)", position)
    return character, at
end

---@private
---@param position integer
---@return integer after
---@return any value
function Document:decode(position)
    local after, value, cause = native.decode_at(self.text, position)
    if cause then
        self:fail(after, cause)
    end
    return after, value
end

--- Goes through an array or an object.
---@private
---@param position integer of its bracket
---@param visit fun(key: string|integer, position: integer): integer takes a value, and returns where that ends
---@param may_be_open? boolean
---@return integer after
function Document:walk(position, visit, may_be_open)
    local closer, count = CLOSERS[self.text:sub(position, position)], 0
    local next_character, at = self:peek(position + 1)
    while next_character ~= closer and not (may_be_open and next_character == "") do
        count = count + 1
        ---@type any
        local key = count
        if closer == "}" then
            at, key = self:decode(at)
            next_character, at = self:peek(at)
            if type(key) ~= "string" or next_character ~= ":" then
                self:fail(at, "expected a name and ':'")
            end
            at = at + 1
        end
        next_character, at = self:peek(visit(key, at))
        if next_character == "," then
            next_character, at = self:peek(at + 1)
        elseif next_character ~= closer and not (may_be_open and next_character == "") then
            self:fail(at, ("expected ',' or '%s'"):format(closer))
        end
    end
    return math.min(at + 1, #self.text + 1)
end

--- Calls `take` with each entry of a list, and its key or its position.
---@param name string
---@param take fun(entry: any, key: string|integer)
---@return integer after
function Document:each(name, take)
    return self:walk(self.lists[name], function(key, position)
        local after, entry = self:decode(position)
        take(entry, key)
        return after
    end, name == self.unclosed)
end

--- Checks all of the text, since what describes a list may come after it.
---@param path string for messages
---@param text string
---@param is_list table<string, any> by the members' names
---@param unclosed string a tuner that is interrupted leaves its file open inside this list
---@return Document
function Document.open(path, text, is_list, unclosed)
    local self = { path = path, text = native.quote_non_numbers(text), members = {}, lists = {}, unclosed = unclosed }
    setmetatable(self, Document)
    local first, start = self:peek(text:find("^\u{FEFF}") and 4 or 1)
    if first ~= "{" then
        self:fail(start, "expected an object")
    end
    local after = self:walk(start, function(name, position)
        local opener, at = self:peek(position)
        if is_list[name] and CLOSERS[opener] then
            self.lists[name] = at
            return self:each(name --[[@as string]], function() end)
        end
        position, self.members[name] = self:decode(at)
        return position
    end, self.text:find(('"%s"'):format(unclosed), 1, true) ~= nil)
    if self:peek(after) ~= "" then
        self:fail(after, "expected the end of the file")
    end
    return self
end

return Document
