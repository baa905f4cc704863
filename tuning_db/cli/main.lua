-- The `hone` program: finds the command, and turns errors into messages and exit codes.

local commands = require("tuning_db.cli.commands")
local errors = require("tuning_db.support.errors")
local lists = require("generator.lists")
local native = require("native")
local options = require("tuning_db.cli.common.options")

---@param name? string
---@param words string[]
---@return integer? code
local function dispatch(name, words)
    if name == "worker" then
        return require("tuning_db.tuner.worker")(words)
    elseif name == "__complete" then
        return require("tuning_db.cli.manual.completing")(commands, words)
    elseif name == "--version" then
        return print("hone " .. native.version)
    elseif name == "--help" or name == "-h" then
        return print(commands.overview())
    elseif not name then
        errors.usage("no command\n%s", commands.overview())
    end
    local command = commands.called(assert(name))
    for _, word in ipairs(words) do
        if word == "--" then
            break
        elseif word == "--help" or word == "-h" then
            return print(options.help(assert(name), command))
        end
    end
    local parsed = options.parse(command, words)
    if parsed.family or parsed.templates then
        require("tuning_db.cli.family_files")(parsed)
    end
    if parsed.library and lists.has(command.options, "family") then
        require("tuning_db.cli.library_routines")(parsed)
    end
    if parsed.sizes then
        local known = require("tuning_db.cli.common.size_options")(parsed.routines, command.sweeps)
        options.take_sizes(command, parsed, known)
    end
    return command.run(parsed)
end

---@param words string[]
---@return integer code
return function(words)
    io.stdout:setvbuf("line")
    local done, outcome = pcall(dispatch, table.remove(words, 1), words)
    local is_written, cause = native.check_writes(io.stdout)
    if not is_written then
        errors.warn("cannot write to standard output: %s", cause)
        return 1
    elseif done then
        return outcome or 0
    end
    local failure = type(outcome) == "table" and outcome or { message = tostring(outcome), code = 1 }
    errors.warn("%s", failure.message)
    return failure.code
end
