-- What a line says about a call, whatever its format: which family and shape that is, or why it is not tuned.

local errors = require("tuning_db.support.errors")
local families = require("generator.families")
local lists = require("generator.lists")
local sizes = require("tuning_db.families.sizes")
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

--- The name of a field, from its plain spelling in a log or a column's heading.
calls.FIELDS = values.meanings({
    routine = "routine routinename function functionname rocblasfunction f kernel operation",
    type = "type precision r datatype dtype",
    calls = "calls count callcount numberofcalls ncalls numcalls",
    batch = "batch batchcount batchsize batches",
    n = "n size length columns cols",
    m = "m rows",
    nrhs = "nrhs",
    uplo = "uplo triangle fill",
    upper = "upper",
    row_major = "rowmajor",
    lda = "lda",
    ldb = "ldb",
    incx = "incx",
})

local DEFAULTS = { batch = 1, nrhs = 1, upper = 0, row_major = 0 }

-- BLAS puts the type first, or after the i of an index, and sometimes the real type beside a complex one.
local MIXED_PREFIXES = { c = { "sc", "cs" }, z = { "dz", "zd" } }

---@type table<string, {family: Family, sizes: string[], type?: string}>
local SPELLINGS = {}
for _, family in ipairs(families) do
    local routine, names = family.routine, lists.keys(family.shapes({ backend = "host", units = 1 })[1].shape)
    SPELLINGS[routine] = { family = family, sizes = names }
    for _, type_name in ipairs(family.types) do
        for _, prefix in ipairs(lists.extend({ type_name }, MIXED_PREFIXES[type_name] or {})) do
            SPELLINGS[routine:gsub("^i?", "%0" .. prefix, 1)] = { family = family, sizes = names, type = type_name }
        end
    end
end

--- A function's name without its library, its form and its index width.
---@param name string
---@return string stem
---@return boolean is_batched
function calls.stem(name)
    local stem = name:lower():gsub("^hone_", ""):gsub("^rocblas_", ""):gsub("^rocsolver_", ""):gsub("_64$", "")
    local plain, forms = stem:gsub("_strided_batched", ""):gsub("_batched", "")
    return plain, forms > 0
end

---@param name string
---@return boolean
function calls.is_routine(name)
    return SPELLINGS[calls.stem(name)] ~= nil
end

---@param name string
---@param reason string
---@param count number
---@return Call
function calls.not_tuned(name, reason, count)
    return { key = name .. " " .. reason, name = values.shown(name), reason = reason, calls = count }
end

--- Vendors log a call before they check it. Only their solvers take a negative size amiss.
---@param family Family
---@param shape Shape
---@param given fun(name: string): integer?
---@return string?
local function objection_to(family, shape, given)
    ---@param name string
    ---@return Argument?
    local function takes(name)
        return lists.find(family.arguments, "name", name)
    end
    local least = math.maxinteger
    for name, size in pairs(shape) do
        least = values.is_choice(name) and least or math.min(least, size)
    end
    for _, leading in ipairs({ "lda", "ldb" }) do
        if takes(leading) and (least < 0 or (given(leading) or shape.n) < shape.n) then
            return "invalid sizes"
        end
    end
    local skips_vector = takes("incx") and not takes("incy") and (given("incx") or 1) <= 0
    return (least <= 0 or skips_vector) and "quick returns" or nil
end

--- Raises what it cannot understand.
---@param fields CallFields
---@param decimal_mark? string
---@return Call
function calls.of(fields, decimal_mark)
    ---@param name string
    ---@return integer?
    local function given(name)
        return fields[name] and values.number(name, fields[name], decimal_mark)
    end
    local name, count = errors.check(fields.routine, "it names no routine"), (given("calls") or 1) + 0.0
    errors.check(name:find("^%a[%w_]*$"), ("'%s' is not the name of a routine"):format(values.shown(name)))
    errors.check(count >= 0, "the number of calls is negative")
    local stem, is_batched = calls.stem(name)
    local known, type_name = SPELLINGS[stem], fields.type and values.type(fields.type)
    if not known then
        return calls.not_tuned((type_name or "") .. stem, "not in hone", count)
    elseif fields.type and not type_name then
        errors.fail("the type is '%s'; expected s, d, c, z or h", values.shown(fields.type))
    elseif known.type and type_name and known.type ~= type_name then
        errors.fail("%s is of type %s, but the type is given as %s", stem, known.type, type_name)
    end
    type_name = errors.check(known.type or type_name, stem .. " has no type")
    local family, shape = known.family, {}
    if not table.concat(family.types):find(type_name) then
        return calls.not_tuned(type_name .. family.routine, "not in hone", count)
    end
    for _, size in ipairs(known.sizes) do
        local default = not (is_batched and size == "batch") and DEFAULTS[size] or nil
        local value = size == "upper" and given("uplo") or given(size) or default
        shape[size] = errors.check(value, ("%s has no %s"):format(values.shown(name), size))
    end
    errors.check(not (shape.upper and fields.upper) or given("upper") == shape.upper, "uplo and upper disagree")
    local objection = objection_to(family, shape, given)
    if objection then
        return calls.not_tuned(family.routine, objection, count)
    end
    local key = ("%s %s %s"):format(family.routine, type_name, lists.assignments(shape))
    return { key = key, calls = count, family = family, type = type_name, shape = shape }
end

--- A user's family has sizes of any name, so only its own lines of a trace are read.
---@param line string
---@return Call? call nil unless it is of a family that was loaded
function calls.of_own_family(line)
    local given, shape = {}, {}
    for name, value in line:gmatch("%s([%w_]+)=(%S*)") do
        given[name] = value
    end
    local family = lists.find(families, "routine", given.routine)
    if not (family and family.own) then
        return nil
    end
    for _, size in ipairs(family.arguments) do
        shape[size.name] = size.limits and given[size.name] and values.number(size.name, given[size.name])
    end
    local count = values.number("calls", given.calls or "") + 0.0
    if sizes.objection(family, shape) or not lists.has(family.types, given.type) then
        return calls.not_tuned(family.routine, "not what its family now declares", count)
    end
    local key = ("%s %s %s"):format(family.routine, given.type, lists.assignments(shape))
    return { key = key, calls = count, family = family, type = given.type, shape = shape }
end

return calls
