-- Writes a user's family as source for another build: its header, and one C file with its functions and kernels.

local errors = require("tuning_db.support.errors")
local family_functions = require("tuning_db.ship.family_functions")
local files = require("tuning_db.support.files")
local lists = require("generator.lists")
local native = require("native")
local write_together = require("tuning_db.support.write_together")

--- As Make and Ninja read it in a list of dependencies.
---@param path string
---@return string
local function escaped_text(path)
    return (path:gsub("[ #:]", "\\%0"):gsub("%$", "$$"))
end

---@param path string of something that exists
---@return string
local function escaped(path)
    return escaped_text(assert(native.real_path(path)))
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
    local header_text, dependencies = family_functions.header(family), lists.unique(lists.map(paths, escaped))
    local directory, name = stem:match("^(.-)([^/]*)$")
    files.make_directories(directory .. ".")
    local target = escaped(directory .. ".") .. "/" .. escaped_text(name .. ".c")
    -- A header that is as it was keeps its time, so that what includes it is not compiled again.
    local is_same = native.file_kind(stem .. ".h") and files.read(stem .. ".h") == header_text
    write_together(lists.merge(is_same and {} or { [stem .. ".h"] = header_text }, {
        [stem .. ".manifest.json"] = manifest,
        [stem .. ".c"] = family_functions.source(family, header, pack),
        [stem .. ".d"] = ("%s: %s\n"):format(target, table.concat(dependencies, " ")),
    }))
    return stem .. ".c"
end
