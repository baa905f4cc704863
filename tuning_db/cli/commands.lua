-- The commands of the `hone` program. Each is a module of this folder, and is loaded only when it is needed.

local errors = require("tuning_db.support.errors")
local lists = require("generator.lists")
local names = require("generator.names")

local WORKING = lists.words(
    "check devices new tune ship run build verify bench best why failures diff sql report export import merge"
)

local OVERVIEW = [[
usage: hone COMMAND [OPTIONS]

%s

`hone COMMAND --help` lists the options. `hone help --man` prints the manual page, and `hone completion SHELL` the
script that makes Tab complete them.]]

---@class Commands
local commands = {}

--- Those that describe the program come last.
commands.NAMES = lists.extend(lists.extend({}, WORKING), { "help", "completion" })

--- An unknown name is wrong usage.
---@param name string
---@return Command
function commands.called(name)
    if not lists.has(commands.NAMES, name) then
        errors.usage("unknown command '%s'; %s", name, names.advice(name, commands.NAMES))
    end
    return (require("tuning_db.cli." .. name))
end

---@return string
function commands.overview()
    local lines = lists.map(WORKING, function(name)
        return ("  %-8s %s"):format(name, commands.called(name).summary)
    end)
    return OVERVIEW:format(table.concat(lines, "\n"))
end

return commands
