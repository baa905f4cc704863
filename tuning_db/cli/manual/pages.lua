-- The manual page and the two reference pages, from their templates in text/.

local command_facts = require("tuning_db.cli.manual.command_facts")
local errors = require("tuning_db.support.errors")
local files = require("tuning_db.support.files")
local lists = require("generator.lists")
local markdown = require("tuning_db.cli.manual.markdown")
local native = require("native")
local roff = require("tuning_db.cli.manual.roff")
local routine_facts = require("tuning_db.cli.manual.routine_facts")
local template = require("generator.template")

local pages = {}

---@param name string
---@param values table
---@return string
local function render(name, values)
    local helpers = { lists = lists, markdown = markdown, roff = roff }
    return template.render(name, native.embedded("tuning_db/cli/manual/text/" .. name), lists.merge(helpers, values))
end

--- A packager sets SOURCE_DATE_EPOCH to get the same bytes on any day.
---@return string
local function date()
    local epoch = files.environment("SOURCE_DATE_EPOCH")
    if epoch and not (epoch:find("^%d+$") and #epoch <= 11) then
        errors.fail("SOURCE_DATE_EPOCH is '%s'; expected the seconds since 1970", epoch)
    end
    return tostring(os.date("!%Y-%m-%d", epoch and math.tointeger(epoch)))
end

---@param commands Commands
---@param families Family[]
---@return string
function pages.man(commands, families)
    return render("hone.1.in", {
        commands = command_facts(commands),
        routines = lists.map(families, routine_facts.of),
        version = native.version,
        date = date(),
    })
end

---@param commands Commands
---@return string
function pages.of_commands(commands)
    return render("commands.md.in", { commands = command_facts(commands) })
end

---@param families Family[]
---@return string
function pages.of_routines(families)
    return render("routines.md.in", { sections = routine_facts.sections(families) })
end

return pages
