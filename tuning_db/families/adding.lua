-- Adds to the families: a user's file, or the folders of a copy of templates/.

local check_families = require("generator.families.checks")
local errors = require("tuning_db.support.errors")
local families = require("tuning_db.families")
local functions = require("generator.families.functions")
local giving_way = require("tuning_db.families.giving_way")
local lists = require("generator.lists")
local native = require("native")
local origins = require("tuning_db.families.origins")
local reader = require("generator.families")
local template_copies = require("tuning_db.families.template_copies")
local text = require("tuning_db.support.text")
local translate_t1 = require("tuning_db.families.t1")

local adding = {}

---@param routine string
---@param names string[] of its functions
---@return string?
local function objection_to(routine, names)
    local rivals, is_taken = giving_way.rivals(routine, names), check_families.has_routine(routine)
    for _, rival in ipairs(rivals) do
        is_taken = is_taken or not giving_way.applies_to(rival)
    end
    for _, name in ipairs(names) do
        local is_declared = native.embedded("hone.h"):find(name .. "(", 1, true) ~= nil
        is_taken = is_taken or is_declared and not giving_way.has_function(name)
    end
    -- Its header would take the place of hone's.
    return (is_taken or routine == "hone") and ("the name %s is taken by another family or function"):format(routine)
        or nil
end

--- Why a new family cannot have this name.
---@param routine string
---@return string?
function adding.objection_to_name(routine)
    local names = lists.map({ "s", "d", "c", "z" }, function(type_name)
        return "hone_" .. type_name .. routine
    end)
    return reader.objection_to_name(routine) or objection_to(routine, names)
end

---@param origin Origin
---@param path string
---@return Family
local function add(origin, path)
    local family = reader.read(origin, path, families[1].find, function(read)
        if read.declarations or read.on_host then
            return "it has C for libhone itself, so hone must be built with it"
        end
        return objection_to(read.routine, lists.pluck(functions.of(read), "name"))
    end)
    -- Its shapes are read now, so that a mistake in them is told at once.
    family.shapes({ backend = "hip", units = 1 })
    for _, rival in ipairs(giving_way.rivals(family.routine, lists.pluck(functions.of(family), "name"))) do
        if rival.routine == family.routine and family.check then
            errors.fail(
                "%s has a `check`, so it cannot take the name of the built-in %s",
                origin.located(path),
                rival.routine
            )
        end
        giving_way.remove(rival)
    end
    table.insert(families, family)
    return family
end

---@param path string of a Lua file, or of a T1 file
---@return Family
function adding.file(path)
    if not path:lower():find("%.json$") then
        return add(origins.on_disk(), path)
    end
    local origin, notes = translate_t1(origins.on_disk(), path)
    local family = add(origin, path)
    table.insert(family.sources.paths, path)
    for _, note in ipairs(notes) do
        errors.warn("%s", text.printable(note))
    end
    return family
end

--- The library's functions and the gate stay as hone was built.
---@param family Family
---@return string
local function fixed_part(family)
    return native.encode({ family.arguments, family.types, family.convention, family.takes_workspace or false })
end

---@param origin Origin
---@param path string
---@param built_in Family
local function replace(origin, path, built_in)
    local copied = reader.read(origin, path, built_in.find)
    if fixed_part(copied) ~= fixed_part(built_in) then
        errors.fail("%s changes the arguments or types of %s: build hone with it", origin.located(path), copied.routine)
    end
    for _, key in ipairs({ "headers", "algorithms", "baseline", "known", "shapes", "check_space", "check" }) do
        built_in[key] = copied[key]
    end
end

--- A built-in family takes its algorithms and shapes from the copy. A folder that hone lacks is a family like a user's.
---@param directory string
---@return Family[] added
function adding.templates(directory)
    local origin, paths, added = origins.on_disk(directory), template_copies.files_of(directory), {}
    for _, path in ipairs(reader.files_among(paths)) do
        local built_in = lists.find(families, "routine", path:match("[^/]*"))
        if not built_in then
            table.insert(added, add(origin, path))
        elseif built_in.sources:closure({ path }) ~= template_copies.closure(origin, path) then
            replace(origin, path, built_in)
        end
    end
    template_copies.name_unused(directory, paths, families)
    return added
end

return adding
