-- Compiles a family's reference into a shared object that a worker can call like any other.

local Process = require("tuning_db.support.process")
local errors = require("tuning_db.support.errors")
local files = require("tuning_db.support.files")
local interface = require("tuning_db.own.interface")
local lists = require("tuning_db.support.lists")
local native = require("native")
local targets = require("generator.targets")
local template = require("generator.template")

-- A function that does not take the family's arguments must not get by with a warning.
local FLAGS = "-std=gnu11 -O2 -fPIC -shared -ffp-contract=off -Wl,--no-undefined -Wl,-Bsymbolic "
    .. "-Werror=implicit-function-declaration -Werror=incompatible-pointer-types -Werror=int-conversion"

local references = {}

---@param builder Builder
---@param family Family
---@param element Element
---@return string path
function references.object(builder, family, element)
    local source, compiler = assert(family.own).reference, builder:compiler(targets.host)
    local parameters = interface.parameters(family, element)
    local text = template.compile("reference.c.in", native.embedded("tuning_db/own/text/reference.c.in"))({
        routine = family.routine,
        element = element,
        parameters = parameters,
        source = ("#line 1 %q\n%s"):format(source.name, source.text),
        makes_inputs = source.text:find(family.routine .. "_inputs%s*%(") ~= nil,
    })
    local path = ("%s/%016x.reference.so"):format(builder.cache, native.hash(compiler.version .. FLAGS .. text))
    if native.file_kind(path) then
        return path
    end
    local scratch <close> = files.scratch()
    scratch:write("hone.h", native.embedded("runtime/include/hone.h"))
    scratch:write("hone_reference.c", text)
    local words = { compiler.command[1], scratch.path .. "/hone_reference.c", "-I" .. source.includes[1], "-lm" }
    local compiled, output =
        Process.run(lists.extend(lists.extend(words, lists.words(FLAGS)), { "-o", scratch.path .. "/out" }))
    if not compiled then
        local expected = table.concat(lists.pluck(parameters, "declaration"), ", ")
        errors.fail(
            "%s does not compile as the reference:\n%s\nIt must define void %s_reference(%s).",
            source.path,
            output:sub(1, 3000),
            family.routine,
            expected
        )
    end
    files.write(path, files.read(scratch.path .. "/out"))
    return path
end

return references
