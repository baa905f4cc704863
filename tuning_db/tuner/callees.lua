-- The families that plans call. They are tuned before their callers, which are then timed with their winners.

local footprint = require("tuning_db.tuner.footprint")
local lists = require("generator.lists")
local native = require("native")
local plans = require("generator.variants.plans")
local space = require("generator.space")

local callees = {}

---@param workload Workload
---@return string[] routines other than its own
function callees.called_by(workload)
    local routines = {}
    for _, called in pairs(plans.calls_by_algorithm(assert(workload.variants))) do
        lists.extend(routines, called)
    end
    return lists.filter(routines, function(routine)
        return routine ~= workload.family.routine
    end)
end

--- Groups, each of which calls only those before it. Families that call each other share one.
---@param workloads Workload[]
---@return Workload[][]
function callees.first(workloads)
    local ready, waiting, routines = {}, {}, lists.pluck(lists.pluck(workloads, "family"), "routine")
    for _, workload in ipairs(workloads) do
        local must_wait = lists.filter(callees.called_by(workload), function(routine)
            return lists.has(routines, routine)
        end)[1]
        table.insert(must_wait and waiting or ready, workload)
    end
    return ready[1] and waiting[1] and lists.extend({ ready }, callees.first(waiting)) or { workloads }
end

--- Limits a workload to the variants that do not call their own family, if it has others.
---@param workload Workload
---@return Workload?
local function without_recursion(workload)
    local calls, hand, calls_itself = plans.calls_by_algorithm(assert(workload.variants)), {}, false
    for _, variant in ipairs(workload.variants) do
        hand[variant] = not lists.has(calls[variant.algorithm], workload.family.routine)
        calls_itself = calls_itself or not hand[variant]
    end
    return calls_itself and lists.merge(workload, { hand = hand }) or nil
end

--- How often an item's size has doubled; 0 if no candidate for the shape calls its own family.
---@param groundwork Workload
---@param tuning TuningShape
---@return integer
local function tier_of(groundwork, tuning)
    local family, variants = groundwork.family, assert(groundwork.variants)
    local recursive = lists.filter(space.candidates(variants, tuning), function(variant)
        return not groundwork.hand[variant]
    end)
    local element = variants[1].element
    local entries = footprint.of_item(family, tuning.shape, element) // element.bytes
    return recursive[1] and math.ceil(math.log(entries + 2, 2)) or 0
end

--- The rounds of a group, in order. A variant that calls its own family would be timed with the baseline, and lose for
--- good, if the family had no winners yet. So the other variants are tuned first, as groundwork. Then the
--- smaller shapes come before the larger, since their winners may be such variants too.
---@param workloads Workload[]
---@param has_winners fun(workload: Workload): boolean
---@return Workload[][]
function callees.rounds(workloads, has_winners)
    local groundwork, tiers = {}, {}
    for _, workload in ipairs(workloads) do
        local limited, own = without_recursion(workload), {}
        limited = limited and not has_winners(workload) and limited or nil
        groundwork[#groundwork + 1] = limited
        for _, tuning in ipairs(workload.shapes) do
            local tier = limited and tier_of(limited, tuning) or 0
            if not own[tier] then
                own[tier], tiers[tier] = {}, tiers[tier] or {}
                table.insert(tiers[tier], lists.merge(workload, { shapes = own[tier] }))
            end
            table.insert(own[tier], tuning)
        end
    end
    return lists.extend({ groundwork[1] and groundwork or nil }, lists.values(tiers))
end

--- A family's winners in the database, on the run's device as its rounds began.
---@param run TuningRun
---@param variants Variant[] of one family and type
---@return table<string, CalleeRule> rules by the shape's JSON
function callees.stored_winners(run, variants)
    local rules, key = {}, variants[1].element.name .. variants[1].family.routine
    for _, winner in ipairs(run.earlier_winners or {}) do
        local is_here = winner.device == run.ledger.device_name and winner.type .. winner.routine == key
        local variant = is_here and lists.find(variants, "name", winner.name)
        if variant and run.builder:identify(variant) == winner.variant then
            rules[winner.shape] = { variant = variant, covers = native.decode(winner.covers) }
        end
    end
    return rules
end

--- For a builder: those winners, and the recorded ones for the other shapes, the narrowest first.
---@param run TuningRun
---@return fun(family: Family, element: Element, target: Target): CalleeRule[]
function callees.winners(run)
    local spaces, recorded = {}, {}
    return function(family, element, target)
        local key, rules = element.name .. family.routine, {}
        spaces[key] = spaces[key] or space.variants(family, element.name, target)
        recorded[key] = recorded[key] or run.recorded_callees and run.recorded_callees(spaces[key]) or {}
        for _, rule in ipairs(recorded[key]) do
            rules[native.encode(rule.shape)] = { variant = rule.variant, covers = rule.covers }
        end
        return lists.sort_by(lists.values(lists.merge(rules, callees.stored_winners(run, spaces[key]))), space.volume)
    end
end

--- The winners of other families that a variant's plan may run. Its time holds only as long as these stay.
---@param builder Builder
---@param variant Variant
---@return string[] ids
function callees.winners_behind(builder, variant)
    local ids = {}
    for _, baseline in ipairs(builder:callees(variant)) do
        local is_other = baseline.family.routine ~= variant.family.routine
        local rules = is_other and builder.rules_for(baseline.family, baseline.element, baseline.target) or {}
        for _, rule in ipairs(rules) do
            ids[#ids + 1] = (builder:identify(rule.variant))
        end
    end
    return ids
end

--- A candidate as it would ship if it won: those of its own calls that its shape's range covers come back to it.
---@param kernel Kernel
---@param covers Ranges
---@return Kernel
function callees.as_winner(kernel, covers)
    local itself = lists.merge(kernel)
    itself.callees = nil
    local tables = lists.map(kernel.callees or {}, function(decisions)
        local called = decisions.rules[1].kernel
        if called.routine ~= kernel.routine or called.element.name ~= kernel.element.name then
            return decisions
        end
        local rules = lists.extend({ { kernel = itself, covers = covers, provenance = "measured" } }, decisions.rules)
        return lists.merge(decisions, { rules = lists.sort_by(rules, space.volume) })
    end)
    return lists.merge(kernel, { callees = tables })
end

return callees
