-- Each vendor's functions, from the built-in families' `vendors` and vendors.lua. Of those that suit a shape,
-- `hone tune --vendor` times the first.

local arguments = require("generator.families.arguments")
local interface = require("generator.interface")
local lists = require("generator.lists")
local parameters = require("generator.interface.vendor_parameters")
local takeover_of = require("generator.takeovers")

--- An entry of a family's `vendors`, or of its vendors.lua. Without a `name` it stands for hone's own functions in
--- every form, which rocBLAS and rocSOLVER have with the same parameters, but for their widths.
---@class VendorEntry
---@field library "rocblas"|"rocsolver"|"hipsolver"|"cublas"|"cusolver"
---@field widths? integer[] of the sizes: 32, and 64 in the functions that end in _64; both without a name
---@field has_wide_info? boolean those have a status of 64 bits too
---@field device_mode? "always"|"batches" where hone takes only the calls in device pointer mode
---@field name? string after the library's prefix. A ? stands for each type; without one, the type is an argument. The
--- sizes of a function that starts with X have 64 bits
---@field suffix? string in place of _64
---@field form? "plain"|"batched"|"strided_batched" the only one
---@field parameters? string after the handle, as vendor_parameters.lua describes them
---@field query? string the parameters of its _bufferSize, whose workspace a call must bring
---@field is_query_optional? boolean
---@field is_query_wrapped? boolean
---@field clears_info? "one"|"each" of an `info` that the family lacks
---@field most? table<string, integer> of one size; a call with more is the vendor's
--- The rest is only for vendors.lua. Its conditions and values are C, in the parameters and vendor_constants.h.
---@field complex_name? string in the complex types
---@field sets? table<string, string> the family's arguments that are no parameters
---@field expects? table<string, string> parameters that must have these values
---@field takes? string what else must hold, or the call is the vendor's
---@field timed? table<string, string> the tuner's values for the other parameters that the family lacks
---@field notes? string the function is no routine but a setting, which this takes note of
---@field stages? {operand: string, by: "copy"|"scatter"|"adjoint"} as in enum staging
---@field params? string what follows Create and Destroy in the names of the functions for its `params`
---@field plain_math? boolean only calls in the library's default math mode are taken

---@class VendorFunction
---@field name string
---@field library string its struct vendor_library
---@field parameters VendorParameter[] with the handle
---@field adapting? string[] statements, of which the last returns whether hone can take the call
---@field family? Family none for a query of the workspace or a setting, which has none of the rest
---@field posing? string[] statements that complete a call of the tuner's
---@field counterparts? PublicFunction[] one, or one for each type if that is an argument
---@field traits? string[] of enum trait
---@field presets? integer
---@field converted? integer
---@field limited? integer
---@field limit? integer
---@field staging? string
---@field staged? integer
---@field params? string the name of the function that makes them, with %s for Create
---@field query? string the function that tells how much workspace the vendor insists on
---@field is_hidden? boolean hone calls it, but does not wrap it

local LIBRARIES = {
    rocblas = { vendor = "rocm", prefix = "rocblas_" },
    rocsolver = { vendor = "rocm", prefix = "rocsolver_" },
    hipsolver = { vendor = "rocm", prefix = "hipsolverDn", has_capitals = true },
    cublas = { vendor = "cuda", prefix = "cublas", has_capitals = true },
    cusolver = { vendor = "cuda", prefix = "cusolverDn", has_capitals = true },
}
local FORMS = { "plain", "strided_batched", "batched" }

-- The vendors' functions for one 16-bit type have 16-bit scalars and sums, unlike hone's.
local LETTERS = { "s", "d", "c", "z" }

---@param family Family
---@param name? string
---@return integer position from 0, or -1
local function position_of(family, name)
    return (arguments.position(family.arguments, name) or 0) - 1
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
    return position_of(family, (differing[1] or {}).name)
end

---@param family Family
---@param entry VendorEntry
---@param public PublicFunction
---@return integer bits
local function presets_of(family, entry, public)
    local presets = 0
    for _, position in ipairs(interface.presets(family, public)) do
        local is_set = (entry.sets or {})[family.arguments[position + 1].name]
        presets = presets | (is_set and 0 or 1 << position)
    end
    return presets
end

