-- Whole numbers that follow from a call's sizes. A family's function is run once on unknown sizes, and what it does
-- with them is recorded as steps for the stack machine of runtime/base/pack.h.

local MOST_DEPTH, MOST_STEPS = 16, 200

--- Operations have the names of enum pack_operation. Only a "constant" and an "argument" have a value.
---@alias Formula {operation: string, value?: integer}[]

-- Every call evaluates a plan's formulas, so steps that change nothing are left out.
local NEUTRAL = { add = 0, subtract = 0, multiply = 1, floor_divide = 1, ceiling_divide = 1, shift_left = 0 }

local formula = {}

-- Kept outside the unknowns, so that a family's code can neither read nor forge it.
---@type table<table, {steps: Formula, depth: integer, divisor?: any, dividend?: any}>
local meanings = setmetatable({}, { __mode = "k" })
---@type table<string, any>
local Unknown = { __name = "size" }

---@param meaning table
---@return table
local function unknown(meaning)
    local value = setmetatable({}, Unknown)
    meanings[value] = meaning
    return value
end

---@param value any
---@return {steps: Formula, depth: integer}
local function meaning_of(value)
    local whole = type(value) == "number" and math.tointeger(value)
    if whole then
        return { steps = { { operation = "constant", value = whole } }, depth = 1 }
    elseif not meanings[value] then
        error(("expected a whole number or a size, not %s"):format(type(value) == "number" and value or type(value)), 0)
    elseif meanings[value].divisor then
        error("a quotient of sizes must be rounded at once: use math.ceil(a / b), or a // b", 0)
    end
    return meanings[value]
end

---@param operation string
---@param a any
---@param b any
---@return any
local function combine(operation, a, b)
    local left, right = meaning_of(a), meaning_of(b)
    if b == NEUTRAL[operation] then
        return a
    elseif operation == "multiply" and (a == 0 or b == 0) then
        return 0
    elseif a == NEUTRAL[operation] and (operation == "add" or operation == "multiply") then
        return b
    end
    local steps = table.move(right.steps, 1, #right.steps, #left.steps + 1, { table.unpack(left.steps) })
    steps[#steps + 1] = { operation = operation }
    local depth = math.max(left.depth, right.depth + 1)
    if depth > MOST_DEPTH or #steps > MOST_STEPS then
        error("this formula of the sizes is too long", 0)
    end
    return unknown({ steps = steps, depth = depth })
end

local OPERATORS = {
    __add = "add",
    __sub = "subtract",
    __mul = "multiply",
    __idiv = "floor_divide",
    __mod = "modulo",
    __shl = "shift_left",
}
for event, operation in pairs(OPERATORS) do
    Unknown[event] = function(a, b)
        return combine(operation, a, b)
    end
end

Unknown.__div = function(a, b)
    return unknown({ dividend = a, divisor = b })
end

Unknown.__unm = function(a)
    return combine("subtract", 0, a)
end

for _, event in ipairs({ "__lt", "__le", "__pow", "__shr", "__band", "__bor", "__concat", "__index" }) do
    Unknown[event] = function()
        error(
            "sizes are not known until a call; they allow only + - * // % <<, math.ceil(a / b), math.min, math.max"
                .. " and the functions in `formula`",
            0
        )
    end
end

--- Those of Lua's functions that also take unknown sizes.
---@type table<string, function>
formula.math = {}

for name, operation in pairs({ ceil = "ceiling_divide", floor = "floor_divide" }) do
    formula.math[name] = function(value)
        local meaning = meanings[value]
        if meaning then
            return meaning.divisor and combine(operation, meaning.dividend, meaning.divisor) or value
        end
        return math[name](value)
    end
end

for name, operation in pairs({ min = "least", max = "greatest" }) do
    formula.math[name] = function(result, ...)
        for _, other in ipairs({ ... }) do
            local is_unknown = meanings[result] or meanings[other]
            result = is_unknown and combine(operation, result, other) or math[name](result, other)
        end
        return result
    end
end

---@param position integer among the arguments, from 1
---@return any
function formula.argument(position)
    return unknown({ steps = { { operation = "argument", value = position - 1 } }, depth = 1 })
end

--- Raises the cause unless the value is a whole number, or was computed from unknown sizes.
---@param value any
---@return Formula
function formula.of(value)
    return meaning_of(value).steps
end

--- The same for equal formulas.
---@param steps Formula
---@return string
function formula.key(steps)
    local words = {}
    for i, step in ipairs(steps) do
        words[i] = step.operation .. (step.value or "")
    end
    return table.concat(words, " ")
end

---@param steps Formula
---@param position integer
---@return boolean
function formula.uses(steps, position)
    for _, step in ipairs(steps) do
        if step.operation == "argument" and step.value == position - 1 then
            return true
        end
    end
    return false
end

---@type table<string, fun(a: number, b: number): number>
local APPLY = {
    add = function(a, b)
        return a + b
    end,
    subtract = function(a, b)
        return a - b
    end,
    multiply = function(a, b)
        return a * b
    end,
    floor_divide = function(a, b)
        return a // b
    end,
    ceiling_divide = function(a, b)
        return -(-a // b)
    end,
    modulo = function(a, b)
        return a % b
    end,
    least = math.min,
    greatest = math.max,
    less = function(a, b)
        return a < b and 1 or 0
    end,
    equal = function(a, b)
        return a == b and 1 or 0
    end,
    shift_left = function(a, b)
        return a * 2 ^ b
    end,
    doublings = function(a, b)
        return b > a and math.ceil(math.log(b / a, 2)) or 0
    end,
}

--- What Lua's operators cannot do with unknown sizes. Truth is 1 and falsehood 0.
---@type table<string, function>
formula.functions = {}

for _, operation in ipairs({ "less", "equal", "doublings" }) do
    formula.functions[operation] = function(a, b)
        return (meanings[a] or meanings[b]) and combine(operation, a, b) or APPLY[operation](a, b)
    end
end

--- Both values are worked out, so neither may overflow.
---@param truth any
---@param if_true any
---@param if_false any
---@return any
function formula.functions.choose(truth, if_true, if_false)
    return if_false + truth * (if_true - if_false)
end

--- In floating point, so that nothing wraps around. A divisor of 0 gives no finite number.
---@param steps Formula
---@param values table<integer, number> of the arguments; one that is missing is 0
---@return number
function formula.evaluate(steps, values)
    local stack = {}
    for _, step in ipairs(steps) do
        if step.value then
            stack[#stack + 1] = 0.0 + (step.operation == "constant" and step.value or values[step.value + 1] or 0)
        else
            local b = table.remove(stack)
            stack[#stack] = 0.0 + APPLY[step.operation](stack[#stack], b)
        end
    end
    return stack[1]
end

return formula
