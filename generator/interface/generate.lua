-- Writes what follows from the built-in families: generate.lua SOURCE_ROOT OUTPUT_DIRECTORY LUA_FILE_OF_TEMPLATES...

local root, output = ...
package.path = root .. "/?.lua;" .. root .. "/?/init.lua"

local arguments = require("generator.families.arguments")
local built_in_pack = require("generator.interface.built_in_pack")
local functions = require("generator.families.functions")
local interface = require("generator.interface")
local lists = require("generator.lists")
local source_tree = require("generator.interface.source_tree")
local template = require("generator.template")

local families = source_tree.families(root, { select(3, ...) })
local pack, positions = built_in_pack(families)
local first_released = families[1].sources:run("released/plans.lua")

---@param name string
---@param from string
---@param values table
local function write(name, from, values)
    source_tree.update(output .. "/" .. name, template.render(from, source_tree.read(root .. "/" .. from), values))
end

---@param family Family
---@return string
local function definitions_of(family)
    return interface.definitions(family, "union argument hone_slots[PACK_MAX_ARGUMENTS]", function(public)
        local form = public.form == "workspace" and "query_built_in(handle, __func__, %d, hone_slots, bytes)"
        return (form or "call_built_in(handle, __func__, %d, hone_slots)"):format(
            positions[public.stem.type .. family.routine]
        )
    end, not first_released[family.routine])
end

--- As a caller that has the arguments in an array passes it.
---@param parameter CParameter
---@return string
local function passed(parameter)
    if parameter.type == "float" and not parameter.argument.direction then
        return (", argument_as_float(given[%d])"):format(parameter.position)
    elseif parameter.type == "double" and not parameter.argument.direction then
        return (", argument_as_double(given[%d])"):format(parameter.position)
    end
    local form = parameter.argument.direction and "%.0sgiven[%d].pointer" or "(%s)given[%d].scalar"
    return ", " .. form:format(parameter.type, parameter.position)
end

local item_functions, callers, judges = {}, {}, {}
for _, family in ipairs(families) do
    for _, type_name in ipairs(family.on_host and family.types or {}) do
        local name = ("on_host_%s_%s"):format(family.routine, type_name)
        item_functions[#item_functions + 1], positions[name] = name, positions[type_name .. family.routine]
    end
    for _, public in ipairs(functions.of(family)) do
        callers[#callers + 1] = public.form ~= "workspace"
                and lists.merge(public, {
                    family = positions[public.stem.type .. family.routine],
                    sets = (arguments.position(family.arguments, public.stem.sets) or 0) - 1,
                    passed = table.concat(lists.map(interface.parameters(family, public), passed)),
                })
            or nil
    end
    -- The build names each file's JUDGE after its path.
    judges[#judges + 1] = family.judge
        and { routine = family.routine, symbol = "judge_" .. family.judge[1]:gsub("%W", "_") }
end

write("include/hone.h", "runtime/include/hone.h.in", { declarations = interface.sections(families) })
write("built_in.c", "generator/interface/built_in.c.in", {
    pack = pack,
    positions = positions,
    item_functions = item_functions,
    definitions = table.concat(lists.map(families, definitions_of), "\n"),
})
write("callers.c", "generator/interface/callers.c.in", { functions = callers, judges = judges })
