-- Compiles a family's reference into a shared object that a worker can call like any other.

local Preprocessor = require("tuning_db.compile.preprocessor")
local Process = require("tuning_db.support.process")
local cache = require("tuning_db.compile.cache")
local errors = require("tuning_db.support.errors")
local files = require("tuning_db.support.files")
local interface = require("tuning_db.families.interface")
local lists = require("generator.lists")
local native = require("native")
local targets = require("generator.targets")
local template = require("generator.template")

-- A function that does not take the family's arguments must not get by with a warning.
local FLAGS = "-std=gnu11 -O2 -fPIC -shared -ffp-contract=off -Wl,--no-undefined -Wl,-Bsymbolic "
    .. "-Werror=implicit-function-declaration -Werror=incompatible-pointer-types -Werror=int-conversion"

local HEADERS = { ["hone.h"] = native.embedded("runtime/include/hone.h") }

local references = {}

---@param builder Builder
---@param source CSource
---@return string[]
local function command_for(builder, source)
    return lists.extend({ builder:compiler(targets.host).command[1], "-I" .. source.includes[1] }, lists.words(FLAGS))
end

---@param family Family
---@param element Element
---@return string
local function text_of(family, element)
    local own = assert(family.own)
    return template.compile("reference.c.in", native.embedded("tuning_db/families/text/reference.c.in"))({
        routine = family.routine,
        element = element,
        parameters = interface.parameters(family, element),
        source = ("#line 1 %q\n%s"):format(own.reference.name, own.reference.text),
        makes_inputs = own.makes_inputs,
    })
end

--- Of the files that the compiler reads for it.
---@param builder Builder
---@param family Family
---@param element Element
---@return string
function references.digest(builder, family, element)
    local source, known, key = assert(family.own).reference, builder.reference_digests, element.name .. family.routine
    if not known[key] and Preprocessor.may_read_files(source.text) then
        local preprocessor = Preprocessor.start(
            command_for(builder, source),
            targets.host,
            text_of(family, element),
            { beside = HEADERS }
        )
        known[key] = select(2, builder.included:take(preprocessor))
    end
    return known[key] or ""
end

---@param builder Builder
---@param family Family
---@param element Element
---@return string path
function references.object(builder, family, element)
    local source, text = assert(family.own).reference, text_of(family, element)
    local facts = builder:compiler(targets.host).version .. FLAGS .. references.digest(builder, family, element)
    local path = ("%s/%016x.reference.so"):format(builder.cache, native.hash(facts .. text))
    if cache.read(path) then
        return path
    end
    local scratch <close> = files.scratch()
    scratch:write("hone.h", HEADERS["hone.h"])
    scratch:write("hone_reference.c", text)
    local files_and_libraries = { scratch.path .. "/hone_reference.c", "-lm", "-o", scratch.path .. "/out" }
    local compiled, output = Process.run(lists.extend(command_for(builder, source), files_and_libraries))
    if not compiled then
        local expected = table.concat(lists.pluck(interface.parameters(family, element), "declaration"), ", ")
        errors.fail(
            "%s does not compile as the reference:\n%s\nIt must define void %s_reference(%s).",
            source.path,
            output:sub(1, 3000),
            family.routine,
            expected
        )
    end
    cache.write(path, files.read(scratch.path .. "/out"))
    return path
end

return references
