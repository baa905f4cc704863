-- The T4 results format of the autotuning community: JSON with a configuration and its measurements for each result.

local errors = require("tuning_db.support.errors")
local fields = require("tuning_db.support.fields")
local lists = require("generator.lists")
local native = require("native")
local ranking = require("tuning_db.tuner.ranking")
local record_file = require("tuning_db.store.record_file")

-- Kernel Tuner writes "miliseconds".
local MICROSECONDS_IN = { s = 1e6, ms = 1e3, us = 1, ns = 1e-3, seconds = 1e6, milliseconds = 1e3, miliseconds = 1e3 }
MICROSECONDS_IN.microseconds, MICROSECONDS_IN.nanoseconds = 1, 1e-3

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

---@param value any
---@return table
local function table_or_empty(value)
    return type(value) == "table" and value or {}
end

--- Its time, spread and samples in microseconds, and any text that stands in place of the time.
---@param entry table
---@param default_unit any
---@return table? timing
---@return string? mistake
local function timing_of(entry, default_unit)
    local measurements = lists.map(table_or_empty(entry.measurements), table_or_empty)
    local measured = lists.find(measurements, "name", "time") or {}
    local unit = measured.unit ~= "" and measured.unit or default_unit
    local scale, runtimes_scale = MICROSECONDS_IN[unit], MICROSECONDS_IN[default_unit or unit]
    local runtimes = lists.map(table_or_empty(table_or_empty(entry.times).runtimes), function(time)
        return type(time) == "number" and time * (runtimes_scale or 0) or nil
    end)
    local timing = runtimes[1] and ranking.summarise(runtimes) or {}
    if (runtimes[1] or type(measured.value) == "number") and not (scale and runtimes_scale) then
        return nil,
            ("the unit of time is %s; set metadata.timeunit to milliseconds, or to another"):format(unit or "not given")
    end
    timing.time_us = type(measured.value) == "number" and measured.value * scale or timing.time_us
    return lists.merge(timing, { detail = type(measured.value) == "string" and measured.value or nil })
end

--- A result of another tuner. Its id cannot be that of a hone variant, and its problem has no type.
---@param entry table
---@param routine string
---@return table
local function foreign_result(entry, routine)
    local values = lists.map(lists.keys(entry.configuration), function(name)
        local value = entry.configuration[name]
        return ("%s=%s"):format(name, type(value) == "table" and native.encode(value) or value)
    end)
    return {
        routine = routine,
        type = "",
        shape = {},
        variant = ("t4-%016x"):format(native.hash(native.encode({ routine, entry.configuration }))),
        name = table.concat(values, ","),
        parameters = entry.configuration,
    }
end

--- A result that hone has exported. T4's own fields decide its time, and whether it passed.
---@param own any
---@param metadata table
---@return table? result
---@return string? mistake
local function own_result(own, metadata)
    local kinds = record_file.KINDS
    local device = table_or_empty(metadata.hone_devices)[table_or_empty(own).device or ""]
    local mistake = fields.mistake(own, kinds.result)
    if mistake or fields.mistake(device, kinds.device) then
        return nil, mistake and '"hone": ' .. mistake or "its device: " .. fields.mistake(device, kinds.device)
    end
    return lists.merge(fields.known(own, kinds.result), { device = fields.known(device, kinds.device) })
end

---@param entry any
---@param metadata table
---@param source {routine: string, device: table, date: string?}
---@return table? result with its `device`
---@return string? mistake
local function result_of(entry, metadata, source)
    local configuration = table_or_empty(entry).configuration
    if type(configuration) ~= "table" or math.type(next(configuration)) then
        return nil, 'expected an object with a "configuration"'
    elseif not STATUSES[entry.invalidity] then
        return nil, ('expected "invalidity" to be one of: %s'):format(table.concat(lists.keys(STATUSES), ", "))
    end
    local timing, mistake = timing_of(entry, metadata.timeunit)
    local is_wrong = entry.invalidity == "correct" and (entry.correctness == 0 or entry.correctness == false)
    local status = is_wrong and "inaccurate" or STATUSES[entry.invalidity]
    if not timing or status == "passed" and (timing.time_us or 0) <= 0 then
        return nil, mistake or 'it is correct, but has neither a positive "time" nor "runtimes"'
    elseif not entry.hone then
        local run = { device = source.device, date = source.date, model = source.device.name, status = status }
        return lists.merge(foreign_result(entry, source.routine), timing, run)
    end
    local own, own_mistake = own_result(entry.hone, metadata)
    local is_finer = own and status ~= "passed" and (INVALIDITIES[own.status] or "correctness") == INVALIDITIES[status]
    return own and lists.merge(own, { time_us = timing.time_us, status = is_finer and own.status or status }),
        own_mistake
end

--- A configuration that is there twice counts once: a rejection, or else its best time.
---@param path string for messages
---@param file table
---@param named {routine: string, device: string} for results that do not say
---@return table[] results each with its `device`
function t4.read(path, file, named)
    local device = {
        name = named.device,
        architecture = named.device,
        backend = "imported",
        units = 0,
        wave = 0,
        shared_bytes = 0,
    }
    local stamp, results, positions = table_or_empty(file.results[1]).timestamp, {}, {}
    local source = { routine = named.routine, device = device, date = type(stamp) == "string" and stamp or nil }
    -- A null in the list leaves a gap.
    for position = 1, #lists.keys(file.results) do
        local found, mistake = result_of(file.results[position], table_or_empty(file.metadata), source)
        local result = errors.check(found, ("%s: result %d: %s"):format(path, position, mistake))
        local key = result.device.name .. result.variant .. native.encode(result.shape)
        local earlier = results[positions[key]]
        positions[key] = positions[key] or #results + 1
        if
            not earlier
            or earlier.status == "passed" and (result.status ~= "passed" or result.time_us < earlier.time_us)
        then
            results[positions[key]] = result
        end
    end
    return results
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
