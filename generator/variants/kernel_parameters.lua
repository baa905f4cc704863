-- Works out what `takes` means for a variant: each number and pointer that a launch passes, and where C puts it.

local algorithms = require("generator.families.algorithms")
local arguments = require("generator.families.arguments")
local formula = require("generator.formula")
local lists = require("generator.lists")
local operands = require("generator.variants.plan_operands")
local passing = require("generator.families.passing")
local sandbox = require("generator.families.sandbox")
local sizes = require("generator.families.sizes")
local value_types = require("generator.value_types")

-- As in runtime/base/pack.h.
local SLOT_BYTES, MOST_SLOTS = 8, 128

--- A struct pack_field.
---@alias ParameterField table<string, string|integer>

--- What the compiler is to find in the kernel's signature.
---@class KernelParameter
---@field form "number"|"pointer"|"struct"
---@field name string
---@field bytes integer
---@field alignment integer
---@field is_floating? boolean of a number
---@field points_to? string a type; none if any will do

---@class ParameterList
---@field parameters KernelParameter[]
---@field fields ParameterField[]
---@field values any[] of the fields

--- A parameter or a member of one, with the numbers and pointers in it.
---@class Laid: KernelParameter
---@field leaves {name: string, value: any, offset: integer, type: ScalarType}[]

---@alias Scope {variant: Variant, with: table<string, any>}

local kernel_parameters = {}

---@param form "number"|"pointer"
---@param name string
---@param value any
---@param scalar ScalarType
---@return Laid
local function lone(form, name, value, scalar)
    local leaves = { { name = name, value = value, offset = 0, type = scalar } }
    local is_floating = form == "number" and not scalar.most or nil
    return {
        form = form,
        name = name,
        bytes = scalar.bytes,
        alignment = scalar.bytes,
        is_floating = is_floating,
        leaves = leaves,
    }
end

---@param entry Entry
---@param name string
---@param address any
---@param points_to? string
---@return Laid
local function pointer(entry, name, address, points_to)
    if entry.type then
        error(("%s is a pointer, so `takes` cannot give it a `type`"):format(name), 0)
    end
    return lists.merge(lone("pointer", name, address, { bytes = 8 }), { points_to = points_to })
end

---@param type_name string
---@param element Element
---@return ScalarType
local function scalar_type(type_name, element)
    return passing.TYPES[type_name == "real" and element.real or type_name]
        or error(("`takes` cannot pass a number of the type %s"):format(type_name), 0)
end

--- One that is known before any call.
---@param name string
---@param value number
---@param type_name string
---@param element Element
---@return Laid
local function constant(name, value, type_name, element)
    local scalar, whole = scalar_type(type_name, element), math.tointeger(value)
    if not scalar.most then
        return lone("number", name, sizes.bits(assert(value_types(type_name, element)), value), scalar)
    elseif not whole or whole < scalar.least or whole > scalar.most then
        error(("%s in `takes` is %s, which does not fit the type %s"):format(name, value, type_name), 0)
    end
    return lone("number", name, whole, scalar)
end

--- The type of the family's floating-point number, if the value is just that.
---@param value any
---@param variant Variant
---@return ScalarType?
local function floating_type(value, variant)
    local steps = formula.of(value)
    local argument = #steps == 1 and steps[1].operation == "argument" and variant.family.arguments[steps[1].value + 1]
    local scalar = argument and argument.value and scalar_type(argument.type, variant.element) or nil
    return scalar and not scalar.most and scalar or nil
end

--- One that comes with a call. It is passed with the bits that it has.
---@param entry Entry
---@param name string
---@param value any
---@param usual string its type if it is whole, and the entry names none
---@param variant Variant
---@return Laid
local function unknown(entry, name, value, usual, variant)
    local floating = floating_type(value, variant)
    local scalar = not entry.type and floating or scalar_type(entry.type or usual, variant.element)
    if floating and scalar ~= floating or not floating and not scalar.most then
        local what = floating and ("a floating-point number of %d bytes"):format(floating.bytes) or "a whole number"
        error(("%s is %s, which `takes` cannot turn into the type %s"):format(name, what, entry.type), 0)
    end
    return lone("number", name, value, scalar)
end

