-- Measures how fast a device multiplies and adds, which limits what the memory does not.

local family = require("generator.families.checks").peak
local lists = require("generator.lists")
local space = require("generator.space")
local tasks = require("tuning_db.support.tasks")

-- templates/checks/peak.kc does 64 multiply-adds.
local OPERATIONS_PER_THREAD = 128

--- A device on which this fails can still be tuned; its limit is then that of its memory alone.
---@param run TuningRun
---@param target Target
return function(run, target)
    local peaks = {}
    tasks.each(family.types, #family.types, function(type_name)
        local variant = space.variants(family, type_name, target)[1]
        local kernel = run.builder:kernel(variant)
        local operations = variant.threads * OPERATIONS_PER_THREAD
        local request = { action = "peak", operations_per_round = operations, kernels = { kernel } }
        for facts, reply in pairs(kernel and run.pool:roll_call(request) or {}) do
            peaks[facts] =
                lists.merge(peaks[facts] or {}, { [variant.element.real .. "_flops_per_us"] = reply.flops_per_us })
        end
    end)
    for facts, own in pairs(peaks) do
        run.ledger:run("put_peaks", own, { run = run.ledger.runs[facts] })
    end
end
