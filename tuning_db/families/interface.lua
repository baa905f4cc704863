-- The C functions through which a program calls a user's family.

local Process = require("tuning_db.support.process")
local elements = require("generator.elements")
local errors = require("tuning_db.support.errors")
local files = require("tuning_db.support.files")
local lists = require("generator.lists")
local native = require("native")
local template = require("generator.template")
local value_types = require("generator.value_types")

local WORDS_PER_LINE = 8

local interface = {}

--- A size is as the kernel takes it.
---@param family Family
---@param element Element
---@return {name: string, type: string, is_array: boolean, is_size: boolean, declaration: string}[]
function interface.parameters(family, element)
    return lists.map(family.arguments, function(argument)
        local held, is_array = value_types(argument.type, element), argument.direction ~= nil
        local form = argument.direction == "in" and "const %s *%s" or is_array and "%s *%s" or "%s %s"
        return held
            and {
                name = argument.name,
                type = held.in_header,
                is_array = is_array,
                is_size = not is_array and not argument.value,
                declaration = form:format(held.in_header, argument.name),
            }
    end)
end

---@param name string
---@param family Family
---@param more table values for the text
---@return string
local function expand(name, family, more)
    local functions = lists.map(family.types, function(type_name)
        local parameters, called =
            interface.parameters(family, elements[type_name]), "hone_" .. type_name .. family.routine
        -- So that a size beyond an int is refused, not cut short.
        local declarations = lists.map(parameters, function(parameter)
            return parameter.is_size and "int64_t " .. parameter.name or parameter.declaration
        end)
        return {
            name = called,
            type = type_name,
            parameters = parameters,
            signature = ("%016x"):format(assert(family.own).describe(elements[type_name]).signature),
            head = ("hone_status %s(hone_handle handle, %s)"):format(called, table.concat(declarations, ", ")),
        }
    end)
    local values = lists.merge(more, { routine = family.routine, functions = functions })
    local text = template.compile(name, native.embedded("tuning_db/families/text/" .. name))(values)
    return (text:gsub("#line [^\n]*\n", ""))
end

---@param family Family
---@return string
function interface.header(family)
    return expand("family.h.in", family, {})
end

---@param family Family
---@param header string its name
---@param pack? string for a library that does not have the family's kernels itself
---@return string
function interface.source(family, header, pack)
    local lines = pack and {}
    for start = 1, pack and #pack or 0, 8 * WORDS_PER_LINE do
        local piece = assert(pack):sub(start, start + 8 * WORDS_PER_LINE - 1) .. ("\0"):rep(8 * WORDS_PER_LINE)
        table.insert(assert(lines), ("0x%x,"):rep(WORDS_PER_LINE):format(("<i8"):rep(WORDS_PER_LINE):unpack(piece)))
    end
    return expand("family.c.in", family, { header = header, pack_lines = lines })
end

--- The functions as an object file, to be linked into the library.
---@param compiler string
---@param family Family
---@return string
function interface.object(compiler, family)
    local scratch <close> = files.scratch()
    scratch:write("hone.h", native.embedded("runtime/include/hone.h"))
    scratch:write("functions.h", interface.header(family))
    scratch:write("functions.c", interface.source(family, "functions.h"))
    local compiled, output =
        Process.run({ "env", "-C", scratch.path, compiler, "-c", "-O2", "-fPIC", "-isystem.", "functions.c" })
    errors.check(compiled, ("the functions of %s do not compile:\n%s"):format(family.routine, output))
    return files.read(scratch.path .. "/functions.o")
end

return interface