--- `usual` is the type of a whole number whose entry names none.
---@param entry Entry
---@param name string
---@param value any
---@param usual string
---@param variant Variant
---@return Laid
local function lay_value(entry, name, value, usual, variant)
    local array = operands.meaning(value)
    if array and array.indirect ~= 0 then
        error(("%s may be an array of pointers, so `takes` must have it by its name"):format(name), 0)
    elseif array then
        return pointer(entry, name, array.address, array.type)
    elseif type(value) == "boolean" then
        return constant(name, value and 1 or 0, entry.type or "bool", variant.element)
    elseif type(value) == "number" then
        return constant(name, value, entry.type or math.type(value) == "float" and "real" or usual, variant.element)
    end
    return unknown(entry, name, value, usual, variant)
end

---@param entry Entry
---@param name string
---@param scope Scope
---@return Laid
local function lay_named(entry, name, scope)
    local list = arguments.given(scope.variant.family.arguments)
    passing.check_name(name, lists.extend(lists.pluck(list, "name"), lists.keys(scope.with)))
    local argument = lists.find(list, "name", name)
    if name == "NULL" then
        return pointer(entry, name, 0)
    elseif not argument then
        return lay_value(entry, name:sub(1, 23), scope.with[name], "index", scope.variant)
    end
    local value, shown = formula.argument(assert(arguments.position(list, name))), argument.public_name or name
    if argument.direction then
        return pointer(entry, shown, value, not argument.indirect and argument.type or nil)
    end
    return unknown(entry, shown, value, argument.type or "index", scope.variant)
end

---@param bytes integer
---@param alignment integer
---@return integer
local function aligned(bytes, alignment)
    return bytes + -bytes % alignment
end

--- `place` is 2 for the second parameter, and 2.1 for its first member.
---@param entry Entry
---@param place string
---@param scope Scope
---@return Laid
local function lay(entry, place, scope)
    local variant, value, name = scope.variant, entry.value, ("parameter " .. place):sub(1, 23)
    if type(value) == "string" then
        return lay_named(entry, value, scope)
    elseif type(value) == "function" then
        local p, size =
            sandbox.view(variant.parameters, "parameter"), arguments.unknown_sizes(variant.family.arguments, true)
        value = value(p, size, algorithms.facts(variant.element, variant.target))
    end
    if not entry.members then
        return lay_value(entry, name, value, "int", variant)
    end
    local whole = { form = "struct", name = name, bytes = 0, alignment = entry.alignment or 1, leaves = {} }
    for i, member in ipairs(entry.members) do
        local part = lay(member, place .. "." .. i, scope)
        local start = aligned(whole.bytes, part.alignment)
        for _, leaf in ipairs(part.leaves) do
            table.insert(whole.leaves, lists.merge(leaf, { offset = start + leaf.offset }))
        end
        whole.bytes, whole.alignment = start + part.bytes, math.max(whole.alignment, part.alignment)
    end
    whole.bytes = aligned(whole.bytes, whole.alignment)
    return whole
end

--- Raises the cause of any mistake.
---@param entries Entry[]
---@param variant Variant
---@param with table<string, any> of the launch
---@return ParameterList
function kernel_parameters.lay_out(entries, variant, with)
    local list, slots = { parameters = {}, fields = {}, values = {} }, 0
    for position, entry in ipairs(entries) do
        local parameter = lay(entry, tostring(position), { variant = variant, with = with })
        for _, leaf in ipairs(parameter.leaves) do
            -- Every whole number of a call fits an index.
            local limits = leaf.type ~= passing.TYPES.index and leaf.type or {}
            table.insert(list.values, leaf.value)
            table.insert(list.fields, {
                name = leaf.name,
                least = limits.least or 0,
                most = limits.most or 0,
                offset = leaf.offset,
                bytes = leaf.type.bytes,
                parameter_bytes = parameter.bytes,
                parameter_alignment = parameter.alignment,
            })
        end
        list.parameters[position], parameter.leaves = parameter, nil
        slots = slots + aligned(parameter.bytes, SLOT_BYTES) // SLOT_BYTES
    end
    if slots > MOST_SLOTS then
        error(("`takes` comes to %d bytes; the most is %d"):format(slots * SLOT_BYTES, MOST_SLOTS * SLOT_BYTES), 0)
    end
    return list
end

return kernel_parameters
