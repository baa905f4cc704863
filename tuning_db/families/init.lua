-- Reads a user's family file, which docs/own-kernels.md describes.

local Declared = require("tuning_db.families.declared")
local Sources = require("tuning_db.families.sources")
local algorithms = require("tuning_db.families.algorithms")
local arguments = require("tuning_db.families.arguments")
local families = require("generator.families")
local check_families = require("generator.families.checks")
local errors = require("tuning_db.support.errors")
local formula = require("generator.formula")
local lists = require("generator.lists")
local native = require("native")
local read_shapes = require("tuning_db.families.shapes")
local sandbox = require("tuning_db.families.sandbox")

local FIELDS =
    lists.words("routine types arguments extent headers algorithms baseline shapes reference tolerance flops skips")
local LONGEST_NAME = 95

---@class OwnFamily
---@field file string
---@field paths string[] of every file that it consists of
---@field reference CSource
---@field flops? Formula
---@field makes_inputs boolean its reference's file amends the random inputs
---@field digest integer of what decides a verdict, beside a variant's own text
---@field is_for_vendor boolean its kernels do not run on the host
---@field expand fun(name: string, values: table): string
---@field describe fun(element: Element): OwnKernel
---@field check_space fun(variants: Variant[], element: Element, target: Target)

local own = {}

--- Why a family cannot have this name.
---@param routine string
---@return string?
function own.objection_to_name(routine)
    if not routine:find("^%l[%l%d_]*$") or #routine > 23 then
        return ("'%s' cannot name a C function: expected up to 23 small letters, digits and _"):format(routine)
    end
    local is_public = native.embedded("runtime/include/hone.h"):find("hone_[sdcz]" .. routine .. "%(")
    local is_family = lists.find(families, "routine", routine) or check_families.has_routine(routine)
    -- Its header would take the place of hone's.
    if is_public or is_family or routine == "hone" then
        return ("the name %s is taken by another family or function"):format(routine)
    end
end

---@param declared Declared
---@param types string[]
---@return table<string, number>
local function read_tolerances(declared, types)
    local is_by_type, tolerances = type(declared:get("tolerance", "number|table")) == "table", {}
    local holder = is_by_type and declared:record("tolerance") or declared
    for _, type_name in ipairs(types) do
        local key = is_by_type and type_name or "tolerance"
        tolerances[type_name] = 0.0 + holder:get(key, "number")
        if tolerances[type_name] < 0 or tolerances[type_name] >= 1 then
            holder:fail(key, "the tolerance is a share of the largest result: expected at least 0, and less than 1")
        end
    end
    return tolerances
end

---@param declared Declared
---@return table<string, boolean>
local function read_skips(declared)
    local skips = {}
    local names = declared:list("skips", function(list, position)
        return list:choice(position, { "values", "nonfinite", "large" })
    end, true)
    for _, name in ipairs(names) do
        skips[name] = true
    end
    return skips
end

---@param declared Declared
---@param sources Sources
---@param list Argument[]
---@return Algorithm[]
local function read_algorithms(declared, sources, list)
    local extent = declared:get("extent", "string?") and arguments.size_named(declared, "extent", list).name
    local read = {}
    return declared:list("algorithms", function(entries, position)
        local entry = entries:record(position)
        local algorithm = algorithms.read(entry, sources, list, extent)
        local longest = #declared.fields.routine + #algorithm.name + 3
        for _, parameter in ipairs(algorithm.parameters) do
            local sorted = lists.extend({}, parameter.values)
            table.sort(sorted)
            longest = longest + 1 + #tostring(sorted[#sorted])
        end
        if lists.find(read, "name", algorithm.name) then
            entry:fail("name", "the name %s is taken", algorithm.name)
        elseif read[1] and (not read[1].vendor) ~= not algorithm.vendor then
            entry:fail("name", "either every algorithm has a `template`, or every one has a `source`")
        elseif longest > LONGEST_NAME then
            entry:fail("parameters", "with so many parameters, a variant's name would pass %d characters", LONGEST_NAME)
        end
        read[position] = algorithm
        return algorithm
    end)
end

--- Of what a caller passes, so that a pack from another version of the file is not called wrongly.
---@param list Argument[]
---@return integer
local function signature_of(list)
    return native.hash(native.encode(lists.map(list, function(argument)
        return not argument.formula and { argument.name, argument.type, argument.direction } or nil
    end))) | 1
end

---@param declared Declared
---@param family Family
---@param sources Sources
---@return OwnFamily
local function own_part(declared, family, sources)
    local tolerances, reference = read_tolerances(declared, family.types), sources:read_c(declared, "reference", {})
    local skips, makes_inputs = read_skips(declared), reference.text:find(family.routine .. "_inputs%s*%(") ~= nil
    local count_flops = declared:callback("flops", formula.of)
    local flops = count_flops and count_flops(arguments.unknown_sizes(family.arguments))
    family.shapes = read_shapes(declared, { arguments = family.arguments, own = { flops = flops } }, family.algorithms)
    local tuned, baseline_place = family.shapes({ backend = "hip", units = 1 }), declared:inner({}, "baseline")
    local largest, signature = tuned[#tuned].shape, signature_of(family.arguments)
    return {
        file = declared.file,
        paths = sources.paths,
        reference = reference,
        flops = flops,
        makes_inputs = makes_inputs,
        digest = native.hash(native.encode({ family.arguments, tolerances, skips }) .. reference.text),
        is_for_vendor = family.algorithms[1].vendor ~= nil,
        expand = function(name, values)
            local element, target = algorithms.facts(values.element, values.target)
            return sources:expand(name, setmetatable({ element = element, target = target }, { __index = values }))
        end,
        describe = function(element)
            local tolerance = tolerances[element.name]
            return {
                signature = signature,
                tolerance = tolerance,
                flops = flops,
                largest = largest,
                skips = skips,
                makes_inputs = makes_inputs,
                is_for_vendor = family.own.is_for_vendor,
                reference_file = reference.path,
            }
        end,
        check_space = function(variants, element, target)
            if family.own.is_for_vendor and target.backend == "host" then
                errors.fail(
                    "%s has a `source` for the vendor's compiler, so it needs a GPU, not the host",
                    declared.file
                )
            elseif not lists.find(variants, "is_baseline", true) then
                local objection = "in type %s on %s, `allows` or the limit of %d threads refuses the baseline, %s"
                baseline_place:fail(
                    nil,
                    objection,
                    element.name,
                    target.name,
                    target.max_threads,
                    lists.assignments(family.baseline)
                )
            end
        end,
    }
end

---@param path string
---@return Family
function own.read(path)
    local text, sources = Sources.text_of(path), Sources.new(path)
    local declared = Declared.of_file(path, text, sandbox.run(path, text))
    declared:only(FIELDS)
    local family = { routine = declared:get("routine", "string"), arguments = arguments.read(declared) }
    local objection = own.objection_to_name(family.routine)
    if objection then
        declared:fail("routine", "%s", objection)
    end
    local types = declared:list("types", function(list, position)
        return list:choice(position, { "s", "d", "c", "z" })
    end, true)
    family.types = types[1] and lists.unique(types) or { "s" }
    family.headers = declared:list("headers", function(list, position)
        return sources:add_template(list, position)
    end, true)
    family.algorithms = read_algorithms(declared, sources, family.arguments)
    family.baseline = algorithms.read_baseline(declared, family.algorithms)
    family.own = own_part(declared, family, sources)
    return family
end

return own
