-- What a device has shown that matters for shipping, from a database or from a record file.

local errors = require("tuning_db.support.errors")
local files = require("tuning_db.support.files")
local lists = require("generator.lists")
local native = require("native")
local record_file = require("tuning_db.store.record_file")
local recorded_shapes = require("tuning_db.store.recorded_shapes")

local BUILT_IN = "tuning_db/records/"

---@class RecordedVerdict
---@field name string
---@field variant string its id
---@field status string "passed", or the reason for rejection
---@field gate_version? integer
---@field error? number
---@field bound? number
---@field cases? integer
---@field detail? string
---@field occupancy? integer waves per SIMD

--- A row of the view `results`, without its device and before the full gate's verdict.
---@class RecordedResult: RecordedTime
---@field routine string
---@field type string
---@field shape Shape
---@field status string

---@class Record
---@field device table its name, architecture, backend, units, wave and shared_bytes, and the facts of its last run
---@field contests RecordedShape[] its tuned shapes
---@field verdicts table<string, RecordedVerdict> by id
---@field results? RecordedResult[] every measurement, which shipping does not need

local records = { of_store = require("tuning_db.store.database_records") }

---@param directory? string the records that are built into this program if absent
---@return Record[]
function records.of_directory(directory)
    local names, list = directory and errors.check(native.list_directory(directory)) or native.list_embedded(), {}
    table.sort(names)
    for _, name in ipairs(names) do
        if name:find("^[^.].*%.jsonl$") and (directory or name:find(BUILT_IN, 1, true)) then
            local path = directory and directory .. "/" .. name or name
            lists.extend(list, record_file.read(path, directory and files.read(path) or native.embedded(path)))
        end
    end
    return lists.filter(list, function(record)
        return record.device.backend ~= "imported"
    end)
end

---@param options {records?: string, no_records?: boolean}
---@return Record[]
function records.chosen(options)
    if options.records and options.no_records then
        errors.usage("give --records or --no-records, not both")
    end
    return options.no_records and {} or records.of_directory(options.records)
end

--- Sorts by routine, type and size.
---@param problem {routine: string, type: string, shape: Shape}
---@return string
local function key_of(problem)
    local values = lists.map(lists.keys(problem.shape), function(name)
        return ("%s%020d"):format(name, problem.shape[name])
    end)
    return ("%s %s %s"):format(problem.routine, problem.type, table.concat(values))
end

--- Tuning again without the vendor's library does not make that any slower. But its time on one model of card says
--- nothing beside a winner's on another, so it then keeps the earlier winner's time too.
---@param recorded RecordedShape
---@param earlier? RecordedShape
---@param is_same_model boolean
---@return RecordedShape
local function keeping_vendor_time(recorded, earlier, is_same_model)
    if recorded.vendor_us or not (earlier and earlier.vendor_us) then
        return recorded
    end
    local is_same_winner = earlier.times[1].variant == recorded.times[1].variant
    local beside_us = is_same_winner and earlier.beside_vendor_us or nil
    return lists.merge(recorded, {
        vendor_function = earlier.vendor_function,
        vendor_us = earlier.vendor_us,
        vendor_ceilings = earlier.vendor_ceilings,
        beside_vendor_us = not is_same_model and (earlier.beside_vendor_us or earlier.times[1].time_us) or beside_us,
    })
end

--- One record for each device, in a fixed order. A later winner replaces an earlier one, but a rejection stays.
---@param list Record[]
---@return Record[]
function records.merge(list)
    local merged, model_of = {}, {}
    for _, record in ipairs(list) do
        local into = merged[record.device.name] or { contests = {}, verdicts = {}, results = {} }
        merged[record.device.name], into.device = into, record.device
        for _, verdict in pairs(record.verdicts) do
            record_file.add_verdict(into, verdict)
        end
        for _, recorded in ipairs(record.contests) do
            local key = key_of(recorded)
            local earlier = into.contests[key]
            local later = lists.merge(keeping_vendor_time(recorded, earlier, model_of[earlier] == record.device.model))
            later.earlier_fallback = earlier and recorded_shapes.fallback(earlier)
            into.contests[key], model_of[later] = later, record.device.model
        end
        for _, result in ipairs(record.results or {}) do
            into.results[("%s %s %s"):format(key_of(result), result.name, result.variant)] = result
        end
    end
    return lists.map(lists.values(merged), function(record)
        record.contests, record.results =
            lists.values(record.contests), next(record.results) and lists.values(record.results)
        return record
    end)
end

return records
