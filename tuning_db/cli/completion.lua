local errors = require("tuning_db.support.errors")
local lists = require("generator.lists")
local names = require("generator.names")
local native = require("native")
local suggestions = require("tuning_db.cli.manual.suggestions")

local DETAILS = [[
An installed hone has these scripts where the shells look for them. Otherwise add a line to your shell's start-up file,
in zsh after `compinit`:

  eval "$(hone completion bash)"   in ~/.bashrc
  eval "$(hone completion zsh)"    in ~/.zshrc
  hone completion fish | source    in ~/.config/fish/config.fish

Tab then completes commands, options, their values, files, and the built-in routines with their sizes and choices.]]

---@param options table
local function print_script(options)
    local shell = options.routines[1]
    if #options.routines ~= 1 then
        errors.usage("name one shell: %s", table.concat(suggestions.SHELLS, ", "))
    elseif not lists.has(suggestions.SHELLS, shell) then
        errors.usage("unknown shell '%s'; %s", shell, names.advice(shell, suggestions.SHELLS))
    end
    io.write(native.embedded("tuning_db/cli/manual/text/hone." .. shell))
end

---@type Command
return {
    summary = "Print the script that makes Tab complete hone's command line in bash, zsh or fish.",
    operands = "SHELL",
    options = {},
    details = DETAILS,
    example = 'eval "$(hone completion bash)"',
    run = print_script,
}
