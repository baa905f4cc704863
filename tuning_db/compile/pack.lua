-- Writes a pack. runtime/base/pack.h defines the format.

local files = require("tuning_db.support.files")
local lists = require("generator.lists")
local native = require("native")
local native_pack = require("native_pack")
local recipes = require("tuning_db.compile.recipes")
local value_types = require("generator.value_types")

local NONE, IMAGE_ALIGNMENT = native_pack.constant("none"), 8

-- In the order in which a pack has them.
local ARRAYS = {
    { name = "families", record = "pack_family" },
    { name = "arguments", record = "pack_argument" },
    { name = "variants", record = "pack_variant" },
    { name = "conditions", record = "pack_condition" },
    { name = "rules", record = "pack_rule" },
    { name = "tables", record = "pack_table" },
}

---@class Rule
---@field kernel Kernel
---@field provenance "measured"|"carried"|"baseline"
---@field origin? "same_architecture"|"other_build"|"related_architecture" of a carried one
---@field yields? boolean the vendor's library was faster for these calls
---@field covers Ranges

---@class DecisionTable
---@field units integer 0 for any device of the architecture
---@field rules Rule[] of one family and architecture; the first that holds wins

---@param kernel Kernel
---@param name? string
---@return integer
local function position_of(kernel, name)
    for i, argument in ipairs(kernel.arguments) do
        if argument.name == name then
            return i - 1
        end
    end
    assert(name == nil, name and name .. " is not an argument of " .. kernel.routine)
    return NONE
end

---@param kernel Kernel
---@param argument Argument
---@return table
local function argument_record(kernel, argument)
    local held, fixed_rows = value_types(argument.type, kernel.element), math.tointeger(argument.rows)
    local bytes = argument.bytes or held and held.bytes or 8
    local direction = argument.direction or argument.supplied or argument.formula and "derived" or "scalar"
    local content = argument.content or held and held.is_floating and "numbers" or "opaque"
    -- A user's integers may well equal the gate's poison, so that cannot show that they were never written.
    if kernel.own and direction == "out" and content ~= "numbers" then
        direction = "inout"
    end
    local record = {
        name = argument.name,
        direction = native_pack.constant(direction),
        content = native_pack.constant(content),
        triangle = position_of(kernel, argument.triangle) + 1,
        element_bytes = argument.panels and argument.panels.count * kernel.element.bytes or bytes,
        alignment = held and held.alignment or math.min(bytes, 8),
        fixed_rows = argument.panels and argument.panels.extra_columns or fixed_rows or 0,
    }
    for _, extent in ipairs({ "rows", "columns", "leading", "stride", "count", "indirect" }) do
        record[extent] = extent == "rows" and fixed_rows and NONE or position_of(kernel, argument[extent])
    end
    return record
end

--- The fields of each record, under their names in the structs.
---@class PackIndex
---@field families table[]
---@field arguments table[]
---@field variants table[]
---@field conditions table[]
---@field rules table[]
---@field tables table[]
---@field recipes string
---@field positions table<string, integer> of families by name, and of variants by id

