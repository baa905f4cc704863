-- Reads the templates that are built in, or those of a --templates copy, which may be an earlier release's.

local Sources = require("generator.families.sources")
local errors = require("tuning_db.support.errors")
local files = require("tuning_db.support.files")
local lists = require("generator.lists")
local native = require("native")
local origins = require("tuning_db.families.origins")
local reader = require("generator.families")

local EMBEDDED = origins.embedded
local RELEASED = Sources.new(EMBEDDED, ""):run("released/layout.lua")

local template_copies = {}

---@param directory string
local function require_copy(directory)
    if native.file_kind(directory .. "/prelude") ~= "directory" then
        errors.fail("--templates %s: expected a copy of hone's templates, with prelude/ in it", directory)
    end
end

--- From the copy's own folder, without hidden ones.
---@param directory string
---@return string[]
function template_copies.files_of(directory)
    require_copy(directory)
    local paths, folders = {}, { "" }
    for _, folder in ipairs(folders) do
        for _, name in ipairs(errors.check(native.list_directory(directory .. "/" .. folder))) do
            local is_folder = native.file_kind(directory .. "/" .. folder .. name) == "directory"
            local is_wanted = not name:find("^%.") and not (is_folder and folder:find("/.*/"))
            lists.extend(
                is_folder and folders or paths,
                { is_wanted and folder .. name .. (is_folder and "/" or "") or nil }
            )
        end
    end
    table.sort(paths)
    return paths
end

---@param origin Origin
---@param path string
---@return string
function template_copies.closure(origin, path)
    return Sources.new(origin, path):closure({ path })
end

--- Whether it is from before each family had its folder.
---@param directory string
---@return boolean
local function is_released(directory)
    return not lists.filter(reader.files_among(origins.EMBEDDED_PATHS), function(path)
        return native.file_kind(directory .. "/" .. path)
    end)[1]
end

---@param directory string
---@param path string
---@return boolean
local function is_mended(directory, path)
    local hash = RELEASED.mended_since[path]
    return hash and hash == ("%016x"):format(native.hash(files.tidy(files.read(directory .. "/" .. path))))
end

--- The file of such a copy that holds one of today's, unless that is to be taken from hone.
---@param directory string
---@param name string
---@return string?
local function released_file(directory, name)
    local path = (RELEASED.files[name] or { file = name }).file
    if native.file_kind(directory .. "/" .. path) then
        return not is_mended(directory, path) and path or nil
    end
    local is_optional = lists.filter(RELEASED.optional, function(pattern)
        return path:find(pattern)
    end)[1]
    return not is_optional and (RELEASED.files[name] or lists.has(RELEASED.in_place, name)) and path or nil
end

--- Warns of each file whose text makes no difference, though it is not hone's own.
---@param directory string
---@param paths string[]
---@param families Family[]
function template_copies.name_unused(directory, paths, families)
    local is_old, is_read, is_in_family = is_released(directory), {}, {}
    for _, name in ipairs(origins.EMBEDDED_PATHS) do
        local is_compiled_in = name:find("%.c$")
            or name:find("/judge/")
            or name:find("/library/")
            or name:find("^released/")
        is_read[is_old and released_file(directory, name) or not is_old and not is_compiled_in and name or ""] = true
    end
    for _, family in ipairs(families) do
        is_in_family[family.routine] = not family.is_built_in
        for _, path in ipairs(family.is_built_in and family.sources:files_of({ family.cases }) or {}) do
            is_read[path] = nil
        end
    end
    for _, path in ipairs(paths) do
        local located, is_known = directory .. "/" .. path, EMBEDDED.kind(path)
        if is_old and is_mended(directory, path) then
            errors.warn(
                "%s is an earlier release's, unchanged, and has been mended since: the built-in one is used",
                located
            )
        elseif is_old and not is_read[path] and not is_in_family[path:match("[^/]*")] then
            errors.warn("%s is not among the templates that hone uses, unless one of them includes it", located)
        elseif
            is_known
            and not is_read[path]
            and files.tidy(files.read(located)) ~= files.tidy(EMBEDDED.read(path))
        then
            errors.warn(
                "%s is not used: the gate and the library's functions are those that hone was built with",
                located
            )
        end
    end
end

---@param directory? string
---@return TemplateReader
function template_copies.reader(directory)
    if not directory then
        return EMBEDDED.read
    end
    require_copy(directory)
    local is_old = is_released(directory)
    return function(name)
        local has_folder = native.file_kind(directory .. "/" .. name:match("[^/]*"))
        local path = is_old and EMBEDDED.kind(name) and released_file(directory, name)
            or (not is_old and has_folder or not EMBEDDED.kind(name)) and name
        if not path then
            return EMBEDDED.read(name)
        end
        local text, declares = files.read(directory .. "/" .. path), is_old and (RELEASED.files[name] or {}).declares
        return declares and text:gsub("%${kernel}%s*{", "%0 " .. declares) or text, path
    end
end

return template_copies
