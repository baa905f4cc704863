-- The built-in families, as the build reads them before there is a `hone` to hold them.

local errors = require("generator.errors")
local lists = require("generator.lists")
local reader = require("generator.families")

local source_tree = {}

---@param path string
---@return string
function source_tree.read(path)
    local file <close> = assert(io.open(path, "rb"))
    return file:read("a")
end

--- A file that is as it was keeps its time, so that what includes it is not compiled again.
---@param path string
---@param text string
function source_tree.update(path, text)
    local is_there, before = pcall(source_tree.read, path)
    if not is_there or before ~= text then
        local file = assert(io.open(path, "wb"))
        assert(file:write(text))
        assert(file:close())
    end
end

---@param root string the project's
---@param paths string[] of the Lua files under templates/, from there
---@return Family[]
function source_tree.families(root, paths)
    local function located(path)
        return root .. "/templates/" .. path
    end
    ---@type Origin
    local origin = {
        is_templates = true,
        modules = {},
        located = located,
        read = function(path)
            return (source_tree.read(located(path)):gsub("^\u{FEFF}", ""):gsub("\r\n?", "\n"))
        end,
        kind = function(path)
            return pcall(source_tree.read, located(path)) and "file" or nil
        end,
    }
    local families = {}
    local function find(routine)
        return lists.find(families, "routine", routine)
    end
    for _, path in ipairs(reader.files_among(paths)) do
        local is_read, family = pcall(reader.read, origin, path, find)
        table.insert(families, is_read and family or error(errors.message(family), 0))
    end
    return families
end

return source_tree
