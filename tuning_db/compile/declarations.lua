-- A family as plain data: what a pack holds of it, and what a worker is told.

local PackIndex = require("generator.variants.pack_index")
local arguments = require("generator.families.arguments")
local examples = require("generator.families.examples")
local lists = require("generator.lists")
local native = require("native")

---@alias CasesFile {path: string, templates?: string, is_embedded: boolean}

--- What the gate is told of a family, in one type.
---@class Judging
---@field largest Shape of those that are tuned
---@field skips table<string, boolean>
---@field cases? CasesFile without these the gate makes up its own
---@field is_compared? boolean it has no judge, so its results are compared with an answer
---@field reference_file? string
---@field by_baseline? boolean the answers are the baseline's results
---@field baseline? Kernel that baseline, unless it is the kernel itself
---@field examples? Example[]
---@field is_unordered? boolean
---@field makes_inputs? boolean
---@field object? string the path of the reference's or the judge's shared object, unless that is built in

---@class Described: Declaration
---@field flops? Formula
---@field extent? string the argument that a case's items set
---@field judging? Judging none for the kernels of the numerics checks

local declarations = {}

--- Remembers what it makes of each family.
---@generic T
---@param compute fun(family: Family): T
---@return fun(family: Family): T
local function once(compute)
    local known = setmetatable({}, { __mode = "k" })
    return function(family)
        known[family] = known[family] or compute(family)
        return known[family]
    end
end

--- Of what a caller passes, so that a pack from another version of the file is not called wrongly. Programs have been
--- built with these, so a family's must never change.
declarations.signature = once(function(family)
    return native.hash(native.encode(lists.map(arguments.given(family.arguments), function(argument)
        local options = argument.choice and lists.pluck(argument.choice.options, "name")
        return { argument.name, argument.type or options or "hidden", argument.direction }
    end))) | 1
end)

--- Of what decides a verdict, beside a variant's own text and the gate.
declarations.digest = once(function(family)
    local judged_by = lists.extend(lists.extend({}, family.judge or {}), { family.cases })
    local texts = (family.reference and family.reference.text or "")
        .. (judged_by[1] and family.sources:closure(judged_by) or "")
    local tolerances = lists.pluck(lists.values(family.in_type), "tolerance")
    local facts = { family.arguments, tolerances, family.skips or {}, family.convention }
    lists.extend(lists.extend(facts, { family.is_unordered }), lists.map(family.examples or {}, examples.essence))
    return native.hash(native.encode(facts) .. texts)
end)

local largest_of = once(function(family)
    local tuned = family.shapes({ backend = "hip", units = 1 })
    return tuned[#tuned].shape
end)

---@param family Family
---@param element Element
---@return Judging
local function judging_of(family, element)
    local origin = family.sources.origin
    return {
        largest = not family.cases and largest_of(family) or {},
        skips = family.skips,
        cases = family.cases and {
            path = family.cases,
            is_embedded = not origin.absolute,
            templates = origin.is_templates and origin.absolute and origin.absolute(".") or nil,
        },
        is_compared = not family.judge or nil,
        by_baseline = family.is_judged_by_baseline,
        examples = family.examples and examples.in_type(family.examples, element.name),
        is_unordered = family.is_unordered,
        reference_file = family.reference and family.reference.path,
        makes_inputs = family.makes_inputs,
    }
end

---@param family Family
---@param element Element
---@return Described
function declarations.describe(family, element)
    return lists.merge(PackIndex.declaration_of(family, element, declarations.signature(family)), {
        flops = family.in_type[element.name].flops,
        extent = family.cases and family.batch,
        judging = family.shapes and judging_of(family, element),
    })
end

return declarations
