-- A kernel's parameters, from the debugging information of its twin.

local lists = require("generator.lists")
local native_check = require("native_check")
local types = require("tuning_db.check.types")

---@alias NamedType {name: string, type: DataType}

---@class Signature
---@field kernel string
---@field parameters NamedType[]
---@field symbols table<string, {number: integer, type: DataType}> the variables and functions that were asked for

local KERNEL_TYPE, SYMBOL_TYPE = "hone_kernel_type", "hone_symbol_type"

local signature = {}

--- C++ that follows the source, and has the compiler record the types.
---@param kernel string
---@param symbols string[]
---@return string
function signature.probes(kernel, symbols)
    local lines, addresses = { ("HONE_EXPORTED decltype(&%s) %s;"):format(kernel, KERNEL_TYPE) }, {}
    for number, symbol in ipairs(symbols) do
        lines[#lines + 1] = ("HONE_EXPORTED decltype(&%s) %s%d;"):format(symbol, SYMBOL_TYPE, number)
        addresses[number] = ("(void *)&%s, "):format(symbol)
    end
    lines[#lines + 1] = ("HONE_EXPORTED void *hone_addresses[] = {%snullptr};\n"):format(table.concat(addresses))
    return table.concat(lines, "\n")
end

---@param kernel string such as image::blur<float, 16>
---@return string such as blur
function signature.bare_name(kernel)
    return kernel:match("^[^<]*"):match("([^%s:]*)%s*$")
end

---@param declarations DebugEntry[]
---@param name string
---@return DebugEntry?
local function pointed_to_by(declarations, name)
    local variable = lists.find(declarations, "name", name)
    return variable and variable.type.type
end

--- A function's type has no names, so they come from the function itself, in which the types keep their typedefs.
---@param image string
---@param kernel string
---@param symbols string[]
---@return Signature
function signature.read(image, kernel, symbols)
    local wanted = { [KERNEL_TYPE] = true, [signature.bare_name(kernel)] = true }
    for number in ipairs(symbols) do
        wanted[SYMBOL_TYPE .. number] = true
    end
    local declarations = native_check.find_declarations(image, wanted)
    local unnamed = assert(pointed_to_by(declarations, KERNEL_TYPE), "the compiler has not recorded the kernel's type")
    local named = lists.filter(declarations, function(entry)
        return entry.tag == "subprogram" and #entry <= #unnamed and lists.pluck(entry, "name")[1]
    end)
    named = lists.sort_by(named, function(entry)
        return -#entry
    end)[1] or {}
    local read = { kernel = kernel, parameters = {}, symbols = {} }
    for position, parameter in ipairs(unnamed) do
        local held, own = types.of(parameter.type), named[position] or {}
        -- In a template the names of its parameters say less than the types that they stand for.
        held.name = own.type and not kernel:find("<") and types.of(own.type).name or held.name
        read.parameters[position] = { name = own.name or ("argument" .. position), type = held }
    end
    for number, symbol in ipairs(symbols) do
        read.symbols[symbol] = { number = number, type = types.of(pointed_to_by(declarations, SYMBOL_TYPE .. number)) }
    end
    return read
end

---@param declared NamedType|Leaf
---@return string
function signature.declaration(declared)
    return declared.type.name:gsub("[^*&]$", "%0 ") .. (declared.name or declared.path)
end

---@param read Signature
---@return string
function signature.text(read)
    return ("%s(%s)"):format(read.kernel, table.concat(lists.map(read.parameters, signature.declaration), ", "))
end

--- With their offsets in the launch's slots, of which each parameter has whole ones.
---@param read Signature
---@return Leaf[]
---@return integer bytes
function signature.leaves(read)
    local leaves, offset = {}, 0
    for _, parameter in ipairs(read.parameters) do
        lists.extend(leaves, types.leaves(parameter.type, parameter.name, offset))
        offset = offset + (parameter.type.bytes + 7) // 8 * 8
    end
    return leaves, offset
end

return signature
