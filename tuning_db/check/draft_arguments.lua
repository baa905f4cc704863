-- A family's `arguments` and `takes`, as far as a kernel's signature tells them.

local errors = require("tuning_db.support.errors")
local family_arguments = require("generator.families.arguments")
local lists = require("generator.lists")
local signature = require("tuning_db.check.signature")
local types = require("tuning_db.check.types")

---@class DraftedArguments
---@field lines string[] of Lua; each array is guessed to be as long as the first size
---@field sizes string[]
---@field is_fixed boolean the kernel takes no size
---@field takes? string unless the kernel takes the arguments as they are

local FLOATING = { ["2 5"] = "half", ["2 8"] = "bfloat16", ["4 8"] = "float", ["8 11"] = "double" }
local SIGNED = { [1] = "int8", [2] = "int16", [4] = "int", [8] = "index" }
local UNSIGNED = { [1] = "uint8", [2] = "uint16", [4] = "unsigned", [8] = "index" }

local LUA_KEYWORDS = lists.words("and elseif end function in local nil not or repeat then until")
local WIDEST_ALIGNMENT = 256

---@param number NumberField|DataType
---@return string
local function type_name(number)
    return number.exponent_bits and FLOATING[number.bytes .. " " .. number.exponent_bits]
        or (number.is_signed and SIGNED or UNSIGNED)[number.bytes]
end

---@param format string
---@param ... any
---@return fun(size: string): string
local function line(format, ...)
    local text = format:format(...)
    return function(size)
        return (text:gsub("$size", size))
    end
end

--- A struct of numbers of one type, such as float4, is so many of those. Any other is bytes.
---@param name string
---@param element DataType
---@return fun(size: string): string
local function array_line(name, element)
    local fields = types.layout(element).fields
    local kinds = lists.unique(lists.map(fields, type_name))
    local is_uniform = #kinds == 1 and #fields * fields[1].bytes == element.bytes
    local held, each = is_uniform and kinds[1] or "byte", is_uniform and #fields or element.bytes
    local alignment = math.min(element.bytes & -element.bytes, WIDEST_ALIGNMENT)
    return line(
        "{ name = %q, direction = %q, type = %q, %s%s }, -- FILL IN its length%s%s",
        name,
        element.is_const and "in" or "inout",
        held,
        each > 1 and ('dimensions = { "$size", %d }'):format(each) or 'rows = "$size"',
        each > 1 and ", alignment = " .. alignment or "",
        element.is_const and "" or ', and "out" if it is only written',
        fields[1] and fields[1].is_boolean and "; it holds bools, so give it the range { 0, 1 }" or ""
    )
end

---@class Drafting
---@field lines (fun(size: string): string)[]
---@field sizes string[]
---@field names table<string, boolean>
---@field needs_takes? boolean
local Drafting = {}
Drafting.__index = Drafting

---@param path string
---@return string
function Drafting:name_for(path)
    local name = path:gsub("[^%w]+", "_"):gsub("^_", ""):gsub("_$", ""):gsub("^hone_", "")
    name = name:find("^%a") and name or "x" .. name
    while self.names[name] or family_arguments.is_reserved(name) or lists.has(LUA_KEYWORDS, name) do
        name = name .. "_"
    end
    self.names[name] = true
    return name
end

---@param name string
---@param number DataType
---@return string entry of `takes`
function Drafting:add_number(name, number)
    local held = type_name(number)
    if number.exponent_bits then
        table.insert(self.lines, line("{ name = %q, type = %q, value = 0.5 }, -- FILL IN a usual value", name, held))
    elseif number.bytes >= 4 and not number.enumerators then
        local text = "{ name = %q, type = %q }, -- FILL IN a `value` if it is not a size"
        table.insert(self.lines, line(text, name, SIGNED[number.bytes]))
        table.insert(self.sizes, name)
    else
        local values = lists.values(number.enumerators or { 0, 1 })
        local text = '{ name = %q, type = "int", value = %d, values = { %s } }, -- FILL IN its values'
        table.insert(self.lines, line(text, name, values[#values], table.concat(values, ", ")))
        self.needs_takes = true
        return ("{ value = %q, type = %q }"):format(name, number.is_boolean and "bool" or held)
    end
    return ("%q"):format(name)
end

---@param path string
---@param held DataType
---@return string entry of `takes`
function Drafting:add(path, held)
    local element, entries = held.kind == "pointer" and types.of(held.target), {}
    if held.kind == "number" and not (held.exponent_bits and held.bytes == 2) then
        return self:add_number(self:name_for(path), held)
    elseif element and element.kind ~= "function" and not types.has_pointers(element) then
        local name = self:name_for(path)
        table.insert(self.lines, array_line(name, element))
        return ("%q"):format(name)
    elseif held.kind ~= "struct" and held.kind ~= "array" then
        errors.fail("a family cannot pass `%s`", signature.declaration({ name = path, type = held }))
    end
    for index = 0, (held.count or 0) - 1 do
        entries[#entries + 1] = self:add(path .. "_" .. index, held.element)
    end
    for _, member in ipairs(held.members or {}) do
        entries[#entries + 1] = self:add(member.name and path .. "_" .. member.name or path, member.type)
    end
    self.needs_takes = true
    entries[#entries + 1] = held.alignment and "align = " .. held.alignment
    return (held.kind == "array" and "%s" or "{ %s }"):format(table.concat(entries, ", "))
end

--- A kernel that takes no size gets one that it is not given.
---@param read Signature
---@return DraftedArguments
return function(read)
    local drafting = setmetatable({ lines = {}, sizes = {}, names = {} }, Drafting)
    local takes = lists.map(read.parameters, function(parameter)
        return drafting:add(parameter.name, parameter.type)
    end)
    local is_fixed = not drafting.sizes[1]
    if is_fixed then
        drafting.sizes[1], drafting.needs_takes = drafting:name_for("n"), true
        local text = "{ name = %q, fixed = 1024 }, -- FILL IN a size that the kernel has built in"
        table.insert(drafting.lines, 1, line(text, drafting.sizes[1]))
    end
    return {
        lines = lists.map(drafting.lines, function(write)
            return write(drafting.sizes[1])
        end),
        sizes = drafting.sizes,
        is_fixed = is_fixed,
        takes = drafting.needs_takes and ("{ %s }"):format(table.concat(takes, ", ")) or nil,
    }
end
