-- Decides what ships: for each target, family and type its baseline, its checks, and the winners that earn a place.

local GATE_VERSION = require("tuning_db.gate.version")
local Progress = require("tuning_db.support.progress")
local approve = require("tuning_db.ship.approval")
local built_in = require("tuning_db.families")
local check_families = require("generator.families.checks")
local claims = require("tuning_db.ship.claims")
local errors = require("tuning_db.support.errors")
local lists = require("generator.lists")
local prune = require("tuning_db.ship.pruning")
local space = require("generator.space")
local tasks = require("tuning_db.support.tasks")
local variant_plans = require("generator.variants.plans")

---@class Shelf what ships of one family in one type for one target
---@field baseline Variant
---@field claims Claim[]
---@field checked? Variant[] for a kernel of the numerics checks: a baseline, and the kernels that check it

---@class Shipment
---@field target Target
---@field shelves Shelf[]
---@field approved table<Variant, Approved>
---@field dictionary? string that its kernels are compressed with
---@field left_out string[] why winners do not ship

---@class Planner
---@field records Record[]
---@field refusals Refusals
---@field builder Builder
---@field host_gate HostGate

--- A baseline, and the kernels that check it.
---@param family Family
---@param type_name string
---@param scan Variant
---@return Variant[]
local function with_checks(family, type_name, scan)
    local check, target = check_families.of(family), scan.target
    return { space.baseline_of(family, type_name, target), scan, check and space.baseline_of(check, type_name, target) }
end

--- The scan is gated on a built-in baseline. One with a triangle takes the most of its branches.
---@param families Family[]
---@return Family
local function subject_for_scan(families)
    local candidates = lists.filter(families, function(family)
        return family.is_built_in
    end)
    return lists.filter(candidates, function(family)
        return lists.pluck(family.arguments, "triangle")[1]
    end)[1] or candidates[1] or built_in[1]
end

--- The families that the variants which may ship would call.
---@param baseline Variant
---@param list Claim[]
---@return Family[]
local function callees_of(baseline, list)
    local variants, routines = { baseline }, {}
    for _, claim in ipairs(list) do
        lists.extend(variants, lists.pluck(lists.extend({ claim.reserve }, claim.offers), "variant"))
        lists.extend(variants, lists.pluck(claim.fallbacks or {}, "variant"))
    end
    for _, variant in ipairs(lists.unique(variants)) do
        lists.extend(routines, lists.pluck(variant_plans.of(variant).callees, "routine"))
    end
    return lists.map(lists.unique(routines), baseline.family.find)
end

--- A source was written for a GPU, so it may ship for one though it cannot serve on the host.
---@param planner Planner
---@param families Family[]
---@param host Target
---@return Family[] serving
---@return string[] objections
local function fit_for_host(planner, families, host)
    local objections = {}
    tasks.each(families, planner.builder.jobs, function(family)
        for _, type_name in ipairs(family.algorithms[1].vendor and family.types or {}) do
            local baseline = space.baseline_of(family, type_name, host)
            local finding = planner.builder:has_compiler(host, baseline.algorithm.vendor)
                    and planner.host_gate:verdict(baseline)
                or { status = "compile_error", detail = "there is no g++" }
            if finding.status ~= "passed" then
                local objection = "%s for the host, where it is rejected: %s: %s"
                objections[family] = objection:format(family.routine, finding.status, finding.detail:match("[^\n]*"))
            end
        end
    end)
    return lists.filter(families, function(family)
        return not objections[family]
    end),
        lists.map(families, function(family)
            return objections[family]
        end)
end

--- A family brings those that it calls.
---@param planner Planner
---@param named Family[]
---@param target Target
---@return Shipment
local function outline(planner, named, target)
    local plan, families = { target = target, shelves = {}, approved = {}, left_out = {} }, lists.extend({}, named)
    local scan = space.baseline_of(check_families.scan, "s", target)
    for _, family in ipairs(families) do
        for _, type_name in ipairs(family.types) do
            local variants = space.variants(family, type_name, target)
            local baseline, list, objections = space.baseline(variants), claims.of(planner, variants)
            local checked = with_checks(family, type_name, scan)
            lists.extend(plan.left_out, objections)
            table.insert(plan.shelves, { baseline = baseline, claims = list })
            plan.shelves[#plan.shelves + 1] = checked[3] and { baseline = checked[3], claims = {}, checked = checked }
            for _, callee in ipairs(callees_of(baseline, list)) do
                families[#families + 1] = not lists.has(families, callee) and callee or nil
            end
        end
    end
    if plan.shelves[1] then
        local subject = subject_for_scan(families)
        local checked = with_checks(subject, subject.types[1], scan)
        table.insert(plan.shelves, 2, { baseline = scan, claims = {}, checked = checked })
    end
    return plan
end

---@class Step a variant to approve
---@field plan Shipment
---@field shelf Shelf
---@field variant Variant
---@field measured? Claim whose device has passed this very build

--- Chooses anew among the offers that are left, and lists the choices that have yet to be approved.
---@param plans Shipment[]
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
    local sources = variant.family.sources
    local family = sources.origin.is_templates and variant.family.routine or "--family " .. sources.file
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
---@return Shipment[]
return function(planner, families, targets)
    local plans = lists.map(targets, function(target)
        if target.backend ~= "host" or #targets == 1 then
            return outline(planner, families, target)
        end
        local serving, objections = fit_for_host(planner, families, target)
        local plan = outline(planner, serving, target)
        lists.extend(plan.left_out, objections)
        return plan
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
