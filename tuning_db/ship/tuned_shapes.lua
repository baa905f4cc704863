-- The tuned shapes of one family in one type that apply to a target, and the variants that could serve each.

local GATE_VERSION = require("tuning_db.gate.version")
local approval = require("tuning_db.ship.approval")
local known_shapes = require("tuning_db.ship.known_shapes")
local lists = require("generator.lists")
local neighbours_for = require("tuning_db.ship.neighbours")
local recorded_shapes = require("tuning_db.store.recorded_shapes")
local relatives = require("tuning_db.ship.relatives")
local space = require("generator.space")

---@class Candidate
---@field variant Variant
---@field time RecordedTime only a name, if it is a neighbour
---@field is_neighbour? boolean of a variant that does not fit the target; it has no recorded time
---@field verdict? RecordedVerdict set only if this very build passed the present gate on the shape's device
---@field measured_occupancy? integer of the build that was timed, on that device

---@class TunedShape
---@field device table on which it was tuned
---@field recorded RecordedShape
---@field is_related boolean that device has another architecture than the target
---@field candidates Candidate[] the winner, and those that are as good
---@field fallbacks Candidate[] for when none of those can ship, the best first
---@field spilling? table<string, boolean> the names of those that turned out to spill, if it is a related device's
---@field last_resort? fun(): Candidate[] more fallbacks, which are asked for once when none is left
---@field objections? string[] to those of either that turned out unable to ship
---@field chosen? Candidate
---@field keeps_baseline? boolean with nothing chosen, its calls get the baseline and not a wider range's winner
---@field stand_in? Candidate the baseline, if it was timed nearly as fast as the winner on the target's own device
---@field comparison? CodeComparison behind `chosen`, if the shape is a related device's
---@field known? Known parameters that stand in for a record, of which it then has only the ranges

local tuned_shapes = {}

--- Whether the library has a rule for it.
---@param tuned TunedShape
---@return boolean?
function tuned_shapes.has_rule(tuned)
    return tuned.chosen ~= nil or tuned.keeps_baseline
end

--- Whether one of the shapes takes every call that this one would.
---@param list TunedShape[]
---@param tuned TunedShape
---@return boolean
function tuned_shapes.is_hidden(list, tuned)
    for _, other in ipairs(list) do
        if space.serves_all({ serves = other.recorded.covers }, tuned.recorded.covers) then
            return true
        end
    end
    return false
end

---@param variant Variant
---@param covers Ranges
---@return boolean
local function can_serve(variant, covers)
    for name in pairs(covers) do
        if not lists.find(variant.family.arguments, "name", name) then
            return false
        end
    end
    return space.serves_all(variant, covers)
end

--- Times of other builds do not compare with a measured one.
---@param candidates Candidate[]
---@return Candidate[]
local function as_good_as_the_best(candidates)
    local comparable = lists.filter(candidates, function(candidate)
        return candidate.verdict or not candidates[1].verdict
    end)
    local best = math.min(math.huge, table.unpack(lists.pluck(lists.pluck(comparable, "time"), "time_us")))
    return lists.filter(comparable, function(candidate)
        return candidate == candidates[1] or candidate.time.time_us <= recorded_shapes.TOLERANCE * best
    end)
end

---@param tuned TunedShape
local function fall_back_if_empty(tuned)
    if tuned.last_resort and not (tuned.candidates[1] or tuned.fallbacks[1]) then
        tuned.fallbacks, tuned.last_resort = tuned.last_resort(), nil
    end
    tuned.candidates[1] = tuned.candidates[1] or table.remove(tuned.fallbacks, 1)
end

--- Takes a variant that cannot ship out of every shape.
---@param list TunedShape[]
---@param variant Variant
---@param objection string
function tuned_shapes.refuse(list, variant, objection)
    ---@param candidate Candidate
    ---@return boolean
    local function is_another(candidate)
        return candidate.variant ~= variant
    end
    for _, tuned in ipairs(list) do
        if lists.find(tuned.candidates, "variant", variant) or lists.find(tuned.fallbacks, "variant", variant) then
            tuned.objections = lists.extend(tuned.objections or {}, { objection })
            tuned.candidates = lists.filter(tuned.candidates, is_another)
            tuned.fallbacks = lists.filter(tuned.fallbacks, is_another)
            tuned.comparison = nil
            if tuned.is_related then
                tuned.spilling[variant.name] = approval.is_about_spills(objection)
            end
            fall_back_if_empty(tuned)
        end
    end
end

---@param planner {refusals: Refusals, builder: Builder}
---@param record Record
---@param variant Variant
---@param time RecordedTime
---@param id? string the variant's, if it is worth expanding its template for that
---@return Candidate?
---@return string? objection
local function candidate_of(planner, record, variant, time, id)
    local ids, verdict = { [id or time.variant] = true, [time.variant] = true }, record.verdicts[time.variant] or {}
    local objection = planner.refusals:objection_to_winner(variant, record.device, ids)
    if objection then
        return nil, objection
    end
    local is_measured = id == time.variant and verdict.gate_version == GATE_VERSION
    return {
        variant = variant,
        time = time,
        verdict = is_measured and verdict or nil,
        measured_occupancy = verdict.occupancy,
    }
