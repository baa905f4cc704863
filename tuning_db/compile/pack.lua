-- Writes a pack. runtime/base/pack.h defines the format.

local PackIndex = require("generator.variants.pack_index")
local files = require("tuning_db.support.files")
local lists = require("generator.lists")
local native = require("native")
local native_pack = require("native_pack")

local IMAGE_ALIGNMENT = 8

-- In Zstandard's format, it follows the magic number.
local DICTIONARY_ID_AT = 5

-- The header that stands before an array, if one does.
local HEADERS = { families = "pack_header", family_recipes = "recipes_header", family_interfaces = "plans_header" }

--- With numbers for the constants that its fields name.
---@param record string
---@param fields table
---@return string
local function bytes_of(record, fields)
    local numbered = {}
    for name, value in pairs(fields) do
        local is_constant = type(value) == "table" and type(value[1]) ~= "number"
        numbered[name] = is_constant and 0 or value
        for _, constant in ipairs(is_constant and value or {}) do
            numbered[name] = numbered[name] | native_pack.constant(constant)
        end
    end
    return native_pack.write(record, numbered)
end

---@param index PackIndex
---@return integer
local function index_bytes(index)
    local bytes = 0
    for _, array in ipairs(PackIndex.ARRAYS) do
        local header = HEADERS[array.name] and native_pack.bytes(HEADERS[array.name]) or 0
        bytes = bytes + header + #index.arrays[array.name] * native_pack.bytes(array.record)
    end
    return bytes
end

---@param index PackIndex
---@param is_compressed boolean
---@return string
local function write_index(index, is_compressed)
    local header, records = { magic = native_pack.magic, version = { "version" }, checksum = 0 }, {}
    header = lists.merge(index:counts(), header, { is_compressed = is_compressed, has_recipes = true })
    for _, array in ipairs(PackIndex.ARRAYS) do
        records[#records + 1] = HEADERS[array.name] and bytes_of(HEADERS[array.name], header)
        for _, fields in ipairs(index.arrays[array.name]) do
            records[#records + 1] = bytes_of(array.record, fields)
        end
    end
    header.checksum = native.hash(table.concat(records):sub(native_pack.constant("summed_from") + 1))
    records[1] = bytes_of("pack_header", header)
    return table.concat(records)
end

local pack = {}

--- Variants keep the order of `kernels`, which must include every kernel that a rule names.
---@param kernels Kernel[]
---@param tables DecisionTable[]
---@param compressed? table<string, string> every kernel's code object by id, to be stored in place of its file
---@param dictionaries? string[] that any of those were compressed with
---@return string
function pack.write(kernels, tables, compressed, dictionaries)
    local index = PackIndex.new()
    local variants = lists.map(kernels, function(kernel)
        return index:add_variant(kernel)
    end)
    for _, decisions in ipairs(tables) do
        index:add_table(decisions)
    end
    index.arrays.dictionaries = lists.map(dictionaries or {}, function(dictionary)
        return { id = (("<I4"):unpack(dictionary, DICTIONARY_ID_AT)) }
    end)
    local images, length = {}, index_bytes(index)
    ---@param image string
    ---@return integer offset
    ---@return integer bytes
    ---@return integer checksum
    local function append(image)
        local padding = -length % IMAGE_ALIGNMENT
        images[#images + 1], length = ("\0"):rep(padding) .. image, length + padding + #image
        return length - #image, #image, native.hash(image)
    end
    for i, record in ipairs(index.arrays.dictionaries) do
        record.offset, record.bytes, record.checksum = append(assert(dictionaries)[i])
    end
    for i, kernel in ipairs(kernels) do
        local variant, image = variants[i], compressed and compressed[kernel.id] or files.read(kernel.object)
        variant.image_offset, variant.image_bytes, variant.image_checksum = append(image)
    end
    return write_index(index, compressed ~= nil) .. table.concat(images)
end

return pack
