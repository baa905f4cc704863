-- Asks a compiler what it makes of a text before compiling it: which files it reads, and which macros it has.

local Process = require("tuning_db.support.process")
local compilation = require("generator.compilation")
local dialect = require("tuning_db.compile.dialect")
local files = require("tuning_db.support.files")
local lists = require("generator.lists")
local native = require("native")
local vendor_libraries = require("tuning_db.compile.vendor_libraries")

---@class Preprocessor
---@field process Process
---@field private scratch Scratch
---@field private words string[]
local Preprocessor = {}
Preprocessor.__index = Preprocessor

--- No other text can make a compiler open a file, and asking takes as long as a small kernel does to compile.
---@param text string
---@return boolean
function Preprocessor.may_read_files(text)
    local spliced = text:find("\\\n", 1, true) and text:gsub("\\\n", "") or text
    return (spliced:find("include", 1, true) or spliced:find("import", 1, true)) ~= nil
end

---@param command string[] that would compile the text
---@param target Target
---@param text string
---@param options? {lists_macros?: boolean, beside?: table<string, string>} the latter has headers of hone's by name
---@return Preprocessor
function Preprocessor.start(command, target, text, options)
    local scratch, source = files.scratch(), "unit" .. compilation.extensions[target.backend].source
    scratch:write(source, text)
    for name, header in pairs(options and options.beside or {}) do
        scratch:write(name, header)
    end
    local words = compilation.preprocessing(command, target, options and options.lists_macros)
    dialect.provide(scratch, command)
    words = Process.within(scratch.path, lists.extend({ "env", "LC_ALL=C" }, words), { source, "-o", "out" })
    return setmetatable({ process = Process.start(words), scratch = scratch, words = words }, Preprocessor)
end

--- For a vendor's library that it has failed to find among the dialect's headers.
---@private
---@return boolean has_added
function Preprocessor:add_stand_in()
    local directory = compilation.DIALECT .. "include"
    local missing = lists.has(self.words, directory) and vendor_libraries.missed_in(self.process.output)
    local path = missing and ("%s/%s/%s"):format(self.scratch.path, directory, missing)
    if not path or native.file_kind(path) then
        return false
    end
    files.make_directories(path:match("(.*)/"))
    self.scratch:write(directory .. "/" .. missing, vendor_libraries.STAND_IN)
    return true
end

--- Waits for its output.
---@return string? text
---@return string messages
function Preprocessor:finish()
    local scratch <close> = self.scratch
    self.process:wait(math.huge)
    self.process:stop("KILL")
    while self.process.code ~= 0 and self:add_stand_in() do
        self.process = Process.start(self.words)
        self.process:wait(math.huge)
        self.process:stop("KILL")
    end
    return self.process.code == 0 and files.read(scratch.path .. "/out") or nil, self.process.output
end

--- The system's own headers differ between the machine that tunes and the one that ships, and go with the compiler's
--- version.
---@param path string
---@return boolean
function Preprocessor.is_the_systems(path)
    return (path:find("^/usr/include/") or path:find("^/usr/lib%d*/")) ~= nil
end

--- GCC puts a backslash before a quote or a backslash, and clang also writes other bytes in octal.
---@param quoted string
---@return string
local function unescaped(quoted)
    local name = quoted:gsub("\\\\", "\\134"):gsub('\\"', '"'):gsub("\\(%d%d%d)", function(octal)
        return string.char(tonumber(octal, 8))
    end)
    return name
end

--- From the markers with which a preprocessor enters each file. hone's own have no absolute paths.
---@param output string
---@return string[] paths absolute, in the order in which they were read
function Preprocessor.files_in(output)
    local names = {}
    for quoted in output:gmatch('\n# 1 "([^\n]*)" 1') do
        names[#names + 1] = unescaped(quoted)
    end
    return lists.unique(lists.map(lists.unique(names), function(name)
        local path = name:find("^/") and native.real_path(name)
        return path and not Preprocessor.is_the_systems(path) and path or nil
    end))
end

return Preprocessor