end

--- Gives a shape its candidates and, if it is a related device's, its fallbacks.
---@param planner {refusals: Refusals, builder: Builder}
---@param record Record
---@param tuned TunedShape
---@param named fun(name: string): Variant?
---@return string? objection to its winner
local function add_candidates(planner, record, tuned, named)
    local recorded, objections = tuned.recorded, {}
    for position, time in ipairs(recorded.times) do
        local variant, candidate = named(time.name), nil
        if variant and can_serve(variant, recorded.covers) then
            local id = planner.builder:identify(variant)
            candidate, objections[position] = candidate_of(planner, record, variant, time, id)
        elseif not tuned.is_related then
            local objection = "%s won on %s, but the family no longer has it"
            objections[position] = objection:format(time.name, record.device.name)
        end
        tuned.candidates[#tuned.candidates + 1] = candidate
    end
    tuned.candidates = as_good_as_the_best(tuned.candidates)
    tuned.fallbacks = lists.map(tuned.is_related and recorded_shapes.runners_up(recorded) or {}, function(time)
        local variant = recorded_shapes.beats_baseline(recorded, time) and named(time.name)
        if variant and can_serve(variant, recorded.covers) and not lists.find(tuned.candidates, "variant", variant) then
            return (candidate_of(planner, record, variant, time))
        end
    end)
    fall_back_if_empty(tuned)
    return objections[1]
end

--- It keeps the shape tuned when its winner has no room in the pack, so that PyTorch's and preloaded calls stay hone's.
---@param planner {refusals: Refusals, builder: Builder}
---@param record Record
---@param recorded RecordedShape
---@param baseline Variant
---@return Candidate?
local function stand_in_for(planner, record, recorded, baseline)
    local time = { name = baseline.name, variant = recorded.baseline, time_us = recorded.baseline_us }
    local most_us = recorded_shapes.NEAR_WINNER_RANGE * recorded.times[1].time_us
    if time.variant and time.time_us and time.time_us <= most_us then
        return (candidate_of(planner, record, baseline, time, planner.builder:identify(baseline)))
    end
end

--- The architecture's own shapes, then what is known to be good on it, then the shapes of its nearest relative.
--- A device without shapes of its own follows them in that order.
---@param planner {records: Record[], refusals: Refusals, builder: Builder}
---@param variants Variant[] all of the family
---@return TunedShape[]
---@return string[] objections to winners
function tuned_shapes.of(planner, variants)
    local target, baseline = variants[1].target, space.baseline(variants)
    local by_name, list, objections = {}, {}, {}
    for _, variant in ipairs(variants) do
        by_name[variant.name] = variant
    end
    ---@param name string
    ---@return Variant?
    local function named(name)
        return by_name[name] or space.named(variants, name)
    end
    ---@param record Record
    ---@param tuned TunedShape
    local function carry(record, tuned)
        local recorded = tuned.recorded
        if not can_serve(baseline, recorded.covers) then
            return
        end
        tuned.spilling, tuned.keeps_baseline = {}, recorded_shapes.has_near_baseline(recorded)
        if not tuned.keeps_baseline then
            tuned.last_resort = function()
                return neighbours_for(tuned, variants, planner.refusals)
            end
        end
        if relatives.carries(tuned.device, recorded, target) then
            objections[#objections + 1] = add_candidates(planner, record, tuned, named)
        end
    end
    ---@param results Results
    local function add_shapes(results)
        local device, earlier = results.record.device, lists.extend({}, list)
        local is_related = device.architecture ~= target.name
        for _, recorded in ipairs(lists.sort_by(results.shapes, space.volume)) do
            local tuned = { device = device, recorded = recorded, is_related = is_related }
            tuned.candidates, tuned.fallbacks = {}, {}
            if not is_related then
                objections[#objections + 1] = add_candidates(planner, results.record, tuned, named)
                tuned.stand_in = stand_in_for(planner, results.record, recorded, baseline)
            elseif not tuned_shapes.is_hidden(earlier, tuned) then
                carry(results.record, tuned)
            end
            list[#list + 1] = (tuned.candidates[1] or tuned.keeps_baseline) and tuned or nil
        end
    end
    local own, related = relatives.results_for(planner.records, variants[1])
    for _, results in ipairs(own) do
        add_shapes(results)
    end
    local known, refusals = known_shapes(planner, variants)
    for _, tuned in ipairs(known) do
        list[#list + 1] = not tuned_shapes.is_hidden(list, tuned) and tuned or nil
    end
    if related then
        add_shapes(related)
    end
    return list, lists.extend(objections, refusals)
end

return tuned_shapes
