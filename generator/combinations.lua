-- The allowed combinations of an algorithm's parameters: all of them, or a sample that is the same on every run.

local settings = require("generator.settings")

local combinations = {}

--- No more than this many are candidates.
combinations.MOST = 5000

-- No more than this many are put to the constraints.
local MOST_EXAMINED = 100000
local NEAR_STEPS = 4

--- SplitMix64, which unlike math.random no other code disturbs.
---@return fun(count: integer): integer draw from 1 to `count`
local function dice()
    local state = 0
    return function(count)
        state = state + 0x9e3779b97f4a7c15
        local bits = (state ~ state >> 30) * 0xbf58476d1ce4e5b9
        bits = (bits ~ bits >> 27) * 0x94d049bb133111eb
        return ((bits ~ bits >> 31) >> 1) % count + 1
    end
end

---@param parameters Parameter[]
---@return number
function combinations.count(parameters)
    local count = 1.0
    for _, parameter in ipairs(parameters) do
        count = count * #parameter.values
    end
    return count
end

--- The last parameter varies fastest.
---@param parameters Parameter[]
---@param number integer from 0
---@return Parameters
local function numbered(parameters, number)
    local values = {}
    for i = #parameters, 1, -1 do
        local choices = parameters[i].values
        values[parameters[i].name], number = choices[number % #choices + 1], number // #choices
    end
    return values
end

--- Draws without repeats, by shuffling, where the combinations can be counted off.
---@param parameters Parameter[]
---@return fun(): Parameters
local function drawing(parameters)
    local draw, total, moved = dice(), combinations.count(parameters), {}
    local left = total <= MOST_EXAMINED and math.tointeger(total)
    return function()
        if left then
            local place = draw(left)
            local number = moved[place] or place
            moved[place], left = moved[left] or left, left - 1
            return numbered(parameters, number - 1)
        end
        local values = {}
        for _, parameter in ipairs(parameters) do
            values[parameter.name] = parameter.values[draw(#parameter.values)]
        end
        return values
    end
end

---@param parameters Parameter[]
---@param values Parameters
---@return string
local function key_of(parameters, values)
    local literals = {}
    for position, parameter in ipairs(parameters) do
        literals[position] = settings.literal(values[parameter.name])
    end
    return table.concat(literals, "\n")
end

--- The start, and those that differ from it by a few steps in one parameter.
---@param parameters Parameter[]
---@param start Parameters
---@return Parameters[]
local function around(parameters, start)
    local list = { start }
    for _, changed in ipairs(parameters) do
        local place = 1
        while changed.values[place] ~= nil and changed.values[place] ~= start[changed.name] do
            place = place + 1
        end
        for other = math.max(1, place - NEAR_STEPS), math.min(#changed.values, place + NEAR_STEPS) do
            local values = {}
            for _, parameter in ipairs(parameters) do
                values[parameter.name] = start[parameter.name]
            end
            values[changed.name] = changed.values[other]
            table.insert(list, values)
        end
    end
    return list
end

---@param parameters Parameter[]
---@param allows fun(values: Parameters): boolean
---@param start? Parameters a sample has this, and its neighbours, if they are allowed
---@return Parameters[]
function combinations.allowed(parameters, allows, start)
    local total, list, seen = combinations.count(parameters), {}, {}
    if total <= combinations.MOST then
        for number = 0, math.tointeger(total) - 1 do
            local values = numbered(parameters, number)
            list[#list + 1] = allows(values) and values or nil
        end
        return list
    end
    local near, draw = start and around(parameters, start) or {}, drawing(parameters)
    for examined = 1, #near + math.min(total, MOST_EXAMINED) do
        local values = near[examined] or draw()
        local key = allows(values) and key_of(parameters, values)
        if key and not seen[key] then
            list[#list + 1], seen[key] = values, true
        end
        if #list == combinations.MOST then
            break
        end
    end
    return list
end

return combinations
