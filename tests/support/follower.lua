-- Follows a page of the manual as a reader would. The words after a code block's language say what to do with it:
--
--   any file=NAME   is written to that file; a diff is applied to it
--   sh              is run, and must succeed; with `fails` it must exit with 1, and with `gpu` it is passed over
--   text            has lines that the last command must have printed; `...` stands for any part of a line
--   text varies     likewise, but with any numbers and any widths of columns
local t = ...

local files = require("tuning_db.support.files")

local follower = {}

local function apply(path, diff)
    local old = ("\n" .. diff):gsub("\n%+[^\n]*", ""):gsub("\n[ -]", "\n")
    local new = ("\n" .. diff):gsub("\n%-[^\n]*", ""):gsub("\n[ +]", "\n")
    t.edit(path, old, new)
end

local function without_numbers(text)
    return (text:gsub("%d+%.%d+", "0"):gsub("%d+", "0"):gsub(" +", " "))
end

local function require_line(output, line, varies)
    local shown, printed = varies and without_numbers(line) or line, varies and without_numbers(output) or output
    local pattern = shown:gsub("%p", "%%%0"):gsub("%%%.%%%.%%%.", "[^\n]*")
    if not printed:find(pattern) then
        error(("the page shows\n%s\nbut the command printed\n%s"):format(line, output), 0)
    end
end

-- Runs a script in `directory`, on the host executor, with the `hone` that is in `programs`.
function follower.shell(directory, programs)
    local path = ("PATH=%s:%s"):format(programs, os.getenv("PATH"))
    return function(code, script)
        return t.run(code, { "env", "-C", directory, path, "HONE_DEVICE=host", "sh", "-ec", script })
    end
end

-- Gives the number of lines of output that it has compared.
function follower.follow(page, directory, shell)
    local output, checked = "", 0
    for language, notes, text in files.read(page):gmatch("\n```(%l+)([^\n]*)\n(.-\n)```") do
        local name = notes:match("file=(%S+)")
        if name then
            (language == "diff" and apply or files.write)(directory .. "/" .. name, text)
        elseif language == "sh" then
            output = notes:find("gpu") and "" or shell(notes:find("fails") and 1 or 0, text)
        else
            for _, line in ipairs(files.lines(text)) do
                require_line(output, line.text, notes:find("varies"))
                checked = checked + 1
            end
        end
    end
    return checked
end

return follower
