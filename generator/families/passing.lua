-- Reads how the kernel of a `source` gets its family's arguments: `takes` and `constants`.

local arguments = require("generator.families.arguments")
local lists = require("generator.lists")
local names = require("generator.names")

--- One of `takes`: a struct, or else a value.
---@class Entry
---@field members? Entry[]
---@field alignment? integer of a struct, if that is more than its members ask for
---@field value? any a name, "NULL", a number, a boolean or a function; in a plan also a size or an array
---@field type? string

---@alias Constant {symbol: string, array: Argument}

---@class Passing
---@field takes? Entry[]
---@field constants Constant[]
---@field blaming fun(body: function, ...): any calls it, and gives its errors the line of `takes`

-- As in runtime/base/pack.h.
local LONGEST_SYMBOL = 103
local MOST_DEPTH, ALIGNMENTS = 8, { 1, 2, 4, 8, 16, 32, 64 }

local passing = {}

---@alias ScalarType {bytes: integer, least?: integer, most?: integer} without limits it is floating point

--- What a number may be passed as, beside `real`.
---@type table<string, ScalarType>
passing.TYPES = { float = { bytes = 4 }, double = { bytes = 8 }, bool = { bytes = 1, least = 0, most = 1 } }
passing.TYPES.half, passing.TYPES.bfloat16 = { bytes = 2 }, { bytes = 2 }
for bytes, spellings in pairs({ [1] = "char int8", [2] = "short int16", [4] = "int", [8] = "index" }) do
    for _, name in ipairs(lists.words(spellings)) do
        local most = (1 << 8 * bytes - 1) - 1
        passing.TYPES[name] = { bytes = bytes, least = bytes < 8 and -most - 1 or -most, most = most }
    end
end
for name, bytes in pairs({ byte = 1, uint8 = 1, uint16 = 2, unsigned = 4, size_t = 8 }) do
    passing.TYPES[name] = { bytes = bytes, least = 0, most = bytes < 8 and (1 << 8 * bytes) - 1 or math.maxinteger }
end

--- A size or an array of a plan has a metatable.
---@param value any
---@return boolean
local function is_plain_table(value)
    return type(value) == "table" and not getmetatable(value)
end

---@param given table
---@param known string[] its fields that may have a name
---@param length integer of its list
local function check_keys(given, known, length)
    for key in pairs(given) do
        if type(key) == "string" and not lists.has(known, key) then
            local advice = known[1] and names.advice(key, known) or "expected a list"
            error(("`takes` has an unknown field `%s`; %s"):format(key, advice), 0)
        elseif type(key) ~= "string" and not (math.type(key) == "integer" and key >= 1 and key <= length) then
            error('`takes` has a stray or missing entry; expected a list, or { value = 3, type = "int" }', 0)
        end
    end
end

---@param given table
---@return Entry
local function read_typed(given)
    local known = lists.extend({ "real" }, lists.keys(passing.TYPES))
    check_keys(given, { "value", "type" }, 0)
    if given.value == nil or is_plain_table(given.value) then
        error('`takes` needs a name, a number or a formula as a `value`, as in { value = 3, type = "int" }', 0)
    elseif given.type ~= nil and not lists.has(known, given.type) then
        error(("`takes` has no type '%s'; %s"):format(given.type, names.advice(tostring(given.type), known)), 0)
    end
    return { value = given.value, type = given.type }
end

---@param list table
---@param depth integer of structs around its entries
---@return Entry[]
local function read_entries(list, depth)
    local entries = {}
    for i, given in ipairs(list) do
        if not is_plain_table(given) then
            entries[i] = { value = given }
        elseif given.value ~= nil or given.type ~= nil then
            entries[i] = read_typed(given)
        elseif given[1] == nil or depth == MOST_DEPTH then
            error(("a struct in `takes` needs a list of members, nested at most %d deep"):format(MOST_DEPTH), 0)
        elseif given.align ~= nil and not lists.has(ALIGNMENTS, given.align) then
            error(("`align` is %s; expected one of %s"):format(given.align, table.concat(ALIGNMENTS, ", ")), 0)
        else
            entries[i] = { members = read_entries(given, depth + 1), alignment = math.tointeger(given.align) }
        end
    end
    check_keys(list, { depth > 0 and "align" or nil }, #entries)
    return entries
end

--- Raises the cause if they are malformed.
---@param takes any
---@return Entry[]
function passing.entries(takes)
    return is_plain_table(takes) and read_entries(takes, 0)
        or error('expected `takes` to be a list, as in { "x", "n" }', 0)
end

--- Raises an error unless the name is among these.
---@param name string
---@param known string[]
function passing.check_name(name, known)
    if name ~= "NULL" and not lists.has(known, name) then
        local advice = names.advice(name, lists.extend({ "NULL" }, known))
        error(("`takes` has '%s', which is no argument; %s"):format(name, advice), 0)
    end
end

--- For an algorithm without a plan. A plan has names of its own, and its code already runs under the limits on Lua.
---@param entries Entry[]
---@param known string[]
---@param sources Sources
local function prepare(entries, known, sources)
    for _, entry in ipairs(entries) do
        local value = entry.value
        prepare(entry.members or {}, known, sources)
        if type(value) == "string" then
            passing.check_name(value, known)
        elseif type(value) == "function" then
            entry.value = function(...)
                return sources:call(value, ...)
            end
        end
    end
end

---@param declared Declared
---@param list Argument[]
---@return Constant[]
local function read_constants(declared, list)
    local named, inputs =
        declared:record("constants"), lists.filter(list, function(argument)
            return argument.direction == "in"
        end)
    for symbol in pairs(named.fields) do
        if type(symbol) ~= "string" or not symbol:find("^[%a_][%w_]*$") or #symbol > LONGEST_SYMBOL then
            declared:fail("constants", 'expected variables outside any namespace, as in { d_filter = "filter" }')
        end
    end
    return lists.map(lists.keys(named.fields), function(symbol)
        local name = named:get(symbol, "string")
        local array = lists.find(inputs, "name", name)
        if not array then
            local advice = inputs[1] and names.advice(name, lists.pluck(inputs, "name")) or "the family has none"
            named:fail(symbol, '%q is no array with the direction "in"; %s', name, advice)
        elseif array.presence then
            named:fail(symbol, "%s is optional, so it cannot be copied into %s", name, symbol)
        elseif array.leading or array.stride or array.indirect or array.by_pointer_mode or array.type == "bytes" then
            local objection = "%s must lie in one piece of known size on the device to be copied into %s: "
                .. "it cannot have a `leading`, a `stride`, a batched form, `by_pointer_mode` or the type bytes"
            named:fail(symbol, objection, name, symbol)
        end
        return { symbol = symbol, array = array }
    end)
end

---@param declared Declared an algorithm
---@param list Argument[]
---@return Passing?
function passing.read(declared, list)
    local fields = declared.fields
    ---@param body function
    ---@param ... any
    ---@return any
    local function blaming(body, ...)
        local is_right, result = pcall(body, ...)
        if not is_right and type(result) == "string" then
            declared:fail("takes", "%s", (result:gsub("^user#%d+:%d+: ", "")))
        end
        return is_right and result or not is_right and error(result) or nil
    end
    local takes = fields.takes ~= nil and blaming(passing.entries, fields.takes) or nil
    if takes and not fields.plan then
        blaming(prepare, takes, lists.pluck(arguments.given(list), "name"), declared.sources)
    end
    local constants = fields.constants ~= nil and read_constants(declared, list) or {}
    return (takes or constants[1]) and { takes = takes, constants = constants, blaming = blaming } or nil
end

return passing
