-- Reads from g++'s messages what a source has used that the host executor lacks.

local lists = require("generator.lists")
local notes = require("tuning_db.gate.notes")
local vendor_libraries = require("tuning_db.compile.vendor_libraries")

---@class Obstacle what keeps the host from vouching for a kernel
---@field message string
---@field lines SourceLine[]

-- Names that only a vendor's compiler or headers would declare.
local VENDORS_NAMES = { "^__", "^tex%w+$", "^surf%w+$", "^cuda%u", "^hip%u", "^curand", "^atomic%u", "^CU%l", "^clock" }

local obstacles = {}

---@param name string
---@return boolean
local function is_vendors_name(name)
    return lists.filter(VENDORS_NAMES, function(pattern)
        return name:find(pattern)
    end)[1] ~= nil
end

---@param complaint string what follows "error: "
---@return string?
local function unmodelled_in(complaint)
    local member, namespace = complaint:match("^'([%w_]+)' in namespace '([%w_:]+)' does not")
    if not member then
        member, namespace = complaint:match("^'([%w_]+)' is not a member of '([%w_:]+)'")
    end
    if not member then
        namespace, member = complaint:match("^'([%w_]+)::([%w_]+)' has not been declared")
    end
    local name = complaint:match("^'([%w_]+)' was not declared in this scope$")
        or complaint:match("^'([%w_]+)' does not name a type$")
        or complaint:match("^'([%w_]+)' has not been declared$")
    return complaint:match(notes.CANNOT_MODEL:format("(.*)"))
        or member and vendor_libraries.is_namespace(namespace) and ("`%s::%s`"):format(namespace, member)
        or name and is_vendors_name(name) and ("the unknown name `%s`"):format(name)
        or nil
end

---@param messages string
---@return string
function obstacles.with_plain_quotes(messages)
    return (messages:gsub("\u{2018}", "'"):gsub("\u{2019}", "'"))
end

--- Only the first error counts, since it may cause the others. In hone's headers, the line that led there is named.
---@param messages string the compiler's
---@return Obstacle?
function obstacles.named_in(messages)
    local last
    for text in obstacles.with_plain_quotes(messages):gmatch("[^\n]+") do
        local file, line = (text:match("^%s*inlined from .* at (.*)") or text):match("^(.-):(%d+):%d+[:,]")
        local is_users = file and not file:find("^prelude/") and not file:find("^/usr/")
        local complaint = text:match("error: (.*)")
        last = is_users and (complaint or not last) and { file = file, line = math.tointeger(line) } or last
        if complaint then
            local what = unmodelled_in(complaint)
            local place = last and (" on %s:%d"):format(last.file, last.line) or ""
            return what and { message = notes.CANNOT_MODEL:format(what) .. place, lines = { last } }
        end
    end
end

return obstacles
