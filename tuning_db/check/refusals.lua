-- Reads why a twin did not compile or load: for something that the host executor lacks, or for a mistake.

local lists = require("generator.lists")
local notes = require("tuning_db.gate.notes")
local vendor_libraries = require("tuning_db.compile.vendor_libraries")

---@class Obstacle what keeps the host from vouching for a kernel
---@field message string
---@field lines SourceLine[]

local MOST_MISTAKES = 8

-- Names that only a vendor's compiler or headers would declare.
local VENDORS_NAMES = { "^__", "^tex%w+$", "^surf%w+$", "^cuda%u", "^hip%u", "^curand", "^atomic%u", "^CU%l", "^clock" }

local refusals = {}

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
local function with_plain_quotes(messages)
    return (messages:gsub("\u{2018}", "'"):gsub("\u{2019}", "'"))
end

--- Only the first error counts, since it may cause the others. In hone's headers, the line that led there is named.
---@param messages string the compiler's
---@return Obstacle?
function refusals.obstacle_in(messages)
    local last
    for text in with_plain_quotes(messages):gmatch("[^\n]+") do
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

---@param messages string the compiler's
---@return string
function refusals.mistakes_in(messages)
    local lines = {}
    for text in with_plain_quotes(messages):gmatch("[^\n]+") do
        local is_wanted = text:find("error: ") and not text:find("^collect2")
            or text:find("undefined reference")
            or text:find("required from here")
        text = text
            :gsub("undefined reference to `hone_host_function'", "a kernel calls this function, which is the host's")
            :gsub("^prelude/entry:[%d:]* error", "in --kernel, --constant or an & argument")
            :gsub("No such file or directory$", "%0; name its directory with -I")
        lines[#lines + 1] = is_wanted and #lines < MOST_MISTAKES and text or nil
    end
    return lines[1] and table.concat(lists.unique(lines), "\n") or messages
end

--- A mangled name has its length before it.
---@param symbol string
---@return string
function refusals.name_of(symbol)
    local length, rest = symbol:match("^_Z(%d+)(.*)")
    return length and rest:sub(1, tonumber(length)) or symbol
end

---@param failure string the loader's
---@return string
function refusals.of_loader(failure)
    local symbol = failure:match("undefined symbol: (%S+)")
    local advice = "the kernel uses `%s`, which is declared but not defined; --include the file that defines it"
    return symbol and advice:format(refusals.name_of(symbol)) .. (symbol:find("^_Z") and ", or give --stubs" or "")
        or failure
end

return refusals
