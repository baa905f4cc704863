-- Matches the words of a command line to a kernel's signature, and describes the memory of a launch.

local errors = require("tuning_db.support.errors")
local lists = require("generator.lists")
local names = require("generator.names")
local ninja = require("generator.ninja")
local signature = require("tuning_db.check.signature")
local types = require("tuning_db.check.types")
local values = require("tuning_db.check.values")

--- The parameters, an array, or a variable or function of the twin.
---@class Memory: ElementLayout
---@field label string as a sentence has it
---@field count integer
---@field direction? "in"|"out"|"inout" of an array
---@field symbol? integer
---@field pieces? {offset: integer, layout: ElementLayout, count: integer, numbers: Numbers}[] in order, among zeros

---@alias MemoryPointer {holder: integer, offset: integer, target: integer}
---@alias Sweep {path: string, least: integer, most: integer}

---@class LaunchMemory
---@field memories Memory[]
---@field pointers MemoryPointer[]

local MOST_ARRAYS, MOST_BYTES, MOST_SHOWN = 128, 1 << 30, 24

local IS_NULL = { null = true, NULL = true, nullptr = true, ["0"] = true }
local IS_DIRECTION = { ["in"] = true, out = true, inout = true }
local POINTER = "in:LENGTH, out:LENGTH, inout:LENGTH, null, or another pointer's name"

---@class Matching: LaunchMemory
---@field read Signature
---@field named table<string, string>
---@field is_used table<string, boolean> by name
---@field chosen table<string, integer> the values of sweeps
---@field sweeps Sweep[]
---@field wholes table<string, integer> the whole numbers, for lengths
---@field arrays table<string, integer> the memory that each pointer has
local Matching = {}
Matching.__index = Matching

local arguments = {}

---@param leaf Leaf
---@return string
local function example_for(leaf)
    local held = leaf.type
    if held.kind == "pointer" then
        local target = types.of(held.target)
        return target.kind == "function" and "&FUNCTION" or target.is_const and "in:1024" or "inout:1024"
    end
    return held.kind ~= "number" and "random"
        or held.enumerators and lists.keys(held.enumerators)[1]
        or held.is_boolean and "true"
        or held.exponent_bits and "0.5"
        or "32"
end

