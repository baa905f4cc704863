-- What a library that was shipped now would pick. The rules go into a pack without code, and the library's own
-- selection reads that. Only a call that gets a related GPU's result has anything compiled, and nothing is gated.

local Refusals = require("tuning_db.ship.refusals")
local code_comparison = require("tuning_db.ship.code_comparison")
local contents = require("tuning_db.ship.contents")
local lists = require("generator.lists")
local native = require("native")
local prune = require("tuning_db.ship.pruning")
local records = require("tuning_db.store.records")
local relatives = require("tuning_db.ship.relatives")
local space = require("generator.space")
local tasks = require("tuning_db.support.tasks")
local tuned_shapes = require("tuning_db.ship.tuned_shapes")

---@class Prediction
---@field variants Variant[]
---@field shapes TunedShape[]
---@field records Record[]
---@field refusals Refusals
---@field refused {variant: Variant, objection: string}[] those that were compiled, and cannot ship
---@field private builder Builder
---@field private units integer
---@field private selector Device
local Prediction = {}
Prediction.__index = Prediction

--- A device that only selects.
---@param architecture string
---@param units integer 0 for one that has not been tuned
---@return Device
function Prediction.selector_for(architecture, units)
    local device = native.open_device("host")
    device:pretend(architecture, units)
    return device
end

---@param family Family
---@param shape Shape
---@return integer[]
function Prediction.arguments(family, shape)
    return lists.map(family.arguments, function(argument)
        return shape[argument.name] or 0
    end)
end

--- Gives the selector the rules for what the shapes have chosen.
---@private
function Prediction:attach_rules()
    local baseline = space.baseline(self.variants)
    local routine = { baseline = baseline, shapes = self.shapes }
    local plan = { target = baseline.target, routines = { routine }, approved = {} }
    for _, variant in ipairs(lists.extend(lists.pluck(lists.pluck(self.shapes, "chosen"), "variant"), { baseline })) do
        plan.approved[variant] = plan.approved[variant]
            or { kernel = self.builder:describe(variant, ""), compressed = "" }
    end
    self.selector = Prediction.selector_for(baseline.target.name, self.units)
    self.selector:attach(contents.pack({ plan }))
end

---@param known Record[]
---@param builder Builder
---@param variants Variant[] all of a family, in one type and for one target
---@param units integer
---@param deny_list? string
---@return Prediction
function Prediction.new(known, builder, variants, units, deny_list)
    local prediction = { variants = variants, records = known, builder = builder, units = units, refused = {} }
    prediction.refusals = Refusals.new(known, deny_list)
    prediction.shapes = tuned_shapes.of(prediction, variants)
    prune(prediction.shapes, space.baseline(variants))
    setmetatable(prediction, Prediction):attach_rules()
    return prediction
end

--- The shape that serves a call, if it is a related GPU's whose code has yet to be compared.
---@param shape Shape
---@return TunedShape?
function Prediction:awaiting_comparison(shape)
    local tuned = lists.filter(self.shapes, function(other)
        return tuned_shapes.has_rule(other) and space.covers(other.recorded.covers, shape)
    end)[1]
    return tuned and not tuned.comparison and code_comparison.is_needed(tuned) and tuned or nil
end

--- Chooses for a call by the candidates' code, as `hone ship` does.
---@param builder Builder with a compiler for the target
---@param shape Shape
function Prediction:compare_code(builder, shape)
    local tuned = self:awaiting_comparison(shape)
    if not tuned then
        return
    end
    tasks.run(1, function()
        code_comparison.apply({ records = self.records, builder = builder, refusals = self.refusals }, tuned)
    end)
    local winner = assert(tuned.comparison).winner
    if winner.objection then
        table.insert(self.refused, { variant = winner.candidate.variant, objection = winner.objection })
        tuned_shapes.refuse(self.shapes, winner.candidate.variant, winner.objection)
        prune(self.shapes, space.baseline(self.variants))
        for _, other in ipairs(self.shapes) do
            code_comparison.restore(other)
        end
    end
    self:attach_rules()
    self:compare_code(builder, shape)
end

---@param shape Shape
---@return PackedChoice
function Prediction:choose(shape)
    local sample = self.variants[1]
    -- A builder without a cache only describes.
    if self.builder.cache then
        self:compare_code(self.builder, shape)
    end
    return self.selector:choose(sample.family.routine, sample.element.name, Prediction.arguments(sample.family, shape))
end

--- Why another device's winner does not serve this target. Nothing if it is no GPU's and the target is one, or if
--- its code is the reason, since that has a row of its own.
---@param device table
---@param recorded RecordedShape
---@return string?
function Prediction:why_not_carried(device, recorded)
    local target, winner = self.variants[1].target, recorded.times[1]
    local variant, tuned = lists.find(self.variants, "name", winner.name), lists.find(self.shapes, "recorded", recorded)
    if not relatives.nearness(device, target) then
        return nil
    elseif not relatives.carries(device, recorded, target) then
        local reason = "it gained only %.2fx there over the baseline; %dx is needed from another vendor or wave size"
        return reason:format(recorded.baseline_us / winner.time_us, relatives.DISTANT_GAIN)
    elseif not (variant and space.serves_all(variant, recorded.covers)) then
        return ("%s has no such variant, with its wave size and limits"):format(target.name)
    end
    local refusal = self.refusals:objection_to_winner(variant, device, { [winner.variant] = true })
    if lists.find(self.refused, "variant", variant) or tuned and tuned.comparison and tuned.comparison.is_replaced then
        return nil
    end
    return refusal and "it " .. refusal:match(" (.*)")
        or tuned and tuned.chosen and tuned.chosen.variant ~= variant and "another shape's winner is within 2% of it"
        or tuned and not tuned.chosen and "it is no faster than the baseline"
        or lists.pluck(self.shapes, "known")[1] and "parameters that are known to be good here come first"
        or "the results of a more closely related device come first"
end

--- The target's own architecture, and those of the nearest other devices.
---@param devices table[]
---@param target Target
---@return string[]
local function architectures_that_count(devices, target)
    local names, nearest = { target.name }, 0
    for _, device in ipairs(devices) do
        local nearness = device.architecture ~= target.name and relatives.nearness(device, target) or -1
        names = nearness > nearest and { target.name } or names
        names[#names + 1], nearest = nearness >= nearest and device.architecture or nil, math.max(nearest, nearness)
    end
    return names
end

--- What `hone ship` would use for one routine in one type on a target.
---@param kept Record[]
---@param store? Store
---@param typed {family: Family, type: string}
---@param target Target
---@return Record[]
function Prediction.records_for(kept, store, typed, target)
    local kind = { routine = typed.family.routine, type = typed.type }
    local tuned = store and store:run("devices_tuned_for", kind) or {}
    local narrowed = lists.map(kept, function(record)
        local contests = lists.filter(record.contests, function(recorded)
            return recorded.routine == kind.routine and recorded.type == kind.type
        end)
        tuned[#tuned + 1] = contests[1] and record.device
        return lists.merge(record, { contests = contests })
    end)
    kind.architectures = native.encode(architectures_that_count(tuned, target))
    return records.merge(lists.extend(narrowed, store and records.of_store(store, kind) or {}))
end

return Prediction
