-- Reads a T1 file's ConfigurationSpace: its parameters, its conditions, and the baseline that its defaults come to.

local Expression = require("tuning_db.families.t1.expression")
local combinations = require("generator.combinations")
local errors = require("tuning_db.support.errors")
local lists = require("generator.lists")
local operations = require("tuning_db.families.t1.operations")

-- This many combinations around the defaults are put to the conditions.
local MOST_EXAMINED = 100000

local KINDS =
    { int = "number", uint = "number", float = "number", double = "number", bool = "boolean", string = "string" }

local configurations = {}

--- Python takes truths and the numbers 1 and 0 for each other.
---@param value any
---@param type_name string
---@return Setting?
local function of_type(value, type_name)
    if type_name == "bool" and (value == 0 or value == 1) then
        return value == 1
    elseif KINDS[type_name] == "number" and type(value) == "boolean" then
        return value and 1 or 0
    elseif type_name == "string" and type(value) == "number" then
        return operations.shown(value)
    elseif type(value) ~= KINDS[type_name] then
        return nil
    elseif type_name:find("int") then
        return (type_name == "int" or value >= 0) and math.tointeger(value) or nil
    end
    return value
end

---@param member Member
---@param problem T1Problem
---@return Parameter
local function read_parameter(member, problem)
    local name = member:get("Name")
    if not name:text():find("^%a[%w_]*$") then
        name:refuse("a name of letters, digits and _")
    end
    local type_name, listed = member:get("Type"):choice(lists.keys(KINDS)), member:get("Values")
    local given, values = Expression.of(listed, lists.keys(problem.constants)):value(problem.constants), {}
    if type(given) ~= "table" or given[1] == nil then
        listed:refuse('a list with a value in it, as in "[1, 2, 4]"')
    end
    for position, value in ipairs(given) do
        values[position] = of_type(value, type_name)
        if values[position] == nil then
            listed:fail("%s has %s, which is no %s", listed.name, operations.shown(value), type_name)
        end
    end
    local is_floating = type_name == "float" or type_name == "double" or nil
    return problem.placed(member, { name = name.value, values = values, is_floating = is_floating })
end

---@param space Member
---@param problem T1Problem
---@return Parameter[]
function configurations.parameters(space, problem)
    return lists.map(space:get("TuningParameters"):required():items(), function(member)
        return read_parameter(member, problem)
    end)
end

---@param space Member
---@param problem T1Problem
---@return fun(p: Parameters): boolean
function configurations.conditions(space, problem)
    local conditions = lists.map(space:get("Conditions"):items(), function(member)
        return Expression.of(member:get("Expression"), problem.names)
    end)
    return function(p)
        local values = lists.merge(problem.constants, p)
        for _, condition in ipairs(conditions) do
            if not operations.truth(condition:value(values)) then
                return false
            end
        end
        return true
    end
end

--- Of the allowed combinations that differ from a start in the fewest parameters, that with the earliest values.
---@param parameters Parameter[]
---@param start Parameters
---@param allows fun(p: Parameters): boolean
---@return Parameters?
local function nearest_allowed(parameters, start, allows)
    local values, left, best, lowest = lists.merge(start), MOST_EXAMINED, nil, math.huge
    ---@param changes integer that are still to be made
    ---@param from integer the first parameter that may change
    ---@param cost integer
    local function vary(changes, from, cost)
        left = left - 1
        if changes == 0 and cost < lowest and allows(values) then
            best, lowest = lists.merge(values), cost
        end
        for position = from, changes > 0 and #parameters or 0 do
            local name = parameters[position].name
            for place, value in ipairs(left > 0 and parameters[position].values or {}) do
                values[name] = value
                if value ~= start[name] and left > 0 then
                    vary(changes - 1, position + 1, cost + place)
                end
            end
            values[name] = start[name]
        end
    end
    for changes = 0, #parameters do
        vary(best and -1 or changes, 1, 0)
    end
    return best or combinations.allowed(parameters, allows, start)[1]
end

--- A Default that is missing or not listed is the first value. Published files have such, and defaults that their own
--- conditions refuse.
---@param space Member
---@param problem T1Problem
---@param allows fun(p: Parameters): boolean
---@return Parameters
function configurations.baseline(space, problem, allows)
    local members, defaults, start, changed = space:get("TuningParameters"):items(), {}, {}, {}
    for position, parameter in ipairs(problem.parameters) do
        local given, name = members[position]:get("Default").value, parameter.name
        local type_name = members[position]:get("Type"):choice(lists.keys(KINDS))
        if type(given) == "table" then
            given = given[1]
        elseif type(given) == "string" and KINDS[type_name] == "number" then
            given = tonumber(given) or given
        end
        defaults[name], start[name] = given, parameter.values[1]
        for _, value in ipairs(parameter.values) do
            if value == of_type(given, type_name) then
                defaults[name], start[name] = value, value
            end
        end
    end
    local baseline = nearest_allowed(problem.parameters, start, allows)
    local objection = "no configuration was found that meets the Conditions and fits in a block"
    baseline = errors.check(baseline, space:get("Conditions"):remark(objection))
    for name, value in pairs(defaults) do
        changed[name] = baseline[name] ~= value and operations.shown(baseline[name]) or nil
    end
    if next(changed) then
        local note = "the defaults are no allowed configuration, so the baseline has %s"
        problem.note(space:get("TuningParameters"), note, lists.assignments(changed))
    end
    return baseline
end

return configurations
