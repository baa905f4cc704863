-- Runs the Lua of a family and its templates, which can only compute.

local errors = require("generator.errors")
local formula = require("generator.formula")
local lists = require("generator.lists")
local names = require("generator.names")
local space = require("generator.space")

local FUNCTIONS = lists.words("assert error ipairs next pairs select tonumber tostring type")

local sandbox = {}

--- A new set of globals.
---@return table
function sandbox.globals()
    local library = {
        math = lists.merge(math, formula.math),
        string = lists.merge(string),
        table = lists.merge(table),
        formula = lists.merge(formula.functions),
        lists = lists.merge(lists),
        covers = space.covers,
    }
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
    return library
end

--- The same, where what is not among them is an error, not nil, since it is most often a misspelling.
---@return table
function sandbox.library()
    return setmetatable(sandbox.globals(), {
        __index = function(_, name)
            local objection = _G[name] and "'%s' is not available: a family can neither run commands nor touch files"
            error((objection or "'%s' is not defined"):format(name), 0)
        end,
    })
end

---@type table<string, table>
local strictness = {}

--- A copy for a family's code, whose missing fields are errors.
---@param fields table
---@param kind string what they are
---@return table
function sandbox.view(fields, kind)
    strictness[kind] = strictness[kind]
        or {
            __index = function(view, name)
                error(("there is no %s '%s'; %s"):format(kind, name, names.advice(tostring(name), lists.keys(view))), 0)
            end,
        }
    local view = {}
    for name, value in pairs(fields) do
        view[name] = value
    end
    return setmetatable(view, strictness[kind])
end

---@class Chunk
---@field path string
---@field text string

--- Lua would shorten a long path, so a chunk is called by its place in this list.
---@type Chunk[]
sandbox.chunks = {}

---@param path string
---@param text string
---@return string name
function sandbox.add_chunk(path, text)
    table.insert(sandbox.chunks, { path = path, text = text })
    return "user#" .. #sandbox.chunks
end

--- Starts a message with the file and the line that were running.
---@param raised any
---@return string|table
local function placed(raised)
    if type(raised) == "table" and raised.code then
        return raised
    end
    local message, level = tostring(raised), 1
    local number, line, cause = message:match("^user#(%d+):(%d+): (.*)")
    while not number and debug.getinfo(level, "") do
        local frame = debug.getinfo(level, "Sl")
        number, line, level = frame.short_src:match("^user#(%d+)$"), frame.currentline, level + 1
    end
    cause = cause or message:gsub("^generator/%S+%d: ", "")
    local chunk = number and sandbox.chunks[tonumber(number)]
    return chunk and ("%s:%d: %s"):format(chunk.path, line, cause) or cause
end

---@param done boolean
---@param ... any
---@return any ...
local function finish(done, ...)
    errors.check(done, not done and errors.message((...)) or nil)
    return ...
end

--- Any error in it is fatal, and names the file and the line.
---@param origin Origin
---@param file string
---@param body function
---@param ... any
---@return any ...
function sandbox.call(origin, file, body, ...)
    if origin.guard then
        return finish(origin.guard(file, false, placed, body, ...))
    end
    return finish(xpcall(body, placed, ...))
end

--- The same for a whole file. Until the next one, origin.place_of knows its tables.
---@param origin Origin
---@param file string
---@param body function
---@return any
function sandbox.run(origin, file, body)
    if origin.guard then
        return (finish(origin.guard(file, true, placed, body)))
    end
    return (finish(xpcall(body, placed)))
end

return sandbox
