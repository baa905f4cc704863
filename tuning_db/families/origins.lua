-- The places that families are read from: this program, a copy of its templates/, or anywhere on a disk.

local errors = require("tuning_db.support.errors")
local files = require("tuning_db.support.files")
local native = require("native")
local native_family = require("native_family")

local origins = {}

--- The files of the templates/ that are built in, from that folder.
---@type string[]
origins.EMBEDDED_PATHS = {}

local is_embedded = {}
for _, path in ipairs(native.list_embedded()) do
    local inner = path:match("^templates/(.*)")
    origins.EMBEDDED_PATHS[#origins.EMBEDDED_PATHS + 1], is_embedded[inner or ""] = inner, inner and "file"
end

--- hone has been built with this code, so it needs no guard.
---@type Origin
origins.embedded = {
    is_templates = true,
    modules = {},
    hash = native.hash,
    read = function(path)
        return native.embedded("templates/" .. path)
    end,
    kind = function(path)
        return is_embedded[path]
    end,
    located = function(path)
        return "templates/" .. path
    end,
}

---@param path string
---@return string
local function text_of(path)
    local bytes = files.read(path)
    errors.check(not bytes:find("\0", 1, true), path .. " is not UTF-8 text: if it is UTF-16, save it as UTF-8")
    return files.tidy(bytes)
end

--- With a directory, that is a copy of templates/.
---@param directory? string
---@return Origin
function origins.on_disk(directory)
    local function located(path)
        return directory and not path:find("^/") and directory .. "/" .. path or path
    end
    return {
        is_templates = directory and true,
        located = located,
        read = function(path)
            return text_of(located(path))
        end,
        read_data = function(path)
            local bytes = files.read(located(path))
            return bytes, native.hash(bytes)
        end,
        kind = function(path)
            return native.file_kind(located(path))
        end,
        absolute = function(path)
            return assert(native.real_path(located(path)))
        end,
        hash = native.hash,
        guard = native_family.guard,
        place_of = native_family.place_of,
    }
end

return origins
