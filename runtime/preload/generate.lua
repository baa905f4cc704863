-- Expands one of this folder's C templates for a vendor: generate.lua SOURCE_ROOT TEMPLATE VENDOR OUTPUT

local root, template_name, vendor, output = ...
package.path = root .. "/?.lua"

local lists = require("generator.lists")
local template = require("generator.template")

local functions = require("runtime.preload.functions")[vendor]

-- The sizes have a function's own width, and what is neither here nor a stride is a pointer.
local SIZES = { n = true, nrhs = true, batch = true, lda = true, ldb = true, incx = true, incy = true }
local INTEGERS = { uplo = true, data_type = true, other_type = true, work_elements = true }

local SHOWN_TRAITS = {
    uplo = "HAS_TRIANGLE",
    n = "HAS_N",
    nrhs = "HAS_NRHS",
    batch = "HAS_BATCH",
    x = "HAS_X",
    y = "HAS_Y",
}

---@param described VendorFunction
---@param name string
---@return string
local function c_type(described, name)
    if name:find("^stride_") or SIZES[name] and described.is_wide then
        return "int64_t"
    elseif name == "work_bytes" or name == "host_bytes" then
        return "size_t"
    end
    return (SIZES[name] or INTEGERS[name]) and "int" or "void *"
end

--- The parameters with commas between, each as `pattern` says with its TYPE and NAME.
---@param described VendorFunction
---@param pattern string
---@return string
local function each(described, pattern)
    return table.concat(
        lists.map(lists.extend({ "handle" }, described.parameters), function(name)
            return (pattern:gsub("%u+", { TYPE = c_type(described, name), NAME = name }))
        end),
        ", "
    )
end

---@param counterpart Counterpart
---@return string
local function hone_arguments(counterpart)
    return (("call->" .. table.concat(counterpart.parameters, ", call->")):gsub("call%->uplo", "call_fill(call)"))
end

---@param described VendorFunction
---@return string
local function traits_of(described)
    local traits = lists.map(described.parameters, function(name)
        return SHOWN_TRAITS[name]
    end)
    traits[#traits + 1] = described.is_wide and "HAS_WIDE_SIZES" or nil
    return table.concat(lists.extend(traits, described.traits), " | ")
end

local positions, counterparts = {}, {}
for position, described in ipairs(functions) do
    positions[described.name] = position - 1
    for _, counterpart in ipairs(described.counterparts) do
        counterparts[counterpart.name] = counterpart
    end
end

local source <close> = assert(io.open(root .. "/" .. template_name))
local text = template.compile(template_name, source:read("a"))({
    vendor = vendor,
    functions = functions,
    positions = positions,
    counterparts = lists.values(counterparts),
    each = each,
    hone_arguments = hone_arguments,
    traits_of = traits_of,
})
local file = assert(io.open(output, "w"))
assert(file:write(text))
assert(file:close())
