-- The files that a family file names. They are known by those names, so that where they lie changes no identity.

local lists = require("generator.lists")
local paths = require("generator.paths")
local sandbox = require("generator.families.sandbox")
local template = require("generator.template")

--- Where families come from. In templates/ or a copy of it, paths start at that folder.
---@class Origin
---@field read fun(path: string): string
---@field read_data? fun(path: string): string, integer the bytes as they are, and their hash
---@field kind fun(path: string): string? "directory" for one, and nil for nothing
---@field located fun(path: string): string as messages name it
---@field absolute? fun(path: string): string if its files are on a disk
---@field hash? fun(text: string): integer for variants' names, which hone's own build does not need
---@field is_templates? boolean
---@field modules? table<string, any> what has been imported, if its families share that
---@field guard? function and the next, for code that hone has not been built with; see native_family.lua
---@field place_of? fun(made: table): integer?, integer?

---@class CSource
---@field name string
---@field path string
---@field text string
---@field includes string[] absolute directories, its own first; none for a file that is built into hone

---@class Sources
---@field origin Origin
---@field file string the family's own
---@field paths string[] of every file that has been read, as messages name them
---@field private modules table<string, any>
---@field private templates table<string, Template>
local Sources = {}
Sources.__index = Sources

---@param origin Origin
---@param file string
---@return Sources
function Sources.new(origin, file)
    local sources = { origin = origin, file = file, paths = {}, modules = origin.modules or {}, templates = {} }
    return setmetatable(sources, Sources)
end

---@param name string
---@param file? string that names it, if not the family's
---@return string
function Sources:path_of(name, file)
    local path = paths.beside(file or self.file, name)
    return self.origin.is_templates and paths.plain(path) or path
end

---@private
---@param declared Declared
---@param key any
---@param name string
---@param is_directory boolean
---@return string path
function Sources:find(declared, key, name, is_directory)
    local path = self:path_of(name)
    local kind = not name:find('[%c"\\]') and self.origin.kind(path)
    if not kind or (kind == "directory") ~= is_directory then
        declared:fail(key, "there is no %s %s", is_directory and "directory" or "file", self.origin.located(path))
    end
    return path
end

---@param declared Declared
---@param key any
---@return string path
function Sources:file_named(declared, key)
    return self:find(declared, key, declared:get(key, "string"), false)
end

---@param declared Declared
---@param key any
---@param name string
---@return string absolute
function Sources:directory(declared, key, name)
    local path = self:find(declared, key, name, true)
    if not self.origin.absolute then
        declared:fail(key, "%s is not on a disk", path)
    end
    return self.origin.absolute(path)
end

---@param path string
---@return string
function Sources:read(path)
    table.insert(self.paths, self.origin.located(path))
    return self.origin.read(path)
end

--- Runs a file of Lua, once. It may `import` others, by their names from its own folder.
---@param path string
---@return any
function Sources:import(path)
    if self.modules[path] == nil then
        self.modules[path] = false
        local text, globals = self:read(path), sandbox.library()
        globals.import = function(name)
            local other = self:path_of(name, path)
            if not self.origin.kind(other) or self.modules[other] == false then
                error(("%s is missing, or imports itself"):format(self.origin.located(other)), 0)
            end
            return self:import(other)
        end
        local chunk, mistake = load(text, "=" .. sandbox.add_chunk(self.origin.located(path), text), "t", globals)
        self.modules[path] = (chunk or error(mistake, 0))()
    end
    return self.modules[path]
end

--- The same from outside a family's code.
---@param path string
---@return any
function Sources:run(path)
    return sandbox.run(self.origin, self.origin.located(path), function()
        return self:import(path)
    end)
end

--- Calls a family's code.
---@param body function
---@param ... any
---@return any ...
function Sources:call(body, ...)
    return sandbox.call(self.origin, self.origin.located(self.file), body, ...)
end

---@param declared Declared
---@param key any
---@param includes string[]
---@return CSource
function Sources:read_c(declared, key, includes)
    local path, absolute = self:file_named(declared, key), self.origin.absolute
    return {
        name = declared.fields[key],
        path = self.origin.located(path),
        text = self:read(path),
        includes = lists.extend({ absolute and absolute(path):match("(.*)/") }, includes),
    }
end

--- Some files, and all that they import or include with quotes.
---@param first string[]
---@return string[] paths
function Sources:files_of(first)
    local found = lists.unique(first)
    for _, path in ipairs(found) do
        local naming = path:find("%.lua$") and 'import[ (]*"([^"\n]+)"' or '#include "([^"\n]+)"'
        for name in self.origin.read(path):gmatch(naming) do
            for _, other in ipairs({ self:path_of(name, path), self.origin.is_templates and name or nil }) do
                found[#found + 1] = self.origin.kind(other) and not lists.has(found, other) and other or nil
            end
        end
    end
    return found
end

--- Their text.
---@param first string[]
---@return string
function Sources:closure(first)
    return table.concat(lists.map(self:files_of(first), self.origin.read))
end

---@private
---@param name string from the family's folder
---@return Template
function Sources:template(name)
    if not self.templates[name] then
        local path = self:path_of(name)
        local text = self:read(path)
        self.templates[name] = template.compile(name, text, {
            library = sandbox.library(),
            chunk_name = sandbox.add_chunk(path, text),
            find = function(other)
                return self:template(paths.beside(name, other))
            end,
        })
    end
    return self.templates[name]
end

--- In templates/, whoever builds a variant reads them, from there or from a copy.
---@param declared Declared
---@param key any
---@return string name
function Sources:add_template(declared, key)
    local path, name = self:file_named(declared, key), declared.fields[key]
    if self.origin.is_templates then
        return path
    end
    sandbox.call(self.origin, path, self.template, self, name)
    return name
end

---@param name string
---@param values table
---@return string
function Sources:expand(name, values)
    return sandbox.call(self.origin, self:path_of(name), self.templates[name], values)
end

return Sources