---@param index PackIndex
---@param kernel Kernel
---@return integer position
local function add_family(index, kernel)
    local key = kernel.element.name .. " " .. kernel.routine
    if index.positions[key] then
        return index.positions[key]
    end
    index.positions[key] = #index.families
    local arguments = { #index.arguments, #kernel.arguments }
    table.insert(index.families, { routine = kernel.routine, type = kernel.element.name, arguments = arguments })
    for _, argument in ipairs(kernel.arguments) do
        table.insert(index.arguments, argument_record(kernel, argument))
    end
    return index.positions[key]
end

---@param index PackIndex
---@param kernel Kernel
---@param ranges Ranges
---@return integer[] span
local function add_conditions(index, kernel, ranges)
    local first = #index.conditions
    for _, name in ipairs(lists.keys(ranges)) do
        local low, high = table.unpack(ranges[name])
        table.insert(index.conditions, { argument = position_of(kernel, name), low = low, high = high })
    end
    return { first, #index.conditions - first }
end

--- Leaves out the fields that say where the image is.
---@param index PackIndex
---@param kernel Kernel
local function add_variant(index, kernel)
    index.positions[kernel.id] = #index.variants
    table.insert(index.variants, {
        id = kernel.id,
        name = kernel.name,
        architecture = kernel.architecture,
        family = add_family(index, kernel),
        is_baseline = kernel.is_baseline or false,
        threads = kernel.threads,
        items_per_block = kernel.items_per_block,
        extent = math.max(0, position_of(kernel, kernel.extent)),
        wave = kernel.wave,
        shared_limit = kernel.shared_limit,
        span = kernel.span,
        blocks_per_unit = kernel.blocks_per_unit,
        serves = add_conditions(index, kernel, kernel.serves),
    })
end

---@param index PackIndex
---@param decisions DecisionTable
local function add_table(index, decisions)
    local sample = decisions.rules[1].kernel
    table.insert(index.tables, {
        architecture = sample.architecture,
        units = decisions.units,
        family = add_family(index, sample),
        rules = { #index.rules, #decisions.rules },
    })
    for _, rule in ipairs(decisions.rules) do
        table.insert(index.rules, {
            variant = index.positions[rule.kernel.id],
            provenance = native_pack.constant(rule.provenance),
            origin = native_pack.constant(rule.origin or "same_architecture"),
            yields = rule.yields or false,
            conditions = add_conditions(index, rule.kernel, rule.covers),
        })
    end
end

---@param index PackIndex
---@return integer
local function index_bytes(index)
    local bytes = native_pack.bytes("pack_header") + #index.recipes
    for _, array in ipairs(ARRAYS) do
        bytes = bytes + #index[array.name] * native_pack.bytes(array.record)
    end
    return bytes
end

---@param index PackIndex
---@param is_compressed boolean
---@return string
local function write_index(index, is_compressed)
    local header = {
        magic = native_pack.magic,
        checksum = 0,
        version = native_pack.constant("version"),
        is_compressed = is_compressed,
        has_recipes = index.recipes ~= "",
    }
    local records = {}
    for _, array in ipairs(ARRAYS) do
        header[array.name] = #index[array.name]
        for _, fields in ipairs(index[array.name]) do
            records[#records + 1] = native_pack.write(array.record, fields)
        end
    end
    local body = table.concat(records) .. index.recipes
    local summed = native_pack.write("pack_header", header):sub(native_pack.constant("summed_from") + 1)
    header.checksum = native.hash(summed .. body)
    return native_pack.write("pack_header", header) .. body
end

local pack = {}

--- Variants keep the order of `kernels`, which must include every kernel that a rule names.
---@param kernels Kernel[]
---@param tables DecisionTable[]
---@param compressed? table<string, string> every kernel's code object by id, to be stored in place of its file
---@return string
function pack.write(kernels, tables, compressed)
    ---@type PackIndex
    local index = {
        families = {},
        arguments = {},
        variants = {},
        conditions = {},
        rules = {},
        tables = {},
        positions = {},
        recipes = recipes(kernels),
    }
    for _, kernel in ipairs(kernels) do
        add_variant(index, kernel)
    end
    for _, decisions in ipairs(tables) do
        add_table(index, decisions)
    end
    local images, offset = {}, index_bytes(index)
    for i, kernel in ipairs(kernels) do
        local image = compressed and compressed[kernel.id] or files.read(kernel.object)
        local variant, padding = index.variants[i], -offset % IMAGE_ALIGNMENT
        variant.image_offset, variant.image_bytes, variant.image_checksum = offset + padding, #image, native.hash(image)
        images[i], offset = ("\0"):rep(padding) .. image, offset + padding + #image
    end
    return write_index(index, compressed ~= nil) .. table.concat(images)
end

return pack
