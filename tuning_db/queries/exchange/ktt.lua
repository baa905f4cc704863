-- The JSON that KTT, the Kernel Tuning Toolkit, saves.

local foreign = require("tuning_db.queries.exchange.foreign")
local lists = require("generator.lists")

local STATUSES = {
    Ok = "passed",
    ComputationFailed = "crash",
    ValidationFailed = "inaccurate",
    CompilationFailed = "compile_error",
    DeviceLimitsExceeded = "over_limit",
}

local table_or_empty = foreign.table_or_empty

---@param entry any
---@param file table its members
---@param names ForeignNames
---@return table? result
---@return string? mistake
return function(entry, file, names)
    local metadata, configuration = table_or_empty(file.Metadata), {}
    if type(entry) ~= "table" or type(entry.Configuration) ~= "table" then
        return nil, 'expected an object with a "Configuration"'
    elseif not STATUSES[entry.Status] then
        return nil, ('expected "Status" to be one of: %s'):format(table.concat(lists.keys(STATUSES), ", "))
    end
    for _, pair in ipairs(entry.Configuration) do
        if type(table_or_empty(pair).Name) ~= "string" then
            return nil, 'expected each parameter to have a "Name"'
        end
        configuration[pair.Name] = pair.Value
    end
    local kernels = table_or_empty(entry.ComputationResults)
    local compiled = table_or_empty(#kernels == 1 and table_or_empty(kernels[1]).CompilationData)
    return foreign.result({
        configuration = configuration,
        status = STATUSES[entry.Status],
        time = entry.TotalDuration,
        unit = metadata.TimeUnit,
        routine = entry.KernelName,
        device = metadata.Device,
        date = metadata.Timestamp,
        registers = compiled.RegistersCount,
        shared_bytes = compiled.LocalMemorySize,
    }, names)
end
