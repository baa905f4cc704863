-- Follows docs/tutorial.md in a directory: writes its files, applies its diffs, and runs its commands.
local t, directory, variables = ...

local files = require("tuning_db.support.files")
local lists = require("tuning_db.support.lists")

local function apply(path, diff)
    local old = ("\n" .. diff):gsub("\n%+[^\n]*", ""):gsub("\n[ -]", "\n")
    local new = ("\n" .. diff):gsub("\n%-[^\n]*", ""):gsub("\n[ +]", "\n")
    t.edit(path, old, new)
end

local output, commands = "", 0
for language, notes, text in files.read(t.source .. "/docs/tutorial.md"):gmatch("\n```(%l+)([^\n]*)\n(.-\n)```") do
    local name = notes:match("file=(%S+)")
    if name then
        (language == "diff" and apply or files.write)(directory .. "/" .. name, text)
    elseif language == "sh" then
        local words = lists.extend({ "env", "-C", directory, table.unpack(variables) }, { "sh", "-ec", text })
        output, commands = t.run(notes:find("fails") and 1 or 0, words), commands + 1
    else
        for line in text:gmatch("[^\n]+") do
            t.contains(output, line)
        end
    end
end
return commands
