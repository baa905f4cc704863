-- Passes of the gate on a GPU, for the kernels that the host cannot vouch for.

local GATE_VERSION = require("tuning_db.gate.version")
local notes = require("tuning_db.gate.notes")

local gpu_passes = {}

--- Of this very build, under the present gate.
---@param planner {records: Record[], builder: Builder}
---@param variant Variant
---@return RecordedVerdict?
---@return string? device
function gpu_passes.verdict(planner, variant)
    local id = planner.builder:identify(variant)
    for _, record in ipairs(planner.records) do
        local verdict = record.verdicts[id]
        if verdict and verdict.gate_version == GATE_VERSION then
            return verdict, record.device.name
        end
    end
end

---@param variant Variant
---@param obstacle string what the host cannot model
---@return string
function gpu_passes.objection(variant, obstacle)
    local objection = "this build of %s has not passed the gate on a %s, and %s: run `hone tune %s` on such a GPU"
    local sources = variant.family.sources
    local family = sources.origin.is_templates and variant.family.routine or "--family " .. sources.file
    return objection:format(variant.name, variant.target.name, obstacle, family)
end

--- The one case that shows without compiling or gating: AMD's matrix instructions.
---@param planner {records: Record[], builder: Builder}
---@param variant Variant
---@return string? objection
function gpu_passes.foreseen_objection(planner, variant)
    local instruction = variant.target.backend == "hip" and planner.builder:matrix_instruction(variant)
    if instruction and not gpu_passes.verdict(planner, variant) then
        local obstacle = notes.CANNOT_MODEL:format(("more than the layout of `%s`"):format(instruction.name))
        return gpu_passes.objection(variant, obstacle)
    end
end

return gpu_passes
