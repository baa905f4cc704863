local cli_options = require("tuning_db.cli.common.options")
local commands = require("tuning_db.cli.commands")
local errors = require("tuning_db.support.errors")
local families = require("tuning_db.families")
local files = require("tuning_db.support.files")
local lists = require("generator.lists")
local pages = require("tuning_db.cli.manual.pages")

---@param directory string
local function write_pages(directory)
    files.make_directories(directory)
    files.write(directory .. "/commands.md", pages.of_commands(commands))
    files.write(directory .. "/routines.md", pages.of_routines(families))
    print(("Wrote commands.md and routines.md in %s."):format(directory))
end

---@param options table
local function help(options)
    local name = options.routines[1]
    if options.man and options.pages or name and (options.man or options.pages) then
        errors.usage("give only one of a command, --man and --pages")
    elseif options.man then
        io.write(pages.man(commands, families))
    elseif options.pages then
        write_pages(options.pages)
    elseif lists.has(commands.NAMES, name) then
        print(cli_options.help(name, commands.called(name)))
    else
        print(commands.overview())
    end
end

---@type Command
return {
    summary = "List the commands, show the options of one, or write the reference manual.",
    operands = "[COMMAND]",
    options = { "man", "pages" },
    example = "hone help --man | man -l -",
    run = help,
}
