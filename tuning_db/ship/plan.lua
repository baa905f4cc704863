-- Decides what ships: for each target, family and type its baseline, its checks, and the winners that earn a place.

local GATE_VERSION = require("tuning_db.gate.version")
local Progress = require("tuning_db.support.progress")
local approve = require("tuning_db.ship.approval")
local built_in = require("generator.families")
local check_families = require("generator.families.checks")
local claims = require("tuning_db.ship.claims")
local errors = require("tuning_db.support.errors")
local lists = require("generator.lists")
local prune = require("tuning_db.ship.pruning")
local space = require("generator.space")
local tasks = require("tuning_db.support.tasks")

---@class Shelf what ships of one family in one type for one target
---@field baseline Variant
---@field claims Claim[]
---@field checked? Variant[] for a kernel of the numerics checks: a baseline, and the kernels that check it

---@class Plan
---@field target Target
---@field shelves Shelf[]
---@field approved table<Variant, Approved>
---@field left_out string[] why winners do not ship

---@class Planner
---@field records Record[]
---@field refusals Refusals
---@field builder Builder
---@field host_gate HostGate

--- A built-in baseline, and the kernels that check it.
---@param family Family
---@param type_name string
---@param target Target
---@param scan Variant
---@param baseline? Variant if it is at hand
---@return Variant[]
local function with_checks(family, type_name, target, scan, baseline)
    local check = check_families.of(family)
    baseline = baseline or space.baseline(space.variants(family, type_name, target))
    return { baseline, scan, check and space.variants(check, type_name, target)[1] }
end

---@param planner Planner
---@param families Family[]
---@param target Target
---@return Plan
local function outline(planner, families, target)
    local plan = { target = target, shelves = {}, approved = {}, left_out = {} }
    local scan = space.variants(check_families.scan, "s", target)[1]
    for _, family in ipairs(families) do
        local check = check_families.of(family)
        local runs_here = target.backend ~= "host" or not (family.own and family.own.is_for_vendor)
        for _, type_name in ipairs(runs_here and family.types or {}) do
            local variants = space.variants(family, type_name, target)
            local baseline, list, objections = space.baseline(variants), claims.of(planner, variants)
            local checked = family.own and with_checks(built_in[1], "s", target, scan)
                or with_checks(family, type_name, target, scan, baseline)
            lists.extend(plan.left_out, objections)
            table.insert(plan.shelves, { baseline = baseline, claims = list })
            if #plan.shelves == 1 then
                table.insert(plan.shelves, { baseline = scan, claims = {}, checked = checked })
            end
            plan.shelves[#plan.shelves + 1] = check and { baseline = checked[3], claims = {}, checked = checked } or nil
        end
    end
    return plan
end

---@class Step a variant to approve
---@field plan Plan
---@field shelf Shelf
---@field variant Variant
---@field measured? Claim whose device has passed this very build

--- Chooses anew among the offers that are left, and lists the choices that have yet to be approved.
---@param plans Plan[]
---@return Step[]
local function open_steps(plans)
    local steps = {}
    for _, plan in ipairs(plans) do
        for _, shelf in ipairs(plan.shelves) do
            prune(shelf.claims, shelf.baseline)
            local chosen = lists.pluck(lists.pluck(shelf.claims, "chosen"), "variant")
            for _, variant in ipairs(lists.unique(lists.extend({ shelf.baseline }, chosen))) do
                local measured = lists.filter(shelf.claims, function(claim)
                    return claim.chosen and claim.chosen.variant == variant and claim.chosen.verdict
                end)
                local step = { plan = plan, shelf = shelf, variant = variant, measured = measured[1] }
                steps[#steps + 1] = not plan.approved[variant] and step or nil
            end
        end
    end
    return steps
end

--- For a kernel that the host cannot vouch for; only a GPU of its target can.
---@param planner Planner
---@param variant Variant
---@param obstacle string
---@return Approved?
---@return string? objection
local function approve_by_record(planner, variant, obstacle)
    for _, record in ipairs(planner.records) do
        local verdict = record.verdicts[planner.builder:identify(variant)]
        if verdict and verdict.gate_version == GATE_VERSION then
            return approve(planner.builder, variant, function()
                return verdict
            end, record.device.name)
        end
    end
    local objection = "this build of %s has not passed the gate on a %s, and %s: run `hone tune %s` on such a GPU"
    local family = variant.family.own and "--family " .. variant.family.own.file or variant.family.routine
    return nil, objection:format(variant.name, variant.target.name, obstacle, family)
end

---@param planner Planner
---@param step Step
---@return Approved?
---@return string? objection
local function examine(planner, step)
    local variant, claim = step.variant, step.measured
    local id = planner.builder:identify(variant)
    local objection = planner.refusals:objection(variant, variant.target.name, { [id] = true })
    if objection then
        return nil, objection
    elseif variant.algorithm.vendor then
        return approve_by_record(planner, variant, "does not run on the host")
    end
    local place = claim and claim.device.name or ("the host executor, in waves of %d"):format(variant.target.wave)
    local finding
    local approved, rejection = approve(planner.builder, variant, function()
        finding = claim and claim.chosen.verdict
            or step.shelf.checked and planner.host_gate:numerics_verdict(step.shelf.checked)
            or planner.host_gate:verdict(variant)
        return finding
    end, place)
    if approved and finding.needs_gpu then
        return approve_by_record(planner, variant, finding.needs_gpu)
    end
    return approved, rejection
end

---@param planner Planner
---@param step Step
local function take(planner, step)
    local approved, objection = examine(planner, step)
    step.plan.approved[step.variant] = approved
    if approved then
        return
    elseif step.variant == step.shelf.baseline then
        errors.fail("nothing can ship without its %s, and %s", step.shelf.checked and "checks" or "baseline", objection)
    end
    table.insert(step.plan.left_out, objection)
    for _, claim in ipairs(step.shelf.claims) do
        claim.offers = lists.filter(claim.offers, function(offer)
            return offer.variant ~= step.variant
        end)
        claim.reserve = claim.reserve and claim.reserve.variant ~= step.variant and claim.reserve or nil
        claims.call_up_reserve(claim)
    end
end

---@param planner Planner
---@param families Family[]
---@param targets Target[]
---@return Plan[]
return function(planner, families, targets)
    local plans = lists.map(targets, function(target)
        return outline(planner, families, target)
    end)
    local steps = open_steps(plans)
    while steps[1] do
        -- A wrong baseline would fail the kernels that check it too, and they would take the blame.
        local routines = lists.filter(steps, function(step)
            return not step.shelf.checked
        end)
        steps = routines[1] and routines or steps
        local progress <close> = Progress.new(routines[1] and "kernels" or "their checks", 0, #steps)
        tasks.each(steps, 4 * planner.builder.jobs, function(step)
            take(planner, step)
            progress.done = progress.done + 1
        end, progress)
        steps = open_steps(plans)
    end
    return plans
end
