-- Stops a command that names a user's routine of its --library without that routine's family, and names the file.

local errors = require("tuning_db.support.errors")
local families = require("tuning_db.families")
local files = require("tuning_db.support.files")
local giving_way = require("tuning_db.families.giving_way")
local linked_packs = require("tuning_db.compile.linked_packs")
local lists = require("generator.lists")
local native = require("native")
local shipped = require("tuning_db.gate.shipped")
local stranded_routines = require("tuning_db.cli.stranded_routines")
local wanted = require("tuning_db.families.wanted")

---@param options {library: string, routines: string[]}
return function(options)
    local bytes = native.file_kind(options.library) and files.read(shipped.file(options.library)) or ""
    local version, packs = linked_packs.read(bytes)
    for _, pack in ipairs(version and lists.values(packs) or { bytes }) do
        for _, packed in ipairs(native.pack_families(pack) or {}) do
            local family = lists.find(families, "routine", packed.routine)
            local is_another = family and packed.is_users and giving_way.applies_to(family)
            if is_another then
                giving_way.remove(assert(family))
                stranded_routines.remove()
            end
            if (is_another or not family) and lists.has(options.routines, packed.routine) then
                errors.usage(
                    "%s has %s, which is a user's routine: %s",
                    options.library,
                    packed.routine,
                    wanted(packed)
                )
            end
        end
    end
end
