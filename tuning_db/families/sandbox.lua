-- Runs the Lua of a user's family and templates, which can only compute.

local errors = require("tuning_db.support.errors")
local formula = require("generator.formula")
local lists = require("generator.lists")
local names = require("tuning_db.support.names")
local native_family = require("native_family")

local FUNCTIONS = lists.words("assert error ipairs next pairs select tonumber tostring type")

local sandbox = {}

--- A new set of globals. What is not among them is an error, not nil, since it is most often a misspelling.
---@return table
function sandbox.library()
    local library = { math = lists.merge(math, formula.math), string = lists.merge(string), table = lists.merge(table) }
    library.math.random, library.math.randomseed, library.string.dump = nil, nil, nil
    for _, name in ipairs(FUNCTIONS) do
        library[name] = _G[name]
    end
    library.print = function(...)
        local words = table.pack(...)
        for i = 1, words.n do
            io.stderr:write(tostring(words[i]), i < words.n and "\t" or "\n")
        end
    end
    return setmetatable(library, {
        __index = function(_, name)
            local objection = _G[name] and "'%s' is not available: a family can neither run commands nor touch files"
            error((objection or "'%s' is not defined"):format(name), 0)
        end,
    })
end

--- Something that user's code can read but not change, and whose missing fields are errors.
---@param fields table
---@param kind string what they are
---@return table
function sandbox.view(fields, kind)
    return setmetatable({}, {
        __index = function(_, name)
            if fields[name] == nil then
                local advice = names.advice(tostring(name), lists.keys(fields))
                error(("there is no %s '%s'; %s"):format(kind, name, advice), 0)
            end
            return fields[name]
        end,
    })
end

--- Starts a message with the line of the file that was running. Lua would shorten a long path, so chunks have
--- this name.
sandbox.CHUNK = "user"

---@param file string
---@return fun(raised: any): string
local function placing_in(file)
    return function(raised)
        local message, level = tostring(raised), 1
        local line, cause = message:match("^" .. sandbox.CHUNK .. ":(%d+): (.*)")
        while not line and debug.getinfo(level, "") do
            local frame = debug.getinfo(level, "Sl")
            line, level = frame.short_src == sandbox.CHUNK and frame.currentline or nil, level + 1
        end
        return ("%s%s: %s"):format(file, line and ":" .. line or "", cause or message:gsub("^generator/%S+%d: ", ""))
    end
end

---@param done boolean
---@param ... any
---@return any ...
local function finish(done, ...)
    errors.check(done, (...))
    return ...
end

--- Any error in it is fatal, and names the file and the line.
---@param file string
---@param body function
---@param ... any
---@return any ...
function sandbox.call(file, body, ...)
    return finish(native_family.guard(file, false, placing_in(file), body, ...))
end

--- Runs a whole file. Until the next one, native_family.line_of knows its tables.
---@param file string
---@param text string
---@return any
function sandbox.run(file, text)
    local chunk, mistake = load(text, "=" .. sandbox.CHUNK, "t", sandbox.library())
    errors.check(chunk, mistake and placing_in(file)(mistake))
    return (finish(native_family.guard(file, true, placing_in(file), assert(chunk))))
end

return sandbox
