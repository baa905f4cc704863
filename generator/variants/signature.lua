-- C++ that follows a `source`, and checks that a kernel takes what its family declares.

local arguments = require("generator.families.arguments")
local lists = require("generator.lists")
local plans = require("generator.variants.plans")
local value_types = require("generator.value_types")

local ANY_POINTER = 1

--- As templates/prelude/vendor.h works it out from a type.
---@param number {bytes: integer, is_floating?: boolean}
---@return integer kind
---@return string description
local function kind_of(number)
    local what = ("%d-byte %s"):format(number.bytes, number.is_floating and "floating-point number" or "integer")
    return 4 * number.bytes + (number.is_floating and 2 or 0), what
end

--- An array of pointers or of bytes may point to anything.
---@param type_name? string
---@param element Element
---@return integer kind
---@return string description
local function kind_of_pointer(type_name, element)
    local held = value_types(type_name == "counters" and "int" or type_name, element)
    if not held then
        return ANY_POINTER, "a pointer"
    end
    local kind, what = kind_of(held)
    return kind + ANY_POINTER, ("a pointer to %ss"):format(what)
end

--- Of a launch without `takes`.
---@param variant Variant
---@param kernel PlanKernel
---@return KernelParameter[]
local function usual_parameters(variant, kernel)
    return lists.map(lists.extend(arguments.given(variant.family.arguments), kernel.takes), function(argument)
        if argument.direction then
            local points_to = not argument.indirect and argument.type or nil
            return { form = "pointer", name = argument.name, points_to = points_to }
        end
        local held = assert(value_types(argument.type or "index", variant.element))
        return { form = "number", name = argument.name, bytes = held.bytes, is_floating = held.is_floating }
    end)
end

---@param parameter KernelParameter
---@param position integer
---@param element Element
---@return string condition a call of a member of hone_parameters
---@return string description
local function condition_of(parameter, position, element)
    local bytes, alignment = parameter.bytes, parameter.alignment
    if parameter.form == "struct" then
        local what = ("a struct of %d bytes with an alignment of %d"):format(bytes, alignment)
        return ("hone_is_struct(%d, %d, %d)"):format(position, bytes, alignment), what
    elseif parameter.form == "pointer" then
        local kind, what = kind_of_pointer(parameter.points_to, element)
        return ("hone_is(%d, %d)"):format(position, kind), what
    end
    local kind, what = kind_of(parameter)
    return ("hone_is(%d, %d)"):format(position, kind), (bytes == 8 and "an " or "a ") .. what
end

---@param parameters KernelParameter[]
---@param number integer of the kernel
---@param element Element
---@return string[] lines
local function launch_checks(parameters, number, element)
    local lines = {}
    for position, parameter in ipairs(parameters) do
        local condition, description = condition_of(parameter, position, element)
        local name = parameter.name:find(" ") and "" or (", %s,"):format(parameter.name)
        local check = 'static_assert(hone_taken%d::%s, "the family declares argument %d%s as %s");'
        lines[position] = check:format(number, condition, position, name, description)
    end
    local check = 'static_assert(hone_taken%d::hone_count == %d, "the family declares %d arguments");'
    return lists.extend(lines, { check:format(number, #parameters, #parameters) })
end

---@param variant Variant
---@return string[] lines
local function variable_checks(variant)
    return lists.map(variant.algorithm.passing and variant.algorithm.passing.constants or {}, function(constant)
        local kind, what = kind_of(assert(value_types(constant.array.type, variant.element)))
        local check = "static_assert(hone_stands_for(hone_variable<decltype(::%s)>::hone_kind, %d), "
            .. '"the family copies %s into %s, which must hold %ss and not be const");'
        return check:format(constant.symbol, kind + ANY_POINTER, constant.array.name, constant.symbol, what)
    end)
end

--- The lines of the first kernel check the variables too.
---@param variant Variant
---@param kernel PlanKernel
---@param number integer its position in the plan
---@return string[] lines
return function(variant, kernel, number)
    local name = variant.algorithm.kernels[kernel.name]
    local lines = {
        ("void *hone_instance%d = (void *)%s;"):format(number, name),
        ("typedef hone_parameters<decltype(&%s)> hone_taken%d;"):format(name, number),
    }
    for _, action in ipairs(plans.of(variant).actions) do
        if action.verb == "launch" and action.target == number - 1 then
            local parameters = action.parameters or usual_parameters(variant, kernel)
            lists.extend(lines, launch_checks(parameters, number, variant.element))
        end
    end
    return lists.unique(lists.extend(lines, number == 1 and variable_checks(variant) or {}))
end
