-- Prints a line of JSON with the facts of the default device, and with any reason why its vendor's libraries cannot be
-- used. It is a process of its own, so that nothing but the tuner has the GPU open while that runs.

local errors = require("tuning_db.support.errors")
local files = require("tuning_db.support.files")
local lists = require("generator.lists")
local native = require("native")

---@return integer code
return function()
    local facts, cause = native.find_device(files.environment("HONE_DEVICE"))
    local _, troubles = native.list_devices()
    local description = { facts = facts, troubles = lists.unique(lists.extend(troubles, { cause })) }
    if facts and facts.backend ~= "host" then
        local has_vendor, failure = pcall(function()
            native.open_device(facts.name):require_vendor()
        end)
        description.vendor_trouble = not has_vendor and errors.message(failure) or nil
    end
    print("\n" .. native.encode(description))
    return 0
end
