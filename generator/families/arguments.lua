-- Reads the arguments of a family file.

local choices = require("generator.families.choices")
local formula = require("generator.formula")
local lists = require("generator.lists")
local names = require("generator.names")
local operands = require("generator.families.operands")
local optional = require("generator.families.optional")
local sandbox = require("generator.families.sandbox")
local value_types = require("generator.value_types")

--- A scalar, or with a `direction` an operand of `count` column-major items. docs/families.md explains the fields.
---@class Argument
---@field name string
---@field public_name? string in the functions, if it is another
---@field forms? table<string, boolean> those of the functions that take it; none if it is hidden
---@field type? string one of generator/value_types.lua, or "bytes", whose size only the family's judge knows
---@field direction? "in"|"out"|"inout"
---@field rows? string|integer
---@field columns? string
---@field dimensions? Formula[] if it is declared in C's order; its rows are the last, and its columns the others
---@field alignment? integer in bytes, of its start and of what its leading dimension and its stride lead to
---@field leading? string
---@field stride? string
---@field count? string
---@field indirect? string where this is not 0, the operand is an array of pointers to the items
---@field triangle? string only a triangle is used: the lower where this is 0
---@field unit_diagonal? string where this is not 0, the triangle's diagonal is not read
---@field scaled_by? string an input of one number: where that is 0, this operand's old values do not count
---@field content? "opaque"|"status" not numbers to scan; outputs may hold anything where a status is not 0
---@field range? number[] of an input's random numbers
---@field is_cleared? boolean
---@field is_required? boolean
---@field presence? string of an operand that may be NULL: the choice that is 0 if it is
---@field by_pointer_mode? boolean
---@field value_flag? string where this is not 0, it has come by value, in the arguments that `bits` names
---@field bits? string[]
---@field identity? number
---@field real_if? string
---@field unchanged_in? string[]
---@field by_value? boolean it is a scalar of its `type`, not an i64
---@field value? number what it is while tuning, unless it is a size, a leading dimension or a stride
---@field other_values? number[] what the gate tries too
---@field is_listed? boolean the family has named those itself
---@field limits? {least: integer, most: integer, multiple: integer} of a size
---@field empties? boolean below 1 it leaves nothing to do
---@field default? integer of a size or a choice, where a command or a workload leaves it out
---@field choice? Choice
---@field formula? Formula gives an operand's extent, or what a size has to spare; no kernel takes those
---@field bounds? string that size

-- A plan needs the rest of the frame of runtime/base/pack.h.
local MOST_ARGUMENTS, LARGEST_INT = 48, (1 << 31) - 1

-- As in tuning_db/gate/reference/reference_operand.h.
local MOST_DIMENSIONS = 32

local IS_WHOLE = { int = true, unsigned = true, index = true }

local SIZE_FIELDS =
    lists.words("name public type least most at_most multiple fixed default direction value choice is_hidden")

-- Of a size that is `at_most` others, so that the name of its bound fits into a pack.
local LONGEST_BOUNDED_NAME = 17

-- The public function, the prelude, a trace, or C and C++ have other uses for these.
local RESERVED = lists.words([[handle real scalar i64 routine type calls function auto bool break case char class const
    continue default delete do double else enum extern float for goto if inline int long new operator private public
    register restrict return short signed sizeof static struct switch template this typedef union unsigned using virtual
    void volatile while]])

local arguments = {}

--- Whole numbers stay between 0 and the `value`, since a larger one may well lead out of an array.
---@param value number
---@param is_whole? boolean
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
    declared:only({ "name", "public", "type", "value", "values" })
    local type_name = declared:choice("type", { "real", "float", "double", "int", "unsigned", "index" }, "real")
    local held = value_types(type_name)
    ---@param holder Declared
    ---@param key any
    ---@return number
    local function read(holder, key)
        local value = holder:get(key, "number")
        local whole = IS_WHOLE[type_name] and math.tointeger(value)
        if held and held.least and not (whole and whole >= held.least and whole <= held.most) then
            holder:fail(key, "%s does not fit the type %s", value, type_name)
        end
        return whole or value
    end
    local value = read(declared, "value")
    local values = declared.fields.values and declared:list("values", read) or usual_values(value, IS_WHOLE[type_name])
    local others = lists.filter(lists.unique(values), function(other)
        return other ~= value
    end)
    local is_listed = declared.fields.values and true
    return { by_value = true, type = type_name, value = value, other_values = others, is_listed = is_listed }
end

