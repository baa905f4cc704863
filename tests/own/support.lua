-- What the tests of users' families share.
local t = ...

local files = require("tuning_db.support.files")
local lists = require("tuning_db.support.lists")
local native = require("native")

local own = {}

-- Writes `hone new axpy` into a directory and applies edits, each {file, old, new}. Returns the option that names it.
function own.new(directory, ...)
    t.hone(0, "new axpy", { "--out", directory })
    for _, edit in ipairs({ ... }) do
        t.edit(directory .. "/" .. edit[1], edit[2], edit[3])
    end
    return { "--family", directory .. "/axpy.lua" }
end

-- Copies a family's directory from the source tree, and likewise applies edits.
function own.copy(directory, from, ...)
    t.run(0, { "cp", "-R", t.source .. "/" .. from .. "/.", directory })
    for _, edit in ipairs({ ... }) do
        t.edit(directory .. "/" .. edit[1], edit[2], edit[3])
    end
    return { "--family", ("%s/%s.lua"):format(directory, from:match("[^/]*$")) }
end

-- Runs hone in a directory, on the host.
function own.hone(directory, code, ...)
    return t.run(code, lists.extend({ "env", "-C", directory, "HONE_DEVICE=host" }, t.command(...)))
end

-- Builds a program from its text and more arguments, against DIRECTORY/dist. Returns the words that run it.
function own.program(directory, text, ...)
    files.write(directory .. "/program.c", text)
    local words = { "env", "-C", directory, "cc", "-Wall", "-Werror", "program.c", "-Idist/include", ... }
    lists.extend(words, lists.words(native.runtime_link_flags .. " -Ldist/lib -lhone -o program"))
    t.run(0, words)
    return function(...)
        return lists.extend(
            { "env", "-C", directory, "LD_LIBRARY_PATH=dist/lib", "HONE_DEVICE=host", ... },
            { "./program" }
        )
    end
end

return own
