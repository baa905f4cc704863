-- How near a measured device is to a target, and which of its winners carry over to that target.

local lists = require("generator.lists")

local relatives = {}

--- Between vendors or wave sizes only a better algorithm carries, not a finer tuning.
relatives.DISTANT_GAIN = 2

---@param a string
---@param b string
---@return integer
local function common_prefix(a, b)
    local length = 0
    while length < #a and a:byte(length + 1) == b:byte(length + 1) do
        length = length + 1
    end
    return length
end

--- 2 for the target's vendor and wave size, 1 for its vendor alone, and otherwise 0.
---@param device table
---@param target Target
---@return integer
local function kinship(device, target)
    return device.backend ~= target.backend and 0 or device.wave ~= target.wave and 1 or 2
end

--- Greater for a nearer relative, and nil for none: a CPU is related to no GPU.
---@param device table
---@param target Target
---@return integer?
function relatives.nearness(device, target)
    if (device.backend == "host") == (target.backend == "host") then
        return 1000 * kinship(device, target) + common_prefix(device.architecture, target.name)
    end
end

--- Whether a win is likely to hold on another architecture.
---@param device table
---@param recorded RecordedShape
---@param target Target
---@return boolean
function relatives.carries(device, recorded, target)
    local baseline_us = recorded.baseline_us or math.huge
    return kinship(device, target) == 2 or baseline_us >= relatives.DISTANT_GAIN * recorded.times[1].time_us
end

---@class Results of one device, for one family in one type
---@field record Record
---@field shapes RecordedShape[]

---@param records Record[]
---@param sample Variant any of the family, in the type and for the target
---@return Results[] own of the target's devices, the best tuned first
---@return Results? related of the nearest other GPU
function relatives.results_for(records, sample)
    local target, own, related = sample.target, {}, {}
    for _, record in ipairs(records) do
        local shapes = lists.filter(record.contests, function(recorded)
            return recorded.routine == sample.family.routine and recorded.type == sample.element.name
        end)
        if shapes[1] and relatives.nearness(record.device, target) then
            local list = record.device.architecture == target.name and own or related
            table.insert(list, { record = record, shapes = shapes })
        end
    end
    for _, list in ipairs({ own, related }) do
        lists.sort_by(list, function(results)
            return -1e6 * relatives.nearness(results.record.device, target) - #results.shapes
        end)
    end
    return own, related[1]
end

return relatives
