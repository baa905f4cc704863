-- The built-in families' declarations as C: a pack without code, which runtime/base/declaration.h describes.

local PackIndex = require("generator.variants.pack_index")
local arguments = require("generator.families.arguments")
local check_families = require("generator.families.checks")
local elements = require("generator.elements")
local formula = require("generator.formula")
local lists = require("generator.lists")
local plans = require("generator.variants.plans")

local GEOMETRY = 4

--- The plan for kernels that took the arguments in `order`, of which those that the family lacks come from the launch.
---@param family Family
---@param element Element
---@param order string[]
---@param tell fun(plan: table, size: table, facts: table, element: Element)
---@return Plan
local function released_plan(family, element, order, tell)
    local list, zeros = family.arguments, {}
    local algorithm = { kernels = { [""] = "" }, loops = true }
    local variant =
        { family = family, algorithm = algorithm, element = element, threads = 1, target = { max_threads = 1 } }
    for _, name in ipairs(order) do
        zeros[name] = not lists.find(list, "name", name) and 0 or nil
    end
    local plan = plans.record(variant --[[@as Variant]], function(verbs)
        local function launch(given)
            verbs.launch(lists.merge(given, { with = lists.merge(zeros, given.with or {}) }))
        end
        tell(lists.merge(verbs, { launch = launch }), arguments.unknown_sizes(list, true), plans.facts(), element)
    end)
    for _, action in ipairs(plan.actions) do
        if action.verb == "launch" then
            local given = action.formulas
            action.length, action.formulas = 0, table.move(given, 1, GEOMETRY, 1, {})
            for _, name in ipairs(order) do
                local own = zeros[name] and given[GEOMETRY + arguments.position(plan.kernels[1].takes, name)]
                table.insert(
                    action.formulas,
                    own or formula.of(formula.argument(assert(arguments.position(list, name))))
                )
            end
        end
    end
    plan.kernels[1].block = { 0, 1, 1 }
    return plan
end

--- With the families of the numerics checks, each with what the packs without plans had of it.
---@param families Family[]
---@return table<string, {family: Family, released?: table}> by routine
local function with_checks(families)
    local scan, released = check_families.scan, families[1].sources:run("released/plans.lua")
    local scan_arguments = table.concat(lists.pluck(scan.arguments, "name"), " ")
    local all =
        { scan = { family = scan, released = { arguments = scan_arguments, plan = check_families.plan_of_scan } } }
    for _, family in ipairs(families) do
        local check, before = check_families.of(family), released[family.routine]
        all[family.routine] = { family = family, released = before }
        if check then
            local order = before and before.arguments .. " check_stage check_saved check_workspace check_verdict"
            all[check.routine] =
                { family = check, released = order and { arguments = order, plan = check_families.plan_of_stages } }
        end
    end
    return all
end

---@param value any
---@return string
local function initialiser(value)
    if type(value) == "string" then
        return ("%q"):format(value)
    elseif type(value) ~= "table" then
        return math.type(value) == "float" and ("%a"):format(value) or tostring(value)
    elseif type(value[1]) == "number" then
        return ("{%s}"):format(table.concat(value, ", "))
    end
    return value[1] and "PACK_" .. table.concat(value, " | PACK_"):upper() or "0"
end

---@param fields table
---@return string
local function record_of(fields)
    local members = lists.map(lists.keys(fields), function(name)
        return (".%s = %s"):format(name, initialiser(fields[name]))
    end)
    return ("{%s}"):format(table.concat(members, ", "))
end

---@param index PackIndex
---@return string
local function text_of(index)
    local lines, members, counts = {}, {}, index:counts()
    for _, array in ipairs(PackIndex.ARRAYS) do
        local records = lists.map(index.arrays[array.name], record_of)
        if records[1] then
            local form = "static const struct %s %s[] = {\n    %s,\n};\n"
            table.insert(lines, form:format(array.record, array.name, table.concat(records, ",\n    ")))
            table.insert(members, ("    .%s = %s,\n"):format(array.name, array.name))
        end
    end
    local header = record_of({ version = { "version" }, families = counts.families, variants = counts.variants })
    table.insert(lines, ("static const struct pack_header header = %s;\n"):format(header))
    table.insert(
        lines,
        ("const struct pack built_in_pack = {\n    .count = &header,\n%s};\n"):format(table.concat(members))
    )
    return table.concat(lines, "\n")
end

---@param families Family[]
---@return string text
---@return table<string, integer> positions of the families, by type and routine
return function(families)
    local index, positions = PackIndex.new(), {}
    for _, entry in ipairs(lists.values(with_checks(families))) do
        local family, released, types = entry.family, entry.released, lists.extend({}, entry.family.types)
        table.sort(types)
        for _, type_name in ipairs(types) do
            local element = elements[type_name]
            local declaration = PackIndex.declaration_of(family, element, 0)
            positions[type_name .. family.routine] = index:add_family(declaration)
            if released then
                local plan = released_plan(family, element, lists.words(released.arguments), released.plan)
                local nothing = { id = "", name = "", architecture = "", serves = {} }
                index:add_variant(lists.merge(declaration, nothing, { plan = plan }))
            end
        end
    end
    return text_of(index), positions
end
