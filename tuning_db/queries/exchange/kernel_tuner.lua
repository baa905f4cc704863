-- Kernel Tuner's own cache files. An entry has the parameters and the measurements side by side, in milliseconds.

local foreign = require("tuning_db.queries.exchange.foreign")
local lists = require("generator.lists")

-- One of these stands in place of the objective's value or, in later versions, under __error__.
local STATUSES = {
    InvalidConfig = "over_limit",
    CompilationFailedConfig = "compile_error",
    RuntimeFailedConfig = "crash",
    ErrorConfig = "crash",
}

local SIZE_NAMES = { "x", "y", "z" }

--- A size may also be the name of a parameter, or "callable".
---@param problem_size any
---@return Shape
local function shape_of(problem_size)
    local sizes, shape = type(problem_size) == "table" and problem_size or { problem_size }, {}
    for position, name in ipairs(SIZE_NAMES) do
        shape[name] = math.type(sizes[position]) and math.tointeger(sizes[position]) or nil
    end
    return shape
end

---@param entry any
---@param file table its members
---@param names ForeignNames
---@return table? result
---@return string? mistake
return function(entry, file, names)
    local configuration, objective = {}, type(file.objective) == "string" and file.objective or "time"
    if type(entry) ~= "table" or type(file.tune_params_keys) ~= "table" then
        return nil, 'expected an object, and the file to have "tune_params_keys"'
    end
    for _, name in ipairs(file.tune_params_keys) do
        if type(name) ~= "string" or entry[name] == nil then
            return nil, ("it lacks the parameter %s"):format(name)
        end
        configuration[name] = entry[name]
    end
    local failure =
        lists.filter({ entry.__error__ or false, entry[objective] or false, entry.time or false }, function(value)
            return STATUSES[value]
        end)[1]
    return foreign.result({
        configuration = configuration,
        status = STATUSES[failure] or "passed",
        time = failure or entry.time,
        runtimes = entry.times,
        unit = "ms",
        objective = objective ~= "time" and { name = objective, value = entry[objective] } or nil,
        routine = file.kernel_name,
        device = file.device_name,
        shape = shape_of(file.problem_size),
    }, names)
end
