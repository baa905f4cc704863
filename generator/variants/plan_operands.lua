-- The arrays that a plan passes on: to its kernels, and to the families that it calls. A family's code holds them only
-- by empty handles, so that no plan can compute with an address.

local arguments = require("generator.families.arguments")
local formula = require("generator.formula")
local lists = require("generator.lists")
local names = require("generator.names")
local sizes = require("generator.families.sizes")
local value_types = require("generator.value_types")

--- Each of its numbers is a whole number, or was computed from unknown sizes.
---@class PlanOperand
---@field type string
---@field address any
---@field leading any
---@field stride any where it is `indirect`, the elements from the start of each item
---@field indirect any
---@field presence? any of an optional one: 0 where it is NULL
---@field value_flag? any
---@field bits? any[]

local operands = {}

---@type table<table, PlanOperand>
local meanings = setmetatable({}, { __mode = "k" })

---@param meaning PlanOperand
---@return table handle
function operands.handle(meaning)
    local handle = setmetatable({}, { __name = "array" })
    meanings[handle] = meaning
    return handle
end

---@param handle any
---@return PlanOperand?
function operands.meaning(handle)
    return meanings[handle]
end

---@param list Argument[]
---@param extent? string|integer
---@param otherwise any
---@return any
local function scalar(list, extent, otherwise)
    return type(extent) == "string" and formula.argument(assert(arguments.position(list, extent)))
        or extent
        or otherwise
end

--- A handle for each of a family's operands, and its numbers for passing on.
---@param list Argument[]
---@return table<string, any>
function operands.of_call(list)
    local handles = {}
    for position, argument in ipairs(list) do
        local leading = argument.direction and scalar(list, argument.leading, scalar(list, argument.rows, 1))
        handles[argument.name] = argument.value and formula.argument(position)
            or leading
                and operands.handle({
                    type = argument.type,
                    address = formula.argument(position),
                    leading = leading,
                    stride = scalar(
                        list,
                        argument.stride,
                        argument.count and leading * scalar(list, argument.columns, 1) or 0
                    ),
                    indirect = scalar(list, argument.indirect, 0),
                    presence = scalar(list, argument.presence),
                    value_flag = scalar(list, argument.value_flag, 0),
                    bits = lists.map(argument.bits or {}, function(name)
                        return scalar(list, name)
                    end),
                })
    end
    return handles
end

--- Of an operand that lies in one piece.
---@param list Argument[]
---@param operand Argument
---@param element Element
---@return any address
---@return any bytes
function operands.range(list, operand, element)
    local elements = scalar(list, operand.rows, 1) * scalar(list, operand.columns, 1) * scalar(list, operand.count, 1)
    return scalar(list, operand.name), elements * assert(value_types(operand.type, element)).bytes
end

--- The same items from an entry on.
---@param handle any
---@param element Element
---@param row any
---@param column any
---@return table handle
function operands.part(handle, element, row, column)
    local whole = meanings[handle] or error("expected an array, such as plan.arguments.a", 0)
    local held = value_types(whole.type, element) or { bytes = 1 }
    local offset = row + column * whole.leading
    -- A part of NULL is NULL.
    offset = whole.presence and whole.presence * offset or offset
    return operands.handle(lists.merge(whole, {
        address = whole.address + (1 - whole.indirect) * offset * held.bytes,
        stride = whole.stride + whole.indirect * offset,
    }))
end

--- A workspace that is behind pointers in those calls in which `model` is.
---@param model any
---@param workspace any
---@param pointers any a workspace, which in such a call has the address of each of the other's items
---@return table handle
function operands.in_form_of(model, workspace, pointers)
    local form, items, addresses = meanings[model], meanings[workspace], meanings[pointers]
    if not (form and items and addresses and items.indirect == 0 and addresses.type == "index") then
        error("expected an array, a workspace, and a workspace of the type index", 0)
    end
    return operands.handle(lists.merge(items, {
        address = formula.functions.choose(form.indirect, addresses.address, items.address),
        stride = (1 - form.indirect) * items.stride,
        indirect = form.indirect,
    }))
end

--- What a callee's operand, and the scalars that belong to it, are set to.
---@param taken Argument
---@param given any
---@param element Element
---@return table<string, any> by the callee's names
local function bind_operand(taken, given, element)
    local meaning, bound = meanings[given], {}
    if given == nil and taken.presence then
        return { [taken.name] = 0, [taken.presence] = 0 }
    elseif type(given) == "number" and taken.bits then
        meaning = { type = taken.type, address = 0, leading = 1, stride = 0, indirect = 0, value_flag = 1 }
        meaning.bits = { sizes.bits(assert(value_types(taken.type, element)), given) }
    elseif not meaning or meaning.type ~= taken.type then
        error(("`%s` must be an array of the type %s"):format(taken.name, taken.type), 0)
    elseif not taken.indirect and meaning.indirect ~= 0 then
        error(("`%s` cannot be an array of pointers"):format(taken.name), 0)
    elseif not taken.bits and (meaning.value_flag or 0) ~= 0 then
        error(("`%s` cannot be passed by value"):format(taken.name), 0)
    end
    bound[taken.name] = meaning.address
    if taken.presence then
        bound[taken.presence] = meaning.presence or 1
    end
    for _, key in ipairs({ "leading", "stride", "indirect", "value_flag" }) do
        bound[taken[key] or taken.name] = taken[key] and (meaning[key] or 0) or meaning.address
    end
    for word, name in ipairs(taken.bits or {}) do
        bound[name] = meaning.bits and meaning.bits[word] or 0
    end
    return bound
end

--- The formulas of all that a callee's kernels take.
---@param callee Family
---@param given table<string, any> by its names; an array brings its own leading dimension and stride
---@param element Element
---@return Formula[]
function operands.bind(callee, given, element)
    local taken, formulas = arguments.given(callee.arguments), {}
    for name in pairs(given) do
        if not lists.find(taken, "name", name) then
            local advice = names.advice(tostring(name), lists.pluck(taken, "name"))
            error(("%s has no argument '%s'; %s"):format(callee.routine, name, advice), 0)
        end
    end
    for _, argument in ipairs(taken) do
        for name, value in pairs(argument.direction and bind_operand(argument, given[argument.name], element) or {}) do
            local steps = formula.of(value)
            if formulas[name] and formula.key(formulas[name]) ~= formula.key(steps) then
                error(("the arrays that share %s's `%s` need the same value for it"):format(callee.routine, name), 0)
            end
            formulas[name] = steps
        end
    end
    return lists.map(taken, function(argument)
        local value = not argument.direction and given[argument.name]
        local owner = lists.find(taken, "leading", argument.name) or lists.find(taken, "stride", argument.name)
        if not (value or formulas[argument.name] or not argument.forms or owner and owner.presence) then
            error(("the call of %s lacks `%s`"):format(callee.routine, argument.name), 0)
        elseif argument.value and type(value) == "number" then
            value = sizes.bits(assert(value_types(argument.type, element)), value)
        end
        return value and formula.of(value) or formulas[argument.name] or formula.of(0)
    end)
end

return operands
