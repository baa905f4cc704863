-- The files that compilers have read beside the texts that hone gave them.

local Preprocessor = require("tuning_db.compile.preprocessor")
local errors = require("tuning_db.support.errors")
local files = require("tuning_db.support.files")
local lists = require("generator.lists")
local native = require("native")

---@class Included
---@field private known table<string, {bytes: integer, text: integer}> hashes, by path
local Included = {}
Included.__index = Included

---@return Included
function Included.new()
    return setmetatable({ known = {} }, Included)
end

--- Where the files lie, and how an editor ends their lines, does not change the digest.
---@param preprocessor Preprocessor
---@return string[] paths
---@return string digest of their text, or of the failure that compiling will report
function Included:take(preprocessor)
    local output = preprocessor:finish()
    local paths = Preprocessor.files_in(output or "")
    local hashes = lists.map(paths, function(path)
        if not self.known[path] then
            local bytes = files.read(path)
            self.known[path] = { bytes = native.hash(bytes), text = native.hash(files.tidy(bytes)) }
        end
        return self.known[path].text
    end)
    return paths, output and table.concat(hashes, " ") or "unreadable"
end

--- Or what has just been compiled would be kept under the identity of another text.
---@param paths string[]
function Included:require_unchanged(paths)
    for _, path in ipairs(paths) do
        if native.hash(files.read(path)) ~= self.known[path].bytes then
            errors.fail("%s has changed while hone was running: run the command again", path)
        end
    end
end

---@return string[]
function Included:paths()
    return lists.keys(self.known)
end

return Included
