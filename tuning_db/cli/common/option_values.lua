-- Readers of the values of options. Each gives nil for text that is not valid.

local choices = require("generator.families.choices")
local lists = require("generator.lists")

local MOST_STEPS = 1000

local values = {}

values.MOST_SHARDS = 1000
values.EXPECTED_SIZES = "a whole number; in a sweep up to 1000 of them, as in 8,16 or 8:64:8 or 8:1024:x2"

--- A positive number with one of the units.
---@param units table<string, number>
---@return fun(text: string): number?
local function quantity(units)
    return function(text)
        local digits, unit = text:lower():match("^([%d.]+)%s*(%a*)$")
        local number = tonumber(digits or "")
        return number and number > 0 and units[unit] and number * units[unit] or nil
    end
end

values.seconds = quantity({ [""] = 1, s = 1, m = 60, min = 60, h = 3600 })
local binary_quantity = quantity({ [""] = 1, k = 2 ^ 10, m = 2 ^ 20, g = 2 ^ 30, t = 2 ^ 40 })

---@param text string
---@return integer?
function values.bytes(text)
    local number = binary_quantity((text:lower():gsub("i?b$", "")))
    return number and math.tointeger(math.ceil(number))
end

---@param most integer
---@return fun(text: string): integer?
function values.counting_to(most)
    return function(text)
        local number = values.whole_number(text)
        return number and number >= 1 and number <= most and number or nil
    end
end

--- 3/8 is the third of eight.
---@param text string
---@return Shard?
function values.shard(text)
    local count = values.counting_to(values.MOST_SHARDS)(text:match("^%d+/(.*)") or "")
    local index = count and values.counting_to(count)(text:match("%d+"))
    return index and { index = index, count = count }
end

---@param text string
---@return string[]?
function values.words(text)
    local list = lists.words((text:gsub(",", " ")))
    return #list > 0 and lists.unique(list) or nil
end

---@param value fun(text: string): any
---@return fun(text: string): table?
function values.assignments(value)
    return function(text)
        local map = {}
        for _, word in ipairs(values.words(text) or { "" }) do
            local name, given = word:match("^([%w_]+)=(.+)$")
            if not name or not value(given) then
                return nil
            end
            map[name] = value(given)
        end
        return map
    end
end

---@param text string
---@return Schedule?
function values.schedule(text)
    local map = values.assignments(function(order)
        return (order == "forward" or order == "reverse" or order == "seeded") and order or math.tointeger(order)
    end)(text)
    for name, value in pairs(map or {}) do
        local is_order = name == "lanes" or name == "waves" or name == "blocks"
        if not (is_order and type(value) == "string" or name == "seed" and type(value) == "number") then
            return nil
        end
    end
    return map
end

---@param text string
---@return integer?
function values.whole_number(text)
    return math.tointeger(text:match("^%d+$") or "")
end

--- 256, or 16,16, or 4x4x2.
---@param text string
---@return integer[]? three
function values.axes(text)
    local axes = {}
    for word in (text:gsub("x", ",") .. ","):gmatch("([^,]*),") do
        axes[#axes + 1] = values.counting_to(0x7fffffff)(word) or 0
    end
    return #axes <= 3 and not lists.has(axes, 0) and { axes[1], axes[2] or 1, axes[3] or 1 } or nil
end

--- 8, or 8,16,50, or 8:64:8 in steps, or 8:1024:x2 in multiples.
---@param text string
---@return integer[]?
function values.sizes(text)
    local sizes = {}
    for _, word in ipairs(values.words(text) or { "" }) do
        local first, last, times, step = word:match("^(%d+):(%d+):?(x?)(%d*)$")
        local size, limit = values.whole_number(first or word), values.whole_number(last or word)
        local by = values.whole_number(step ~= "" and step or "1")
        if not (size and limit and by) or size > limit or times == "x" and (by < 2 or size == 0) or by == 0 then
            return nil
        end
        repeat
            sizes[#sizes + 1] = size
            local has_room = times == "x" and size <= limit // by or times ~= "x" and by <= limit - size
            size = times == "x" and size * by or size + by
        until not has_room or #sizes > MOST_STEPS
    end
    return #sizes <= MOST_STEPS and sizes or nil
end

---@param choice Choice
---@return fun(text: string): integer[]? positions
function values.options_of(choice)
    return function(text)
        local words = values.words(text) or {}
        local positions = lists.map(words, function(word)
            return choices.position(choice, word)
        end)
        return #positions == #words and positions[1] and positions or nil
    end
end

--- 5 or 5%, as 0.05.
---@param text string
---@return number?
function values.percentage(text)
    local number = tonumber(text:match("^([%d.]+)%%?$") or "")
    return number and number / 100
end

--- Names that may have spaces in them.
---@param text string
---@return string[]?
function values.between_commas(text)
    local names = {}
    for name in text:gmatch("[^,]+") do
        names[#names + 1] = name:match("^%s*(.*%S)")
    end
    return names[1] and names
end

return values
