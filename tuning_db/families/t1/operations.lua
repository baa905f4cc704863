-- What Python's operators and functions do with numbers, truths, texts and lists. Each raises the cause of a mistake.

local settings = require("generator.settings")

local operations = {}

--- No list may be longer.
operations.MOST_ITEMS = 100000

---@param value any
---@return string
function operations.shown(value)
    return type(value) == "table" and "a list" or settings.shown(value)
end

---@param value any
---@return number
local function number(value)
    if type(value) == "boolean" then
        return value and 1 or 0
    end
    return type(value) == "number" and value or error("expected a number, not " .. operations.shown(value), 0)
end

---@param value any
---@return integer
local function whole(value)
    value = number(value)
    return math.type(value) == "integer" and value or error(("expected a whole number, not %s"):format(value), 0)
end

---@param value any
---@return any[]
function operations.list(value)
    return type(value) == "table" and value or error("expected a list, not " .. operations.shown(value), 0)
end

---@param value any
---@return boolean
function operations.truth(value)
    return value ~= false and value ~= 0 and value ~= "" and (type(value) ~= "table" or value[1] ~= nil)
end

--- Python's whole numbers do not wrap round.
---@param estimate number the result in floating point
local function check_range(estimate)
    if estimate ~= estimate or math.abs(estimate) >= 2 ^ 63 then
        error("a result is too large, or is no real number", 0)
    end
end

---@param count number
local function check_length(count)
    if count > operations.MOST_ITEMS then
        error(("a list has more than %d items"):format(operations.MOST_ITEMS), 0)
    end
end

---@param apply fun(a: number, b: number): number
---@param divides? boolean
---@return fun(a: any, b: any): number
local function arithmetic(apply, divides)
    return function(a, b)
        a, b = number(a), number(b)
        if divides and b == 0 then
            error("it divides by 0", 0)
        end
        check_range(apply(a + 0.0, b))
        return apply(a, b)
    end
end

local add = arithmetic(function(a, b)
    return a + b
end)

local multiply = arithmetic(function(a, b)
    return a * b
end)

---@param base any
---@param exponent any
---@return number
local function power(base, exponent)
    base, exponent = number(base), number(exponent)
    check_range(base ^ exponent)
    if math.type(base) == "float" or math.type(exponent) == "float" or exponent < 0 then
        return base ^ exponent
    end
    local result = 1
    for _ = 1, math.min(exponent, 64 + exponent % 2) do
        result = result * base
    end
    return result
end

---@param a any
---@param b any
---@return boolean
local function are_equal(a, b)
    if type(a) == "table" and type(b) == "table" then
        local position = 1
        while position <= #a and are_equal(a[position], b[position]) do
            position = position + 1
        end
        return #a == #b and position > #a
    end
    return (a == true and 1 or a == false and 0 or a) == (b == true and 1 or b == false and 0 or b)
end

---@param value any
---@param holder any
---@return boolean
local function is_in(value, holder)
    if type(value) == "string" and type(holder) == "string" then
        return holder:find(value, 1, true) ~= nil
    end
    for _, item in ipairs(operations.list(holder)) do
        if are_equal(value, item) then
            return true
        end
    end
    return false
end

---@type table<string, fun(a: any, b: any): any>
operations.operators = {
    ["+"] = function(a, b)
        if type(a) ~= "table" or type(b) ~= "table" then
            return add(a, b)
        end
        check_length(#a + #b)
        return table.move(b, 1, #b, #a + 1, table.move(a, 1, #a, 1, {}))
    end,
    ["-"] = arithmetic(function(a, b)
        return a - b
    end),
    ["*"] = multiply,
    ["/"] = arithmetic(function(a, b)
        return a / b
    end, true),
    ["//"] = arithmetic(function(a, b)
        return a // b
    end, true),
    ["%"] = arithmetic(function(a, b)
        return a % b
    end, true),
    ["**"] = power,
    ["<<"] = function(a, b)
        return whole(multiply(a, power(2, b)))
    end,
    [">>"] = function(a, b)
        return whole(a) // whole(power(2, math.min(whole(b), 62)))
    end,
    ["&"] = function(a, b)
        return whole(a) & whole(b)
    end,
    ["|"] = function(a, b)
        return whole(a) | whole(b)
    end,
    ["^"] = function(a, b)
        return whole(a) ~ whole(b)
    end,
    ["[]"] = function(list, index)
        local item = operations.list(list)[whole(index) + 1 + (whole(index) < 0 and #list or 0)]
        return item == nil and error(("a list of %d has no item %s"):format(#list, index), 0) or item
    end,
    ["=="] = are_equal,
    ["!="] = function(a, b)
        return not are_equal(a, b)
    end,
    ["<"] = function(a, b)
        return number(a) < number(b)
    end,
    ["<="] = function(a, b)
        return number(a) <= number(b)
    end,
    [">"] = function(a, b)
        return number(a) > number(b)
    end,
    [">="] = function(a, b)
        return number(a) >= number(b)
    end,
    ["in"] = is_in,
    ["not in"] = function(a, b)
        return not is_in(a, b)
    end,
}

---@param first any
---@param last? any
---@param step? any
---@return integer[]
local function range(first, last, step)
    local list = {}
    if last == nil then
        first, last = 0, first
    end
    first, last, step = whole(first), whole(last), step == nil and 1 or whole(step)
    check_length(operations.operators["/"](last + 0.0 - first, step))
    for value = first, step > 0 and last - 1 or last + 1, step do
        list[#list + 1] = value
    end
    return list
end

--- A function of several numbers, or of a list of them.
---@param combine fun(a: number, b: number): number
---@param start? number
---@return fun(...): number
local function folding(combine, start)
    return function(...)
        local result = start
        for _, item in ipairs(select("#", ...) == 1 and type(...) == "table" and ... or { ... }) do
            result = result and combine(result, number(item)) or number(item)
        end
        return result or error("the list is empty", 0)
    end
end

---@param apply fun(value: number): number
---@return fun(value: any): number
local function of_a_number(apply)
    return function(value)
        local result = apply(number(value))
        check_range(result)
        return result
    end
end

---@param wanted boolean
---@param list any
---@return boolean
local function has_truth(wanted, list)
    for _, item in ipairs(operations.list(list)) do
        if operations.truth(item) == wanted then
            return true
        end
    end
    return false
end

--- Each with the least and the most arguments that it takes.
---@type table<string, {[1]: function, [2]: integer, [3]: number}>
operations.functions = {
    range = { range, 1, 3 },
    list = { operations.list, 1, 1 },
    min = { folding(math.min), 1, math.huge },
    max = { folding(math.max), 1, math.huge },
    sum = { folding(add, 0), 1, 1 },
    pow = { power, 2, 2 },
}

for name, apply in pairs({
    abs = of_a_number(math.abs),
    ceil = of_a_number(math.ceil),
    floor = of_a_number(math.floor),
    sqrt = of_a_number(math.sqrt),
    log2 = of_a_number(function(value)
        return math.log(value, 2)
    end),
    int = of_a_number(function(value)
        return value < 0 and math.ceil(value) or math.floor(value)
    end),
    float = of_a_number(function(value)
        return value + 0.0
    end),
    len = function(list)
        return #operations.list(list)
    end,
    any = function(list)
        return has_truth(true, list)
    end,
    all = function(list)
        return not has_truth(false, list)
    end,
}) do
    operations.functions[name] = { apply, 1, 1 }
end

return operations
