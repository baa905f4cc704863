-- What a library that was shipped now would pick. Nothing is compiled: the rules go into a pack without code, and
-- the library's own selection reads that.

local Refusals = require("tuning_db.ship.refusals")
local claims = require("tuning_db.ship.claims")
local contents = require("tuning_db.ship.contents")
local lists = require("generator.lists")
local native = require("native")
local prune = require("tuning_db.ship.pruning")
local records = require("tuning_db.store.records")
local space = require("generator.space")

---@class Prediction
---@field variants Variant[]
---@field claims Claim[]
---@field records Record[]
---@field refusals Refusals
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

---@param known Record[]
---@param builder Builder
---@param variants Variant[] all of a family, in one type and for one target
---@param units integer
---@param deny_list? string
---@return Prediction
function Prediction.new(known, builder, variants, units, deny_list)
    local refusals, baseline = Refusals.new(known, deny_list), space.baseline(variants)
    local list = claims.of({ records = known, refusals = refusals, builder = builder }, variants)
    prune(list, baseline)
    local plan = { target = baseline.target, shelves = { { baseline = baseline, claims = list } }, approved = {} }
    for _, variant in ipairs(lists.extend(lists.pluck(lists.pluck(list, "chosen"), "variant"), { baseline })) do
        plan.approved[variant] = plan.approved[variant] or { kernel = builder:describe(variant, ""), compressed = "" }
    end
    local selector = Prediction.selector_for(baseline.target.name, units)
    selector:attach(contents.pack({ plan }))
    local prediction = { variants = variants, claims = list, records = known, refusals = refusals, selector = selector }
    return setmetatable(prediction, Prediction)
end

---@param shape Shape
---@return PackedChoice
function Prediction:choose(shape)
    local sample = self.variants[1]
    return self.selector:choose(sample.family.routine, sample.element.name, Prediction.arguments(sample.family, shape))
end

--- Why another device's winner does not serve this target. Nothing if it is no GPU's, and the target is one.
---@param device table
---@param contest RecordedContest
---@return string?
function Prediction:why_not_carried(device, contest)
    local target, winner = self.variants[1].target, contest.times[1]
    local variant, claim = lists.find(self.variants, "name", winner.name), lists.find(self.claims, "contest", contest)
    if not claims.nearness(device, target) then
        return nil
    elseif not claims.travels({ device = device, contest = contest }, target) then
        local reason = "it gained only %.2fx there, and from another vendor or wave size only %dx carries"
        return reason:format(contest.baseline_us / winner.time_us, claims.DISTANT_GAIN)
    elseif not (variant and space.serves_all(variant, contest.covers)) then
        return ("%s has no such variant, with its wave size and limits"):format(target.name)
    end
    local refusal = self.refusals:objection_to_winner(variant, device, { [winner.variant] = true })
    return refusal and "it " .. refusal:match(" (.*)")
        or claim and claim.chosen and claim.chosen.variant ~= variant and "one that ships anyway is within 2% of it"
        or claim and not claim.chosen and "it is no faster than the baseline"
        or lists.pluck(self.claims, "known")[1] and "what is known of this architecture comes first"
        or "a nearer device's results come first"
end

--- The target's own architecture, and those of the nearest other devices.
---@param devices table[]
---@param target Target
---@return string[]
local function architectures_that_count(devices, target)
    local names, nearest = { target.name }, 0
    for _, device in ipairs(devices) do
        local nearness = device.architecture ~= target.name and claims.nearness(device, target) or -1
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
        local contests = lists.filter(record.contests, function(contest)
            return contest.routine == kind.routine and contest.type == kind.type
        end)
        tuned[#tuned + 1] = contests[1] and record.device
        return lists.merge(record, { contests = contests })
    end)
    kind.architectures = native.encode(architectures_that_count(tuned, target))
    return records.merge(lists.extend(narrowed, store and records.of_store(store, kind) or {}))
end

return Prediction
