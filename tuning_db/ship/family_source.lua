-- Writes a user's family as source for another build: its header, and one C file with its functions and kernels.

local errors = require("tuning_db.support.errors")
local family_functions = require("tuning_db.ship.family_functions")
local files = require("tuning_db.support.files")
local lists = require("generator.lists")
local native = require("native")

--- As Make and Ninja read it in a list of dependencies.
---@param path string
---@return string
local function escaped(path)
    return (assert(native.real_path(path)):gsub("[ #:]", "\\%0"):gsub("%$", "$$"))
end

--- A file that is as it was keeps its time, so that what includes it is not compiled again.
---@param path string
---@param text string
local function update(path, text)
    if not native.file_kind(path) or files.read(path) ~= text then
        files.write(path, text)
    end
end

---@param out string a directory, or the C file itself
---@param family Family
---@param pack string
---@param manifest string
---@param included string[] the files that compilers have read for it
---@return string path of the C file
return function(out, family, pack, manifest, included)
    local paths = lists.extend(lists.extend({}, family.sources.paths), included)
    local stem = out:match("(.*[^/])%.c$") or out .. "/" .. family.routine
    local header = stem:match("[^/]*$") .. ".h"
    errors.check(not header:find('[%c"\\]'), ("C cannot include a file called %s"):format(header))
    for _, path in ipairs(paths) do
        local is_same = native.real_path(path) == native.real_path(stem .. ".c")
            or native.real_path(path) == native.real_path(stem .. ".h")
        errors.check(not is_same, ("%s is a part of the family: name another --out"):format(path))
    end
    files.make_directories(stem:match("(.*/)") or ".")
    update(stem .. ".h", family_functions.header(family))
    files.write(stem .. ".manifest.json", manifest)
    files.write(stem .. ".c", family_functions.source(family, header, pack))
    local dependencies = lists.unique(lists.map(paths, escaped))
    files.write(stem .. ".d", ("%s: %s\n"):format(escaped(stem .. ".c"), table.concat(dependencies, " ")))
    return stem .. ".c"
end
