-- Reads a family file, which docs/families.md describes. A built-in family is one that lies in templates/.

local Declared = require("generator.families.declared")
local Sources = require("generator.families.sources")
local algorithms = require("generator.families.algorithms")
local arguments = require("generator.families.arguments")
local elements = require("generator.elements")
local examples = require("generator.families.examples")
local formula = require("generator.formula")
local functions = require("generator.families.functions")
local known = require("generator.families.known")
local lists = require("generator.lists")
local read_tolerance = require("generator.families.tolerance")
local sandbox = require("generator.families.sandbox")
local shapes = require("generator.families.shapes")

local FIELDS = lists.words([[routine types arguments extent headers algorithms baseline shapes reference tolerance flops
    skips bytes doc section forms convention functions workspace judge cases check is_checkable vendors declarations
    on_host known unordered examples]])

-- What a pack has room for.
local LONGEST_NAME = 95

---@class TypedFacts
---@field flops? Formula
---@field bytes? Formula
---@field check_bytes? Formula
---@field tolerance? number

---@class Family
---@field routine string
---@field types string[]
---@field arguments Argument[] in the kernels' order
---@field headers string[] templates that come before its kernels, once in a unit
---@field algorithms Algorithm[]
---@field baseline Parameters serves every shape on every target
---@field convention "strict"|"level1"|"lapack"
---@field in_type table<string, TypedFacts>
---@field checked? string in the family of a check kernel, the routine that it checks; such a family has only the above
---@field shared_headers? string[] before those, from templates/ wherever the family lies
---@field sources Sources
---@field find fun(routine: string): Family? the others, which its plans may call
---@field is_built_in? boolean the library has been built with its functions
---@field known Known[]
---@field batch? string the size that counts its items
---@field flops? Formula this and the next of its first type
---@field bytes? Formula
---@field shapes fun(device: {backend: string, units: integer}): TuningShape[]
---@field is_checkable? fun(shape: Shape): boolean false where the host could not hold the inputs and the reference
---@field forms string[]
---@field stems Stem[]
---@field doc? string
---@field section? string what the header says of it and its kin
---@field declarations? string the header of its handwritten functions
---@field on_host? boolean
---@field takes_workspace? boolean
---@field vendors table[]
---@field reference? CSource it has this, a judge or neither
---@field is_judged_by_baseline? boolean
---@field is_unordered? boolean its results may differ from run to run, within its tolerance
---@field examples? Example[]
---@field makes_inputs? boolean its reference's file amends the random inputs
---@field judge? string[] paths
---@field cases? string a path
---@field skips table<string, boolean>
---@field check? {template: string, headers: string[], amplifies_errors?: boolean}
---@field check_space? fun(variants: Variant[], element: Element, target: Target)

local reader = {}

--- Why a family cannot have this name, whatever other families there are.
---@param routine string
---@return string?
function reader.objection_to_name(routine)
    if not routine:find("^%l[%l%d_]*$") or #routine > 23 then
        return ("'%s' cannot name a C function: expected up to 23 small letters, digits and _"):format(routine)
    end
end

---@param declared Declared
---@param family Family
---@return table<string, TypedFacts>
local function read_typed_facts(declared, family)
    local check, facts = declared.fields.check and declared:record("check"), {}
    local flops, bytes = declared:callback("flops", formula.of), declared:callback("bytes", formula.of)
    local check_bytes = check and check:callback("workspace", formula.of)
    local sizes, scalars = arguments.unknown_sizes(family.arguments), arguments.unknown_sizes(family.arguments, true)
    for _, type_name in ipairs(family.types) do
        local element = algorithms.view_of_type(elements[type_name])
        facts[type_name] = {
            flops = flops and flops(sizes, element),
            bytes = bytes and bytes(sizes, element),
            check_bytes = check_bytes and check_bytes(scalars, element) or nil,
            tolerance = read_tolerance(declared, family, type_name),
        }
    end
    return facts
end

---@param declared Declared
---@return string[]
local function read_headers(declared)
    return declared:list("headers", function(list, position)
        return declared.sources:add_template(list, position)
    end, true)
end

---@param declared Declared
---@param family Family
local function read_judging(declared, family)
    local sources, fields = declared.sources, declared.fields
    if fields.judge and fields.reference then
        declared:fail("judge", "a family has a `judge` or a `reference`, not both")
    elseif fields.judge then
        family.judge = type(declared:get("judge", "string|list")) == "string"
                and { sources:file_named(declared, "judge") }
            or declared:list("judge", function(list, position)
                return sources:file_named(list, position)
            end)
    elseif lists.find(family.arguments, "type", "bytes") or fields.cases then
        declared:fail("reference", 'a family with `cases`, or an array of the type "bytes", needs a `judge`')
    elseif fields.reference ~= nil then
        family.reference = sources:read_c(declared, "reference", {})
        family.makes_inputs = family.reference.text:find(family.routine .. "_inputs%s*%(") ~= nil
    end
    for _, argument in ipairs(not fields.cases and fields.arguments or {}) do
        if argument.is_hidden then
            declared:fail("arguments", "%s is hidden, so only the family's own `cases` could vary it", argument.name)
        end
    end
    family.cases, family.skips = fields.cases and sources:file_named(declared, "cases"), {}
    for _, name in ipairs(declared:texts("skips", { "values", "nonfinite", "large", "random", "unwritten_shared" })) do
        family.skips[name] = true
    end
    family.is_unordered, family.examples = declared:get("unordered", "boolean?") or nil, examples.read(declared, family)
    family.is_judged_by_baseline = not (family.judge or family.reference or examples.answer_all(family)) or nil
    if fields.check then
        local check = declared:record("check")
        check:only({ "template", "headers", "workspace", "amplifies_errors" })
        family.check = {
            template = sources:add_template(check, "template"),
            headers = read_headers(check),
            amplifies_errors = check:get("amplifies_errors", "boolean?"),
        }
    end
