-- What a line says about a call, whatever its format: which family and shape that is, or why it is not tuned.

local arguments = require("generator.families.arguments")
local choices = require("tuning_db.cli.common.choices")
local errors = require("tuning_db.support.errors")
local families = require("tuning_db.families")
local giving_way = require("tuning_db.families.giving_way")
local lists = require("generator.lists")
local sizes = require("generator.families.sizes")
local values = require("tuning_db.cli.workload.values")

--- The texts of a line by hone's names for them: routine, type, calls, sizes, leading dimensions and increments.
---@alias CallFields table<string, string>

--- Has either a `family` or a `reason`.
---@class Call
---@field key string the same for calls that count as one
---@field calls number
---@field family? Family
---@field type? string
---@field shape? Shape
---@field name? string
---@field reason? string why it is not tuned

local calls = {}

--- The heading of the routine's column has one of these in it.
calls.ROUTINE_HEADINGS = { "routine", "function", "kernel", "operation" }

local SYNONYMS = values.meanings({
    routine = "routine routinename function functionname rocblasfunction f kernel operation",
    type = "type precision r datatype dtype",
    a_type = "atype",
    b_type = "btype",
    c_type = "ctype",
    compute_type = "computetype",
    calls = "calls count callcount numberofcalls ncalls numcalls",
    batch = "batch batchcount batchsize batches",
    n = "n size length columns cols",
    m = "m rows",
    uplo = "uplo triangle fill",
    trans_a = "trans transa transposea",
    trans_b = "transb transposeb",
})

-- BLAS puts the type first, or after the i of an index, and sometimes the real type beside a complex one.
local MIXED_PREFIXES = { c = { "sc", "cs" }, z = { "dz", "zd" } }

local PRECISIONS = { s = "single", c = "single", d = "double", z = "double", h = "f16", b = "bf16" }
local COMPLEX = { c = true, z = true }

---@class Vocabulary
---@field routines table<string, {family: Family, type?: string}> by every spelling
---@field declared string[] the plain names of sizes, choices and steps
---@field fields table<string, string> by plain spelling

