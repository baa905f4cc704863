-- The manual page, the generated reference pages, and the links between pages.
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

local function without_code_blocks(path)
    return (("\n" .. files.read(path)):gsub("\n *```.-\n *```", "\n"))
end

-- As GitHub makes them from the headings.
local function anchors_of(path)
    local anchors, repeats = {}, {}
    for heading in without_code_blocks(path):gmatch("\n#+ ([^\n]*)") do
        local anchor = heading:gsub("%]%b()", ""):lower():gsub("[^%w_ -]", ""):gsub(" ", "-")
        anchors[repeats[anchor] and anchor .. "-" .. repeats[anchor] or anchor] = true
        repeats[anchor] = (repeats[anchor] or 0) + 1
    end
    return anchors
end

local function broken_links(path)
    local broken = {}
    for link in without_code_blocks(path):gsub("(`+).-%1", ""):gmatch("[^\\]%]%(([^)]*)%)") do
        local file, anchor = link:match("^([^#]*)#?(.*)")
        local target = file == "" and path or path:match(".*/") .. file
        local is_found = link:find("^https?://")
            or anchor == "" and native.file_kind(target)
            or native.file_kind(target) == "file" and anchors_of(target)[anchor]
        broken[#broken + 1] = not is_found and link or nil
    end
    return broken
end

t.test("a link is broken if its file or its heading is missing, and code holds neither", function(directory)
    files.write(directory .. "/b.md", "# The `top`\n\n## Twice\n\n## Twice\n\n```sh\n# remark\n```\n")
    local sound = "[a](b.md) [a](b.md#the-top) [a](b.md#twice-1) [a](#here) [a](https://example.org) `f[0](x)`"
    local broken = "[a](c.md) [`a`](b.md#remark) [a](b.md#twice-2) [a](#top)"
    files.write(directory .. "/a.md", ("# Here\n\n%s\n\n```c\nf[0](x);\n```\n\n%s\n"):format(sound, broken))
    t.equal(broken_links(directory .. "/a.md"), { "c.md", "b.md#remark", "b.md#twice-2", "#top" })
end)

t.test("the links of every Markdown file lead somewhere", function()
    -- Other folders of a checkout may hold builds and installed copies.
    local search = "find *.md .ci cmake docs examples generator runtime scripts templates tests tuning_db -name '*.md'"
    local found = t.run(0, { "env", "-C", t.source, "sh", "-c", search })
    local pages, complaints = lists.pluck(files.lines(found), "text"), {}
    assert(lists.has(pages, "README.md") and lists.has(pages, "docs/tuning.md"))
    for _, page in ipairs(pages) do
        for _, link in ipairs(broken_links(t.source .. "/" .. page)) do
            complaints[#complaints + 1] = ("%s links to %s"):format(page, link)
        end
    end
    assert(not complaints[1], table.concat(complaints, "\n"))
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
