-- How near a time is to what the device's memory and arithmetic allow.

local elements = require("generator.elements")

local limits = {}

--- The least time in which a problem's bytes can be moved and its operations done, and which of the two that is.
---@param problem {type: string, bytes: integer, flops: number}
---@param device? table a row of the view `limits`
---@return number? microseconds nil if it is not known
---@return ("memory"|"arithmetic")?
function limits.least_time(problem, device)
    local element = elements[problem.type]
    if not (device and device.bytes_per_us and element and problem.bytes > 0) then
        return nil
    end
    local moving, flops_per_us = problem.bytes / device.bytes_per_us, device[element.real .. "_flops_per_us"]
    local computing = flops_per_us and problem.flops / flops_per_us or 0
    return math.max(moving, computing), computing > moving and "arithmetic" or "memory"
end

---@param store Store
---@return table<string, table> rows of `limits` by device
function limits.of_devices(store)
    local by_device = {}
    for _, row in ipairs(store:run("limits")) do
        by_device[row.device] = row
    end
    return by_device
end

return limits
