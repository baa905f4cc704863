-- C++ that follows a `source`, and checks that a kernel takes what its family declares.

local arguments = require("generator.families.arguments")
local lists = require("generator.lists")
local value_types = require("generator.value_types")

--- As templates/prelude/vendor.h works it out from a parameter's type.
---@param argument Argument
---@param element Element
---@return integer kind
---@return string description
local function kind_of(argument, element)
    local held = assert(value_types(argument.type == "counters" and "int" or argument.type or "index", element))
    local what = ("%d-byte %s"):format(held.bytes, held.is_floating and "floating-point number" or "integer")
    local kind = 4 * held.bytes + (held.is_floating and 2 or 0) + (argument.direction and 1 or 0)
    return kind, (argument.direction and "a pointer to %ss" or "a %s"):format(what)
end

--- An array of pointers or of bytes may point to anything.
---@param variant Variant
---@param kernel PlanKernel
---@param number integer
---@return string[] lines
return function(variant, kernel, number)
    local name, taken = variant.algorithm.kernels[kernel.name], arguments.given(variant.family.arguments)
    local lines = {
        ("void *hone_instance%d = (void *)%s;"):format(number, name),
        ("typedef hone_parameters<decltype(&%s)> hone_taken%d;"):format(name, number),
    }
    for position, argument in ipairs(lists.extend(taken, kernel.takes)) do
        if not argument.indirect and argument.type ~= "bytes" then
            local kind, description = kind_of(argument, variant.element)
            local check = 'static_assert(hone_taken%d::hone_is(%d, %d), "the family declares argument %d, %s, as %s");'
            table.insert(lines, check:format(number, position, kind, position, argument.name, description))
        end
    end
    local check = 'static_assert(hone_taken%d::hone_count == %d, "the family declares %d arguments");'
    return lists.extend(lines, { check:format(number, #taken, #taken) })
end