--- Arguments for each parameter, to start from.
---@param read Signature
---@return string
function arguments.example(read)
    local words = lists.map(signature.leaves(read), function(leaf)
        return ninja.shell_quote(leaf.path .. "=" .. example_for(leaf))
    end)
    return table.concat(words, " ", 1, math.min(#words, MOST_SHOWN)) .. (#words > MOST_SHOWN and " ..." or "")
end

---@param format string
---@param ... any
function Matching:refuse(format, ...)
    local example = arguments.example(self.read)
    local hint = example ~= "" and "\n  its arguments could be: " .. example or ""
    errors.usage("%s\n  the kernel is %s%s", format:format(...), signature.text(self.read), hint)
end

---@param leaf Leaf
---@param text string
---@param expected? string
function Matching:refuse_value(leaf, text, expected)
    self:refuse("`%s` is '%s'; expected %s", signature.declaration(leaf), text, expected)
end

--- The name of a struct or an array stands for all that is in it, unless a longer name is given too.
---@param path string
---@param owner? string the pointer to the array that holds it, whose own value does not count
---@return string?
function Matching:value_named(path, owner)
    while path and path ~= owner and not self.named[path] do
        path = path:match("^(.+)[.[][^.[]*$")
    end
    if path and path ~= owner then
        self.is_used[path] = true
        return self.named[path]
    end
end

---@param memory Memory
---@return integer position
function Matching:add(memory)
    table.insert(self.memories, memory)
    if #self.memories > MOST_ARRAYS then
        self:refuse("a launch may have up to %d arrays", MOST_ARRAYS - 1)
    end
    return #self.memories
end

--- A range of whole numbers gives a launch for each.
---@param leaf Leaf
---@param text string
---@return string
function Matching:number(leaf, text)
    local least, most = text:match("^(%-?%d+)%.%.(%-?%d+)$")
    if least and not leaf.type.exponent_bits and values.number(most, leaf.type) and math.tointeger(most) then
        local sweep = { path = leaf.path, least = math.tointeger(least), most = math.tointeger(most) }
        if sweep.least and sweep.least <= sweep.most then
            table.insert(self.sweeps, sweep)
            text = tostring(self.chosen[leaf.path] or least)
        end
    end
    local number, expected = values.number(text, leaf.type)
    self.wholes[leaf.path] = math.tointeger(number)
    return number or self:refuse_value(leaf, text, expected) --[[@as string]]
end

---@param leaf Leaf
---@param text string
---@return table piece
function Matching:piece(leaf, text)
    local element, count = types.innermost(leaf.type)
    local numbers, expected
    if leaf.type.kind == "number" and text ~= "random" then
        numbers = { kind = "list", values = { self:number(leaf, text) } }
    elseif leaf.type.kind == "reference" then
        self:refuse("`%s` is a reference, which no launch can pass", signature.declaration(leaf))
    else
        numbers, expected = values.numbers(text, element)
    end
    if not numbers or (numbers.elements or count) > count then
        self:refuse_value(leaf, text, expected or ("up to %d elements"):format(count))
    end
    count = assert(numbers).elements or count
    return { offset = leaf.offset, layout = types.layout(element), count = count, numbers = numbers }
end

--- The pointers in an array's elements are named as in rows[] or nodes[].next. Each element gets arrays of its own.
---@param holder integer
---@param element DataType
---@param leaf Leaf that points to the array
---@param shown string its path, with indices
function Matching:link_elements(holder, element, leaf, shown)
    for _, inner in ipairs(types.has_pointers(element) and types.leaves(element, leaf.path .. "[]") or {}) do
        local text = inner.type.kind ~= "pointer" and "null"
            or self:value_named(inner.path, leaf.path)
            or self:refuse("no value for `%s`", signature.declaration(inner))
        for index = 0, IS_NULL[text] and -1 or self.memories[holder].count - 1 do
            local own = ("%s[%d]%s"):format(shown, index, inner.path:sub(#leaf.path + 3))
            self:link(holder, index * element.bytes + inner.offset, inner, assert(text), own)
        end
    end
end

---@param leaf Leaf
---@param text string
---@param element DataType
---@return string direction
---@return integer count
---@return Numbers
function Matching:read_array(leaf, text, element)
    local direction, rest = text:match("^(%a+):(.*)$")
    if not IS_DIRECTION[direction] or element.kind == "function" then
        self:refuse_value(leaf, text, element.kind == "function" and "&FUNCTION or null" or POINTER)
    end
    local length, contents = (rest:find("%.npy$") and ":" .. rest or rest):match("^([^:]*):?(.*)$")
    local numbers, expected = values.numbers(contents == "" and "random" or contents, element)
    if not numbers or direction == "out" and contents ~= "" then
        self:refuse_value(leaf, text, numbers and "no contents for an output; use inout" or expected)
    end
    local count = assert(numbers).elements
        or values.length(length, self.wholes)
        or self:refuse_value(leaf, text, "a length in elements, such as 4096, or n*m+1 with the kernel's own numbers")
    if count * 1.0 * element.bytes > MOST_BYTES then
        self:refuse_value(leaf, text, "an array of up to 1 GiB")
    end
    return direction, assert(count), assert(numbers)
end

---@param leaf Leaf
---@param text string
---@param shown string
---@return integer memory
function Matching:array(leaf, text, shown)
    local element = types.of(leaf.type.target)
    local direction, count, numbers = self:read_array(leaf, text, element)
    local layout = types.layout(element)
    local memory = self:add(lists.merge(layout, {
        label = ("`%s`"):format(shown),
        count = count,
        direction = direction,
        pieces = direction ~= "out" and { { offset = 0, layout = layout, count = count, numbers = numbers } } or nil,
    }))
    if direction ~= "out" then
        self:link_elements(memory, element, leaf, shown)
    end
    return memory
end

---@param holder integer
---@param offset integer
---@param leaf Leaf
---@param text string
---@param shown string
function Matching:link(holder, offset, leaf, text, shown)
    local symbol = self.read.symbols[text:match("^&(.*)")]
    if not IS_NULL[text] then
        self.arrays[shown] = self.arrays[text]
            or symbol and self:add({ label = text, symbol = symbol.number, bytes = 0, count = 0, fields = {} })
            or self:array(leaf, text, shown)
        table.insert(self.pointers, { holder = holder, offset = offset, target = self.arrays[shown] })
    end
end

--- Lengths may use any number, and a pointer may name any other, so numbers come first and such pointers last.
---@param given {holder: integer, leaf: Leaf, text: string}[]
function Matching:fill(given)
    lists.sort_by(given, function(value)
        return value.leaf.type.kind ~= "pointer" and 1 or value.text:find(":") and 2 or 3
    end)
    for _, value in ipairs(given) do
        local leaf = value.leaf
        if leaf.type.kind == "pointer" then
            self:link(value.holder, leaf.offset, leaf, value.text, leaf.path)
        else
            table.insert(self.memories[value.holder].pieces, self:piece(leaf, value.text))
        end
    end
end

--- Those without names go to what is left, in order.
---@param holder integer
---@param leaves Leaf[]
---@param unnamed string[]
---@return {holder: integer, leaf: Leaf, text?: string}[]
function Matching:assign(holder, leaves, unnamed)
    local given = lists.map(leaves, function(leaf)
        return { holder = holder, leaf = leaf, text = self:value_named(leaf.path) or table.remove(unnamed, 1) }
    end)
    return unnamed[1] and self:refuse("there is no parameter left for '%s'", unnamed[1]) or given
end

---@param word string
---@return string? name
---@return string value
local function split(word)
    local name, value = word:match("^([%a_][%w_.:%[%]]*)=(.*)$")
    return name, value or word
end

---@param constant string NAME=VALUE
---@return string
local function variable_of(constant)
    return (split(constant) or errors.usage("--constant is '%s'; expected NAME=VALUE", constant)):match("^[%w_:]+")
end

--- What the twin must export for these arguments.
---@param words string[]
---@param constants string[]
---@return string[]
function arguments.symbols(words, constants)
    local addresses = lists.map(lists.extend(lists.extend({}, words), constants), function(word)
        return select(2, split(word)):match("^&([%a_][%w_:<>, ]*)$")
    end)
    return lists.unique(lists.extend(lists.map(constants, variable_of), addresses))
end

---@param name string
---@return {holder: integer, leaf: Leaf, text?: string}[]
function Matching:assign_variable(name)
    local symbol = self.read.symbols[name]
    if symbol.type.is_const or symbol.type.kind == "function" then
        self:refuse("--constant cannot set `%s`, which is const or not a variable", name)
    end
    local memory =
        { label = name, symbol = symbol.number, bytes = symbol.type.bytes, count = 1, fields = {}, pieces = {} }
    return self:assign(self:add(memory), types.leaves(symbol.type, name), {})
end

--- A name that nothing has used is likelier to be the mistake than the value that is then missing.
---@param given {leaf: Leaf}[]
---@param is_final boolean the elements of arrays have had their turn
function Matching:refuse_unused(given, is_final)
    local paths = lists.pluck(lists.pluck(given, "leaf"), "path")
    for _, name in ipairs(lists.keys(self.named)) do
        local is_overridden = lists.filter(paths, function(path)
            return path:sub(1, #name) == name and path:find("^[.[]", #name + 1)
        end)[1]
        if not (self.is_used[name] or is_overridden) and (is_final or not name:find("[]", 1, true)) then
            self:refuse("there is no parameter '%s'; %s", name, names.advice(name, paths))
        end
    end
end

---@param read Signature
---@param words string[]
---@param constants string[]
---@param chosen table<string, integer> a value for each sweep; the least where there is none
---@return LaunchMemory
---@return Sweep[]
function arguments.match(read, words, constants, chosen)
    local self = { read = read, chosen = chosen, named = {}, is_used = {}, sweeps = {}, wholes = {}, arrays = {} }
    self = setmetatable(lists.merge(self, { memories = {}, pointers = {} }), Matching)
    local unnamed = {}
    for _, word in ipairs(lists.extend(lists.extend({}, words), constants)) do
        local name, value = split(word)
        if self.named[name] then
            self:refuse("'%s' is given twice", name)
        end
        (name and self.named or unnamed)[name or #unnamed + 1] = value
    end
    local leaves, bytes = signature.leaves(read)
    local given = self:assign(
        self:add({ label = "the parameters", bytes = bytes, count = 1, fields = {}, pieces = {} }),
        leaves,
        unnamed
    )
    for _, name in ipairs(lists.unique(lists.map(constants, variable_of))) do
        lists.extend(given, self:assign_variable(name))
    end
    self:refuse_unused(given, false)
    local missing = lists.find(given, "text", nil)
    if missing then
        self:refuse("no value for `%s`", signature.declaration(missing.leaf))
    end
    self:fill(given)
    self:refuse_unused(given, true)
    return { memories = self.memories, pointers = self.pointers }, self.sweeps
end

return arguments
