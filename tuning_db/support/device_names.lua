-- The names that a user may give a device: its own, its architecture, or words of its model, such as H100.

local lists = require("generator.lists")

local device_names = {}

--- A device is its architecture and its number of compute units.
---@param device {architecture: string, units: integer}
---@return string
function device_names.stored(device)
    return device.architecture == "host" and "host" or ("%s-%dcu"):format(device.architecture, device.units)
end

---@param text string
---@return string
local function spaced_words(text)
    return " " .. table.concat(lists.words((text:lower():gsub("%p", " "))), " ") .. " "
end

--- A model counts only if no device has the name or the architecture.
---@generic T: {name: string, architecture: string, model?: string}
---@param devices T[]
---@param name string
---@return T[]
function device_names.matching(devices, name)
    local named = lists.filter(devices, function(device)
        return name == device.name or name == device.architecture
    end)
    return named[1] and named
        or lists.filter(devices, function(device)
            return name:find("%w") and spaced_words(device.model or ""):find(spaced_words(name), 1, true)
        end)
end

--- For advice.
---@param devices {name: string, architecture: string, model?: string}[]
---@return string[]
function device_names.all(devices)
    local all = lists.extend(lists.pluck(devices, "name"), lists.pluck(devices, "architecture"))
    for _, model in ipairs(lists.pluck(devices, "model")) do
        -- One device may stand for several models.
        for word in model:gmatch("%f[%w]%a+%d%d%d%w*") do
            all[#all + 1] = word
        end
    end
    return lists.unique(all)
end

return device_names
