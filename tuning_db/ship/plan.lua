-- Decides what a library holds: for each target, family and type its baseline, and the winners that may ship.

local checks = require("tuning_db.gate.checks")
local errors = require("tuning_db.support.errors")
local lists = require("tuning_db.support.lists")
local native = require("native")
local reproduce = require("tuning_db.gate.reproduce")
local space = require("generator.space")
local tasks = require("tuning_db.support.tasks")

---@class Shelf what ships of one family in one type for one target
---@field target Target
---@field variants Variant[]
---@field winners table[] rows of the database, each given its `rule` if it may ship
---@field baseline? Rule

---@class Planner
---@field store? Store
---@field builder Builder
---@field host_gate HostGate
---@field warnings string[]

--- Why a variant may not ship. One that was not measured as it is now must pass the gate on the host.
---@param planner Planner
---@param variant Variant
---@param is_measured boolean
---@return Kernel?
---@return string? objection
local function approve(planner, variant, is_measured)
    local id = planner.builder:identify(variant)
    local rejected = planner.store and planner.store:run("rejection_on_architecture", { variant = id })[1]
    if rejected then
        return nil, ("%s was rejected on %s: %s"):format(variant.name, rejected.device, rejected.status)
    end
    local kernel, finding = planner.builder:kernel(variant)
    finding = finding or not is_measured and planner.host_gate:verdict(variant) or nil
    if finding and finding.status ~= "passed" then
        local objection = "%s for %s is rejected: %s: %s\n  reproduce: %s"
        local command = reproduce(planner.builder, variant)
        return nil, objection:format(variant.name, variant.target.name, finding.status, finding.detail, command)
    end
    return kernel
end

---@param planner Planner
---@param shelf Shelf
---@param winner table
local function make_rule(planner, shelf, winner)
    local variant, covers = lists.find(shelf.variants, "name", winner.name), native.decode(winner.covers)
    if not variant or not space.serves_all(variant, covers) then
        table.insert(
            planner.warnings,
            ("%s won on %s, but the family no longer has it"):format(winner.name, winner.device)
        )
        return
    end
    local is_measured = planner.builder:identify(variant) == winner.variant and winner.gate_version >= checks.VERSION
    local kernel, objection = approve(planner, variant, is_measured)
    winner.rule = kernel and { kernel = kernel, covers = covers, provenance = is_measured and "measured" or "carried" }
    planner.warnings[#planner.warnings + 1] = objection
end

--- A narrower rule comes first, or a wider one would hide it.
---@param rules Rule[]
---@return Rule[]
local function narrowest_first(rules)
    return lists.sort_by(rules, function(rule)
        local volume = 0
        for _, name in ipairs(lists.keys(rule.covers)) do
            volume = volume + math.log(rule.covers[name][2] + 1.0 - rule.covers[name][1])
        end
        return volume
    end)
end

--- A table for each tuned device, and one for the rest of the architecture, carried from the best tuned.
---@param shelf Shelf
---@return DecisionTable[]
local function decision_tables(shelf)
    local by_units, tables, fullest = {}, {}, {}
    for _, winner in ipairs(shelf.winners) do
        by_units[winner.units] = lists.extend(by_units[winner.units] or {}, { winner.rule })
    end
    for _, units in ipairs(lists.keys(by_units)) do
        local rules = narrowest_first(by_units[units])
        fullest = #rules >= #fullest and rules or fullest
        tables[#tables + 1] = { units = units, rules = lists.extend(lists.extend({}, rules), { shelf.baseline }) }
    end
    local carried = lists.map(fullest, function(rule)
        return lists.merge(rule, { provenance = "carried" })
    end)
    return lists.extend(tables, { { units = 0, rules = lists.extend(carried, { shelf.baseline }) } })
end

---@param winners table[]
---@param family Family
---@param type_name string
---@param target Target
---@return Shelf
local function new_shelf(winners, family, type_name, target)
    return {
        target = target,
        variants = space.variants(family, type_name, target),
        winners = lists.filter(winners, function(winner)
            return winner.architecture == target.name
                and winner.routine == family.routine
                and winner.type == type_name
                and not winner.gfx_override
        end),
    }
end

---@param planner Planner
---@param families Family[]
---@param targets Target[]
---@return DecisionTable[]
return function(planner, families, targets)
    local winners, shelves, steps = planner.store and planner.store:run("winners") or {}, {}, {}
    for _, target in ipairs(targets) do
        for _, family in ipairs(families) do
            for _, type_name in ipairs(family.types) do
                local shelf = new_shelf(winners, family, type_name, target)
                shelves[#shelves + 1], steps[#steps + 1] = shelf, { shelf = shelf }
                for _, winner in ipairs(shelf.winners) do
                    steps[#steps + 1] = { shelf = shelf, winner = winner }
                end
            end
        end
    end
    tasks.each(steps, 2 * planner.builder.jobs, function(step)
        if step.winner then
            return make_rule(planner, step.shelf, step.winner)
        end
        local kernel, objection = approve(planner, space.baseline(step.shelf.variants), false)
        errors.check(kernel, ("nothing can ship without its baseline, and %s"):format(objection))
        step.shelf.baseline = { kernel = kernel, covers = {}, provenance = "baseline" }
    end)
    local tables = {}
    for _, shelf in ipairs(shelves) do
        lists.extend(tables, decision_tables(shelf))
    end
    return tables
end
