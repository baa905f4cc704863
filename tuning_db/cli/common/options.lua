-- A command's help, and the parsing of its words.

local OPTIONS = require("tuning_db.cli.common.option_list")
local errors = require("tuning_db.support.errors")
local lists = require("generator.lists")
local names = require("generator.names")

---@class Command
---@field summary string
---@field takes_routines? boolean
---@field operands? string what it takes in place of routines, for the help
---@field passes_on? boolean the words after -- are another program's, and go into `passed_on`
---@field takes_negative_numbers? boolean as operands
---@field sweeps? boolean its sizes may be lists, which go into `sweep` and not into `shape`
---@field options string[]
---@field aliases? table<string, string> other spellings of its options
---@field helps? table<string, string> what an option means to this command
---@field details? string for the help, after the options
---@field example string
---@field run fun(options: table): integer? options by name, with _ for -, and the other words as `routines`

--- An option or an operand as it was typed. The parsed options list them as `given`.
---@class Given
---@field name? string
---@field words string[]

---@class DescribedOption
---@field name string
---@field spelling string with its dashes
---@field value? string
---@field help string

local options = {}

options.COMPILING = { "family", "templates", "cache", "jobs", "hip-compiler", "cuda-compiler", "host-compiler" }
options.SIZES = { "n", "m", "batch", "NAME", "shape" }
options.STORED = { device = "a tuned device, by its name (gfx90a-104cu), architecture (gfx90a) or model (H100)" }
options.FILTERS = lists.extend({ "device", "type" }, options.SIZES)

--- The options of a command, from lists of them.
---@param ... string[]
---@return string[]
function options.of(...)
    local all = {}
    for _, list in ipairs({ ... }) do
        lists.extend(all, list)
    end
    return all
end

---@param name string
---@return string
local function spelling(name)
    return (#name == 1 and "-" or "--") .. name
end

options.spelling = spelling

---@param name string
---@param command Command
---@return string
function options.usage(name, command)
    local operands = command.operands or command.takes_routines and "[ROUTINE...]"
    return table.concat(lists.extend({ "hone " .. name, operands or nil }, { command.options[1] and "[OPTIONS]" }), " ")
end

--- What each of a command's options means to it.
---@param command Command
---@return DescribedOption[]
function options.described(command)
    return lists.map(command.options, function(name)
        local help = (command.helps or {})[name] or OPTIONS[name].help
        return { name = name, spelling = spelling(name), value = OPTIONS[name].value, help = help }
    end)
end

---@param name string
---@param command Command
---@return string
function options.help(name, command)
    local lines = { "usage: " .. options.usage(name, command), "", command.summary, "" }
    for _, option in ipairs(options.described(command)) do
        lines[#lines + 1] = ("  %-22s %s"):format(option.spelling .. " " .. (option.value or ""), option.help)
    end
    lines[#lines + 1] = command.details and "\n" .. command.details
    return table.concat(lines, "\n") .. (command.options[1] and "\n" or "") .. "\nexample: " .. command.example
end

---@param name string
---@param option Option
---@param text? string
---@return any
local function value_of(name, option, text)
    if not option.value then
        return not text or errors.usage("%s takes no value", spelling(name))
    elseif not text or text == "" then
        errors.usage("%s needs a value: %s", spelling(name), option.expected or option.value)
    end
    return not option.parse and text
        or option.parse(assert(text))
        or errors.usage("%s is '%s'; expected %s", spelling(name), text, option.expected)
end

---@param command Command
---@param parsed table
---@param name string
---@param option Option
---@param text? string
local function store(command, parsed, name, option, text)
    local size, value = option.size, value_of(name, option, text)
    if size and command.sweeps then
        parsed.sweep = lists.merge(parsed.sweep or {}, { [size] = value })
    elseif size and #value > 1 then
        errors.usage("%s takes one value here; only `hone bench` takes a list", spelling(name))
    elseif size or name == "shape" then
        parsed.shape = lists.merge(parsed.shape or {}, size and { [size] = value[1] } or value)
    elseif option.repeats then
        parsed[name] = lists.extend(parsed[name] or {}, { value })
    else
        parsed[name:gsub("-", "_")] = value
    end
end

---@param command Command
---@param word string
---@param more? string[] the names of further options
local function refuse_option(command, word, more)
    local known = lists.filter(lists.extend(lists.extend({}, command.options), more or {}), function(name)
        return name ~= "NAME"
    end)
    errors.usage("unknown option '%s'; %s", word, names.advice(word, lists.map(known, spelling)))
end

--- The name of the option that each spelling stands for.
---@param command Command
---@return table<string, string>
function options.by_spelling(command)
    local allowed = lists.merge(command.aliases or {})
    for _, name in ipairs(command.options) do
        allowed[spelling(name)], allowed["--" .. name] = name, name
    end
    allowed["--NAME"] = nil
    return allowed
end

--- Options that only a family could explain are left for options.take_sizes, since a --family may follow them.
---@param command Command
---@param given string[]
---@return table
function options.parse(command, given)
    local parsed, allowed = { routines = {}, given = {} }, options.by_spelling(command)
    local rest, takes_sizes = lists.extend({}, given), lists.has(command.options, "NAME")
    while rest[1] do
        local word = table.remove(rest, 1)
        local name, text = allowed[word:match("^[^=]*")], word:match("=(.*)")
        local letter = word:find("^%-%a.") and allowed[word:sub(1, 2)]
        if letter and OPTIONS[letter].may_be_attached then
            name, text = letter, word:sub(3)
        end
        local size = not name and takes_sizes and word:match("^[^=]*"):match("^%-%-?(%a[%w_]*)$")
        if word == "--" and command.passes_on then
            parsed.passed_on, rest = rest, {}
        elseif name or size then
            local takes_next = (size or OPTIONS[name].value) and not text and rest[1] and not rest[1]:find("^%-%-")
            table.insert(parsed.given, { name = name, words = { word, takes_next and rest[1] or nil } })
            text = takes_next and table.remove(rest, 1) or text
            if size then
                parsed.sizes = lists.extend(parsed.sizes or {}, { { name = size, word = word, text = text } })
            else
                store(command, parsed, name, OPTIONS[name], text)
            end
        elseif
            word:find("^%-%S+$") and not (command.takes_negative_numbers and (word:find("^%-[%d.]") or word == "-inf"))
        then
            refuse_option(command, word)
        elseif not (command.takes_routines or command.operands) then
            errors.usage("unexpected argument '%s'", word)
        else
            table.insert(parsed.routines, word)
            table.insert(parsed.given, { words = { word } })
        end
    end
    return parsed
end

---@param command Command
---@param parsed table
---@param known table<string, Option> the families' sizes and choices
function options.take_sizes(command, parsed, known)
    for _, size in ipairs(parsed.sizes) do
        if not known[size.name] then
            refuse_option(command, size.word, lists.keys(known))
        end
        store(command, parsed, size.name, known[size.name], size.text)
    end
end

--- The words that were parsed, up to any --, for another process to be given.
---@param parsed {given: Given[]}
---@param ... string the options to leave out
---@return string[]
function options.words_without(parsed, ...)
    local words, is_left_out = {}, {}
    for _, name in ipairs({ ... }) do
        is_left_out[name] = true
    end
    for _, given in ipairs(parsed.given) do
        lists.extend(words, is_left_out[given.name] and {} or given.words)
    end
    return words
end

return options
