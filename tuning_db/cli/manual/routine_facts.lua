-- What the reference says of a routine, from its family's declaration.

local arguments = require("generator.families.arguments")
local choices = require("generator.families.choices")
local functions = require("generator.families.functions")
local interface = require("generator.interface")
local lists = require("generator.lists")
local options = require("tuning_db.cli.common.options")
local settings = require("generator.settings")
local wrapped = require("tuning_db.cli.manual.wrapped")

local COLUMNS, INDENT = 110, "    "

---@class RoutineFacts
---@field name string
---@field family Family
---@field paragraphs string[] of its `doc`
---@field functions string[] in the plain form, or all if they are written by hand
---@field prototypes string[] of its first function, in each form
---@field options {spellings: string[], values: string, default: string}[]
---@field algorithms {name: string, parameters: {name: string, values: string}[]}[]
---@field baseline string

---@class RoutineSection
---@field title string
---@field paragraphs string[]
---@field routines RoutineFacts[]

local routine_facts = {}

---@param text? string
---@return string[]
local function paragraphs_of(text)
    local paragraphs = {}
    for paragraph in ((text or "") .. "\n\n"):gmatch("(%S.-)\n%s*\n") do
        table.insert(paragraphs, paragraph)
    end
    return paragraphs
end

---@param family Family
---@return string[]
local function function_names(family)
    local names = lists.map(family.stems, function(stem)
        return "hone_" .. stem.name
    end)
    local header = family.declarations and family.sources.origin.read(family.declarations) or ""
    for name in header:gmatch("\nhone_status (hone_[%w_]+)%(") do
        table.insert(names, name)
    end
    return names
end

---@param family Family
---@param public PublicFunction
---@return string
local function prototype(family, public)
    local taken = lists.pluck(interface.parameters(family, public), "declaration")
    table.insert(taken, 1, ("hone_status %s(hone_handle handle"):format(public.name))
    taken[#taken + 1] = public.form == "workspace" and "size_t *bytes" or nil
    for position, declaration in ipairs(taken) do
        taken[position] = declaration .. (position < #taken and "," or ");")
    end
    return table.concat(wrapped(taken, COLUMNS - #INDENT), "\n" .. INDENT)
end

---@param limits {least: integer, most: integer, multiple: integer}
---@return string
local function range_of(limits)
    return ("from %d"):format(limits.least)
        .. (limits.most < math.maxinteger and (" to %d"):format(limits.most) or "")
        .. (limits.multiple > 1 and (", a multiple of %d"):format(limits.multiple) or "")
end

---@param argument Argument a size or a choice
---@return {spellings: string[], values: string, default: string}
local function option_of(argument)
    local choice, default = argument.choice, argument.default
    local values = choice and choices.expected(choice) or range_of(argument.limits)
    local words = lists.words((values:gsub(" or ", " "):gsub(",", "")))
    return {
        spellings = lists.map(lists.unique({ argument.name, argument.public_name }), options.spelling),
        values = values,
        default = default and (choice and words[default + 1] or tostring(default)) or "",
    }
end

---@param algorithm Algorithm
---@return {name: string, parameters: {name: string, values: string}[]}
local function algorithm_of(algorithm)
    local parameters = lists.map(algorithm.parameters, function(parameter)
        return { name = parameter.name, values = table.concat(lists.map(parameter.values, settings.shown), ", ") }
    end)
    return { name = algorithm.name, parameters = parameters }
end

---@param family Family
---@return RoutineFacts
function routine_facts.of(family)
    return {
        name = family.routine,
        family = family,
        paragraphs = paragraphs_of(family.doc),
        functions = function_names(family),
        prototypes = lists.map(functions.of(family), function(public)
            return public.stem == family.stems[1] and prototype(family, public) or nil
        end),
        options = lists.map(arguments.of_shape(family.arguments), option_of),
        algorithms = lists.map(family.algorithms, algorithm_of),
        baseline = lists.assignments(family.baseline),
    }
end

--- As hone.h groups them, but with those that have no `section` last. A section's first sentence is its title.
---@param families Family[]
---@return RoutineSection[]
function routine_facts.sections(families)
    local by_text, others = {}, { title = "Other routines", paragraphs = {}, routines = {} }
    for _, family in ipairs(families) do
        local text = family.section
        if text and not by_text[text] then
            local title, rest = text:match("^(.-)%.%s(.*)")
            by_text[text] = { title = title or text:gsub("%.$", ""), paragraphs = paragraphs_of(rest), routines = {} }
        end
        table.insert((by_text[text] or others).routines, routine_facts.of(family))
    end
    return lists.extend(lists.values(by_text), { others.routines[1] and others })
end

return routine_facts
