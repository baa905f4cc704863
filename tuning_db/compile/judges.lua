-- Compiles a family's reference or its judge into a shared object that a worker can call. The judges in hone's own
-- templates/ are a part of the program, and need none.

local Preprocessor = require("tuning_db.compile.preprocessor")
local Process = require("tuning_db.support.process")
local arguments = require("generator.families.arguments")
local cache = require("tuning_db.compile.cache")
local declarations = require("tuning_db.compile.declarations")
local errors = require("tuning_db.support.errors")
local files = require("tuning_db.support.files")
local lists = require("generator.lists")
local native = require("native")
local targets = require("generator.targets")
local template = require("generator.template")
local value_types = require("generator.value_types")

-- A function that does not take the family's arguments must not get by with a warning.
local FLAGS = "-std=gnu11 -O2 -fPIC -shared -ffp-contract=off -Wl,-Bsymbolic "
    .. "-Werror=implicit-function-declaration -Werror=incompatible-pointer-types -Werror=int-conversion"

local HEADERS = { ["hone.h"] = native.embedded("hone.h") }

-- What judge.h includes lies under these.
local JUDGE_INCLUDES = { "tuning_db/gate/judges", "tuning_db", "runtime" }

local judges = {}

---@param builder Builder
---@param includes string[]
---@return string[]
local function command_for(builder, includes)
    local command = lists.extend({ builder:compiler(targets.host).command[1] }, lists.words(FLAGS))
    for _, directory in ipairs(includes) do
        table.insert(command, "-I" .. directory)
    end
    return command
end

--- A reference takes what the kernels do, but for the hidden arguments.
---@param family Family
---@param element Element
---@return {name: string, slot: integer, type: string, is_array: boolean, declaration: string}[]
local function parameters_of(family, element)
    local parameters = {}
    for position, argument in ipairs(family.arguments) do
        local held, is_array = assert(value_types(argument.type or "index", element)), argument.direction ~= nil
        local form = argument.direction == "in" and "const %s *%s" or is_array and "%s *%s" or "%s %s"
        local parameter = { name = argument.name, slot = position - 1, type = held.in_header, is_array = is_array }
        parameter.declaration = form:format(held.in_header, argument.name)
        parameters[#parameters + 1] = argument.forms and parameter
    end
    return parameters
end

---@param family Family
---@param element Element
---@return string
local function reference_text(family, element)
    local reference = assert(family.reference)
    return template.compile("reference.c.in", native.embedded("tuning_db/families/text/reference.c.in"))({
        routine = family.routine,
        element = element,
        parameters = parameters_of(family, element),
        source = ("#line 1 %q\n%s"):format(reference.name, reference.text),
        makes_inputs = family.makes_inputs,
        halves = arguments.has_halves(family.arguments, element) and native.embedded("templates/prelude/halves.h"),
    })
end

--- Of the files that the compiler reads for a reference.
---@param builder Builder
---@param family Family
---@param element Element
---@return string
function judges.digest(builder, family, element)
    local source, known, key = family.reference, builder.reference_digests, element.name .. family.routine
    if source and not known[key] and Preprocessor.may_read_files(source.text) then
        local command, text = command_for(builder, source.includes), reference_text(family, element)
        known[key] =
            select(2, builder.included:take(Preprocessor.start(command, targets.host, text, { beside = HEADERS })))
    end
    return known[key] or ""
end

---@param builder Builder
---@param family Family
---@param element Element
---@param scratch Scratch
---@return string[] command
---@return string objection with room for the compiler's messages
local function prepare_reference(builder, family, element, scratch)
    local source = assert(family.reference)
    local expected = table.concat(lists.pluck(parameters_of(family, element), "declaration"), ", ")
    scratch:write("hone_reference.c", reference_text(family, element))
    local objection = "%s does not compile as the reference:\nMESSAGES\nIt must define void %s_reference(%s)."
    return lists.extend(
        command_for(builder, source.includes),
        { "-Wl,--no-undefined", scratch.path .. "/hone_reference.c" }
    ),
        objection:format(source.path, family.routine, expected)
end

--- What it calls of the gate and of OpenBLAS, the worker has.
---@param builder Builder
---@param family Family
---@param scratch Scratch
---@return string[] command
---@return string objection
local function prepare_judge(builder, family, scratch)
    local origin, includes = family.sources.origin, { scratch.path }
    for _, path in ipairs(native.list_embedded()) do
        if path:find("%.h$") and not path:find("^templates/") then
            files.make_directories(scratch.path .. "/" .. (path:match("(.*)/") or ""))
            scratch:write(path, native.embedded(path))
        end
    end
    scratch:write("halves.h", '#include "hone.h"\n' .. native.embedded("templates/prelude/halves.h"))
    for _, folder in ipairs(JUDGE_INCLUDES) do
        table.insert(includes, scratch.path .. "/" .. folder)
    end
    local command =
        command_for(builder, lists.extend(includes, { origin.is_templates and origin.absolute(".") or nil }))
    lists.extend(lists.extend(command, { "-DJUDGE=hone_judge" }), lists.map(assert(family.judge), origin.absolute))
    for _, path in ipairs(family.sources:files_of(assert(family.judge))) do
        family.sources:read(path)
    end
    return command, origin.located(family.judge[1]) .. " does not compile as a judge:\nMESSAGES"
end

---@param family Family
---@return boolean
function judges.needs_object(family)
    return family.reference ~= nil or family.judge ~= nil and not family.is_built_in
end

---@param builder Builder
---@param family Family
---@param element Element
---@return string? path
function judges.object(builder, family, element)
    if not judges.needs_object(family) then
        return nil
    end
    local facts = builder:compiler(targets.host).version .. FLAGS .. judges.digest(builder, family, element)
    local text = family.reference and reference_text(family, element)
        or declarations.digest(family) .. native.embedded("tuning_db/gate/judges/judge.h")
    local path = ("%s/%016x.reference.so"):format(builder.cache, native.hash(facts .. text))
    if cache.read(path) then
        return path
    end
    local scratch <close> = files.scratch()
    scratch:write("hone.h", HEADERS["hone.h"])
    local command, objection
    if family.reference then
        command, objection = prepare_reference(builder, family, element, scratch)
    else
        command, objection = prepare_judge(builder, family, scratch)
    end
    local compiled, output = Process.run(lists.extend(command, { "-lm", "-o", scratch.path .. "/out" }))
    errors.check(compiled, (objection:gsub("\nMESSAGES", { ["\nMESSAGES"] = "\n" .. output:sub(1, 3000) })))
    cache.write(path, files.read(scratch.path .. "/out"))
    return path
end

return judges
