-- Each vendor's functions, from the `vendors` of the built-in families. Of those that suit a shape,
-- `hone tune --vendor` times the first.

local arguments = require("generator.families.arguments")
local interface = require("generator.interface")
local lists = require("generator.lists")

--- An entry of a family's `vendors`. Without a `name` it stands for hone's own functions in every form, which rocBLAS
--- and rocSOLVER have with the same parameters, but for their widths.
---@class VendorEntry
---@field library "rocblas"|"rocsolver"|"hipsolver"|"cusolver"
---@field widths? integer[] of the sizes in those: 32, and 64 in the functions that end in _64; both if absent
---@field has_wide_info? boolean those have a status of 64 bits too
---@field device_mode? "always"|"batches" where hone takes only the calls in device pointer mode
---@field name? string after the library's Dn. A ? stands for each type, and an X means that the type is an argument
---@field suffix? string in place of _64
---@field form? "plain"|"batched" the only one
---@field parameters? string after the handle: the family's by their public names, and those of struct vendor_call
---@field query? string the parameters of its _bufferSize, whose workspace a call must bring
---@field is_query_optional? boolean
---@field is_query_wrapped? boolean
---@field clears_info? "one"|"each" of an `info` that the family lacks
---@field most? table<string, integer> of one size; a call with more is the vendor's

---@class VendorParameter
---@field name string
---@field type string
---@field member string of struct vendor_call

---@class VendorFunction
---@field name string
---@field library string its struct vendor_library
---@field parameters VendorParameter[] with the handle
---@field family? Family none for a query of the workspace, which has none of the rest
---@field counterparts? PublicFunction[] one, or one for each type if that is an argument
---@field traits? string[] of enum trait
---@field presets? integer
---@field converted? integer
---@field limited? integer
---@field limit? integer
---@field query? string the function that tells how much workspace the vendor insists on
---@field is_hidden? boolean hone calls it, but does not wrap it

local VENDOR_OF = { rocblas = "rocm", rocsolver = "rocm", hipsolver = "rocm", cusolver = "cuda" }
local FORMS = { "plain", "strided_batched", "batched" }

local OTHER_TYPES = { data_type = "int", other_type = "int", work_elements = "int" }
OTHER_TYPES.work_bytes, OTHER_TYPES.host_bytes = "size_t", "size_t"

---@param family Family
---@param name string
---@param is_wide boolean
---@return VendorParameter
local function parameter_called(family, name, is_wide)
    local list = family.arguments
    local argument = lists.find(list, "public_name", name) or lists.find(list, "name", name)
    if not argument then
        return { name = name, type = OTHER_TYPES[name] or "void *", member = name }
    end
    local is_wide_here = not argument.choice and (is_wide or lists.find(list, "stride", argument.name))
    return {
        name = name,
        type = argument.direction and "void *" or is_wide_here and "int64_t" or "int",
        member = ("given[%d].%s"):format(
            arguments.position(list, argument.name) - 1,
            argument.direction and "pointer" or "scalar"
        ),
    }
end

---@param family Family
---@param names string[]
---@param is_wide boolean
---@return VendorParameter[]
local function parameters_of(family, names, is_wide)
    return lists.map(lists.extend({ "handle" }, names), function(name)
        return parameter_called(family, name, is_wide)
    end)
end

--- hone's pivots and positions have 64 bits, and its status has 32.
---@param family Family
---@param entry VendorEntry
---@param is_wide boolean
---@return integer position from 0, or -1
local function converted_of(family, entry, is_wide)
    local differing = lists.filter(family.arguments, function(argument)
        local is_widened = is_wide and entry.has_wide_info and argument.content == "status"
        return argument.direction and argument.type == "index" and not is_wide or is_widened
    end)
    assert(not differing[2], family.routine .. ": only one operand can change its width")
    return (arguments.position(family.arguments, (differing[1] or {}).name) or 0) - 1
end

---@param family Family
---@param entry VendorEntry
---@param counterparts PublicFunction[]
---@param names string[] of its parameters
---@param is_wide boolean
---@return table described without its name
local function described(family, entry, counterparts, names, is_wide)
    local form, presets, limited, limit = counterparts[1].form, 0, next(entry.most or {})
    for _, position in ipairs(interface.presets(family, counterparts[1])) do
        presets = presets | 1 << position
    end
    local traits = {
        HAS_WIDE_SIZES = is_wide,
        INDIRECT = form == "batched",
        HAS_BATCH = form ~= "plain",
        CLEARS_ONE_INFO = entry.clears_info == "one",
        CLEARS_EACH_INFO = entry.clears_info == "each",
        DEVICE_MODE_ONLY = entry.device_mode == "always" or entry.device_mode == "batches" and form ~= "plain",
    }
    return {
        library = entry.library,
        parameters = parameters_of(family, names, is_wide),
        family = family,
        counterparts = counterparts,
        traits = lists.filter(lists.keys(traits), function(trait)
            return traits[trait]
        end),
        presets = presets,
        converted = converted_of(family, entry, is_wide),
        limited = (arguments.position(family.arguments, limited) or 0) - 1,
        limit = limit or 0,
    }
end

---@param stem Stem
---@param form string
---@return PublicFunction
local function counterpart(stem, form)
    return { name = "hone_" .. stem.name .. (form == "plain" and "" or "_" .. form), stem = stem, form = form }
end

---@param family Family
---@param entry VendorEntry
---@return VendorFunction[]
local function like_hones(family, entry)
    local list = {}
    for _, width in ipairs(entry.widths or { 32, 64 }) do
        for _, stem in ipairs(family.stems) do
            for _, form in ipairs(entry.form and { entry.form } or FORMS) do
                local own = counterpart(stem, form)
                local names = lists.pluck(interface.parameters(family, own), "name")
                local name = own.name:gsub("^hone", entry.library) .. (entry.suffix or width == 64 and "_64" or "")
                list[#list + 1] = lists.has(family.forms, form)
                        and lists.merge(described(family, entry, { own }, names, width == 64), { name = name })
                    or nil
            end
        end
    end
    return list
end

---@param family Family
---@param entry VendorEntry
---@return VendorFunction[]
local function named(family, entry)
    local list, is_generic = {}, assert(entry.name):find("^X") ~= nil
    for _, letter in ipairs(is_generic and { "" } or family.types) do
        local name = entry.library .. "Dn" .. entry.name:gsub("%?", letter:upper())
        local counterparts = lists.map(family.stems, function(stem)
            return (is_generic or stem.type == letter) and counterpart(stem, entry.form or "plain") or nil
        end)
        local query = entry.query
            and {
                name = name .. "_bufferSize",
                library = entry.library,
                parameters = parameters_of(family, lists.words(entry.query), is_generic),
                is_hidden = not entry.is_query_wrapped,
            }
        local main = described(family, entry, counterparts, lists.words(assert(entry.parameters)), is_generic)
        main.name, main.query = name, query and not entry.is_query_optional and query.name or nil
        lists.extend(list, { main, query })
    end
    return list
end

---@param families Family[]
---@param vendor "rocm"|"cuda"
---@return VendorFunction[]
return function(families, vendor)
    local list = {}
    for _, family in ipairs(families) do
        for _, entry in ipairs(family.vendors) do
            lists.extend(
                list,
                VENDOR_OF[entry.library] == vendor and (entry.name and named or like_hones)(family, entry) or {}
            )
        end
    end
    return list
end
