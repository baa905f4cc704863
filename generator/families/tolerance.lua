-- Reads how closely the results of a family must agree, in one type.

local elements = require("generator.elements")
local value_types = require("generator.value_types")

-- By the bits of an output's fraction: about 100 roundings of a float, 500 of a double, and 2 of the 16-bit formats.
local USUAL_TOLERANCES = { [7] = 1.6e-2, [10] = 2e-3, [23] = 1e-5, [52] = 1e-13 }

--- That of the coarsest output.
---@param list Argument[]
---@param element Element
---@return number
local function usual_tolerance(list, element)
    local tolerance = 0.0
    for _, argument in ipairs(list) do
        local held = argument.direction and argument.direction ~= "in" and value_types(argument.type, element)
        if held and held.is_floating then
            tolerance = math.max(tolerance, USUAL_TOLERANCES[8 * held.alignment - 1 - held.exponent_bits])
        end
    end
    return tolerance
end

---@param declared Declared
---@param family Family
---@param type_name string
---@return number? tolerance none for results that are equal in every bit
return function(declared, family, type_name)
    if declared.fields.tolerance == nil then
        return (family.is_unordered or not family.judge) and usual_tolerance(family.arguments, elements[type_name])
            or nil
    end
    local is_by_type = type(declared:get("tolerance", "number|table")) == "table"
    local holder, key = is_by_type and declared:record("tolerance") or declared, is_by_type and type_name or "tolerance"
    local tolerance = 0.0 + holder:get(key, "number")
    if tolerance < 0 or tolerance >= 1 then
        holder:fail(key, "the tolerance is a share of the largest result: expected at least 0, and less than 1")
    elseif tolerance == 0 and family.is_unordered then
        holder:fail(key, "sums that are `unordered` differ from run to run, so their tolerance cannot be 0")
    end
    return tolerance
end
