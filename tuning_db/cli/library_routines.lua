-- Stops a command that names a user's routine of its --library without that routine's family, and names the file.

local errors = require("tuning_db.support.errors")
local families = require("tuning_db.families")
local files = require("tuning_db.support.files")
local linked_packs = require("tuning_db.compile.linked_packs")
local lists = require("generator.lists")
local native = require("native")
local shipped = require("tuning_db.gate.shipped")
local wanted = require("tuning_db.families.wanted")

---@param options {library: string, routines: string[]}
return function(options)
    local unknown = lists.filter(options.routines, function(routine)
        return not lists.find(families, "routine", routine)
    end)
    local bytes = unknown[1] and files.read(shipped.file(options.library)) or ""
    local version, packs = linked_packs.read(bytes)
    for _, pack in ipairs(version and lists.values(packs) or { bytes }) do
        local packed = lists.find(native.pack_families(pack) or {}, "routine", unknown[1])
        if packed then
            errors.usage("%s has %s, which is a user's routine: %s", options.library, packed.routine, wanted(packed))
        end
    end
end
