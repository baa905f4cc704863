local Store = require("tuning_db.store.database")
local choices = require("tuning_db.cli.choices")
local errors = require("tuning_db.support.errors")
local lists = require("tuning_db.support.lists")
local native = require("native")
local space = require("generator.space")
local tables = require("tuning_db.cli.tables")

---@param winner table
---@param options table
---@return boolean
local function matches(winner, options)
    return space.covers(native.decode(winner.covers), options.shape or {})
        and (not options.device or options.device == winner.device or options.device == winner.architecture)
end

---@type Command
return {
    summary = "Show the winners in the database. Here --device is a stored name or an architecture.",
    takes_routines = true,
    options = { "db", "device", "type", "shape" },
    example = "hone best potrf --type s --shape n=50",
    run = function(options)
        local wanted = {}
        for _, typed in ipairs(choices.typed_families(options)) do
            wanted[typed.type .. typed.family.routine] = true
        end
        local store <close> = Store.open(options.db or "hone.db", "read")
        local devices = store:run("devices")
        if
            options.device
            and not (lists.find(devices, "name", options.device) or lists.find(devices, "architecture", options.device))
        then
            errors.fail(
                "%s has no device '%s'; it has: %s",
                store.path,
                options.device,
                table.concat(lists.pluck(devices, "name"), ", ")
            )
        end
        local winners = lists.filter(store:run("winners"), function(winner)
            return wanted[winner.type .. winner.routine] and matches(winner, options)
        end)
        tables.print_winners(winners)
        if #winners == 0 then
            print(("%s has no winner that matches; `hone tune` finds them."):format(store.path))
        end
    end,
}
