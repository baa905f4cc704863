-- Reads which public functions a family has, and which of the vendors' they can take over.

local lists = require("generator.lists")

local FORMS = { "plain", "batched", "strided_batched" }
local VENDOR_FIELDS =
    lists.words([[library suffix widths has_wide_info device_mode name parameters form query is_query_wrapped
    is_query_optional clears_info most]])

--- One function in each form.
---@class Stem
---@field name string without hone_
---@field type string
---@field sets? string a hidden argument that it sets to 1

---@class PublicFunction
---@field name string
---@field stem Stem
---@field form "plain"|"batched"|"strided_batched"|"workspace"

local functions = {}

functions.FORMS = FORMS

---@param family Declared
---@return string[]
function functions.read_forms(family)
    local given = family:texts("forms", FORMS)
    if
        given[2] and not (lists.has(given, "plain") and lists.has(given, "strided_batched"))
        or #given == 1 and given[1] ~= "plain"
    then
        family:fail(
            "forms",
            'a family with batches has the forms "plain" and "strided_batched", and may have "batched"'
        )
    end
    return lists.filter(FORMS, function(form)
        return form == "plain" or lists.has(given, form)
    end)
end

--- A `name` has ? for the type, or is a table by type.
---@param entry Declared
---@param family Family
---@return Stem[]
local function read_entry(entry, family)
    entry:only({ "name", "sets" })
    local name, sets = entry:get("name", "string|table"), entry:get("sets", "name?")
    local flag = sets and lists.find(family.arguments, "name", sets)
    if sets and (not flag or flag.forms) then
        entry:fail("sets", "`sets` must name a hidden argument")
    end
    return lists.map(family.types, function(type_name)
        local spelt = type(name) == "table" and entry:record("name"):get(type_name, "string?")
            or type(name) == "string" and name:gsub("%?", type_name)
        if spelt and not spelt:find("^%l[%l%d_]*$") then
            entry:fail("name", "'%s' cannot name a C function", spelt)
        end
        return spelt and { name = spelt, type = type_name, sets = sets } or nil
    end)
end

--- None if they are handwritten.
---@param declared Declared
---@param family Family
---@return Stem[]
function functions.read_stems(declared, family)
    if family.declarations then
        return {}
    end
    local stems, default = {}, declared:inner({ name = "?" .. family.routine })
    local entries = declared:list("functions", declared.record, true)
    for _, entry in ipairs(entries[1] and entries or { default }) do
        lists.extend(stems, read_entry(entry, family))
    end
    for _, type_name in ipairs(family.types) do
        if not lists.find(stems, "type", type_name) then
            declared:fail("functions", "no function has the type %s", type_name)
        end
    end
    if #lists.unique(lists.pluck(stems, "name")) < #stems then
        declared:fail("functions", "two functions have the same name")
    end
    return stems
end

--- runtime/preload/functions.lua says what the fields mean.
---@param declared Declared
---@return table[]
function functions.read_vendors(declared)
    return declared:list("vendors", function(list, position)
        local entry = list:record(position)
        entry:only(VENDOR_FIELDS)
        entry:choice("library", { "rocblas", "rocsolver", "hipsolver", "cusolver" })
        return entry.fields
    end, true)
end

--- Form by form, and then the queries of the workspace.
---@param family Family
---@return PublicFunction[]
function functions.of(family)
    local list = {}
    for _, form in
        ipairs(lists.extend(lists.extend({}, family.forms), { family.takes_workspace and "workspace" or nil }))
    do
        for _, stem in ipairs(family.stems) do
            table.insert(
                list,
                { name = "hone_" .. stem.name .. (form == "plain" and "" or "_" .. form), stem = stem, form = form }
            )
        end
    end
    return list
end

return functions
