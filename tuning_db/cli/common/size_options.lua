-- The options that the families' declarations give a command: one for each size and each choice.

local choices = require("generator.families.choices")
local families = require("tuning_db.families")
local lists = require("generator.lists")
local values = require("tuning_db.cli.common.option_values")

---@param argument Argument
---@return Option
local function option_for(argument)
    local choice = argument.choice
    return {
        size = argument.name,
        value = "VALUE",
        help = "",
        parse = choice and values.options_of(choice) or values.sizes,
        expected = choice and choices.expected(choice) or values.EXPECTED_SIZES,
    }
end

--- Where families differ in what a name means, a routine that is named decides.
---@param routines string[]
---@param with_leading? boolean leading dimensions and increments too
---@return table<string, Option>
return function(routines, with_leading)
    local known = {}
    local ordered = lists.sort_by(lists.extend({}, families), function(family)
        return lists.has(routines, family.routine) and 1 or 0
    end)
    for _, family in ipairs(ordered) do
        for _, argument in ipairs(family.arguments) do
            local is_leading = with_leading and lists.find(family.arguments, "leading", argument.name)
            if argument.limits or argument.choice or is_leading then
                known[argument.name] = option_for(argument)
                known[argument.public_name or argument.name] = known[argument.name]
            end
        end
    end
    return known
end
