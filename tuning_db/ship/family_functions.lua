-- The header and the functions of a family that the library was not built with.

local Process = require("tuning_db.support.process")
local arguments = require("generator.families.arguments")
local declarations = require("tuning_db.compile.declarations")
local errors = require("tuning_db.support.errors")
local files = require("tuning_db.support.files")
local giving_way = require("tuning_db.families.giving_way")
local interface = require("generator.interface")
local native = require("native")
local template = require("generator.template")

local WORDS_PER_LINE = 8

local family_functions = {}

---@param name string
---@param values table
---@return string
local function render(name, values)
    return template.render(name, native.embedded("generator/interface/" .. name), values)
end

---@param family Family
---@return string
function family_functions.header(family)
    local text = interface.sections({ family }, giving_way.has_function)
    return render("family.h.in", { routine = family.routine, declarations = text })
end

---@param family Family
---@param header string its name
---@param pack? string for a library that does not have the family's kernels itself
---@return string
function family_functions.source(family, header, pack)
    local lines = pack and {}
    for start = 1, pack and #pack or 0, 8 * WORDS_PER_LINE do
        local piece = assert(pack):sub(start, start + 8 * WORDS_PER_LINE - 1) .. ("\0"):rep(8 * WORDS_PER_LINE)
        table.insert(assert(lines), ("0x%x,"):rep(WORDS_PER_LINE):format(("<i8"):rep(WORDS_PER_LINE):unpack(piece)))
    end
    local slots = ("union hone_slot hone_slots[%d]"):format(#arguments.given(family.arguments))
    local definitions = interface.definitions(family, slots, function(public)
        local form = public.form == "workspace"
                and 'hone_query_family(handle, __func__, "%s", "%s", 0x%016x, %s, bytes)'
            or 'hone_call_family(handle, __func__, "%s", "%s", 0x%016x, %s)'
        return form:format(family.routine, public.stem.type, declarations.signature(family), "&hone_slots->scalar")
    end)
    return render(
        "family.c.in",
        { routine = family.routine, header = header, pack_lines = lines, definitions = definitions }
    )
end

--- The functions as an object file, to be linked into the library.
---@param compiler string
---@param family Family
---@return string
function family_functions.object(compiler, family)
    local scratch <close> = files.scratch()
    scratch:write("hone.h", native.embedded("hone.h"))
    scratch:write("functions.h", family_functions.header(family))
    scratch:write("functions.c", family_functions.source(family, "functions.h"))
    local compiled, output =
        Process.run({ "env", "-C", scratch.path, compiler, "-c", "-O2", "-fPIC", "-isystem.", "functions.c" })
    errors.check(compiled, ("the functions of %s do not compile:\n%s"):format(family.routine, output))
    return files.read(scratch.path .. "/functions.o")
end

return family_functions
