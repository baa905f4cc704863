-- The files that a family file names. They are known by those names, so that where they lie changes no identity.

local errors = require("tuning_db.support.errors")
local files = require("tuning_db.support.files")
local lists = require("generator.lists")
local native = require("native")
local sandbox = require("tuning_db.families.sandbox")
local template = require("generator.template")

---@class CSource
---@field name string
---@field path string
---@field text string
---@field includes string[] absolute directories, its own first

---@class Sources
---@field paths string[] of every file that has been read
---@field private base string what comes before a relative name
---@field private templates table<string, {path: string, expand: Template}>
local Sources = {}
Sources.__index = Sources

---@param path string
---@return string
function Sources.text_of(path)
    local bytes = files.read(path)
    errors.check(not bytes:find("\0", 1, true), path .. " is not UTF-8 text: if it is UTF-16, save it as UTF-8")
    return files.tidy(bytes)
end

---@param family_file string
---@return Sources
function Sources.new(family_file)
    return setmetatable({ paths = { family_file }, base = family_file:match(".*/") or "", templates = {} }, Sources)
end

---@private
---@param declared Declared
---@param key any
---@param name string
---@param is_directory boolean
---@return string path
function Sources:find(declared, key, name, is_directory)
    local path = name:find("^/") and name or self.base .. name
    local kind = not name:find('[%c"\\]') and native.file_kind(path)
    if not kind or (kind == "directory") ~= is_directory then
        declared:fail(key, "there is no %s %s", is_directory and "directory" or "file", path)
    end
    return path
end

---@param declared Declared
---@param key any
---@param name string
---@return string absolute
function Sources:directory(declared, key, name)
    return assert(native.real_path(self:find(declared, key, name, true)))
end

---@private
---@param path string
---@return string
function Sources:read(path)
    table.insert(self.paths, path)
    return Sources.text_of(path)
end

---@param declared Declared
---@param key string
---@param includes string[]
---@return CSource
function Sources:read_c(declared, key, includes)
    local name = declared:get(key, "string")
    local path = self:find(declared, key, name, false)
    local text, absolute = self:read(path), assert(native.real_path(path))
    return {
        name = name,
        path = path,
        text = text,
        includes = lists.extend({ (absolute:match("(.*)/")) }, includes),
    }
end

---@param declared Declared
---@param key any
---@return string name
function Sources:add_template(declared, key)
    local name = declared:get(key, "string")
    local path = self:find(declared, key, name, false)
    local expand = sandbox.call(path, template.compile, name, self:read(path), sandbox.library(), sandbox.CHUNK)
    self.templates[name] = { path = path, expand = expand }
    return name
end

---@param name string
---@param values table
---@return string
function Sources:expand(name, values)
    return sandbox.call(self.templates[name].path, self.templates[name].expand, values)
end

return Sources
