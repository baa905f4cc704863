-- Numbers, types and choices, as logs, people and spreadsheets write them. What is not understood is raised.

local choices = require("generator.families.choices")
local errors = require("tuning_db.support.errors")
local lists = require("generator.lists")

local LONGEST_SHOWN, LONGEST_NUMBER = 40, 40

-- Up to here a number with an exponent is exact.
local LARGEST_EXACT = 2 ^ 53

local values = {}

--- Turns {meaning = "its spellings"} round.
---@generic T
---@param spellings table<T, string>
---@return table<string, T>
function values.meanings(spellings)
    local meanings = {}
    for meaning, words in pairs(spellings) do
        for _, word in ipairs(lists.words(words)) do
            meanings[word] = meaning
        end
    end
    return meanings
end

--- Lower case, with nothing but letters and digits.
---@param text string
---@return string
function values.plain(text)
    return (text:lower():gsub("%W", ""))
end

--- Short, and harmless on a terminal.
---@param text string
---@return string
function values.shown(text)
    return text:sub(1, LONGEST_SHOWN):gsub("[^ -~]", "?") .. (#text > LONGEST_SHOWN and "..." or "")
end

local TYPES = values.meanings({
    s = "s f32r f32 fp32 float float32 single",
    d = "d f64r f64 fp64 double float64",
    c = "c f32c complex64 complexfloat floatcomplex singlecomplex complexsingle",
    z = "z f64c complex128 complexdouble doublecomplex",
    h = "h f16r f16 fp16 half float16",
    b = "b bf16r bf16 bfloat16",
})

---@param text string
---@return string? name of the element; nil for one that hone does not have
function values.type(text)
    return TYPES[values.plain(text)]
end

--- Takes the marks out from between groups of three digits.
---@param name string
---@param text string
---@param decimal_mark? string if it is known
---@return string
local function ungrouped(name, text, decimal_mark)
    local head, mark, groups = text:match("^([-+]?[1-9]%d?%d?)([., '_])(%d%d%d[%d., '_]*)$")
    if not head or mark == decimal_mark and groups ~= "000" then
        return text
    end
    local rest, count = (mark .. groups):gsub("%f[%" .. (mark == " " and "s" or mark) .. "].(%d%d%d)%f[%D]", "%1")
    if groups == "000" and mark:find("[.,]") and (not decimal_mark or mark == decimal_mark) then
        errors.fail("%s is '%s', which may mean %s or %s000; write it without the '%s'", name, text, head, head, mark)
    end
    return count > 0 and not rest:find(mark, 1, true) and head .. rest or text
end

---@param name string
---@param text string
---@param decimal_mark? string
---@return integer?
local function whole_number(name, text, decimal_mark)
    local digits = #text <= LONGEST_NUMBER and ungrouped(name, text, decimal_mark):gsub(",", ".") or ""
    local number = digits:find("^[-+]?%d[-+.%deE]*$") and tonumber(digits)
    local is_exact = math.type(number) == "integer" or number and math.abs(number) <= LARGEST_EXACT
    return is_exact and math.tointeger(number) or nil
end

---@param name string
---@param text string
---@param decimal_mark? string if it is known
---@return integer
function values.number(name, text, decimal_mark)
    local whole = whole_number(name, text, decimal_mark)
    return whole
        or errors.check(nil, ("%s is '%s'; expected a whole number below 2^63"):format(name, values.shown(text)))
end

--- The position of an option. Under the name that callers have for it, as in `uplo`, only its words will do; under
--- another, as in `upper`, it is a number or a truth.
---@param argument Argument
---@param name string one of the argument's two
---@param text string
---@param decimal_mark? string
---@return integer
function values.option(argument, name, text, decimal_mark)
    local choice, number = assert(argument.choice), whole_number(name, text, decimal_mark)
    local is_public, word = name == argument.public_name, number and tostring(number) or text
    local takes_truth = not is_public and argument.public_name and #choice.options == 2
    local position = choices.position(takes_truth and choices.KNOWN.flag or choice, word)
    local expected = takes_truth and choices.positions(choice) or choices.expected(choice)
    local objection = ("%s is '%s'; expected %s"):format(name, values.shown(text), expected)
    return errors.check(not (is_public and number) and position or nil, objection)
end

return values