---@param vocabulary Vocabulary
---@param family Family
local function learn(vocabulary, family)
    local routines = vocabulary.routines
    for _, type_name in ipairs(family.types) do
        for _, prefix in ipairs(lists.extend({ type_name }, MIXED_PREFIXES[type_name] or {})) do
            local spelling = family.routine:gsub("^i?", "%0" .. prefix, 1)
            routines[spelling] = routines[spelling] or { family = family, type = type_name }
        end
    end
    for _, stem in ipairs(family.stems) do
        routines[stem.name] = { family = family, type = stem.type }
    end
    routines[family.routine] = { family = family }
    for _, argument in ipairs(family.arguments) do
        local operand = lists.find(family.arguments, "leading", argument.name)
        local matters = argument.limits or argument.choice or argument.empties or operand and operand.rows
        for _, name in ipairs(matters and { argument.name, argument.public_name } or {}) do
            local plain = values.plain(name)
            vocabulary.fields[plain] = vocabulary.fields[plain] or name
            vocabulary.declared[#vocabulary.declared + 1] = not lists.has(vocabulary.declared, plain) and plain or nil
        end
    end
end

---@type Vocabulary?
local learnt

--- Made on first use, when a command's --family files have been read.
---@return Vocabulary
function calls.vocabulary()
    if not learnt then
        learnt = { routines = {}, declared = {}, fields = lists.merge(SYNONYMS) }
        for _, family in ipairs(families) do
            learn(learnt, family)
        end
    end
    return learnt
end

--- A function's name without its library, its form, its index width and the _ex of mixed types.
---@param name string
---@return string stem
---@return boolean is_batched
function calls.stem(name)
    local stem = name:lower():gsub("^hone_", ""):gsub("^rocblas_", ""):gsub("^rocsolver_", ""):gsub("_64$", "")
    stem = stem:gsub("_ex$", "")
    local plain, forms = stem:gsub("_strided_batched", ""):gsub("_batched", "")
    return plain, forms > 0
end

---@param name string
---@return boolean
function calls.is_routine(name)
    return calls.vocabulary().routines[calls.stem(name)] ~= nil
end

---@param name string
---@param reason string
---@param count number
---@return Call
function calls.not_tuned(name, reason, count)
    return { key = name .. " " .. reason, name = values.shown(name), reason = reason, calls = count }
end

--- The value that a line gives an argument, under either of its names.
---@param argument Argument
---@param fields CallFields
---@param decimal_mark? string
---@return integer?
local function value_of(argument, fields, decimal_mark)
    local found = lists.map(lists.extend({ argument.public_name }, { argument.name }), function(name)
        local field = calls.vocabulary().fields[values.plain(name)]
        local text = fields[name] or field ~= "calls" and fields[field]
        return text
            and (
                argument.choice and values.option(argument, name, text, decimal_mark)
                or values.number(fields[name] and name or field, text, decimal_mark)
            )
    end)
    if found[2] and found[1] ~= found[2] then
        errors.fail("%s and %s disagree", argument.public_name, argument.name)
    end
    return found[1]
end

--- Vendors log a call before they check it. In level 1 a negative size is not taken amiss.
---@param family Family
---@param shape Shape
---@param given fun(argument: Argument): integer?
---@return string?
local function objection_to(family, shape, given)
    local least, is_invalid = math.maxinteger, nil
    for _, argument in ipairs(family.arguments) do
        local size = argument.limits and shape[argument.name] or argument.empties and given(argument)
        local leading = argument.leading and argument.rows and lists.find(family.arguments, "name", argument.leading)
        least = math.min(least, size or least)
        is_invalid = is_invalid
            or argument.bounds and sizes.evaluate(family.arguments, argument.formula, shape) < 0
            or leading and (given(leading) or math.huge) < sizes.extents(family.arguments, argument, shape)
    end
    if family.convention ~= "level1" and (least < 0 or is_invalid) then
        return "invalid sizes"
    end
    return least <= 0 and "quick returns" or nil
end

--- Whether an _ex function works in one precision, as the plain function does. A 16-bit one has sums of floats.
---@param fields CallFields
---@return boolean
local function has_one_precision(fields)
    local function precision_of(key)
        return fields[key] and (PRECISIONS[values.type(fields[key])] or "other")
    end
    local stored = lists.unique(lists.map({ "a_type", "b_type", "c_type" }, precision_of))
    local sums = precision_of("compute_type")
    local has_float_sums = sums == "single" and (stored[1] == "f16" or stored[1] == "bf16")
    return #stored <= 1 and (not (sums and stored[1]) or sums == stored[1] or has_float_sums)
end

--- rocBLAS gives the type of some routines as that of their first operand, and calls dotu dot.
---@param fields CallFields
---@return CallFields
local function in_hones_terms(fields)
    local name = (fields.routine or ""):lower()
    local type_text = calls.is_routine(name) and fields.a_type or fields.type
    local is_complex = COMPLEX[values.type(type_text or "")]
    return lists.merge(
        fields,
        { type = type_text, routine = is_complex and calls.stem(name) == "dot" and name:gsub("dot", "dotu") or nil }
    )
end

--- Raises what it cannot understand.
---@param written CallFields
---@param decimal_mark? string
---@return Call
function calls.of(written, decimal_mark)
    local fields = in_hones_terms(written)
    ---@param argument Argument
    ---@return integer?
    local function given(argument)
        return value_of(argument, fields, decimal_mark)
    end
    local name, routines = errors.check(fields.routine, "it names no routine"), calls.vocabulary().routines
    local count = (fields.calls and values.number("calls", fields.calls, decimal_mark) or 1) + 0.0
    errors.check(name:find("^%a[%w_]*$"), ("'%s' is not the name of a routine"):format(values.shown(name)))
    errors.check(count >= 0, "the number of calls is negative")
    local stem, is_batched = calls.stem(name)
    local known, type_name = routines[name] or routines[stem], fields.type and values.type(fields.type)
    local suffix = name:lower():gsub("_64$", ""):match("_ex$")
    -- Files from before a routine came into hone may have it in any type, and without its sizes.
    local is_new = known and giving_way.applies_to(known.family)
    if not known or suffix and not has_one_precision(fields) or is_new and fields.type and not type_name then
        return calls.not_tuned((type_name or "") .. stem .. (suffix or ""), "not in hone", count)
    elseif fields.type and not type_name then
        errors.fail("the type is '%s'; expected s, d, c, z, h or b", values.shown(fields.type))
    elseif known.type and type_name and known.type ~= type_name then
        errors.fail("%s is of type %s, but the type is given as %s", stem, known.type, type_name)
    end
    local family, shape = known.family, {}
    if is_new and not (known.type or type_name) then
        return calls.not_tuned(stem, "without its type", count)
    end
    type_name = choices.type_in(family, errors.check(known.type or type_name, stem .. " has no type"))
    if not lists.has(family.types, type_name) then
        return calls.not_tuned(type_name .. family.routine, "not in hone", count)
    end
    -- A strict family's calls come from a trace, which may be older than its file.
    local is_strict = family.convention == "strict"
    for _, argument in ipairs(arguments.of_shape(family.arguments)) do
        local value = given(argument) or not (is_batched and argument.name == family.batch) and argument.default or nil
        if is_new and not value then
            return calls.not_tuned(type_name .. family.routine, "without its sizes", count)
        end
        errors.check(value or is_strict, ("%s has no %s"):format(values.shown(name), argument.name))
        shape[argument.name] = value
    end
    local objection = is_strict and sizes.objection(family, shape) and "with sizes that its family no longer accepts"
        or objection_to(family, shape, given)
    if objection then
        return calls.not_tuned(family.routine, objection, count)
    end
    local key = ("%s %s %s"):format(family.routine, type_name, lists.assignments(shape))
    return { key = key, calls = count, family = family, type = type_name, shape = shape }
end

return calls
