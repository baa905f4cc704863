-- hone's own headers for HIP and CUDA. A compiler finds them under the directory in which it runs, so that no path
-- enters a command, a message or a code object.

local compilation = require("generator.compilation")
local files = require("tuning_db.support.files")
local lists = require("generator.lists")
local native = require("native")

local dialect = {}

---@param path string from templates/, or as a compiler names it
---@return boolean
function dialect.has(path)
    return path:sub(1, #compilation.DIALECT) == compilation.DIALECT
end

local PATHS = lists.map(native.list_embedded(), function(path)
    local inner = path:match("^templates/(.*)")
    return inner and dialect.has(inner) and inner or nil
end)
table.sort(PATHS)

---@param path string
---@return string
local function text_of(path)
    return native.embedded("templates/" .. path)
end

local TRANSLATION = lists.words("clang_vectors.lua loop_pragmas.lua syntax.c tokens.c translation.c unused.c")

--- Of the headers, and of the translation that goes with them.
dialect.DIGEST = ("%016x"):format(
    native.hash(table.concat(lists.extend(
        lists.map(PATHS, text_of),
        lists.map(TRANSLATION, function(name)
            return native.embedded("tuning_db/compile/" .. name)
        end)
    )))
)

---@param command string[]
---@return boolean
function dialect.is_offered_by(command)
    return lists.filter(command, dialect.has)[1] ~= nil
end

---@param directory string
---@param write fun(path: string, text: string) takes a path from there
function dialect.install(directory, write)
    for _, path in ipairs(PATHS) do
        files.make_directories(directory .. "/" .. path:match("(.*)/"))
        write(path, text_of(path))
    end
end

--- Readies a directory for a command to run in.
---@param scratch Scratch
---@param command string[]
function dialect.provide(scratch, command)
    if dialect.is_offered_by(command) and not native.file_kind(scratch.path .. "/" .. compilation.DIALECT) then
        dialect.install(scratch.path, function(path, text)
            scratch:write(path, text)
        end)
    end
end

return dialect
