-- C++ types as the compiler has recorded them, reduced to what it takes to make up a value.

local lists = require("generator.lists")

---@class DataType
---@field kind "number"|"pointer"|"array"|"struct"|"function"|"reference"|"opaque"
---@field name string
---@field bytes integer
---@field is_const? boolean
---@field exponent_bits? integer this and the next three of a number
---@field is_signed? boolean
---@field is_boolean? boolean
---@field enumerators? table<string, integer>
---@field target? DebugEntry of a pointer, which may lead back to itself; nil for void
---@field element? DataType this and the next of an array
---@field count? integer
---@field members? {name?: string, offset: integer, type: DataType}[] a base class or an anonymous struct has no name
---@field alignment? integer of a struct, if it is not the natural one

-- DWARF's encodings.
local BOOLEAN, FLOAT, SIGNED, SIGNED_CHARACTER = 2, 4, 5, 6

local IS_TRANSPARENT = { const = true, volatile = true, restrict = true, typedef = true }

local types = {}

-- Of IEEE 754's formats, by their bytes.
types.EXPONENT_BITS = { [2] = 5, [4] = 8, [8] = 11 }

---@param entry? DebugEntry
---@return string
local function name_of(entry)
    if not entry then
        return "void"
    elseif entry.tag == "pointer" and entry.type and entry.type.tag == "function" then
        return name_of(entry.type.type) .. " (*)(...)"
    elseif entry.tag == "pointer" or entry.tag == "reference" then
        return name_of(entry.type):gsub("[^*]$", "%0 ") .. (entry.tag == "pointer" and "*" or "&")
    elseif entry.tag == "const" or entry.tag == "volatile" or entry.tag == "restrict" then
        local inner = name_of(entry.type)
        return (entry.tag == "restrict" or inner:find("%*$")) and inner or entry.tag .. " " .. inner
    elseif entry.tag == "array" then
        return name_of(entry.type)
            .. table.concat(lists.map(entry, function(range)
                return ("[%d]"):format((range.last or -1) + 1)
            end))
    end
    local name = entry.name or entry.tag
    return name:find("^[%a ]+ int$")
            and entry.tag == "base"
            and name:gsub("(.*) unsigned int$", "unsigned %1 int"):gsub("([tg]) int$", "%1")
        or name
end

---@param entry DebugEntry
---@return table
local function number_from(entry)
    local encoding = entry.encoding or types.of(entry.type).is_signed and SIGNED
    local number = { kind = "number", is_boolean = encoding == BOOLEAN }
    number.is_signed = encoding == SIGNED or encoding == SIGNED_CHARACTER
    number.exponent_bits = encoding == FLOAT and types.EXPONENT_BITS[entry.bytes] or nil
    for _, enumerator in ipairs(entry) do
        number.enumerators = lists.merge(number.enumerators or {}, { [enumerator.name] = enumerator.value })
    end
    return entry.bytes > 8 and { kind = "opaque" } or number
end

---@param entry DebugEntry
---@return DataType
local function array_from(entry)
    local array = types.of(entry.type)
    for position = #entry, 1, -1 do
        local count = (entry[position].last or -1) + 1
        array = { kind = "array", name = array.name, element = array, count = count, bytes = count * array.bytes }
        array.is_const = array.element.is_const
    end
    return array
end

--- A union counts as its largest member. Bit-fields are left out, and so stay 0.
---@param entry DebugEntry
---@return table
local function struct_from(entry)
    local name = (entry.name or ""):lower()
    local exponent_bits = entry.bytes == 2 and (name:find("bfloat16") and 8 or name:find("half") and 5)
    if exponent_bits then
        return { kind = "number", exponent_bits = exponent_bits }
    end
    local members = lists.map(entry, function(member)
        return not member.bits and { name = member.name, offset = member.offset or 0, type = types.of(member.type) }
    end)
    if entry.tag == "union" then
        members =
            { lists.sort_by(members, function(member)
                return -assert(member).type.bytes
            end)[1] }
    end
    return { kind = "struct", members = members, alignment = entry.alignment }
end

local READERS =
    { base = number_from, enum = number_from, array = array_from, struct = struct_from, union = struct_from }

--- void, and what the compiler does not describe, is opaque and has at least a byte.
---@param entry? DebugEntry
---@return DataType
function types.of(entry)
    local name, is_const = name_of(entry), nil
    while entry and IS_TRANSPARENT[entry.tag] do
        is_const = is_const or entry.tag == "const" or nil
        entry = entry.type
    end
    local own = { kind = "opaque" }
    if entry and READERS[entry.tag] and (entry.bytes or entry.tag == "array") then
        own = READERS[entry.tag](entry)
    elseif entry and (entry.tag == "pointer" or entry.tag == "reference" or entry.tag == "function") then
        own = { kind = entry.tag, target = entry.type }
    end
    return lists.merge({ bytes = entry and entry.bytes or 1 }, own, { name = name, is_const = is_const })
end

--- What takes one value on the command line: a number, a pointer, or an array without pointers.
---@class Leaf
---@field path string such as window.x or rows[2]
---@field offset integer
---@field type DataType

---@param held DataType
---@param path string
---@param offset? integer
---@return Leaf[]
function types.leaves(held, path, offset)
    local leaves, start = {}, offset or 0
    if held.kind == "array" and types.has_pointers(assert(held.element)) then
        for index = 0, held.count - 1 do
            local inner = ("%s[%d]"):format(path, index)
            lists.extend(leaves, types.leaves(held.element, inner, start + index * held.element.bytes))
        end
    elseif held.kind == "struct" then
        for _, member in ipairs(held.members) do
            local inner = member.name and path .. "." .. member.name or path
            lists.extend(leaves, types.leaves(member.type, inner, start + member.offset))
        end
    else
        leaves[1] = { path = path, offset = start, type = held }
    end
    return leaves
end

---@param held DataType
---@return boolean
function types.has_pointers(held)
    return held.kind == "pointer"
        or held.element and types.has_pointers(held.element)
        or lists.filter(lists.pluck(held.members or {}, "type"), types.has_pointers)[1] ~= nil
end

--- What is opaque counts as bytes.
---@param held DataType
---@param offset integer
---@param fields NumberField[]
local function add_fields(held, offset, fields)
    for index = 0, (held.count or held.kind == "opaque" and held.bytes or 0) - 1 do
        local element = held.element or { kind = "number", bytes = 1 }
        add_fields(element, offset + index * element.bytes, fields)
    end
    for _, member in ipairs(held.members or {}) do
        add_fields(member.type, offset + member.offset, fields)
    end
    if held.kind == "number" then
        local field = { offset = offset, bytes = held.bytes, exponent_bits = held.exponent_bits }
        fields[#fields + 1] = lists.merge(field, { is_signed = held.is_signed, is_boolean = held.is_boolean })
    end
end

---@param held DataType
---@return ElementLayout
function types.layout(held)
    local fields = {}
    add_fields(held, 0, fields)
    return { bytes = held.bytes, fields = fields }
end

--- What an array of any number of dimensions is made of; anything else is one of itself.
---@param held DataType
---@return DataType element
---@return integer count
function types.innermost(held)
    local count = 1
    while held.element do
        count = count * held.count
        held = assert(held.element)
    end
    return held, count
end

return types