end

---@param declared Declared
---@param family Family
local function read_interface(declared, family)
    local sources = declared.sources
    for _, key in ipairs(sources.origin.is_templates and {} or { "declarations", "on_host" }) do
        if declared.fields[key] then
            declared:fail(key, "`%s` needs C inside libhone, so the family must be built with it, in templates/", key)
        end
    end
    family.doc, family.section = declared:get("doc", "string?"), declared:get("section", "string?")
    family.declarations = declared.fields.declarations and sources:file_named(declared, "declarations")
    family.on_host, family.takes_workspace = declared:get("on_host", "boolean?"), declared:get("workspace", "boolean?")
    family.stems, family.vendors = functions.read_stems(declared, family), functions.read_vendors(declared)
end

---@param declared Declared
---@param family Family
---@return Algorithm[]
local function read_algorithms(declared, family)
    local list, read = family.arguments, {}
    local extent = declared:get("extent", "string?") and arguments.size_named(declared, "extent", list).name
    return declared:list("algorithms", function(entries, position)
        local entry = entries:record(position)
        local algorithm = algorithms.read(entry, list, extent or family.forms[2] and family.batch)
        if lists.find(read, "name", algorithm.name) then
            entry:fail("name", "the name %s is taken", algorithm.name)
        elseif read[1] and (not read[1].vendor) ~= not algorithm.vendor then
            entry:fail("name", "either every algorithm has a `template`, or every one has a `source`")
        elseif algorithms.longest_name(family.routine, algorithm) > LONGEST_NAME then
            entry:fail("parameters", "with so many parameters, a variant's name would pass %d characters", LONGEST_NAME)
        end
        read[position] = algorithm
        return algorithm
    end)
end

---@param declared Declared
---@param family Family
---@return fun(variants: Variant[], element: Element, target: Target)
local function space_checker(declared, family)
    local baseline_place = declared:inner({}, "baseline")
    return function(variants, element, target)
        if not lists.find(variants, "is_baseline", true) then
            local objection = "in type %s on %s, `allows` or the limit of %d threads refuses the baseline, %s"
            local baseline = lists.assignments(family.baseline)
            baseline_place:fail(nil, objection, element.name, target.name, target.max_threads, baseline)
        end
    end
end

---@param origin Origin
---@param path string
---@param find fun(routine: string): Family?
---@param objection_to? fun(family: Family): string? why its names cannot be added to those of the others
---@return Family
function reader.read(origin, path, find, objection_to)
    local declared = Declared.of_file(Sources.new(origin, path))
    declared:only(FIELDS)
    -- References and examples do not know the 16-bit types.
    local types = declared:texts("types", declared.fields.judge and lists.keys(elements) or { "s", "d", "c", "z" })
    local family = {
        routine = declared:get("routine", "string"),
        types = types[1] and lists.unique(types) or { "s" },
        convention = declared:choice("convention", { "strict", "level1", "lapack" }, "strict"),
        forms = functions.read_forms(declared),
        sources = declared.sources,
        find = find,
    }
    family.arguments = arguments.read(declared, family)
    family.batch = lists.pluck(family.arguments, "count")[1]
    local folder = origin.is_templates and path:match("[^/]*")
    local objection = reader.objection_to_name(family.routine)
        or folder and folder ~= family.routine and ("the routine must be called %s, like its folder"):format(folder)
    if not objection then
        read_interface(declared, family)
        objection = objection_to and objection_to(family)
    end
    if objection then
        declared:fail("routine", "%s", objection)
    end
    family.headers, family.algorithms = read_headers(declared), read_algorithms(declared, family)
    family.baseline = algorithms.read_baseline(declared, family.algorithms)
    family.known = known.read(declared, family)
    read_judging(declared, family)
    family.in_type = read_typed_facts(declared, family)
    family.flops, family.bytes = family.in_type[family.types[1]].flops, family.in_type[family.types[1]].bytes
    family.shapes, family.check_space =
        shapes.read(declared, family, family.algorithms), space_checker(declared, family)
    local is_checkable = declared:callback("is_checkable", function(verdict)
        return verdict
    end)
    family.is_checkable = is_checkable
        and function(shape)
            return is_checkable(sandbox.view(shape, "size"))
        end
    return family
end

--- Those of templates/ or a copy: each folder NAME that has a NAME.lua.
---@param paths string[] of its files
---@return string[] paths of the family files, in order
function reader.files_among(paths)
    local found = lists.filter(paths, function(path)
        return path:find("^([^/]+)/%1%.lua$")
    end)
    table.sort(found)
    return found
end

return reader
