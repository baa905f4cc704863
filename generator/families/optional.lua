-- Arrays that may be NULL. Each has a hidden choice that says whether it is there, so that shapes, rules and the gate
-- tell the two cases apart as they do for any choice.

local choices = require("generator.families.choices")
local lists = require("generator.lists")

local LONGEST_NAME = 23

local optional = {}

---@param list Argument[]
---@param operand Argument
---@param declared Declared
local function add_choice(list, operand, declared)
    local name = "has_" .. operand.name
    if operand.by_pointer_mode or operand.is_cleared or operand.is_required then
        local objection = "%s cannot be optional and also a status, `is_cleared`, `is_required` or `by_pointer_mode`"
        declared:fail("is_optional", objection, operand.name)
    elseif lists.find(list, "name", name) or #name > LONGEST_NAME then
        declared:fail(
            "is_optional",
            "an optional array implies the choice %s, but that name is taken or too long",
            name
        )
    end
    operand.presence = name
    table.insert(list, { name = name, choice = choices.KNOWN.flag, default = 1 })
    local outputs = lists.filter(list, function(argument)
        return argument.direction and argument.direction ~= "in" and not argument.presence
    end)
    if operand.direction ~= "in" and not outputs[1] then
        declared:fail(
            "is_optional",
            "%s is the last output that a call must have, so it cannot be optional",
            operand.name
        )
    end
end

---@param list Argument[]
---@param sources table<Argument, Declared>
function optional.add_choices(list, sources)
    for _, argument in ipairs(lists.extend({}, list)) do
        if argument.direction and sources[argument]:get("is_optional", "boolean?") then
            add_choice(list, argument, sources[argument])
        end
    end
end

--- nil if there are none.
---@param list Argument[]
---@return Argument[]?
function optional.without_choices(list)
    local others = lists.filter(list, function(argument)
        return not lists.find(list, "presence", argument.name)
    end)
    return #others < #list and others or nil
end

return optional
