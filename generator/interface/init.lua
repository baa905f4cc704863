-- The C functions through which a program calls a family: their declarations, and their few lines each.

local arguments = require("generator.families.arguments")
local elements = require("generator.elements")
local functions = require("generator.families.functions")
local lists = require("generator.lists")
local value_types = require("generator.value_types")

local COLUMNS = 110

local STORES = {
    pointer = "    hone_slots[PLACE].pointer = (void *)NAME;",
    floating = "    hone_slots[PLACE].scalar = 0;\n    __builtin_memcpy(&hone_slots[PLACE], &NAME, sizeof NAME);",
    whole = "    hone_slots[PLACE].scalar = NAME;",
}

---@class CParameter
---@field argument Argument
---@field position integer among the family's arguments, from 0
---@field name string
---@field type string of a value, or of what a pointer points to
---@field declaration string

local interface = {}

--- A size is wide whatever the kernel takes, so that one beyond an int is refused, not cut short.
---@param family Family
---@param public PublicFunction
---@param argument Argument
---@return string type
---@return string form of a declaration, from that and the name
local function spelling_of(family, public, argument)
    local is_real = argument.real_if and argument.real_if == public.stem.sets
    local held = value_types(is_real and "real" or argument.type, elements[public.stem.type])
    if not argument.direction then
        return argument.choice and argument.choice.type or argument.value and assert(held).in_header or "int64_t",
            "%s %s"
    end
    local has_pointers = argument.indirect and public.form == "batched"
    -- rocSOLVER's arrays of pointers never point to constants, and C would not convert a caller's.
    local is_constant = argument.direction == "in" and not (has_pointers and family.convention == "lapack")
    return held and held.in_header or "void",
        (is_constant and "const " or "") .. (has_pointers and "%s *const %s[]" or "%s *%s")
end

--- After the handle. A query of the workspace takes the sizes and the choices.
---@param family Family
---@param public PublicFunction
---@return CParameter[]
function interface.parameters(family, public)
    local parameters = {}
    for position, argument in ipairs(family.arguments) do
        if
            public.form == "workspace" and (argument.limits or argument.choice) or (argument.forms or {})[public.form]
        then
            local name, c_type, form = argument.public_name or argument.name, spelling_of(family, public, argument)
            table.insert(parameters, {
                argument = argument,
                position = position - 1,
                name = name,
                type = c_type,
                declaration = form:format(c_type, name),
            })
        end
    end
    return parameters
end

