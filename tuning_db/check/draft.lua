-- Writes a first family file for an existing kernel, with a guess wherever its signature says nothing.

local draft_arguments = require("tuning_db.check.draft_arguments")
local files = require("tuning_db.support.files")
local guarded_macros = require("tuning_db.check.guarded_macros")
local lists = require("generator.lists")
local native = require("native")
local parameters = require("generator.families.parameters")

local USUAL_THREADS = 256

--- Of a call, by the number of its sizes.
local TUNED_SIZES = { 1048576, 1024, 256 }

---@param directory string
---@param path string
---@return string
local function relative_to(directory, path)
    local from, to, up =
        assert(native.real_path(directory)):gsub("/?$", "/", 1), assert(native.real_path(path)) .. "/", ""
    while to:sub(1, #from) ~= from do
        from, up = from:match("^(.*/).-/$"), up .. "../"
    end
    return ((up .. to:sub(#from + 1)):gsub("/$", ""):gsub("^$", "."))
end

---@param value string a macro's
---@return string
local function literal(value)
    local is_plain = value:find("^%-?[1-9]%d*$") or value == "0" or value:find("^%-?%d+%.%d+$")
    return is_plain and value or ("%q"):format(value)
end

---@param indent integer
---@param lines string[]
---@return string
local function indented(indent, lines)
    return table.concat(
        lists.map(lines, function(line)
            return (" "):rep(indent) .. line
        end),
        "\n"
    )
end

--- A -D gives a guarded macro its first value, and is one of the `defines` otherwise.
---@param subject Subject
---@param text string
---@return string[] lines
---@return table<string, boolean> is_parameter
local function macro_lines(subject, text)
    local given, lines, is_parameter = {}, {}, {}
    for _, define in ipairs(subject.defines) do
        given[define:match("^[^=]*")] = define:match("=(.*)") or "1"
    end
    for _, macro in ipairs(guarded_macros(text)) do
        local value = given[macro.name] or macro.value
        if not is_parameter[macro.name] and parameters.fits_on_a_line(value) then
            lines[#lines + 1] = ("    { name = %q, values = { %s } },"):format(macro.name, literal(value))
            is_parameter[macro.name], given[macro.name] = true, nil
        end
    end
    table.insert(lines, 1, "parameters = { -- FILL IN more values to try")
    table.insert(lines, "},")
    local defines = lists.map(lists.keys(given), function(name)
        return ("[%q] = %s"):format(name, literal(given[name]))
    end)
    lines[#lines + 1] = defines[1] and ("defines = { %s },"):format(table.concat(defines, ", "))
    return lines, is_parameter
end

---@param field string
---@param taken string its parameters
---@param result string
---@param wanted string
---@return string[]
local function function_lines(field, taken, result, wanted)
    local body = ("    return %s -- FILL IN %s"):format(result, wanted)
    return { ("%s = function(%s)"):format(field, taken), body, "end," }
end

---@param text string
---@param size string
---@param is_parameter table<string, boolean>
---@return string[]
local function launch_lines(text, size, is_parameter)
    local threads = is_parameter.block_size_x and "p.block_size_x" or is_parameter.threads and "p.threads"
    local lines = threads and {} or function_lines("block", "p", tostring(USUAL_THREADS), "the threads in x, y and z")
    local blocks = ("math.ceil(size.%s / %s)"):format(size, threads or USUAL_THREADS)
    lists.extend(lines, function_lines("grid", "p, size", blocks, "the blocks in x, y and z"))
    if text:find("extern%s+__shared__") then
        lists.extend(lines, function_lines("shared_bytes", "p, size", "4096", "its dynamic shared memory"))
    end
    if text:find("__constant__", 1, true) then
        table.insert(
            lines,
            '-- FILL IN the input that each __constant__ variable gets: constants = { VARIABLE = "ARRAY" },'
        )
    end
    return lines
end

---@param routine string
---@param directory string in which the family's file will lie
---@param subject Subject
---@param read Signature
---@return string
return function(routine, directory, subject, read)
    local text, drafted = files.tidy(files.read(subject.path)), draft_arguments(read)
    local includes = lists.map(subject.directories, function(path)
        return ("%q"):format(relative_to(directory, path))
    end)
    local algorithm =
        { ("source = %q,"):format(relative_to(directory, subject.path)), ("kernel = %q,"):format(read.kernel) }
    algorithm[#algorithm + 1] = includes[1] and ("includes = { %s },"):format(table.concat(includes, ", "))
    algorithm[#algorithm + 1] = drafted.takes and ("takes = %s,"):format(drafted.takes)
    local macros, is_parameter = macro_lines(subject, text)
    lists.extend(lists.extend(algorithm, macros), launch_lines(text, drafted.sizes[1], is_parameter))
    local sizes = lists.map(drafted.sizes, function(name)
        return ("%s = %d"):format(name, TUNED_SIZES[#drafted.sizes] or 32)
    end)
    local shapes = ("shapes = { { %s } }, -- FILL IN the sizes to tune"):format(table.concat(sizes, ", "))
    return (
        native.embedded("tuning_db/families/text/new_draft.txt"):gsub("%${(%a+)}", {
            kernel = read.kernel:gsub("%c", " "),
            routine = ("%q"):format(routine),
            arguments = indented(8, drafted.lines),
            algorithm = indented(12, algorithm),
            shapes = indented(4, { drafted.is_fixed and "-- Its one shape is that of its fixed sizes." or shapes }),
        })
    )
end
