-- A logarithmic axis: where a value lies on it, and its ticks.

local MARGIN, MOST_TICKS = 0.05, 6

-- Of the axis, which leaves room for a label of five characters.
local LEAST_GAP = 0.12

-- The ticks within a power of ten, densest first.
local MANTISSAS = { { 1, 1.1, 1.2, 1.3, 1.4, 1.5, 2, 3, 4, 5, 6, 7, 8 }, { 1, 1.5, 2, 3, 5, 7 }, { 1, 2, 5 }, { 1, 3 } }
local PREFIXES = { "k", "M", "G", "T" }

---@class Scale
---@field ticks {value: number, label: string}[]
---@field share fun(value: number): number from 0 to 1; what lies outside is put on the edge

---@param value number
---@return string
local function label_of(value)
    local thousands = math.floor(math.log(value, 10) / 3 + 1e-9)
    local prefix = PREFIXES[thousands]
    return prefix and ("%g%s"):format(value / 1000 ^ thousands, prefix) or ("%g"):format(value):gsub("e%-0", "e-")
end

---@param low number the logarithm of one end
---@param high number and of the other
---@param mantissas number[]
---@param step integer between the powers of ten
---@return {value: number, label: string}[]
local function ticks_between(low, high, mantissas, step)
    local ticks = {}
    for exponent = low // step * step, high, step do
        for _, mantissa in ipairs(mantissas) do
            local value, position = mantissa * 10 ^ exponent, exponent + math.log(mantissa, 10)
            if position >= low and position <= high then
                ticks[#ticks + 1] = { value = value, label = label_of(value) }
            end
        end
    end
    return ticks
end

---@param ticks {value: number}[]
---@param decades number of the axis
---@return boolean
local function are_crowded(ticks, decades)
    for position = 2, #ticks do
        if math.log(ticks[position].value / ticks[position - 1].value, 10) < LEAST_GAP * decades then
            return true
        end
    end
    return #ticks > MOST_TICKS
end

---@param values number[] positive and finite, and at least one
---@param least_ratio number of the axis's ends, so that noise does not fill a plot
---@return Scale
return function(values, least_ratio)
    local low, high = math.huge, -math.huge
    for _, value in ipairs(values) do
        low, high = math.min(low, math.log(value, 10)), math.max(high, math.log(value, 10))
    end
    local margin = math.max(MARGIN * (high - low), (math.log(least_ratio, 10) - (high - low)) / 2)
    low, high = low - margin, high + margin
    local tries = 0
    local ticks
    repeat
        tries = tries + 1
        ticks = ticks_between(low, high, MANTISSAS[tries] or { 1 }, math.max(1, tries - #MANTISSAS))
    until not are_crowded(ticks, high - low)
    return {
        ticks = ticks,
        share = function(value)
            return math.max(0, math.min(1, (math.log(value, 10) - low) / (high - low)))
        end,
    }
end
