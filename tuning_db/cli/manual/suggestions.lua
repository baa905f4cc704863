-- What Tab offers as the value of each option, and for each kind of operand.

local OPTIONS = require("tuning_db.cli.common.option_list")
local arguments = require("generator.families.arguments")
local families = require("tuning_db.families")
local lists = require("generator.lists")
local native = require("native")
local output = require("tuning_db.cli.common.output")
local targets = require("generator.targets")

--- Words, or the kind of name that the shell should look for itself.
---@alias TabOffer string[]|"files"|"directories"|"programs"

--- An offer may depend on the routines that the line names, which are all if it names none.
---@alias Suggestion TabOffer|fun(named: Family[]): TabOffer

local suggestions = {}

suggestions.SHELLS = { "bash", "zsh", "fish" }

local ROUTINES, TARGETS = lists.pluck(families, "routine"), lists.pluck(targets.listed, "name")

---@return string[]
local function present_devices()
    return lists.pluck(native.list_devices(), "name")
end

---@param named Family[]
---@return string[]
local function types_of(named)
    local types = {}
    for _, family in ipairs(named) do
        lists.extend(types, family.types)
    end
    return types
end

---@param named Family[]
---@return string[]
local function shape_names(named)
    local words = {}
    for _, family in ipairs(named) do
        for _, argument in ipairs(arguments.of_shape(family.arguments)) do
            table.insert(words, argument.name .. "=")
        end
    end
    return words
end

---@return string[]
local function schedules()
    local words = { "seed=" }
    for _, level in ipairs({ "lanes", "waves", "blocks" }) do
        lists.extend(words, { level .. "=forward", level .. "=reverse", level .. "=seeded" })
    end
    return words
end

--- By what the help calls a value or an operand.
---@type table<string, Suggestion>
local BY_PLACEHOLDER = {
    AFTER = "files",
    BEFORE = "files",
    DATABASE = "files",
    DIR = "directories",
    FILE = "files",
    PATH = "files",
    ROUTINE = ROUTINES,
    SHELL = suggestions.SHELLS,
}

---@type table<string, Suggestion>
local BY_OPTION = {
    across = TARGETS,
    device = TARGETS,
    format = output.FORMATS,
    routine = ROUTINES,
    schedule = schedules,
    shape = shape_names,
    target = TARGETS,
    targets = lists.extend({ "all", "amd" }, TARGETS),
    type = types_of,
    variant = { "all", "baseline", "defaults" },
}

--- Where an option means something else to one command.
---@type table<string, table<string, Suggestion>>
local BY_COMMAND = {
    bench = { device = present_devices },
    export = { format = { "records", "t4" } },
    import = { device = {}, routine = {} },
    tune = {
        device = function()
            return lists.extend(present_devices(), { "all" })
        end,
    },
    verify = { device = present_devices },
}

---@param command_name string
---@param option_name string
---@param named Family[]
---@return TabOffer
function suggestions.for_option(command_name, option_name, named)
    local suggestion = (BY_COMMAND[command_name] or {})[option_name]
        or BY_OPTION[option_name]
        or BY_PLACEHOLDER[OPTIONS[option_name].value]
        or {}
    if type(suggestion) == "function" then
        return suggestion(named)
    end
    return suggestion
end

---@param placeholder? string
---@return TabOffer
function suggestions.for_operand(placeholder)
    return BY_PLACEHOLDER[placeholder] or {} --[[@as TabOffer]]
end

--- The options that routines add to a command, by name, each with the words of its choice. A size has none.
---@param named Family[]
---@param with_leading? boolean leading dimensions and increments too
---@return table<string, string[]>
function suggestions.of_routines(named, with_leading)
    local added = {}
    for _, family in ipairs(named) do
        for _, argument in ipairs(family.arguments) do
            local is_leading = with_leading and lists.find(family.arguments, "leading", argument.name)
            local is_option = argument.limits or argument.choice or is_leading
            local words = lists.map(argument.choice and argument.choice.options or {}, function(option)
                return option.words[#option.words]
            end)
            for _, name in ipairs(is_option and { argument.name, argument.public_name } or {}) do
                added[name] = lists.extend(added[name] or {}, words)
            end
        end
    end
    return added
end

return suggestions
