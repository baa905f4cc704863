-- Reads the templates that are built in, or those of a --templates copy.

local errors = require("tuning_db.support.errors")
local files = require("tuning_db.support.files")
local native = require("native")

-- Files of earlier releases in which the gate now finds a fault, by the hash of their tidied text.
local MENDED_SINCE = {
    ["prelude/host.h"] = "5b39f40a78b2fc8c",
    ["solver/potrf_blocked.kc"] = "34ddb4bd459b67f8",
    ["solver/potrf_panel.kc"] = "ee66cf4d39f00657",
    ["sparse/sparse2dense.kc"] = "b6b6464498c47861",
}

--- A copy from an earlier release lacks the templates that came later, and must go on working.
---@param name string
---@return boolean
local function is_optional(name)
    return name:find("^checks/") ~= nil
        or name == "prelude/vendor.h"
        or name == "prelude/observed.h"
        or name == "solver/potrf_panel.kc"
end

---@param directory string
---@param name string
---@return string? text nil where the built-in file takes its place
local function copied_text(directory, name)
    local path = directory .. "/" .. name
    local text = (not is_optional(name) or native.file_kind(path)) and files.read(path) or nil
    if text and MENDED_SINCE[name] == ("%016x"):format(native.hash(files.tidy(text))) then
        errors.warn("%s is an earlier release's, unchanged, and has been mended since: the built-in one is used", path)
        return nil
    end
    return text
end

---@param directory? string
---@return fun(name: string): string
return function(directory)
    if directory and native.file_kind(directory .. "/prelude") ~= "directory" then
        errors.fail("--templates %s: expected a copy of hone's templates, with prelude/ in it", directory)
    end
    return function(name)
        return directory and copied_text(directory, name) or native.embedded("templates/" .. name)
    end
end
