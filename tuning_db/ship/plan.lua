-- Decides what ships: for each target, family and type its baseline, its checks, and the winners that earn a place.

local Progress = require("tuning_db.support.progress")
local approval = require("tuning_db.ship.approval")
local built_in = require("tuning_db.families")
local check_families = require("generator.families.checks")
local code_comparison = require("tuning_db.ship.code_comparison")
local errors = require("tuning_db.support.errors")
local gpu_passes = require("tuning_db.ship.gpu_passes")
local lists = require("generator.lists")
local prune = require("tuning_db.ship.pruning")
local space = require("generator.space")
local tasks = require("tuning_db.support.tasks")
local tuned_shapes = require("tuning_db.ship.tuned_shapes")
local variant_plans = require("generator.variants.plans")

---@class RoutinePlan what ships of one family in one type for one target
---@field baseline Variant
---@field shapes TunedShape[]
---@field checked? Variant[] for a kernel of the numerics checks: a baseline, and the kernels that check it

---@class Shipment
---@field target Target
---@field routines RoutinePlan[]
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
---@param list TunedShape[]
---@return Family[]
local function callees_of(baseline, list)
    local variants, routines = { baseline }, {}
    for _, tuned in ipairs(list) do
        lists.extend(variants, lists.pluck(tuned.candidates, "variant"))
        lists.extend(variants, lists.pluck(tuned.fallbacks, "variant"))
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
    local plan, families = { target = target, routines = {}, approved = {}, left_out = {} }, lists.extend({}, named)
    local scan = space.baseline_of(check_families.scan, "s", target)
    for _, family in ipairs(families) do
        for _, type_name in ipairs(family.types) do
            local variants = space.variants(family, type_name, target)
            local baseline, list, objections = space.baseline(variants), tuned_shapes.of(planner, variants)
            local checked = with_checks(family, type_name, scan)
            lists.extend(plan.left_out, objections)
            table.insert(plan.routines, { baseline = baseline, shapes = list })
            plan.routines[#plan.routines + 1] = checked[3] and { baseline = checked[3], shapes = {}, checked = checked }
            for _, callee in ipairs(callees_of(baseline, list)) do
                families[#families + 1] = not lists.has(families, callee) and callee or nil
            end
        end
    end
    if plan.routines[1] then
        local subject = subject_for_scan(families)
        local checked = with_checks(subject, subject.types[1], scan)
        table.insert(plan.routines, 2, { baseline = scan, shapes = {}, checked = checked })
    end
    return plan
end

---@class Step a variant to approve
---@field plan Shipment
---@field routine RoutinePlan
---@field variant Variant
---@field measured? TunedShape whose device has passed this very build

--- Chooses anew among the candidates that are left: by their times, and for a related GPU's shapes then by their code.
---@param planner Planner
---@param plans Shipment[]
local function choose(planner, plans)
    local due = {}
    for _, plan in ipairs(plans) do
        for _, routine in ipairs(plan.routines) do
            prune(routine.shapes, routine.baseline)
            lists.extend(due, lists.filter(routine.shapes, code_comparison.restore))
        end
    end
    if due[1] then
        local progress <close> = Progress.new("comparing code", 0, #due)
        tasks.each(due, 4 * planner.builder.jobs, function(tuned)
            code_comparison.apply(planner, tuned)
            progress.done = progress.done + 1
        end, progress)
    end
end

--- The choices that have yet to be approved.
---@param plans Shipment[]
---@return Step[]
local function open_steps(plans)
    local steps = {}
    for _, plan in ipairs(plans) do
        for _, routine in ipairs(plan.routines) do
            local chosen = lists.pluck(lists.pluck(routine.shapes, "chosen"), "variant")
            for _, variant in ipairs(lists.unique(lists.extend({ routine.baseline }, chosen))) do
                local measured = lists.filter(routine.shapes, function(tuned)
                    return tuned.chosen and tuned.chosen.variant == variant and tuned.chosen.verdict
                end)
                local step = { plan = plan, routine = routine, variant = variant, measured = measured[1] }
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
    local verdict, device = gpu_passes.verdict(planner, variant)
    if not verdict then
        return nil, gpu_passes.objection(variant, obstacle)
    end
    return approval.approve(planner.builder, variant, function()
        return verdict
    end, assert(device))
end

---@param planner Planner
---@param step Step
---@return Approved?
---@return string? objection
local function examine(planner, step)
    local variant, tuned = step.variant, step.measured
    local id = planner.builder:identify(variant)
    local objection = planner.refusals:objection(variant, variant.target.name, { [id] = true })
        or gpu_passes.foreseen_objection(planner, variant)
    if objection then
        return nil, objection
    end
    local place = tuned and tuned.device.name or ("the host executor, in waves of %d"):format(variant.target.wave)
    local finding
    local approved, rejection = approval.approve(planner.builder, variant, function()
        finding = tuned and tuned.chosen.verdict
            or step.routine.checked and planner.host_gate:numerics_verdict(step.routine.checked)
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
    elseif step.variant == step.routine.baseline then
        local needed = step.routine.checked and "checks" or "baseline"
        errors.fail("nothing can ship without its %s, and %s", needed, objection)
    end
    table.insert(step.plan.left_out, objection)
    -- The near-winners of a variant with matrix instructions mostly have them too, and need no warning each.
    for _, tuned in ipairs(step.routine.shapes) do
        if tuned.is_related and tuned.chosen and tuned.chosen.variant == step.variant then
            tuned.fallbacks = lists.filter(tuned.fallbacks, function(fallback)
                return not gpu_passes.foreseen_objection(planner, fallback.variant)
            end)
        end
    end
    tuned_shapes.refuse(step.routine.shapes, step.variant, assert(objection))
end

---@param planner Planner
---@param steps Step[]
---@param label string
local function take_all(planner, steps, label)
    local progress <close> = Progress.new(label, 0, #steps)
    tasks.each(steps, 4 * planner.builder.jobs, function(step)
        take(planner, step)
        progress.done = progress.done + 1
    end, progress)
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
    choose(planner, plans)
    local steps = open_steps(plans)
    while steps[1] do
        -- A wrong baseline would fail the kernels that check it too, and they would take the blame.
        local of_routines = lists.filter(steps, function(step)
            return not step.routine.checked
        end)
        steps = of_routines[1] and of_routines or steps
        take_all(planner, steps, of_routines[1] and "kernels" or "their checks")
        choose(planner, plans)
        steps = open_steps(plans)
    end
    return plans
end