---@param family Family
---@param entry VendorEntry
---@param counterparts PublicFunction[]
---@param list VendorParameter[]
---@param is_wide boolean
---@return table described without its name
local function described(family, entry, counterparts, list, is_wide)
    local form, limited, limit = counterparts[1].form, next(entry.most or {})
    local traits = {
        HAS_WIDE_SIZES = is_wide,
        INDIRECT = form == "batched",
        HAS_BATCH = form ~= "plain",
        CLEARS_ONE_INFO = entry.clears_info == "one",
        CLEARS_EACH_INFO = entry.clears_info == "each",
        CLEARS_HOST_INFO = lists.find(list, "member", "host_info") ~= nil,
        DEVICE_MODE_ONLY = entry.device_mode == "always" or entry.device_mode == "batches" and form ~= "plain",
        PLAIN_MATH_ONLY = entry.plain_math,
        NEEDS_LEAD = not lists.has(family.vendors, entry),
    }
    local scope = { family = family, parameters = list, type = counterparts[1].stem.type }
    return {
        library = entry.library,
        parameters = list,
        adapting = parameters.adapting(scope, entry),
        posing = parameters.posing(scope, entry),
        family = family,
        counterparts = counterparts,
        traits = lists.filter(lists.keys(traits), function(trait)
            return traits[trait]
        end),
        presets = presets_of(family, entry, counterparts[1]),
        converted = converted_of(family, entry, is_wide),
        limited = position_of(family, limited),
        limit = limit or 0,
        staging = entry.stages and entry.stages.by,
        staged = entry.stages and position_of(family, entry.stages.operand),
        params = entry.params and LIBRARIES[entry.library].prefix .. "%s" .. entry.params,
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
            for _, form in ipairs(not lists.has(LETTERS, stem.type) and {} or entry.form and { entry.form } or FORMS) do
                local own = counterpart(stem, form)
                local names = lists.pluck(interface.parameters(family, own), "name")
                local name = own.name:gsub("^hone", entry.library) .. (entry.suffix or width == 64 and "_64" or "")
                local listed = parameters.read(family, names, width == 64)
                list[#list + 1] = lists.has(family.forms, form)
                        and lists.merge(described(family, entry, { own }, listed, width == 64), { name = name })
                    or nil
            end
        end
    end
    return list
end

--- A function and its query.
---@param family Family
---@param entry VendorEntry
---@param letter? string none if the type is an argument
---@param width integer
---@return VendorFunction[]
local function named_once(family, entry, letter, width)
    local library, is_wide = LIBRARIES[entry.library], width == 64 or assert(entry.name):find("^X") ~= nil
    local pattern = (letter == "c" or letter == "z") and entry.complex_name or assert(entry.name)
    local spelt = pattern:gsub("%?", library.has_capitals and (letter or ""):upper() or letter or "")
    local name = library.prefix .. spelt .. (width == 64 and "_64" or "")
    local listed = parameters.read(family, lists.words(assert(entry.parameters)), is_wide)
    if entry.notes then
        local adapting = parameters.adapting({ family = family, parameters = listed }, entry)
        return { { name = name, library = entry.library, parameters = listed, adapting = adapting } }
    end
    local counterparts = lists.map(family.stems, function(stem)
        return (not letter or stem.type == letter) and counterpart(stem, entry.form or "plain") or nil
    end)
    local query = entry.query
        and {
            name = name .. "_bufferSize",
            library = entry.library,
            parameters = parameters.read(family, lists.words(entry.query), is_wide, listed),
            is_hidden = not entry.is_query_wrapped,
        }
    local main = described(family, entry, counterparts, listed, is_wide)
    main.name, main.query = name, query and not entry.is_query_optional and query.name or nil
    return { main, query }
end

---@param family Family
---@param entry VendorEntry
---@return VendorFunction[]
local function named(family, entry)
    local list = {}
    for _, width in ipairs(entry.widths or { 32 }) do
        if not assert(entry.name):find("?", 1, true) then
            lists.extend(list, named_once(family, entry, nil, width))
        else
            for _, letter in ipairs(family.types) do
                lists.extend(list, lists.has(LETTERS, letter) and named_once(family, entry, letter, width) or {})
            end
        end
    end
    return list
end

---@param families Family[]
---@param vendor "rocm"|"cuda"
---@param read? fun(path: string): string? a file of the project; without it, no vendors.lua counts
---@return VendorFunction[]
return function(families, vendor, read)
    local list = {}
    for _, family in ipairs(families) do
        local takeover = read and takeover_of(family.routine, read)
        for _, entry in ipairs(lists.extend(lists.extend({}, family.vendors), takeover and takeover.functions or {})) do
            local is_wanted = LIBRARIES[entry.library].vendor == vendor
            lists.extend(list, is_wanted and (entry.name and named or like_hones)(family, entry) or {})
        end
    end
    return list
end
