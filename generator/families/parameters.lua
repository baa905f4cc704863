-- Reads an algorithm's parameters, and the values that other parts of a family give them.

local lists = require("generator.lists")
local settings = require("generator.settings")

---@alias Parameter {name: string, values: Setting[]}
---@alias Parameters table<string, any> a Setting for each name

-- A template has these beside its parameters.
local TAKEN_IN_TEMPLATES = lists.words("kernel routine element target has")

local LONGEST_NAME = 63

local EXPECTED = { number = "a whole number or a fraction", string = "text in quotes", boolean = "true or false" }

local parameters = {}

---@param text string
---@return boolean
function parameters.fits_on_a_line(text)
    return utf8.len(text) ~= nil and not text:find("[%c\\]")
end

--- All are of one kind. Beside a fraction a whole number is a floating one too, so that the kernel's arithmetic has one
--- type in every variant.
---@param declared Declared a parameter
---@param counts_threads boolean
---@return Setting[]
local function read_values(declared, counts_threads)
    local values, is_floating = {}, declared:get("is_floating", "boolean?")
    declared:list("values", function(list, position)
        local value = list:get(position, counts_threads and "count" or "number|string|boolean")
        if position > 1 and type(value) ~= type(values[1]) then
            local objection = "entry %d is %s; expected %s, like the first"
            list:fail(position, objection, position, settings.shown(value), EXPECTED[type(values[1])])
        elseif type(value) == "string" and not parameters.fits_on_a_line(value) then
            list:fail(position, "entry %d is pasted into C, so it must be one line without a backslash", position)
        end
        values[position], is_floating = value, is_floating or type(value) == "number" and not math.tointeger(value)
        return value
    end)
    local distinct, is_seen = {}, {}
    for _, value in ipairs(values) do
        if not is_seen[value] then
            local number = type(value) == "number" and (is_floating and value + 0.0 or math.tointeger(value))
            distinct[#distinct + 1], is_seen[value] = number or value, true
        end
    end
    return distinct
end

---@param algorithm Declared
---@return Parameter[]
function parameters.read(algorithm)
    local taken = lists.extend({ "algorithm" }, algorithm.fields.source and {} or TAKEN_IN_TEMPLATES)
    return algorithm:list("parameters", function(list, position)
        local declared = list:record(position)
        declared:only({ "name", "values", "is_floating" })
        local name = declared:get("name", "string")
        if #name > LONGEST_NAME or not name:find("^%a[%w_]*$") then
            declared:fail("name", "`name` is %q; expected a name of up to %d letters, digits and _", name, LONGEST_NAME)
        elseif lists.has(taken, name) then
            declared:fail("name", "the name %s is taken", name)
        end
        table.insert(taken, name)
        local counts_threads = name == "threads"
            or not algorithm.fields.block and name:find("^block_size_[xyz]$") ~= nil
        return { name = name, values = read_values(declared, counts_threads) }
    end, true)
end

--- The parameter's own form of a value, if it has it: 8 for 8.0.
---@param parameter Parameter
---@param value any
---@return Setting?
function parameters.listed(parameter, value)
    for _, own in ipairs(parameter.values) do
        if own == value then
            return own
        end
    end
end

--- A value for each parameter, which must be among those listed.
---@param declared Declared
---@param list Parameter[]
---@param defaults Parameters for those left out; without one, it is the first that is listed
---@param whose string for messages
---@return Parameters
function parameters.read_chosen(declared, list, defaults, whose)
    local chosen = {}
    for _, parameter in ipairs(list) do
        local name = parameter.name
        local given = declared:get(name, "number|string|boolean?")
        if given ~= nil then
            chosen[name] = parameters.listed(parameter, given)
        elseif defaults[name] ~= nil then
            chosen[name] = defaults[name]
        else
            chosen[name] = parameter.values[1]
        end
        if chosen[name] == nil then
            local listed = table.concat(lists.map(parameter.values, settings.shown), ", ")
            declared:fail(name, "%s %s is %s, which is not among %s", whose, name, settings.shown(given), listed)
        end
    end
    return chosen
end

return parameters
