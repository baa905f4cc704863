-- What a library that was shipped now would run on the device that is being tuned.

local Refusals = require("tuning_db.ship.refusals")
local lists = require("generator.lists")
local records = require("tuning_db.store.records")
local space = require("generator.space")
local tuned_shapes = require("tuning_db.ship.tuned_shapes")

---@class RuleInForce
---@field shape Shape
---@field covers Ranges
---@field variant? Variant none for the baseline
---@field is_own? boolean timed on this device
---@field has_passed? boolean the variant's present build has passed the gate where it was timed

local in_force = {}

---@param run TuningRun
---@return fun(variants: Variant[]): RuleInForce[] rules_of a family in a type, in the order that the library follows
function in_force.rules(run)
    local known = records.merge(lists.extend(records.chosen(run.options), records.of_store(run.ledger.store)))
    local planner = { records = known, refusals = Refusals.new(known), builder = run.builder }
    return function(variants)
        local rules = lists.map(tuned_shapes.of(planner, variants), function(tuned)
            local is_own = tuned.device.name == run.ledger.device_name
            local winner = tuned.candidates[1] or {}
            local facts = { variant = winner.variant, is_own = is_own, has_passed = winner.verdict ~= nil }
            return lists.merge(tuned.recorded, facts)
        end)
        return lists.sort_by(rules, function(rule)
            return rule.is_own and 0 or 1
        end)
    end
end

--- Has the run's plans call the winners that would ship beside them, unless the run finds others for those shapes.
--- Only what has passed on this device takes part, since a wrong callee would get its caller rejected.
---@param run TuningRun
function in_force.offer_callees(run)
    local rules_of
    function run.recorded_callees(variants)
        rules_of = rules_of or in_force.rules(run)
        return lists.filter(rules_of(variants), function(rule)
            return rule.is_own and rule.has_passed
        end)
    end
end

---@generic T
---@param rules T[]
---@param shape Shape
---@return T[]
function in_force.covering(rules, shape)
    return lists.filter(rules, function(rule)
        return space.covers(rule.covers, shape)
    end)
end

--- Gives each shape the variant that would ship for it now. A winner takes that variant's place in the library, so a
--- short search that never timed it could leave the library slower than it was.
---@param run TuningRun
---@param workloads Workload[] with their variants
---@return Workload[]
function in_force.with_incumbents(run, workloads)
    local rules_of = in_force.rules(run)
    return lists.map(workloads, function(workload)
        local rules = rules_of(assert(workload.variants))
        local shapes = lists.map(workload.shapes, function(tuning)
            local rule = in_force.covering(rules, tuning.shape)[1]
            local can_win = rule and rule.variant and space.serves_all(rule.variant, tuning.covers)
            return can_win and lists.merge(tuning, { incumbent = rule.variant }) or tuning
        end)
        return lists.merge(workload, { shapes = shapes })
    end)
end

return in_force