--- The arguments that a function sets to 1 by being that function.
---@param family Family
---@param public PublicFunction
---@return integer[] positions from 0
function interface.presets(family, public)
    local names = public.form == "batched" and lists.unique(lists.pluck(family.arguments, "indirect")) or {}
    names[#names + 1] = public.form == "plain" and family.forms[2] and family.batch or nil
    names[#names + 1] = public.stem.sets
    return lists.map(names, function(name)
        return arguments.position(family.arguments, name) - 1
    end)
end

--- Breaks lines between the words.
---@param first string what the first line starts with
---@param indent string and the others
---@param words string[]
---@return string
local function wrapped(first, indent, words)
    local lines = { first .. words[1] }
    for i = 2, #words do
        if #lines[#lines] + 1 + #words[i] > COLUMNS then
            table.insert(lines, indent .. words[i])
        else
            lines[#lines] = lines[#lines] .. " " .. words[i]
        end
    end
    return table.concat(lines, "\n")
end

--- Paragraphs have blank lines between them.
---@param text string
---@return string
local function comment(text)
    local paragraphs, closed = {}, text:gsub("%*/", "* /"):gsub("/%*", "/ *"):gsub("[%s\\]*$", " */\n\n", 1)
    for paragraph in closed:gmatch("(%S.-)\n%s*\n") do
        paragraphs[#paragraphs + 1] = wrapped(paragraphs[1] and " * " or "/* ", " * ", lists.words(paragraph))
    end
    return table.concat(paragraphs, "\n *\n")
end

---@param family Family
---@param public PublicFunction
---@param ending string
---@return string
local function head(family, public, ending)
    local taken =
        lists.extend({ "hone_handle handle" }, lists.pluck(interface.parameters(family, public), "declaration"))
    taken[#taken + 1] = public.form == "workspace" and "size_t *bytes" or nil
    for i, declaration in ipairs(taken) do
        taken[i] = declaration .. (i < #taken and "," or ")" .. ending)
    end
    local start = ("hone_status %s("):format(public.name)
    return wrapped(start, (" "):rep(#start), taken)
end

--- A family's part of a header.
---@param family Family
---@param is_declared? fun(name: string): boolean whether hone.h has a function of that name, with other arguments
---@return string
function interface.declarations(family, is_declared)
    local parts, form = {}, nil
    for _, choice in ipairs(lists.pluck(family.arguments, "choice")) do
        local names = table.concat(lists.pluck(choice.options, "name"), ", ")
        parts[#parts + 1] = choice.is_own and ("typedef enum %s { %s } %s;\n"):format(choice.type, names, choice.type)
            or nil
    end
    parts[#parts + 1] = family.doc and family.doc:find("%S") and comment(family.doc) or nil
    for _, public in ipairs(functions.of(family)) do
        parts[#parts + 1] = form and public.form ~= form and "" or nil
        if public.form ~= form and public.form == "workspace" then
            table.insert(parts, "/* The workspace that such a call needs on this handle, in any form. */")
        end
        local name, ending = public.name, ";"
        if is_declared and is_declared(name) then
            local unprefixed = name:sub(#"hone_" + 1)
            table.insert(parts, ("#define %s hone_own_%s /* in place of hone's */"):format(name, unprefixed))
            ending = (' __asm__("%s");'):format(name)
        end
        parts[#parts + 1], form = head(family, public, ending), public.form
    end
    return table.concat(parts, "\n")
end

--- Those of several families, section by section. Handwritten ones stand once, however many families share them.
---@param families Family[] in order
---@param is_declared? fun(name: string): boolean
---@return string
function interface.sections(families, is_declared)
    local by_section, parts = {}, {}
    for _, family in ipairs(families) do
        local text = family.declarations and family.sources.origin.read(family.declarations):gsub("%s+$", "")
        local heading = family.section and comment(family.section) or ""
        text = text or interface.declarations(family, is_declared)
        by_section[heading] = lists.extend(by_section[heading] or {}, { text })
    end
    for _, heading in ipairs(lists.keys(by_section)) do
        lists.extend(lists.extend(parts, { heading ~= "" and heading or nil }), lists.unique(by_section[heading]))
    end
    return table.concat(parts, "\n\n")
end

--- Each function puts its parameters into an array of eight bytes each, and hands that on.
---@param family Family
---@param slots string declares that array, `hone_slots`
---@param handing_on fun(public: PublicFunction): string an expression
---@param are_weak? boolean a program's own function of the same name may take the place of each
---@return string
function interface.definitions(family, slots, handing_on, are_weak)
    local lines = {}
    for _, public in ipairs(functions.of(family)) do
        local statements = {}
        for position = 1, #arguments.given(family.arguments) do
            statements[position] = ("    hone_slots[%d].scalar = 0;"):format(position - 1)
        end
        for _, position in ipairs(interface.presets(family, public)) do
            statements[position + 1] = ("    hone_slots[%d].scalar = 1;"):format(position)
        end
        for _, parameter in ipairs(interface.parameters(family, public)) do
            local is_floating = parameter.type == "float" or parameter.type == "double"
            local form = STORES[parameter.argument.direction and "pointer" or is_floating and "floating" or "whole"]
            statements[parameter.position + 1] = form:gsub("%u+", { PLACE = parameter.position, NAME = parameter.name })
        end
        lists.extend(lines, { "", are_weak and "__attribute__((weak))" or nil })
        lists.extend(lines, { head(family, public, " {"), "    " .. slots .. ";", table.concat(statements, "\n") })
        lists.extend(lines, { ("    return %s;"):format(handing_on(public)), "}" })
    end
    return table.concat(lines, "\n")
end

return interface
