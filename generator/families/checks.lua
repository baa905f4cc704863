-- Families of one variant, which are never tuned: the kernels of the numerics checks, whose arguments
-- templates/checks/protocol.h describes, and one that measures the device.

local lists = require("generator.lists")

---@param own string[]
---@return string[]
local function headers_with(own)
    return lists.extend({ "checks/protocol.h", "checks/verdict.kc" }, own)
end

---@param template string
---@param family table
---@return Family
local function with_one_variant(template, family)
    family.algorithms =
        { { name = "plain", template = template, parameters = { { name = "threads", values = { 128 } } } } }
    family.baseline = { algorithm = "plain" }
    return family
end

local checks = {}

--- One kernel serves every type.
checks.scan = with_one_variant("checks/scan.kc", {
    routine = "scan",
    types = { "s" },
    arguments = {
        { name = "operation" },
        { name = "operand", type = "bytes" },
        { name = "word_bytes" },
        { name = "words" },
        { name = "exponent_bits" },
        { name = "rows" },
        { name = "columns" },
        { name = "leading" },
        { name = "stride" },
        { name = "count" },
        { name = "indirect" },
        { name = "triangle" },
        { name = "copy", type = "bytes" },
        { name = "statuses", type = "int" },
        { name = "verdict", type = "bytes" },
    },
    extent = "count",
    headers = headers_with({ "checks/oddity.h" }),
})

checks.peak = with_one_variant("checks/peak.kc", {
    routine = "peak",
    types = { "s", "d" },
    arguments = { { name = "blocks" }, { name = "rounds" }, { name = "sink", type = "real" } },
    extent = "blocks",
})

--- The family that checks another's results, if that declares one.
---@param family Family
---@return Family?
function checks.of(family)
    return family.check
        and with_one_variant(family.check.template, {
            routine = family.routine .. "_check",
            checked = family.routine,
            types = family.types,
            arguments = lists.extend(lists.extend({}, family.arguments), {
                { name = "check_stage" },
                { name = "check_saved", type = "bytes" },
                { name = "check_workspace", type = "bytes" },
                { name = "check_verdict", type = "bytes" },
            }),
            extent = family.extent,
            headers = headers_with(family.check.headers),
        })
end

--- Whether such a family has, or may come to have, this name.
---@param routine string
---@return boolean
function checks.has_routine(routine)
    return routine == checks.scan.routine or routine == checks.peak.routine or routine:find("_check$") ~= nil
end

return checks
