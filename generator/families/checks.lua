-- Families of one variant, which are never tuned: the kernels of the numerics checks, whose arguments
-- templates/checks/protocol.h describes, and one that measures the device.

local arguments = require("generator.families.arguments")
local formula = require("generator.formula")
local lists = require("generator.lists")

-- These kernels find their own work, on a grid that fills the device.
local BLOCKS_PER_UNIT, STAGES = 8, 3

local PROTOCOL = { "checks/protocol.h", "checks/verdict.kc" }

---@param template string
---@param plan fun(plan: table)
---@param family table
---@return Family
local function with_one_variant(template, plan, family)
    local parameters = { { name = "threads", values = { 128 } } }
    family.algorithms =
        { { name = "plain", kernels = { [""] = template }, parameters = parameters, plan = plan, loops = true } }
    family.baseline, family.convention, family.in_type = { algorithm = "plain" }, "strict", {}
    for _, type_name in ipairs(family.types) do
        family.in_type[type_name] = {}
    end
    return family
end

---@param name string
---@param type_name? string
---@return Argument
local function pointer(name, type_name)
    return { name = name, direction = "inout", type = type_name or "bytes" }
end

---@param text string names; those with a * are pointers
---@return Argument[]
local function listed(text)
    return lists.map(lists.words(text), function(name)
        return name:find("^%*") and pointer(name:sub(2), name == "*statuses" and "int" or nil) or { name = name }
    end)
end

local checks = {}

---@param plan table
function checks.plan_of_scan(plan)
    plan.launch({ grid = plan.units * BLOCKS_PER_UNIT })
end

---@param plan table
function checks.plan_of_stages(plan)
    plan.loop(STAGES, function(stage)
        plan.launch({ grid = plan.units * BLOCKS_PER_UNIT, with = { check_stage = stage } })
    end)
end

--- One kernel serves every type.
checks.scan = with_one_variant("checks/scan.kc", checks.plan_of_scan, {
    routine = "scan",
    types = { "s" },
    arguments = listed([[operation *operand word_bytes words exponent_bits rows columns leading stride count indirect
        triangle *copy *statuses *verdict]]),
    headers = lists.extend(lists.extend({}, PROTOCOL), { "checks/oddity.h" }),
})

checks.peak = with_one_variant("checks/peak.kc", function(plan)
    plan.launch({ grid = formula.argument(1) })
end, {
    routine = "peak",
    types = { "s", "d" },
    arguments = { { name = "blocks" }, { name = "rounds" }, pointer("sink", "real") },
    headers = {},
})

--- The family that checks another's results, if that declares one. It takes the same arguments, unchecked.
---@param family Family
---@return Family?
function checks.of(family)
    local taken = lists.map(arguments.given(family.arguments), function(argument)
        return {
            name = argument.name,
            type = argument.indirect and "bytes" or argument.type,
            by_value = argument.by_value,
            direction = argument.direction and "inout",
        }
    end)
    return family.check
        and with_one_variant(family.check.template, checks.plan_of_stages, {
            routine = family.routine .. "_check",
            checked = family.routine,
            sources = family.sources,
            types = family.types,
            arguments = lists.extend(taken, listed("*check_saved *check_workspace *check_verdict")),
            shared_headers = PROTOCOL,
            headers = family.check.headers,
        })
end

--- Whether such a family has, or may come to have, this name.
---@param routine string
---@return boolean
function checks.has_routine(routine)
    return routine == checks.scan.routine or routine == checks.peak.routine or routine:find("_check$") ~= nil
end

return checks
