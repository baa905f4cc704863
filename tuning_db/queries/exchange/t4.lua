-- The T4 results format of the autotuning community: JSON with a configuration and its measurements for each result.

local fields = require("tuning_db.support.fields")
local foreign = require("tuning_db.queries.exchange.foreign")
local lists = require("generator.lists")
local native = require("native")
local record_schema = require("tuning_db.store.record_schema")

local STATUSES = {
    correct = "passed",
    compile = "compile_error",
    runtime = "crash",
    timeout = "timeout",
    correctness = "inaccurate",
    constraints = "over_limit",
}

-- Any other is a wrong result.
local INVALIDITIES = { spills = "constraints", skipped = "constraints", interrupted = "runtime" }
for invalidity, status in pairs(STATUSES) do
    INVALIDITIES[status] = invalidity
end

local t4 = {}

local table_or_empty = foreign.table_or_empty

--- The time is the objective's, if that is one.
---@param entry table
---@param default_unit any
---@return table part of a ForeignEntry
local function times_of(entry, default_unit)
    local measurements, name =
        lists.map(table_or_empty(entry.measurements), table_or_empty), table_or_empty(entry.objectives)[1]
    local aim = type(name) == "string" and name ~= "time" and (lists.find(measurements, "name", name) or {})
    local is_time = aim and foreign.microseconds_in(aim.unit)
    local measured = is_time and aim or lists.find(measurements, "name", "time") or {}
    return {
        time = measured.value,
        unit = measured.unit ~= "" and measured.unit or default_unit,
        runtimes = table_or_empty(entry.times).runtimes,
        runtimes_unit = default_unit,
        objective = aim and not is_time and { name = name, value = aim.value } or nil,
    }
end

--- A result that hone has exported. T4's own fields decide its time, and whether it passed.
---@param own any
---@param metadata table
---@return table? result
---@return string? mistake
local function own_result(own, metadata)
    local kinds = record_schema.KINDS
    local device = table_or_empty(metadata.hone_devices)[table_or_empty(own).device or ""]
    local mistake = fields.mistake(own, kinds.result)
    if mistake or fields.mistake(device, kinds.device) then
        return nil, mistake and '"hone": ' .. mistake or "its device: " .. fields.mistake(device, kinds.device)
    end
    return lists.merge(fields.known(own, kinds.result), { device = fields.known(device, kinds.device) })
end

---@param entry any
---@param file table its members
---@param names ForeignNames
---@return table? result with its `device`
---@return string? mistake
function t4.result(entry, file, names)
    local configuration, metadata = table_or_empty(entry).configuration, table_or_empty(file.metadata)
    if type(configuration) ~= "table" or math.type(next(configuration)) then
        return nil, 'expected an object with a "configuration"'
    elseif not STATUSES[entry.invalidity] then
        return nil, ('expected "invalidity" to be one of: %s'):format(table.concat(lists.keys(STATUSES), ", "))
    end
    local is_wrong = entry.invalidity == "correct" and (entry.correctness == 0 or entry.correctness == false)
    local status = is_wrong and "inaccurate" or STATUSES[entry.invalidity]
    local found = lists.merge(times_of(entry, metadata.timeunit), { configuration = configuration, status = status })
    if not entry.hone then
        return foreign.result(lists.merge(found, { date = entry.timestamp }), names)
    end
    local outcome, mistake = foreign.outcome(found)
    if not outcome then
        return nil, mistake
    end
    local own, own_mistake = own_result(entry.hone, metadata)
    local is_finer = own and status ~= "passed" and (INVALIDITIES[own.status] or "correctness") == INVALIDITIES[status]
    return own and lists.merge(own, { time_us = outcome.time_us, status = is_finer and own.status or outcome.status }),
        own_mistake
end

--- The shape joins the configuration, so that no two results of a device have the same.
---@param result table
---@return table
local function entry_of(result)
    local own = lists.merge(result)
    own.status = own.status == "passed" and own.gate or own.status
    local passed, time_us = own.status == "passed", own.time_us
    own.gate, own.time_us = nil, nil
    local sizes = {}
    for name, value in pairs(result.shape) do
        sizes["problem_" .. name] = value
    end
    return {
        timestamp = result.date,
        configuration = lists.merge(result.parameters, sizes),
        times = {},
        invalidity = INVALIDITIES[own.status] or "correctness",
        correctness = passed and 1 or 0,
        measurements = { { name = "time", value = passed and time_us / 1000 or own.status, unit = "ms" } },
        objectives = { "time" },
        hone = result.type ~= "" and own or nil,
    }
end

--- What T4 has no field for is under `hone`, and in the metadata's `hone_devices`.
---@param results table[] each with its device's name
---@param devices table[]
---@return string
function t4.write(results, devices)
    local metadata = { timeunit = "milliseconds", hone_devices = {} }
    for _, device in ipairs(devices) do
        metadata.hone_devices[device.name] = lists.merge(device)
        metadata.hone_devices[device.name].id = nil
    end
    local entries = lists.map(results, function(result)
        return native.encode(entry_of(result))
    end)
    local layout = '{"schema_version":"1.0.0","metadata":%s,"results":[\n%s\n]}\n'
    return layout:format(native.encode(metadata), table.concat(entries, ",\n"))
end

return t4
