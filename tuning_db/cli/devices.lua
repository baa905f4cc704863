local lists = require("generator.lists")
local native = require("native")
local tables = require("tuning_db.cli.common.tables")

---@type Command
return {
    summary = "List the devices of this machine, and say why any GPU cannot be used.",
    options = {},
    example = "hone devices",
    run = function()
        local devices, troubles = native.list_devices()
        local default, cause = native.find_device()
        tables.print(
            { "device", "architecture", ">units", ">wave", ">shared KiB", "model", "" },
            lists.map(devices, function(facts)
                local notes = {}
                notes[#notes + 1] = default and default.name == facts.name and "default" or nil
                notes[#notes + 1] = facts.integrated and "integrated" or nil
                return {
                    facts.name,
                    facts.architecture,
                    tostring(facts.units),
                    tostring(facts.wave),
                    tostring(facts.shared_bytes // 1024),
                    facts.model,
                    table.concat(notes, ", "),
                }
            end)
        )
        for _, trouble in ipairs(lists.unique(lists.extend(troubles, { cause }))) do
            io.stderr:write("hone: ", trouble, "\n")
        end
        return default and 0 or 1
    end,
}
