-- Reads the `examples` of a family file: calls whose inputs, and perhaps results, lie in .npy files.

local elements = require("generator.elements")
local lists = require("generator.lists")
local read_header = require("generator.families.npy")
local shapes = require("generator.families.shapes")
local sizes = require("generator.families.sizes")
local value_types = require("generator.value_types")

--- One item of an array. struct npy_array has the same fields.
---@class ExampleFile
---@field path string
---@field hash integer
---@field kind string
---@field element_bytes integer
---@field is_big_endian boolean
---@field offset integer
---@field extents integer[] the one that runs fastest in the array first
---@field steps integer[] along each of those, in the file's elements

---@class Example
---@field name string
---@field types string[] of the family, in which it is checked
---@field shape Shape
---@field numbers table<string, number>
---@field inputs table<string, ExampleFile>
---@field outputs table<string, ExampleFile>

local examples = {}

---@param extents number[]
---@return string as Python shows a tuple
local function shown(extents)
    return ("(%s%s)"):format(table.concat(extents, ", "), #extents == 1 and "," or "")
end

---@param extents number[]
---@return number[]
local function without_ones(extents)
    return lists.filter(extents, function(extent)
        return extent ~= 1
    end)
end

---@param list number[]
---@return number[]
local function reversed(list)
    local result = {}
    for position, value in ipairs(list) do
        result[#list + 1 - position] = value
    end
    return result
end

--- How to go through a file in the order in which the array lies in memory. A file of one dimension is in that order.
---@param header NpyHeader
---@param wanted integer[] the array's extents, in the order of NumPy's indices
---@param is_row_major boolean
---@return integer[]? extents none if the shapes differ
---@return integer[]? steps
local function walk_of(header, wanted, is_row_major)
    local extents, steps, count = without_ones(header.shape), {}, 1
    for _, extent in ipairs(wanted) do
        count = count * extent
    end
    if #header.shape == 1 and header.shape[1] == count then
        return { count }, { 1 }
    elseif shown(extents) ~= shown(without_ones(wanted)) then
        return nil
    end
    local step = 1
    for axis, extent in ipairs(header.is_fortran and extents or reversed(extents)) do
        steps[axis], step = step, step * extent
    end
    return is_row_major and reversed(extents) or extents, is_row_major == header.is_fortran and reversed(steps) or steps
end

---@param operand Argument
---@param element Element
---@return string kinds NumPy's letters
---@return string description
local function kinds_for(operand, element)
    local held = assert(value_types(operand.type, element))
    if held.bytes > held.alignment then
        return "c", "complex numbers"
    end
    return held.is_floating and "f" or "iub", held.is_floating and "real floating-point numbers" or "integers"
end

---@param files Declared
---@param operand Argument
---@param family Family
---@param example Example
---@return ExampleFile
local function read_file(files, operand, family, example)
    local sources, name = files.sources, operand.name
    local origin, path = sources.origin, sources:file_named(files, name)
    if not origin.read_data then
        files:fail(name, "%s is not on a disk", path)
    end
    local located, bytes, hash = origin.located(path), origin.read_data(path)
    local header, objection = read_header(bytes)
    table.insert(sources.paths, located)
    if not header then
        files:fail(name, "%s %s", located, objection)
    end
    assert(header)
    for _, type_name in ipairs(example.types) do
        local kinds, description = kinds_for(operand, elements[type_name])
        if not kinds:find(header.kind) then
            local wrong = "%s has the dtype %s, but in type %s `%s` holds %s"
            files:fail(name, wrong, located, header.dtype, type_name, name, description)
        end
    end
    local rows, columns = sizes.extents(family.arguments, operand, example.shape)
    local wanted = sizes.dimensions(family.arguments, operand, example.shape)
        or { math.floor(rows), operand.columns and math.floor(columns) }
    local extents, steps = walk_of(header, wanted, operand.dimensions ~= nil)
    if not extents then
        local wrong = "%s has the shape %s, but at %s `%s` has %s"
        files:fail(name, wrong, located, shown(header.shape), lists.assignments(example.shape), name, shown(wanted))
    end
    return {
        path = origin.absolute(path),
        hash = hash,
        kind = header.kind,
        element_bytes = header.element_bytes,
        is_big_endian = header.is_big_endian,
        offset = header.offset,
        extents = extents,
        steps = steps,
    }
end

--- The arrays that a call at this shape reads, or those that it writes.
---@param family Family
---@param shape Shape
---@param key "inputs"|"outputs"
---@return Argument[]
local function operands_of(family, shape, key)
    return lists.filter(family.arguments, function(argument)
        return sizes.is_present(argument, shape) and argument.direction ~= (key == "inputs" and "out" or "in")
    end)
end

--- The first of those that has no file.
---@param family Family
---@param example Example
---@param key "inputs"|"outputs"
---@return Argument?
local function first_without_file(family, example, key)
    return lists.filter(operands_of(family, example.shape, key), function(operand)
        return not example[key][operand.name]
    end)[1]
end

---@param entry Declared
---@param family Family
---@return table<string, number>
local function read_numbers(entry, family)
    local given, numbers = entry:inner(entry:get("numbers", "table?") or {}, "numbers"), {}
    local known = lists.filter(family.arguments, function(argument)
        return argument.value
    end)
    given:only(lists.pluck(known, "name"))
    for _, number in ipairs(known) do
        local value, held = given:get(number.name, "number?"), value_types(number.type) or {}
        if value and held.least and not (math.tointeger(value) and value >= held.least and value <= held.most) then
            given:fail(number.name, "%s does not fit the type %s", value, number.type)
        end
        numbers[number.name] = value
    end
    return numbers
end

---@param entry Declared
---@param key "inputs"|"outputs"
---@param family Family
---@param example Example
---@return table<string, ExampleFile>
local function read_files(entry, key, family, example)
    local given, operands = entry:inner(entry:get(key, "table?") or {}, key), operands_of(family, example.shape, key)
    given:only(lists.pluck(operands, "name"))
    local files = {}
    for _, operand in ipairs(operands) do
        if given.fields[operand.name] ~= nil then
            files[operand.name] = read_file(given, operand, family, example)
        end
    end
    return files
end

---@param entry Declared
---@param position integer
---@param family Family
---@return Example
local function read_example(entry, position, family)
    entry:only({ "types", "shape", "numbers", "inputs", "outputs" })
    local types = entry:texts("types", family.types)
    local example = {
        name = "example " .. position,
        types = types[1] and types or family.types,
        shape = shapes.read_one(entry:inner(entry:get("shape", "table?") or {}, "shape"), family),
        numbers = read_numbers(entry, family),
    }
    example.inputs = read_files(entry, "inputs", family, example)
    example.outputs = read_files(entry, "outputs", family, example)
    local random = first_without_file(family, example, "inputs")
    if random and (next(example.outputs) or not next(example.inputs)) then
        entry:fail("inputs", "`inputs` has no file for %s", random.name)
    end
    return example
end

---@param declared Declared
---@param family Family
---@return Example[]?
function examples.read(declared, family)
    if declared.fields.examples and family.judge then
        declared:fail("examples", "a family with a `judge` makes its own inputs, so it cannot have `examples`")
    end
    local list = declared:list("examples", function(entries, position)
        return read_example(entries:record(position), position, family)
    end, true)
    for _, type_name in ipairs(family.skips.random and family.types or {}) do
        if not examples.in_type(list, type_name)[1] then
            declared:fail("skips", "a family that skips random inputs needs `examples` in type %s", type_name)
        end
    end
    return list[1] and list
end

---@param list? Example[]
---@param type_name string
---@return Example[]
function examples.in_type(list, type_name)
    return lists.filter(list or {}, function(example)
        return lists.has(example.types, type_name)
    end)
end

--- Whether every result that the gate will see lies in a file.
---@param family Family
---@return boolean
function examples.answer_all(family)
    return family.skips.random == true
        and not lists.filter(family.examples or {}, function(example)
            return first_without_file(family, example, "outputs")
        end)[1]
end

--- What decides a verdict: not where the files lie.
---@param example Example
---@return table
function examples.essence(example)
    local hashes = {}
    for _, key in ipairs({ "inputs", "outputs" }) do
        for name, file in pairs(example[key]) do
            hashes[key .. " " .. name] = file.hash
        end
    end
    return { example.types, example.shape, example.numbers, hashes }
end

return examples
