-- Writes a pack. runtime/pack.h defines the format.

local files = require("tuning_db.support.files")
local lists = require("tuning_db.support.lists")
local native = require("native")
local recipes = require("tuning_db.ship.recipes")
local value_types = require("generator.value_types")

local VERSION, NONE, IMAGE_ALIGNMENT = 5, -1, 8
local HEADER_START, HEADER_COUNTS = "<c8 i8", "<I4 I4I4I4I4I4I4 I2I2"
local FAMILY = "<c32 c8 I4I4"
local ARGUMENT = "<c24 BBI2 I4I4 i4i4i4i4i4i4 I4"
local VARIANT = "<c24 c96 c24 I4I4 I4I4I4 I4I4 I2I2 I4I4"
local IMAGE = "<i8 i8 i8"
local CONDITION = "<i8 i8 i8"
local RULE = "<I4 I2BB I4I4"
local TABLE = "<c24 I4I4 I4I4"
local DIRECTIONS = { ["in"] = 1, out = 2, inout = 3, parts = 4, workspace = 5, counters = 6, derived = 7 }
local PROVENANCES = { measured = 0, carried = 1, baseline = 2 }
local ORIGINS = { same_architecture = 0, other_build = 1, related_architecture = 2 }
local CONTENTS = { opaque = 0, numbers = 1, status = 2 }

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
---@return string
local function argument_record(kernel, argument)
    local element, fixed_rows = kernel.element, math.tointeger(argument.rows)
    local held = value_types(argument.type, element)
    local bytes = argument.bytes or held and held.bytes or 8
    local alignment = held and held.alignment or math.min(bytes, 8)
    local fields = lists.map({ "rows", "columns", "leading", "stride", "count", "indirect" }, function(extent)
        return extent == "rows" and fixed_rows and NONE or position_of(kernel, argument[extent])
    end)
    if argument.panels then
        bytes, fixed_rows = argument.panels.count * element.bytes, argument.panels.extra_columns
    end
    table.insert(fields, fixed_rows or 0)
    local direction = DIRECTIONS[argument.direction or argument.supplied or argument.formula and "derived"] or 0
    local content = CONTENTS[argument.content or held and held.is_floating and "numbers" or "opaque"]
    -- A user's integers may well equal the gate's poison, so that cannot show that they were never written.
    if kernel.own and argument.direction == "out" and content ~= CONTENTS.numbers then
        direction = DIRECTIONS.inout
    end
    local triangle = position_of(kernel, argument.triangle) + 1
    return ARGUMENT:pack(argument.name, direction, content, triangle, bytes, alignment, table.unpack(fields))
end

---@class PackIndex
---@field families string[]
---@field arguments string[]
---@field variants string[]
---@field conditions string[]
---@field rules string[]
---@field tables string[]
---@field recipes string
---@field positions table<string, integer> of families by name, and of variants by id

---@param index PackIndex
---@param kernel Kernel
---@return integer position
local function add_family(index, kernel)
    local key, element = kernel.element.name .. " " .. kernel.routine, kernel.element
    if index.positions[key] then
        return index.positions[key]
    end
    index.positions[key] = #index.families
    table.insert(index.families, FAMILY:pack(kernel.routine, element.name, #index.arguments, #kernel.arguments))
    for _, argument in ipairs(kernel.arguments) do
        table.insert(index.arguments, argument_record(kernel, argument))
    end
    return index.positions[key]
end

---@param index PackIndex
---@param kernel Kernel
---@param ranges Ranges
---@return integer first
---@return integer count
local function add_conditions(index, kernel, ranges)
    local first = #index.conditions
    for _, name in ipairs(lists.keys(ranges)) do
        table.insert(index.conditions, CONDITION:pack(position_of(kernel, name), ranges[name][1], ranges[name][2]))
    end
    return first, #index.conditions - first
end

--- Leaves out the record's end, which says where the image is.
---@param index PackIndex
---@param kernel Kernel
local function add_variant(index, kernel)
    index.positions[kernel.id] = #index.variants
    local record = VARIANT:pack(
        kernel.id,
        kernel.name,
        kernel.architecture,
        add_family(index, kernel),
        kernel.is_baseline and 1 or 0,
        kernel.threads,
        kernel.items_per_block,
        math.max(0, position_of(kernel, kernel.extent)),
        kernel.wave,
        kernel.shared_limit,
        kernel.span,
        kernel.blocks_per_unit,
        add_conditions(index, kernel, kernel.serves)
    )
    table.insert(index.variants, record)
end

---@param index PackIndex
---@param decisions DecisionTable
local function add_table(index, decisions)
    local sample = decisions.rules[1].kernel
    table.insert(
        index.tables,
        TABLE:pack(sample.architecture, decisions.units, add_family(index, sample), #index.rules, #decisions.rules)
    )
    for _, rule in ipairs(decisions.rules) do
        local variant, provenance = index.positions[rule.kernel.id], PROVENANCES[rule.provenance]
        local first, count = add_conditions(index, rule.kernel, rule.covers)
        local origin, yields = ORIGINS[rule.origin] or 0, rule.yields and 1 or 0
        table.insert(index.rules, RULE:pack(variant, provenance, origin, yields, first, count))
    end
end

---@param index PackIndex
---@param is_compressed boolean
---@return string
local function checksummed_part(index, is_compressed)
    local arrays = { index.families, index.arguments, index.variants, index.conditions, index.rules, index.tables }
    local counts = lists.extend(lists.map(arrays, rawlen), { is_compressed and 1 or 0, index.recipes ~= "" and 1 or 0 })
    return HEADER_COUNTS:pack(VERSION, table.unpack(counts))
        .. table.concat(lists.map(arrays, table.concat))
        .. index.recipes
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
    local offset = HEADER_START:packsize() + #checksummed_part(index, false) + #kernels * IMAGE:packsize()
    local images = {}
    for i, kernel in ipairs(kernels) do
        local padding, image =
            -offset % IMAGE_ALIGNMENT, compressed and compressed[kernel.id] or files.read(kernel.object)
        index.variants[i] = index.variants[i] .. IMAGE:pack(offset + padding, #image, native.hash(image))
        images[i], offset = ("\0"):rep(padding) .. image, offset + padding + #image
    end
    local checksummed = checksummed_part(index, compressed ~= nil)
    return HEADER_START:pack("HONEPACK", native.hash(checksummed)) .. checksummed .. table.concat(images)
end

return pack
