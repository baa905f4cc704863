local errors = require("tuning_db.support.errors")
local files = require("tuning_db.support.files")
local lists = require("generator.lists")
local native = require("native")
local ninja = require("generator.ninja")

-- Their names in the program, and for the user.
local FILES = {
    { "new_family.txt", "NAME.lua" },
    { "new_kernel.txt", "NAME.kc" },
    { "new_reference.txt", "NAME_reference.c" },
    { "new_main.txt", "NAME_main.c" },
}

---@param options table
local function new(options)
    local name = options.routines[1]
    if #options.routines ~= 1 then
        errors.usage("give one name for the family, as in `hone new blur`")
    end
    local objection = require("tuning_db.families.adding").objection_to_name(name)
    if objection then
        errors.usage("%s", objection)
    end
    local directory = options.out and options.out:gsub("/*$", "/", 1) or ""
    local paths = lists.map(FILES, function(file)
        local path = directory .. file[2]:gsub("NAME", name)
        return errors.check(not native.file_kind(path) and path, path .. " exists; nothing was written")
    end)
    files.make_directories(options.out or ".")
    for i, file in ipairs(FILES) do
        files.write(paths[i], (native.embedded("tuning_db/families/text/" .. file[1]):gsub("NAME", name)))
    end
    local family, program = ninja.shell_quote(paths[1]), ninja.shell_quote(paths[4])
    print(("Wrote %s. As they are:\n"):format(table.concat(paths, ", ")))
    print(("  hone tune --family %s\n  hone ship --family %s"):format(family, family))
    print(("  cc %s -Idist/include dist/lib/libhone.a && ./a.out"):format(program))
end

---@type Command
return {
    summary = "Write a working family of your own: its declarations, a template, a reference and a program.",
    operands = "NAME",
    options = { "out" },
    helps = { out = "the directory (default: this one)" },
    example = "hone new blur",
    run = new,
}
