-- Every option of every command, and the parsing of a command's words.

local errors = require("tuning_db.support.errors")
local lists = require("tuning_db.support.lists")

---@class Option
---@field help string
---@field value? string its name in the help; a flag has none
---@field parse? fun(text: string): any nil for a value that is not valid
---@field expected? string what a valid value is like

--- A positive number with one of the units.
---@param units table<string, number>
---@return fun(text: string): number?
local function quantity(units)
    return function(text)
        local digits, unit = text:lower():match("^([%d.]+)%s*(%a*)$")
        local number = tonumber(digits or "")
        return number and number > 0 and units[unit] and number * units[unit] or nil
    end
end

local seconds = quantity({ [""] = 1, s = 1, m = 60, min = 60, h = 3600 })
local binary_quantity = quantity({ [""] = 1, k = 2 ^ 10, m = 2 ^ 20, g = 2 ^ 30, t = 2 ^ 40 })

---@param text string
---@return integer?
local function bytes(text)
    local number = binary_quantity((text:lower():gsub("i?b$", "")))
    return number and math.tointeger(math.ceil(number))
end

---@param most integer
---@return fun(text: string): integer?
local function counting_to(most)
    return function(text)
        local number = math.tointeger(text:match("^%d+$") or "")
        return number and number >= 1 and number <= most and number or nil
    end
end

---@param text string
---@return string[]?
local function words(text)
    local list = lists.words((text:gsub(",", " ")))
    return #list > 0 and lists.unique(list) or nil
end

---@param value fun(text: string): any
---@return fun(text: string): table?
local function assignments(value)
    return function(text)
        local map = {}
        for _, word in ipairs(words(text) or { "" }) do
            local name, given = word:match("^([%w_]+)=(.+)$")
            if not name or not value(given) then
                return nil
            end
            map[name] = value(given)
        end
        return map
    end
end

---@param text string
---@return Schedule?
local function schedule(text)
    local map = assignments(function(order)
        return (order == "forward" or order == "reverse" or order == "seeded") and order or math.tointeger(order)
    end)(text)
    for name, value in pairs(map or {}) do
        local is_order = name == "lanes" or name == "waves" or name == "blocks"
        if not (is_order and type(value) == "string" or name == "seed" and type(value) == "number") then
            return nil
        end
    end
    return map
end

---@type table<string, Option>
local OPTIONS = {
    budget = {
        value = "TIME",
        parse = seconds,
        expected = "a time such as 90s, 10m or 2h",
        help = "stop after this long",
    },
    cache = { value = "DIR", help = "where code objects are kept (default: HONE_CACHE, or ~/.cache/hone)" },
    ["cuda-compiler"] = { value = "PATH", help = "the nvcc to use" },
    db = { value = "FILE", help = "the database (default: hone.db)" },
    deny = { value = "FILE", help = "a deny list, beside the built-in one" },
    device = { value = "NAME", help = "a device, as `hone devices` names it" },
    gentle = { help = "screen on the host first and keep launches short (default on an integrated GPU)" },
    ["hip-compiler"] = { value = "PATH", help = "the clang for AMD targets (default: ROCm's, or the newest)" },
    ["host-compiler"] = { value = "PATH", help = "the C compiler (default: cc)" },
    jobs = {
        value = "N",
        parse = counting_to(1024),
        expected = "a number from 1 to 1024",
        help = "compilers at once (default: the cores)",
    },
    library = { value = "FILE", help = "check a shipped library, tree or pack on this machine's device" },
    ["max-memory"] = {
        value = "SIZE",
        parse = bytes,
        expected = "a size such as 512M or 4G",
        help = "skip shapes that need more device memory (default: from what is free)",
    },
    ["no-records"] = { help = "use only the database and the baselines" },
    out = { value = "PATH", help = "where to write" },
    ["pack-only"] = { help = "write only packs, for a library that is installed (default: into dist/lib)" },
    quick = { help = "only each algorithm's best guess, on the main shapes" },
    records = { value = "DIR", help = "records to use instead of the built-in ones" },
    replay = { value = "FILE", help = "run the failures in a report again, or all of it if there were none" },
    retry = { help = "run again what crashed, timed out or was interrupted" },
    schedule = {
        value = "ORDERS",
        parse = schedule,
        expected = "lanes=, waves= and blocks= forward, reverse or seeded, and seed=N",
        help = "check only accuracy, on the host, in one order, such as lanes=reverse,waves=forward",
    },
    seed = {
        value = "N",
        parse = counting_to(0xffffffff),
        expected = "a number from 1 to 4294967295",
        help = "of the inputs for --library (default: 1)",
    },
    shape = {
        value = "VALUES",
        parse = assignments(function(text)
            return math.tointeger(text:match("^%d+$") or "")
        end),
        expected = "whole numbers by name, such as n=50,upper=0",
        help = "only shapes with these values, such as n=50,upper=0",
    },
    target = { value = "NAME", help = "check on the host alone, with this target's wave size and limits" },
    targets = {
        value = "LIST",
        parse = words,
        expected = "names such as gfx90a,sm_90",
        help = "such as gfx90a,sm_90; amd and all are those that the compilers know",
    },
    templates = { value = "DIR", help = "a copy of the templates to use instead of the built-in ones" },
    timeout = {
        value = "TIME",
        parse = seconds,
        expected = "a time such as 10s",
        help = "how long one launch and its check may take (default: 10s)",
    },
    type = { value = "LIST", parse = words, expected = "types such as s,d", help = "only these types, such as s,d" },
    variant = {
        value = "LIST",
        parse = words,
        expected = "names or ids",
        help = "names or ids, or baseline, starters or all",
    },
}

