-- The parameters of a vendor's function: where struct vendor_call keeps each, and the C that relates them to hone's.
--
-- A parameter is the name of one of the family's arguments or of a member of that struct, or `NAME=such a name` where
-- the vendor calls it otherwise. One that hone has no use for is `NAME:KIND`.

local arguments = require("generator.families.arguments")
local lists = require("generator.lists")

---@class VendorParameter
---@field name string
---@field type string
---@field member string of struct vendor_call

--- What the names in an entry's conditions and values mean.
---@class VendorScope
---@field family Family
---@field parameters VendorParameter[]
---@field type? string

local KINDS = { int = "int", char = "signed char", stride = "int64_t", pointer = "void *", bytes = "size_t" }

-- The kinds of the members. A size has the width of the function's sizes.
local MEMBERS = {
    handle = "pointer",
    params = "pointer",
    data_type = "int",
    other_type = "int",
    info = "pointer",
    host_info = "pointer",
    other = "pointer",
    other_leading = "size",
    other_stride = "stride",
    work = "pointer",
    host_work = "pointer",
    work_elements = "int",
    work_bytes = "bytes",
    host_bytes = "bytes",
    needed_elements = "pointer",
    needed_bytes = "pointer",
    needed_host_bytes = "pointer",
}

-- As in struct vendor_call.
local MOST_EXTRAS = 12

local parameters = {}

---@param family Family
---@param name string
---@return string? member
---@return string? kind
local function place_of(family, name)
    local list = family.arguments
    local argument = lists.find(list, "public_name", name) or lists.find(list, "name", name)
    if not argument then
        return MEMBERS[name] and name, MEMBERS[name]
    end
    local kind = argument.direction and "pointer"
        or argument.choice and "int"
        or lists.find(list, "stride", argument.name) and "stride"
        or "size"
    local position = arguments.position(list, argument.name) - 1
    return ("given[%d].%s"):format(position, argument.direction and "pointer" or "scalar"), kind
end

---@param family Family
---@param words string[] after the handle
---@param is_wide boolean
---@param known? VendorParameter[] of the function whose query this is
---@return VendorParameter[]
function parameters.read(family, words, is_wide, known)
    local extras = 0
    return lists.map(lists.extend({ "handle" }, words), function(word)
        local name, mark, rest = word:match("^([%w_]+)([:=]?)(.*)$")
        local same = lists.find(known or {}, "name", name)
        if same then
            return same
        end
        local member, kind = place_of(family, mark == "=" and rest or name)
        if mark == ":" then
            assert(extras < MOST_EXTRAS and not known, family.routine .. ": there is no room for " .. word)
            member, kind = ("extra[%d].%s"):format(extras, rest == "pointer" and "pointer" or "scalar"), rest
            extras = extras + 1
        end
        local c_type = kind == "size" and (is_wide and "int64_t" or "int") or KINDS[kind]
        return { name = name, type = assert(c_type, family.routine .. ": unknown parameter " .. word), member = member }
    end)
end

--- A parameter's name comes before an argument's. Any other is left to the compiler.
---@param scope VendorScope
---@param text string
---@return string
local function in_c(scope, text)
    local translated = text:gsub("'?[%a_][%w_]*", function(name)
        local parameter = lists.find(scope.parameters, "name", name)
        local member = parameter and parameter.member or place_of(scope.family, name)
        local is_complex = scope.type == "c" or scope.type == "z"
        return name == "IS_COMPLEX" and tostring(is_complex) or member and "call->" .. member
    end)
    return translated
end

---@param scope VendorScope
---@param values? table<string, string>
---@param format string of a name and its value
---@return string[]
local function each_in_c(scope, values, format)
    return lists.map(lists.keys(values or {}), function(name)
        return in_c(scope, format:format(name, assert(values)[name]))
    end)
end

--- A second type must be the first one, unless the entry says otherwise.
---@param scope VendorScope
---@param entry VendorEntry
---@return table<string, string>
local function expected(scope, entry)
    local second = lists.find(scope.parameters, "member", "other_type")
    return lists.merge(second and { [second.name] = "data_type" } or {}, entry.expects or {})
end

--- From a program's call to hone's arguments.
---@param scope VendorScope
---@param entry VendorEntry
---@return string[]? statements nothing if there is nothing to do
function parameters.adapting(scope, entry)
    local statements = each_in_c(scope, entry.sets, "%s = %s;")
    local conditions = each_in_c(scope, expected(scope, entry), "%s == (%s)")
    statements[#statements + 1] = entry.notes and in_c(scope, entry.notes) .. ";"
    conditions[#conditions + 1] = entry.takes and in_c(scope, ("(%s)"):format(entry.takes))
    local last = ("return %s;"):format(conditions[1] and table.concat(conditions, " && ") or "true")
    return (statements[1] or conditions[1]) and lists.extend(statements, { last }) or nil
end

--- From hone's arguments to a call that the tuner can make.
---@param scope VendorScope
---@param entry VendorEntry
---@return string[]? statements
function parameters.posing(scope, entry)
    local statements = each_in_c(scope, lists.merge(expected(scope, entry), entry.timed or {}), "%s = %s;")
    return statements[1] and statements or nil
end

return parameters
