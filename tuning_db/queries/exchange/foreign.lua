-- What the results of other tuners have in common, whatever their format.

local lists = require("generator.lists")
local native = require("native")
local ranking = require("tuning_db.tuner.ranking")

-- Kernel Tuner writes "miliseconds".
local MICROSECONDS_IN = { s = 1e6, ms = 1e3, us = 1, ns = 1e-3, seconds = 1e6, milliseconds = 1e3, miliseconds = 1e3 }
MICROSECONDS_IN.microseconds, MICROSECONDS_IN.nanoseconds = 1, 1e-3

--- One configuration, as a reader of some format finds it.
---@class ForeignEntry
---@field configuration table
---@field status string
---@field time? any in `unit`; text stands in place of a time
---@field unit? any
---@field runtimes? any a list, in `runtimes_unit` if that is another
---@field runtimes_unit? any
---@field objective? {name: string, value: any} if that is no time
---@field routine? any this and the next as the file has them
---@field device? any
---@field shape? Shape
---@field date? any
---@field registers? any
---@field shared_bytes? any

--- Where the names come from that the file lacks, and those that the user has put in place of its own.
---@class ForeignNames
---@field given {routine?: string, device?: string}
---@field guessed {routine: string, device: string}

local foreign = {}

--- How the detail of a result starts if its tuner did not go by time.
foreign.OBJECTIVE = "its objective: "

---@param value any
---@return table
function foreign.table_or_empty(value)
    return type(value) == "table" and value or {}
end

---@param unit any
---@return number?
function foreign.microseconds_in(unit)
    return type(unit) == "string" and MICROSECONDS_IN[unit:lower()] or nil
end

---@param value any
---@return string?
local function text_or_nil(value)
    return type(value) == "string" and value ~= "" and value or nil
end

--- Its status, time, spread and samples in microseconds, and its detail.
---@param entry ForeignEntry
---@return table? outcome
---@return string? mistake
function foreign.outcome(entry)
    local scale, runtimes_scale =
        foreign.microseconds_in(entry.unit), foreign.microseconds_in(entry.runtimes_unit or entry.unit)
    local runtimes = lists.map(foreign.table_or_empty(entry.runtimes), function(time)
        return type(time) == "number" and time * (runtimes_scale or 0) or nil
    end)
    local outcome, is_timed =
        lists.merge(runtimes[1] and ranking.summarise(runtimes) or {}), type(entry.time) == "number"
    if (runtimes[1] or is_timed) and not (scale and runtimes_scale) then
        local unit = text_or_nil(entry.unit) or "not given"
        return nil, ("the unit of time is %s; set metadata.timeunit to milliseconds, or to another"):format(unit)
    end
    outcome.time_us, outcome.status = is_timed and entry.time * scale or outcome.time_us, entry.status
    outcome.detail = text_or_nil(entry.time)
    if entry.status == "passed" and (outcome.detail == "NaN" or (outcome.detail or ""):find("^%-?Infinity$")) then
        return { status = "skipped", detail = "its time is " .. outcome.detail }
    elseif entry.status == "passed" and not ((outcome.time_us or 0) > 0 and outcome.time_us < math.huge) then
        local reason = entry.objective and (", and hone cannot rank by its objective, %s"):format(entry.objective.name)
        return nil, 'it is correct, but has neither a positive "time" nor "runtimes"' .. (reason or "")
    elseif entry.status == "passed" and entry.objective then
        outcome.detail = ("%s%s=%s"):format(
            foreign.OBJECTIVE,
            entry.objective.name,
            native.encode(entry.objective.value)
        )
    end
    return outcome
end

--- Its id cannot be that of a hone variant, and its problem has no type.
---@param entry ForeignEntry
---@param names ForeignNames
---@return table? result with its `device`
---@return string? mistake
function foreign.result(entry, names)
    local outcome, mistake = foreign.outcome(entry)
    local routine = names.given.routine or text_or_nil(entry.routine) or names.guessed.routine
    local name = names.given.device or text_or_nil(entry.device) or names.guessed.device
    -- A table of data may have made 8.0 of 8.
    local parameters = {}
    for parameter, value in pairs(entry.configuration) do
        parameters[parameter] = math.type(value) and math.tointeger(value) or value
    end
    local values = lists.map(lists.keys(parameters), function(parameter)
        local value = parameters[parameter]
        return ("%s=%s"):format(parameter, type(value) == "table" and native.encode(value) or value)
    end)
    return outcome and lists.merge(outcome, {
        device = { name = name, architecture = name, backend = "imported", units = 0, wave = 0, shared_bytes = 0 },
        model = text_or_nil(entry.device) or name,
        -- KTT ends it in UTC, which SQLite does not read.
        date = text_or_nil(entry.date) and entry.date:gsub(" UTC$", ""),
        routine = routine,
        type = "",
        shape = entry.shape or {},
        variant = ("t4-%016x"):format(native.hash(native.encode({ routine, entry.configuration }))),
        name = table.concat(values, ","),
        parameters = parameters,
        registers = math.type(entry.registers) and entry.registers or nil,
        shared_bytes = math.type(entry.shared_bytes) and entry.shared_bytes or nil,
    }),
        mistake
end

return foreign
