-- The names of a device's earlier winners, so that they can be measured again in today's build.

local lists = require("generator.lists")
local native = require("native")
local recorded_shapes = require("tuning_db.store.recorded_shapes")
local records = require("tuning_db.store.records")

---@param routine string
---@param type_name string
---@param shape Shape
---@return string
local function key_of(routine, type_name, shape)
    return ("%s %s %s"):format(routine, type_name, native.encode(shape))
end

--- Gives each shape all the variants that its record names, since a new record holds only those that were timed again.
--- The database comes before the records.
---@param workloads Workload[]
---@param store Store
---@param device_name string as it is stored
---@param options TuningOptions
---@return Workload[]
return function(workloads, store, device_name, options)
    local names = {}
    for _, record in ipairs(lists.extend(records.chosen(options), records.of_store(store))) do
        for _, tuned in ipairs(record.device.name == device_name and record.contests or {}) do
            local times = recorded_shapes.all_times(tuned)
            names[key_of(tuned.routine, tuned.type, tuned.shape)] = lists.pluck(times, "name")
        end
    end
    return lists.map(workloads, function(workload)
        local shapes = lists.map(workload.shapes, function(tuning)
            return lists.merge(
                tuning,
                { earlier = names[key_of(workload.family.routine, workload.type, tuning.shape)] }
            )
        end)
        return lists.merge(workload, { shapes = shapes })
    end)
end
