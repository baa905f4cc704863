-- The arguments that pick one of a few options. A kernel, a shape and a trace have the option's position, from 0.

local lists = require("generator.lists")

---@class ChoiceOption
---@field name string in C
---@field value integer that a caller passes
---@field words string[] that people and logs have for it, in small letters

---@class Choice
---@field type string in C
---@field options ChoiceOption[]
---@field is_own? boolean the family's header must declare it

---@param name string
---@param value integer
---@param words string
---@return ChoiceOption
local function option(name, value, words)
    return { name = name, value = value, words = lists.words(words) }
end

local choices = {}

--- The values are rocBLAS's, and the positions cuBLAS's.
---@type table<string, Choice>
choices.KNOWN = {
    fill = {
        type = "hone_fill",
        options = { option("HONE_LOWER", 122, "l lower"), option("HONE_UPPER", 121, "u upper") },
    },
    operation = {
        type = "hone_operation",
        options = {
            option("HONE_NO_TRANSPOSE", 111, "n none"),
            option("HONE_TRANSPOSE", 112, "t transpose"),
            option("HONE_CONJUGATE_TRANSPOSE", 113, "c conjugate"),
        },
    },
    diagonal = {
        type = "hone_diagonal",
        options = { option("HONE_NON_UNIT", 131, "n nonunit"), option("HONE_UNIT", 132, "u unit") },
    },
    side = {
        type = "hone_side",
        options = { option("HONE_LEFT", 141, "l left"), option("HONE_RIGHT", 142, "r right") },
    },
    flag = { type = "int", options = { option("0", 0, "false no"), option("1", 1, "true yes") } },
}

--- One of KNOWN by its name, or a family's own from a list of words.
---@param declared Declared of the argument
---@param routine string
---@return Choice
function choices.read(declared, routine)
    if type(declared:get("choice", "string|list")) == "string" then
        return choices.KNOWN[declared:choice("choice", lists.keys(choices.KNOWN))]
    end
    local options = declared:list("choice", function(list, position)
        local word = list:get(position, "name")
        return option(("hone_%s_%s"):format(routine, word):upper(), position - 1, word:lower())
    end)
    if #options < 2 or #lists.unique(lists.pluck(options, "name")) < #options or #options[1].name > 47 then
        declared:fail("choice", "expected at least two different options, with short names")
    end
    return { type = ("hone_%s_%s"):format(routine, declared.fields.name), options = options, is_own = true }
end

--- The position of the option that a word, or a position, stands for.
---@param choice Choice
---@param text string
---@return integer?
function choices.position(choice, text)
    for position, known in ipairs(choice.options) do
        if text == tostring(position - 1) or lists.has(known.words, text:lower()) then
            return position - 1
        end
    end
end

--- As in "0 or 1".
---@param choice Choice
---@return string
function choices.positions(choice)
    return #choice.options == 2 and "0 or 1" or "0 to " .. #choice.options - 1
end

--- As in "L or U".
---@param choice Choice
---@return string
function choices.expected(choice)
    local words = lists.map(choice.options, function(known)
        return choice.type == "int" and known.name or #known.words[1] == 1 and known.words[1]:upper() or known.words[1]
    end)
    return table.concat(words, ", ", 1, #words - 1) .. " or " .. words[#words]
end

return choices
