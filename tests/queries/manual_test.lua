-- The manual page, the generated reference pages, and the pages that only point to others.
local t = ...

local commands = require("tuning_db.cli.commands")
local families = require("tuning_db.families")
local files = require("tuning_db.support.files")
local lists = require("generator.lists")
local markdown = require("tuning_db.cli.manual.markdown")
local native = require("native")
local options = require("tuning_db.cli.common.options")
local roff = require("tuning_db.cli.manual.roff")

-- What groff shows of a page, on one line. Any warning is a part of it.
local function typeset(directory, page)
    files.write(directory .. "/page.1", page)
    local shown = t.run(0, { "groff", "-man", "-ww", "-Tutf8", "-P-cbou", "-rLL=2000n", directory .. "/page.1" })
    assert(not shown:find("warning"), shown)
    return table.concat(lists.words(shown), " ")
end

t.test("docs/commands.md and docs/routines.md are those that the program writes", function(directory)
    t.hone(0, "help --pages", { directory })
    for _, name in ipairs({ "commands.md", "routines.md" }) do
        if files.read(directory .. "/" .. name) ~= files.read(t.source .. "/docs/" .. name) then
            error(("docs/%s is stale; run `cmake --build build --target hone_reference_pages`"):format(name), 0)
        end
    end
end)

t.test("the page of routines has each one's prototypes as hone.h declares them", function()
    local page, header = files.read(t.source .. "/docs/routines.md"), native.embedded("hone.h"):gsub("%s+", " ")
    for _, family in ipairs(families) do
        local section = assert(page:match("\n### " .. family.routine .. "\n(.-)\nThe baseline is "), family.routine)
        local count = 0
        for prototype in section:gmatch("hone_status .-;") do
            t.contains(header, (prototype:gsub("%s+", " ")))
            count = count + 1
        end
        assert(count >= #family.forms or family.declarations, family.routine)
        for _, algorithm in ipairs(family.algorithms) do
            t.contains(section, ("\n| `%s` | "):format(algorithm.name))
        end
    end
end)

t.test("the links of the reference pages, the glossary and CONTRIBUTING.md lead somewhere", function()
    for _, path in ipairs({ "CONTRIBUTING.md", "docs/commands.md", "docs/glossary.md", "docs/routines.md" }) do
        local folder = t.source .. "/" .. (path:match(".*/") or "")
        for file, anchor in files.read(t.source .. "/" .. path):gmatch("%]%(([^#)]*)#?([^)]*)%)") do
            local target, is_found = file == "" and t.source .. "/" .. path or folder .. file, anchor == ""
            assert(native.file_kind(target), ("%s links to %s"):format(path, file))
            for heading in (is_found and "" or files.read(target)):gmatch("\n#+ ([^\n]*)") do
                is_found = is_found or heading:lower():gsub("[^%w_ -]", ""):gsub(" ", "-") == anchor
            end
            assert(is_found, ("%s links to %s#%s"):format(path, file, anchor))
        end
    end
end)

t.test("help takes a command, and otherwise lists them", function()
    t.equal(t.hone(0, "help tune"), t.hone(0, "tune --help"))
    t.equal({ t.hone(0, "help"), t.hone(0, "help me") }, { t.hone(0, "--help"), t.hone(0, "-h") })
    t.contains(t.hone(2, "help tune --man"), "give only one of")
end)

t.test("SOURCE_DATE_EPOCH dates the manual page", function()
    t.contains(t.run(0, { "env", "SOURCE_DATE_EPOCH=86400", t.program, "help", "--man" }), ".TH HONE 1 1970-01-02 ")
    t.contains(t.run(1, { "env", "SOURCE_DATE_EPOCH=soon", t.program, "help", "--man" }), "is 'soon'; expected")
end)

t.test("text stays text in Markdown", function()
    t.equal(markdown.text("<b> *a* __global__ [x](y)"), [[\<b\> \*a\* \_\_global\_\_ \[x\](y)]])
    t.equal(markdown.text("stride_A `a<_b`"), "stride_A `a<_b`")
    t.equal(markdown.row(markdown.code("a | `b`"), "c"), "| `` a \\| `b` `` | c |")
    t.equal({ markdown.paragraph("# a"), markdown.paragraph("1. a") }, { "\\# a", "1\\. a" })
    assert(not markdown.paragraph(("x"):rep(120) .. " - y"):find("\n%-"))
end)

if files.find_program("groff") then
    t.test("text stays text in roff", function(directory)
        local text, wrapping = [[.SH 'a' \fBb\n "c" --d ~e^ µs]], ("x"):rep(78) .. " .PP"
        local lines = { ".TH A 1", ".SH B", roff.prose(text), roff.literal("`" .. text), roff.prose(wrapping), "" }
        t.contains(typeset(directory, table.concat(lines, "\n")), ("%s `%s %s"):format(text, text, wrapping))
    end)

    t.test("groff shows every command, option and routine of the manual page, and has no warning", function(directory)
        local shown = typeset(directory, t.hone(0, "help --man"))
        for _, name in ipairs(commands.NAMES) do
            local command = commands.called(name)
            t.contains(shown, options.usage(name, command) .. " " .. command.summary:gsub("`", ""))
            t.contains(shown, "Example: " .. command.example)
            for _, option in ipairs(options.described(command)) do
                local synopsis = table.concat({ option.spelling, option.value }, " ")
                t.contains(shown, synopsis .. " " .. option.help:gsub("`", ""))
            end
        end
        for _, family in ipairs(families) do
            t.contains(shown:match(" ROUTINES .*"), " " .. family.routine .. " ")
        end
    end)
end

if files.find_program("mandoc") then
    t.test("mandoc has no objection to the manual page", function(directory)
        files.write(directory .. "/hone.1", t.hone(0, "help --man"))
        t.equal(t.run(0, { "mandoc", "-Tlint", directory .. "/hone.1" }), "")
    end)
end