--- It may yet turn out to be a leading dimension or a stride.
---@param declared Declared
---@param convention string
---@return Argument
local function read_size(declared, convention)
    local fields = declared.fields
    if
        fields.rows
        or fields.columns
        or fields.dimensions
        or fields.range
        or fields.type and fields.type ~= "int" and fields.type ~= "index"
    then
        declared:fail("name", "%s needs a `direction` to be an array, or a `value` to be a number", fields.name)
    end
    declared:only(SIZE_FIELDS)
    local type_name = declared:choice("type", { "int", "index" }, "index")
    local multiple, widest =
        declared:get("multiple", "count?") or 1, type_name == "int" and LARGEST_INT or math.maxinteger
    local fixed = declared:get("fixed", "count?")
    if fixed and (fields.least or fields.most or fields.multiple or fields.default) then
        declared:fail("fixed", "a size that is `fixed` has no `least`, `most`, `multiple` or `default`")
    end
    local least = fixed or declared:get("least", "count?") or 1
    local most = math.min(fixed or declared:get("most", "count?") or widest, widest)
    local limits = { least = -(-least // multiple) * multiple, most = most // multiple * multiple, multiple = multiple }
    if limits.least > limits.most or limits.least < 1 then
        declared:fail("most", "no multiple of %d lies between %d and %d", multiple, least, most)
    end
    limits.least = convention ~= "strict" and not (fields.least or fixed) and 0 or limits.least
    local default = fixed or declared:get("default", "count?")
    return {
        by_value = true,
        type = type_name,
        limits = limits,
        default = default,
        empties = convention == "level1" or nil,
    }
end

---@param declared Declared
---@param family {routine: string, convention: string, forms: string[]}
---@return Argument
local function read_one(declared, family)
    local fields = declared.fields
    if fields.direction then
        return operands.read(declared, lists.has(family.forms, "batched"))
    elseif fields.value then
        return read_number(declared)
    elseif fields.choice then
        declared:only({ "name", "public", "choice" })
        return { name = fields.name, choice = choices.read(declared, family.routine), default = 0 }
    elseif fields.is_hidden then
        declared:only({ "name", "is_hidden" })
        return { name = fields.name }
    end
    return read_size(declared, family.convention)
end

--- What a shape has: the sizes and the choices.
---@param list Argument[]
---@return Argument[]
function arguments.of_shape(list)
    return lists.filter(list, function(argument)
        return argument.limits or argument.choice
    end)
end

--- Some scalars as a function of the family file sees them.
---@param list Argument[]
---@param with_all? boolean every whole number, not only those of a shape
---@return table
function arguments.unknown_sizes(list, with_all)
    local sizes = {}
    for position, argument in ipairs(list) do
        local is_whole = not (argument.direction or argument.formula) and (IS_WHOLE[argument.type or "index"] or false)
        sizes[argument.name] = (argument.limits or argument.choice or with_all and is_whole)
                and formula.argument(position)
            or nil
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

--- Those that kernels take.
---@param list Argument[]
---@return Argument[]
function arguments.given(list)
    return lists.filter(list, function(argument)
        return not argument.formula
    end)
end

--- Whether an array holds 16-bit floating-point numbers.
---@param list Argument[]
---@param element Element
---@return boolean
function arguments.has_halves(list, element)
    local types = lists.pluck(list, "type")
    return lists.has(types, "half")
        or lists.has(types, "bfloat16")
        or element.stored ~= nil and lists.has(types, "element")
end

--- From 1; nil for no name.
---@param list Argument[]
---@param name? string
---@return integer?
function arguments.position(list, name)
    for position, argument in ipairs(list) do
        if argument.name == name then
            return position
        end
    end
    assert(name == nil, name and name .. " is not an argument")
end

--- The size that a field names.
---@param declared Declared
---@param key string|integer
---@param list Argument[]
---@return Argument
function arguments.size_named(declared, key, list)
    local name, sizes = declared.fields[key], arguments.sizes(list)
    local size = lists.find(sizes, "name", name)
    if not size then
        local advice = name:find("^[%w_]*$") and names.advice(name, lists.pluck(sizes, "name"))
            or "for a formula, write a function: function(size) return size.n + 1 end"
        local subject = type(key) == "string" and "`" .. key .. "`" or "entry " .. key
        declared:fail(key, "%s is %q, which is no size; %s", subject, name, advice)
    end
    return assert(size)
end

--- An extent's value, on unknown sizes.
---@param declared Declared
---@param key any
---@param list Argument[]
---@return any
local function read_extent(declared, key, list)
    local given = declared:get(key, "string|count|function")
    if type(given) == "string" then
        return formula.argument(assert(arguments.position(list, arguments.size_named(declared, key, list).name)))
    end
    return type(given) == "number" and given
        or assert(declared:callback(key, function(value)
            return formula.of(value) and value
        end))(arguments.unknown_sizes(list))
end

--- Unless an extent is given as a size or a number of rows, an argument of its own is added to hold it.
---@param operand Argument
---@param key "rows"|"columns"
---@param given any as the family file has it
---@param value any
---@param list Argument[]
local function set_extent(operand, key, given, value, list)
    if type(given) == "string" then
        operand[key] = given
    elseif key == "rows" and type(given) == "number" and given <= LARGEST_INT then
        operand.rows = value > 1 and value or nil
    else
        local name = ("%.12s.%s"):format(operand.name, key)
        operand[key] = lists.find(list, "name", name) and name .. #list or name
        table.insert(list, { name = operand[key], formula = formula.of(value) })
    end
end

--- The last dimension lies side by side in memory, as rows do.
---@param declared Declared
---@param operand Argument
---@param list Argument[]
local function read_dimensions(declared, operand, list)
    local values = declared:list("dimensions", function(entries, position)
        return read_extent(entries, position, list)
    end)
    local given, last = declared.fields.dimensions, #values
    local fits, columns = pcall(function()
        local product = values[1]
        for position = 2, last - 1 do
            product = formula.math.max(product, 0) * formula.math.max(values[position], 0)
        end
        return product
    end)
    if not fits or last > MOST_DIMENSIONS then
        declared:fail("dimensions", "there may be up to %d dimensions, with short formulas", MOST_DIMENSIONS)
    end
    operand.dimensions = lists.map(values, formula.of)
    set_extent(operand, "rows", given[last], values[last], list)
    if last > 1 then
        set_extent(operand, "columns", last == 2 and given[1], columns, list)
    end
end

--- The items of a batch are checked one by one, so nothing but their number may depend on it.
---@param list Argument[]
---@param sources table<Argument, Declared>
local function check_batch(list, sources)
    local count = lists.pluck(list, "count")[1]
    for _, argument in ipairs(list) do
        local declared = sources[argument]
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
            if extent.name == count or formula.uses(extent.formula or {}, assert(arguments.position(list, count))) then
                local field = argument.dimensions and "dimensions" or key
                declared:fail(field, "`%s` depends on %s, which counts the items of a batch", field, count)
            end
        end
    end
end

---@param name string
---@return boolean
function arguments.is_reserved(name)
    return lists.has(RESERVED, name) or name:find("^hone_") ~= nil
end

--- In a family with forms, a leading dimension or a stride that is not listed follows its operand.
---@param family Declared
---@param facts {routine: string, convention: string, forms: string[]}
---@return Argument[]
---@return table<Argument, Declared>
local function read_listed(family, facts)
    local records, list, sources = family:list("arguments", family.record), {}, {}
    local listed = lists.pluck(lists.pluck(records, "fields"), "name")
    for _, declared in ipairs(records) do
        local name, public = declared:get("name", "name"), declared:get("public", "name?")
        for _, spelling in ipairs({ name, public }) do
            local is_taken = lists.find(list, "name", spelling) or lists.find(list, "public_name", spelling)
            if is_taken or arguments.is_reserved(spelling) then
                declared:fail("name", "the name %s is taken", spelling)
            end
        end
        local argument = lists.merge(read_one(declared, facts), { name = name, public_name = public })
        list[#list + 1], sources[argument] = argument, declared
        for _, key in ipairs(facts.forms[2] and { "leading", "stride" } or {}) do
            local step = argument[key]
            if step and not lists.has(listed, step) then
                local is_named_after = public and step == "stride_" .. name
                table.insert(
                    list,
                    { name = step, public_name = is_named_after and "stride_" .. public or nil, limits = {} }
                )
                table.insert(listed, step)
            end
        end
    end
    return list, sources
end

--- A leading dimension or a stride is no size. In level 1, an increment with a `least` must be positive for work.
---@param list Argument[]
---@param sources table<Argument, Declared>
local function mark_layouts(list, sources)
    local steps = {}
    for _, operand in ipairs(list) do
        for _, key in ipairs({ "leading", "stride" }) do
            steps[#steps + 1] = operand[key] and arguments.size_named(sources[operand], key, list)
        end
    end
    for _, step in ipairs(steps) do
        step.limits, step.empties = nil, step.empties and sources[step].fields.least and true or nil
    end
end

--- The plain form has one item, and the batched one has pointers in place of strides.
---@param list Argument[]
---@param sources table<Argument, Declared>
---@param forms string[]
local function assign_forms(list, sources, forms)
    for _, argument in ipairs(list) do
        local is_hidden = sources[argument] and sources[argument].fields.is_hidden
        local strided, is_batch = lists.find(list, "stride", argument.name), lists.find(list, "count", argument.name)
        argument.forms = not is_hidden and {} or nil
        for _, form in ipairs(is_hidden and {} or forms) do
            local lacks_it = forms[2] and form == "plain" and (strided or is_batch)
                or form == "batched" and strided and strided.indirect
            argument.forms[form] = not lacks_it or nil
        end
        if is_batch and forms[2] then
            argument.public_name, argument.default = argument.public_name or argument.name .. "_count", 1
        end
    end
end

---@param declared Declared
---@param operand Argument
---@param list Argument[]
local function read_extents(declared, operand, list)
    if declared.fields.dimensions then
        read_dimensions(declared, operand, list)
    end
    for _, key in ipairs({ "rows", "columns" }) do
        if declared.fields[key] ~= nil then
            set_extent(operand, key, declared.fields[key], read_extent(declared, key, list), list)
        end
    end
    operand.count = operand.count and arguments.size_named(declared, "count", list).name
    for _, key in ipairs({ "triangle", "unit_diagonal", "real_if" }) do
        local scalar = operand[key] and lists.find(list, "name", operand[key])
        if operand[key] and (not scalar or scalar.direction or scalar.by_value) then
            declared:fail(key, "`%s` must name a choice or a hidden argument", key)
        end
    end
    local factor = operand.scaled_by and lists.find(list, "name", operand.scaled_by) or {}
    local is_one_number = factor.bits and not (factor.rows or factor.count) and factor.type == "scalar"
    if operand.scaled_by and not is_one_number then
        declared:fail("scaled_by", '`scaled_by` must name one input of the type "scalar" that follows the pointer mode')
    elseif operand.unit_diagonal and not operand.triangle then
        declared:fail("unit_diagonal", "only a `triangle` can have a `unit_diagonal`")
    end
end

--- A size's bound is kept as what the size has to spare: the runtime refuses any derived number that is negative.
---@param family Declared
---@param list Argument[]
---@param sources table<Argument, Declared>
local function add_bounds(family, list, sources)
    for _, size in ipairs(arguments.sizes(list)) do
        local declared = sources[size]
        if declared.fields.at_most then
            if not family.fields.cases then
                declared:fail("at_most", "the usual cases would break `at_most`; give the family its own `cases`")
            elseif #size.name > LONGEST_BOUNDED_NAME then
                declared:fail("name", "with `at_most`, a name may have %d characters", LONGEST_BOUNDED_NAME)
            end
            local spare = read_extent(declared, "at_most", list) - arguments.unknown_sizes(list)[size.name]
            table.insert(list, { name = size.name .. ".spare", formula = formula.of(spare), bounds = size.name })
        end
    end
end

--- Those that are listed, then the hidden ones that they imply, then the derived extents and bounds.
---@param family Declared
---@param facts {routine: string, convention: string, forms: string[]}
---@return Argument[]
function arguments.read(family, facts)
    local list, sources = read_listed(family, facts)
    mark_layouts(list, sources)
    assign_forms(list, sources, facts.forms)
    optional.add_choices(list, sources)
    for _, name in ipairs(operands.implied(list)) do
        if lists.find(list, "name", name) or #name > 23 then
            family:fail("arguments", "an operand implies an argument %s, but that name is taken or too long", name)
        end
        table.insert(list, { name = name })
    end
    for _, operand in ipairs(lists.extend({}, list)) do
        if operand.direction then
            read_extents(sources[operand], operand, list)
        end
    end
    add_bounds(family, list, sources)
    check_batch(list, sources)
    if not (lists.find(list, "direction", "out") or lists.find(list, "direction", "inout")) then
        family:fail("arguments", 'no argument has the direction "out" or "inout", so nothing could be checked')
    elseif not arguments.sizes(list)[1] then
        family:fail("arguments", 'no argument is a size, such as { name = "n" }')
    elseif facts.forms[2] and not lists.pluck(list, "count")[1] then
        family:fail("forms", "no array has a `count`, so there is no batch")
    elseif #list > MOST_ARGUMENTS then
        local objection = "there may be %d arguments and extents that are no sizes, not %d"
        family:fail("arguments", objection, MOST_ARGUMENTS, #list)
    end
    return list
end

return arguments
