-- Reads the arguments of a family file.

local formula = require("generator.formula")
local lists = require("generator.lists")
local names = require("tuning_db.support.names")
local sandbox = require("tuning_db.families.sandbox")

local MOST_ARGUMENTS, LARGEST_INT = 32, (1 << 31) - 1
local OPERAND_FIELDS = lists.words("name direction type rows columns leading stride count range")
local OPERAND_TYPES = lists.words("element real float double byte int index")
local WHOLE_RANGES = { byte = { 0, 255 }, int = { -100, 100 }, index = { -100, 100 } }

-- The public function, the prelude, a trace, or C and C++ have other uses for these.
local RESERVED = lists.words([[handle real scalar i64 routine type calls function auto bool break case char class const
    continue default delete do double else enum extern float for goto if inline int long new operator private public
    register restrict return short signed sizeof static struct switch template this typedef union unsigned using virtual
    void volatile while]])

local arguments = {}

---@param declared Declared
---@return Argument
local function read_operand(declared)
    declared:only(OPERAND_FIELDS)
    local type_name = declared:choice("type", OPERAND_TYPES, "element")
    local range = declared:list("range", function(list, position)
        return list:get(position, "number")
    end, true)
    if range[1] and (#range ~= 2 or range[1] > range[2]) then
        declared:fail("range", "expected `range` to be { lowest, highest }")
    end
    return {
        direction = declared:choice("direction", { "in", "out", "inout" }),
        type = type_name,
        range = range[1] and range or WHOLE_RANGES[type_name] or { -1, 1 },
        leading = declared:get("leading", "name?"),
        stride = declared:get("stride", "name?"),
        count = declared:get("count", "name?"),
    }
end

--- Whole numbers stay between 0 and the `value`, since a larger one may well lead out of an array.
---@param value number
---@param is_whole boolean
---@return number[]
local function usual_values(value, is_whole)
    if is_whole then
        return { 0, math.max(-1, math.min(value, 1)), value == 0 and 1 or value // 2 }
    end
    return { 0, 1, value == 0 and -0.375 or -value / 2 }
end

---@param declared Declared
---@return Argument
local function read_number(declared)
    declared:only({ "name", "type", "value", "values" })
    local type_name = declared:choice("type", { "real", "float", "double", "int", "index" }, "real")
    ---@param holder Declared
    ---@param key any
    ---@return number
    local function read(holder, key)
        local value = holder:get(key, "number")
        local whole = WHOLE_RANGES[type_name] and math.tointeger(value)
        if WHOLE_RANGES[type_name] and not (whole and (type_name == "index" or math.abs(whole) <= LARGEST_INT)) then
            holder:fail(key, "%s does not fit the type %s", value, type_name)
        end
        return whole or value
    end
    local value = read(declared, "value")
    local values = declared.fields.values and declared:list("values", read)
        or usual_values(value, WHOLE_RANGES[type_name] ~= nil)
    local others = lists.filter(lists.unique(values), function(other)
        return other ~= value
    end)
    local is_listed = declared.fields.values and true
    return { by_value = true, type = type_name, value = value, other_values = others, is_listed = is_listed }
end

--- It may yet turn out to be a leading dimension or a stride.
---@param declared Declared
---@return Argument
local function read_size(declared)
    local fields = declared.fields
    if
        fields.rows
        or fields.columns
        or fields.range
        or fields.type and fields.type ~= "int" and fields.type ~= "index"
    then
        declared:fail("name", "%s needs a `direction` to be an array, or a `value` to be a number", fields.name)
    end
    declared:only(lists.words("name type least most multiple direction value"))
    local type_name = declared:choice("type", { "int", "index" }, "index")
    local multiple, widest =
        declared:get("multiple", "count?") or 1, type_name == "int" and LARGEST_INT or math.maxinteger
    local least, most = declared:get("least", "count?") or 1, math.min(declared:get("most", "count?") or widest, widest)
    local limits = { least = -(-least // multiple) * multiple, most = most // multiple * multiple, multiple = multiple }
    if limits.least > limits.most or limits.least < 1 then
        declared:fail("most", "no multiple of %d lies between %d and %d", multiple, least, most)
    end
    return { by_value = true, type = type_name, limits = limits }
end

--- The sizes as a function of the family file sees them.
---@param list Argument[]
---@return table
function arguments.unknown_sizes(list)
    local sizes = {}
    for position, argument in ipairs(list) do
        sizes[argument.name] = argument.limits and formula.argument(position)
    end
    return sandbox.view(sizes, "size")
end

---@param list Argument[]
---@return Argument[]
function arguments.sizes(list)
    return lists.filter(list, function(argument)
        return argument.limits
    end)
end

--- The size that a field names.
---@param declared Declared
---@param key string
---@param list Argument[]
---@return Argument
function arguments.size_named(declared, key, list)
    local name, sizes = declared.fields[key], arguments.sizes(list)
    local advice = name:find("^[%w_]*$") and names.advice(name, lists.pluck(sizes, "name"))
        or "for a formula, write a function: function(size) return size.n + 1 end"
    local size = lists.find(sizes, "name", name)
    if not size then
        declared:fail(key, "`%s` is %q, which is no size; %s", key, name, advice)
    end
    return assert(size)
end

--- Unless an extent is a size, an argument of its own is added to hold it.
---@param declared Declared
---@param key "rows"|"columns"
---@param list Argument[]
---@return string? name
local function read_extent(declared, key, list)
    local given = declared:get(key, "string|count|function?") or key == "rows" and 1 or nil
    if type(given) == "string" then
        return arguments.size_named(declared, key, list).name
    elseif given then
        local steps = type(given) == "number" and formula.of(given)
            or assert(declared:callback(key, formula.of))(arguments.unknown_sizes(list))
        local name = ("%.12s.%s"):format(declared.fields.name, key)
        table.insert(list, { name = lists.find(list, "name", name) and name .. #list or name, formula = steps })
        return list[#list].name
    end
end

--- The items of a batch are checked one by one, so nothing but their number may depend on it.
---@param list Argument[]
---@param sources Declared[]
local function check_batch(list, sources)
    local count = lists.pluck(list, "count")[1]
    for position, declared in ipairs(sources) do
        local argument = list[position]
        if argument.stride and not argument.count then
            declared:fail("stride", "%s has a `stride`, but no `count` of items", argument.name)
        elseif
            count
            and argument.count ~= count
            and (argument.count or argument.direction and argument.direction ~= "in")
        then
            declared:fail("count", "%s must have count = %q too: a family has one batch", argument.name, count)
        end
        for _, key in ipairs(count and argument.direction and { "rows", "columns" } or {}) do
            local extent = lists.find(list, "name", argument[key]) or {}
            for place, size in ipairs(list) do
                if size.name == count and (extent == size or formula.uses(extent.formula or {}, place)) then
                    declared:fail(key, "`%s` depends on %s, which counts the items of a batch", key, count)
                end
            end
        end
    end
end

---@param family Declared
---@return Argument[]
function arguments.read(family)
    local sources, list = family:list("arguments", family.record), {}
    for position, declared in ipairs(sources) do
        local fields, name = declared.fields, declared:get("name", "name")
        if lists.find(list, "name", name) or lists.has(RESERVED, name) or name:find("^hone_") then
            declared:fail("name", "the name %s is taken", name)
        end
        local read = fields.direction and read_operand or fields.value and read_number or read_size
        list[position] = lists.merge(read(declared), { name = name })
    end
    local layout = {}
    for position, declared in ipairs(sources) do
        for _, key in ipairs({ "leading", "stride" }) do
            layout[#layout + 1] = list[position][key] and arguments.size_named(declared, key, list)
        end
    end
    for _, argument in ipairs(layout) do
        argument.limits = nil
    end
    for position, declared in ipairs(sources) do
        local operand = list[position]
        if operand.direction then
            operand.rows, operand.columns = read_extent(declared, "rows", list), read_extent(declared, "columns", list)
            operand.count = operand.count and arguments.size_named(declared, "count", list).name
        end
    end
    check_batch(list, sources)
    if not (lists.find(list, "direction", "out") or lists.find(list, "direction", "inout")) then
        family:fail("arguments", 'no argument has the direction "out" or "inout", so nothing could be checked')
    elseif not arguments.sizes(list)[1] then
        family:fail("arguments", 'no argument is a size, such as { name = "n" }')
    elseif #list > MOST_ARGUMENTS then
        family:fail(
            "arguments",
            "there may be %d arguments and extents that are no sizes, not %d",
            MOST_ARGUMENTS,
            #list
        )
    end
    return list
end

return arguments