---@class Command
---@field summary string
---@field takes_routines? boolean
---@field options string[]
---@field example string
---@field run fun(options: table): integer? options by name, with _ for -, and `routines`

local options = {}

options.COMPILING = { "templates", "cache", "jobs", "hip-compiler", "cuda-compiler", "host-compiler" }

---@param name string
---@param command Command
---@return string
function options.help(name, command)
    local lines = {
        ("usage: hone %s%s%s"):format(
            name,
            command.takes_routines and " [ROUTINE...]" or "",
            command.options[1] and " [OPTIONS]" or ""
        ),
        "",
        command.summary,
        "",
    }
    for _, option in ipairs(command.options) do
        local synopsis = ("--%s %s"):format(option, OPTIONS[option].value or "")
        lines[#lines + 1] = ("  %-22s %s"):format(synopsis, OPTIONS[option].help)
    end
    return table.concat(lines, "\n") .. (command.options[1] and "\n" or "") .. "\nexample: " .. command.example
end

---@param name string
---@param text? string
---@return any
local function value_of(name, text)
    local option = OPTIONS[name]
    if not option.value then
        return not text or errors.usage("--%s takes no value", name)
    elseif not text or text == "" then
        errors.usage("--%s needs a value: %s", name, option.expected or option.value)
    end
    return not option.parse and text
        or option.parse(assert(text))
        or errors.usage("--%s is '%s'; expected %s", name, text, option.expected)
end

---@param command Command
---@param given string[]
---@return table
function options.parse(command, given)
    local parsed, allowed, rest = { routines = {} }, {}, lists.extend({}, given)
    for _, name in ipairs(command.options) do
        allowed[name] = true
    end
    while rest[1] do
        local word = table.remove(rest, 1)
        local name, text = word:match("^%-%-([^=]+)"), word:match("^%-%-[^=]+=(.*)")
        if allowed[name] then
            local takes_next = OPTIONS[name].value and not text and rest[1] and not rest[1]:find("^%-%-")
            parsed[name:gsub("-", "_")] = value_of(name, takes_next and table.remove(rest, 1) or text)
        elseif word:find("^%-") then
            errors.usage("unknown option '%s'", word)
        elseif not command.takes_routines then
            errors.usage("unexpected argument '%s'", word)
        else
            table.insert(parsed.routines, word)
        end
    end
    return parsed
end

return options
