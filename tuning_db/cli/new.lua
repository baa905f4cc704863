local draft = require("tuning_db.check.draft")
local errors = require("tuning_db.support.errors")
local files = require("tuning_db.support.files")
local lists = require("generator.lists")
local native = require("native")
local ninja = require("generator.ninja")
local signature = require("tuning_db.check.signature")
local twins = require("tuning_db.check.twins")

-- Their names in the program, and for the user.
local FILES = {
    { "new_family.txt", "NAME.lua" },
    { "new_kernel.txt", "NAME.kc" },
    { "new_reference.txt", "NAME_reference.c" },
    { "new_main.txt", "NAME_main.c" },
}

---@param path string
---@return string
local function unused(path)
    return errors.check(not native.file_kind(path) and path or nil, path .. " exists; nothing was written")
end

---@param name string
---@param path string
---@param options table
local function draft_from_source(name, path, options)
    local subject = twins.subject(options.from, options)
    local twin = twins.build(subject, { twins.usual_targets(options.from)[1] }, options, true)[1]
    if not twin.signature then
        errors.fail("cannot read the kernel's signature:\n%s", twin.mistake or twin.obstacle.message)
    end
    files.make_directories(options.out or ".")
    files.write(path, draft(name, options.out or ".", subject, twin.signature))
    print(
        ("Wrote %s for %s.\nFill in the lines that say FILL IN, and then:\n"):format(
            path,
            signature.text(twin.signature)
        )
    )
    print(
        ("  hone verify --family %s --target gfx90a\n  hone tune --family %s"):format(
            ninja.shell_quote(path),
            ninja.shell_quote(path)
        )
    )
end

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
    if options.from then
        draft_from_source(name, unused(directory .. name .. ".lua"), options)
        return
    elseif options.kernel or options.D or options.I then
        errors.usage("--kernel, -D and -I go with --from")
    end
    local paths = lists.map(FILES, function(file)
        return unused(directory .. file[2]:gsub("NAME", name))
    end)
    files.make_directories(options.out or ".")
    for i, file in ipairs(FILES) do
        files.write(paths[i], (native.embedded("tuning_db/families/text/" .. file[1]):gsub("NAME", name)))
    end
    local family, program = ninja.shell_quote(paths[1]), ninja.shell_quote(paths[4])
    print(("Wrote %s. They work unchanged; try:\n"):format(table.concat(paths, ", ")))
    print(("  hone tune --family %s\n  hone ship --family %s"):format(family, family))
    print(("  cc %s -Idist/include dist/lib/libhone.a && ./a.out"):format(program))
end

---@type Command
return {
    summary = "Start a family file, which describes a kernel to tune: a working example, or a draft for your kernel.",
    operands = "NAME",
    options = { "out", "from", "kernel", "D", "I", "cache", "host-compiler" },
    helps = { out = "the directory to write to (default: the current one)" },
    example = "hone new blur --from blur.cu",
    run = new,
}
