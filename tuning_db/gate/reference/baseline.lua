-- The answers of a family that has no reference: what its baseline makes of a trial's inputs, on the same device.

local errors = require("tuning_db.support.errors")
local lists = require("generator.lists")
local native_family = require("native_family")
local reference = require("tuning_db.gate.reference")

local baseline = {}

--- Whether the trial that was created last needs the baseline to run.
---@param kernel Kernel
---@return boolean
function baseline.is_needed(kernel)
    return kernel.judging.by_baseline == true and native_family.lacks_answers()
end

--- Takes a trial's outputs as its answers.
---@param trial Trial
---@return Finding
function baseline.learn(trial)
    native_family.learn(true)
    local finding = trial:inspect()
    native_family.learn(false)
    trial:forget_results()
    return finding
end

--- Has `run` called with the baseline pinned. A fault of the baseline rejects it if it is the kernel that is being
--- checked, and otherwise ends the run, since no variant could be judged.
---@param bench Bench
---@param case Case
---@param values Shape
---@param run fun(case: Case): Finding
---@return boolean has_answers
---@return Finding? objection none if a speculative case has merely come to nothing
function baseline.consult(bench, case, values, run)
    local kernel, announce = bench.kernel, bench.announce
    local other = kernel.judging.baseline
    local subject = ("%s, the baseline against which %s is judged"):format((other or kernel).name, kernel.routine)
    local finding
    if other then
        bench.announce = function(note)
            local seconds = math.max(note.seconds or 0, reference.seconds(kernel, values))
            announce({ doing = subject .. ": " .. note.doing, seconds = seconds })
        end
        finding = bench:load(other) or run(lists.merge(case, { ignores_lines = true }))
        bench.announce = announce
        errors.check(
            finding.status == "passed" or finding.status == "skipped",
            ("%s: %s: %s"):format(subject, finding.status, finding.detail)
        )
        finding = bench:load(kernel) or finding
    else
        finding = run(case)
    end
    local fault = reference.check_answers(case, ("%s, at %s"):format(subject, lists.assignments(values)))
    return finding.status == "passed" and not fault, finding.status ~= "passed" and finding or nil
end

return baseline
