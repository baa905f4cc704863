-- Refuses an import that points upward: lua_runner scripts/check_layers.lua FILE..., in the project's root.

local files = require("tuning_db.support.files")
local lists = require("generator.lists")
local native = require("native")
local paths = require("generator.paths")

-- Lowest first. A file may import from its own folder and from those before it, so no folders form a cycle.
local FOLDERS = lists.words([[
    templates
    generator generator/targets generator/families generator/variants generator/interface
    runtime/base runtime/backends runtime/backends/host runtime runtime/numerics runtime/routines templates/*/library
    runtime/preload runtime/python runtime/python/native
    tuning_db/support
    tuning_db/store
    tuning_db/families/t1 tuning_db/families
    tuning_db/compile
    tuning_db/gate/observer tuning_db/gate/judges templates/*/judge tuning_db/gate/reference tuning_db/gate/generic
    tuning_db/gate
    tuning_db/check
    tuning_db/tuner/vendor tuning_db/tuner
    tuning_db/ship
    tuning_db/queries tuning_db/queries/exchange tuning_db/queries/report
    tuning_db/bindings
    tuning_db/cli/common tuning_db/cli/cluster tuning_db/cli/workload tuning_db/cli/manual tuning_db/cli
]])

-- Where the compiler looks after a file's own folder.
local INCLUDE_PATH = { "runtime", "templates", "tuning_db", "tuning_db/gate/judges" }

local RANKS = {}
for rank, folder in ipairs(FOLDERS) do
    RANKS[folder] = rank
end

--- A family's C for the library or for the gate stands with those. The rest of templates/ is below all.
---@param path string
---@return string
local function layer_of(path)
    local part = path:match("^templates/[^/]+/([%a_]+)[/.]c?")
    if path:find("^templates/") and (path:find("/.*/.*/") or path:find("%.c$")) then
        return "templates/*/" .. (part == "judge" and "judge" or "library")
    end
    return path:find("^templates/") and "templates" or path:match("(.*)/") or "."
end

--- A name that ends in a dot is completed at run time, with a module of that folder.
---@param line string
---@return string? folder nil for a module that is written in C
local function required_folder(line)
    local path = (line:match("require%s*%(?%s*[\"']([%w_.]+)") or ""):gsub("%.", "/")
    return native.file_kind(path .. "/init.lua") and paths.plain(path) or path:match("(.*)/")
end

---@param line string
---@param own_folder string
---@return string? folder nil for a header that is not hone's
local function included_folder(line, own_folder)
    local name = line:match('^%s*#%s*include%s*["<](.-)[">]')
    for _, folder in ipairs(name and lists.extend({ own_folder }, INCLUDE_PATH) or {}) do
        if native.file_kind(folder .. "/" .. name) then
            return layer_of(paths.plain(folder .. "/" .. name))
        end
    end
end

---@param path string
---@return string[]
local function objections_to(path)
    local folder, is_lua = layer_of(path), path:find("%.lua$")
    if not (is_lua or path:find("%.[chS]$")) then
        return {}
    elseif not RANKS[folder] then
        return { ("%s: give %s/ a place in scripts/check_layers.lua"):format(path, folder) }
    end
    return lists.map(files.lines(files.read(path)), function(line)
        local imported = is_lua and required_folder(line.text) or included_folder(line.text, path:match("(.*)/"))
        if imported and (RANKS[imported] or math.huge) > RANKS[folder] then
            local objection = "%s:%d: %s/ must not import from %s/, which is above it"
            return objection:format(path, line.number, folder, imported)
        end
    end)
end

---@param ... string
---@return integer code
return function(...)
    local objections = {}
    for _, path in ipairs({ ... }) do
        lists.extend(objections, objections_to(path))
    end
    for _, objection in ipairs(objections) do
        print(objection)
    end
    return objections[1] and 1 or 0
end
