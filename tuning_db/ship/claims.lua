-- The contests that speak for one family in one type on one target, and the variants that could serve each.

local GATE_VERSION = require("tuning_db.gate.version")
local known_claims = require("tuning_db.ship.known_claims")
local lists = require("generator.lists")
local records_module = require("tuning_db.store.records")
local space = require("generator.space")

---@class Offer
---@field variant Variant
---@field time RecordedTime
---@field verdict? RecordedVerdict set only if this very build passed the present gate on the claim's device

---@class Claim
---@field device table
---@field contest RecordedContest
---@field is_related boolean it comes from another architecture
---@field offers Offer[] the winner first
---@field reserve? Offer on another architecture, for when none of those can ship
---@field fallbacks? Offer[] likewise for known parameters, the best first
---@field chosen? Offer
---@field known? Known in place of a contest, of which it then has only the ranges

local claims = {}

--- Between vendors or wave sizes only a better algorithm carries, not a finer tuning.
claims.DISTANT_GAIN = 2

---@param outer Ranges
---@param inner Ranges
---@return boolean
local function contains(outer, inner)
    return space.serves_all({ serves = outer }, inner)
end

--- Whether one of the claims takes every call that this one would.
---@param list Claim[]
---@param claim Claim
---@return boolean
function claims.hide(list, claim)
    for _, other in ipairs(list) do
        if contains(other.contest.covers, claim.contest.covers) then
            return true
        end
    end
    return false
end

---@param a string
---@param b string
---@return integer
local function common_prefix(a, b)
    local length = 0
    while length < #a and a:byte(length + 1) == b:byte(length + 1) do
        length = length + 1
    end
    return length
end

--- 2 for the target's vendor and wave size, 1 for its vendor alone, and otherwise 0.
---@param device table
---@param target Target
---@return integer
local function kinship(device, target)
    return device.backend ~= target.backend and 0 or device.wave ~= target.wave and 1 or 2
end

--- Greater for a nearer relative, and nil for none: a CPU is related to no GPU.
---@param device table
---@param target Target
---@return integer?
function claims.nearness(device, target)
    if (device.backend == "host") == (target.backend == "host") then
        return 1000 * kinship(device, target) + common_prefix(device.architecture, target.name)
    end
end

---@param records Record[]
---@param sample Variant
---@return {record: Record, contests: RecordedContest[]}[] own the devices of the target, the best tuned first
---@return {record: Record, contests: RecordedContest[]}? related the nearest other GPU
local function sources_for(records, sample)
    local target, own, related = sample.target, {}, {}
    for _, record in ipairs(records) do
        local device = record.device
        local contests = lists.filter(record.contests, function(contest)
            return contest.routine == sample.family.routine and contest.type == sample.element.name
        end)
        if #contests > 0 and claims.nearness(device, target) then
            table.insert(
                device.architecture == target.name and own or related,
                { record = record, contests = contests }
            )
        end
    end
    for _, sources in ipairs({ own, related }) do
        lists.sort_by(sources, function(source)
            return -1e6 * claims.nearness(source.record.device, target) - #source.contests
        end)
    end
    return own, related[1]
end

--- Whether a win is likely to hold on another architecture.
---@param claim {device: table, contest: RecordedContest}
---@param target Target
---@return boolean
function claims.travels(claim, target)
    local baseline_us = claim.contest.baseline_us or math.huge
    return kinship(claim.device, target) == 2 or baseline_us >= claims.DISTANT_GAIN * claim.contest.times[1].time_us
end

--- What the target's vendor leaves of a claim, by its times here or else in the narrowest range around.
---@param list Claim[] of one family and type
---@param claim Claim
---@param target Target
---@return Ranges? kept the claim's own `covers` if that is all of it, and nothing if it is none
function claims.kept_from_vendor(list, claim, target)
    local around = lists.filter(list, function(other)
        return other.device == claim.device and other.contest.vendor_us and claims.hide({ other }, claim)
    end)
    local witness, kept = claim.contest.vendor_us and claim or around[1], claim.contest.covers
    if not witness or claim.device.backend ~= target.backend then
        return kept
    end
    for size, ceiling in pairs(witness.contest.vendor_ceilings or {}) do
        if kept[size] and ceiling < kept[size][1] then
            return nil
        elseif kept[size] and ceiling < kept[size][2] then
            kept = lists.merge(kept, { [size] = { kept[size][1], ceiling } })
        end
    end
    return records_module.vendor_ratio(witness.contest) >= 1 and kept or nil
end

---@param planner {refusals: Refusals, builder: Builder}
---@param record Record
---@param claim Claim
---@param variant? Variant
---@param time RecordedTime
---@return Offer?
---@return string? objection
local function offer_of(planner, record, claim, variant, time)
    local takes_covers = variant and space.serves_all(variant, claim.contest.covers)
    for name in pairs(claim.contest.covers) do
        takes_covers = takes_covers and lists.find(assert(variant).family.arguments, "name", name) ~= nil
    end
    if not variant or not takes_covers then
        local objection = "%s won on %s, but the family no longer has it"
        return nil, not claim.is_related and objection:format(time.name, claim.device.name) or nil
    end
    local id, verdict = planner.builder:identify(variant), record.verdicts[time.variant]
    local ids = { [id] = true, [time.variant] = true }
    local objection = planner.refusals:objection_to_winner(variant, claim.device, ids)
    local is_measured = id == time.variant and verdict and verdict.gate_version == GATE_VERSION
    return not objection and { variant = variant, time = time, verdict = is_measured and verdict or nil } or nil,
        objection
end

--- Times of other builds do not compare with a measured one.
---@param offers Offer[]
---@return Offer[]
local function near_the_best(offers)
    local comparable = lists.filter(offers, function(offer)
        return offer.verdict or not offers[1].verdict
    end)
    local best = math.min(math.huge, table.unpack(lists.pluck(lists.pluck(comparable, "time"), "time_us")))
    return lists.filter(comparable, function(offer)
        return offer == offers[1] or offer.time.time_us <= records_module.TOLERANCE * best
    end)
end

---@param claim Claim
function claims.call_up_reserve(claim)
    if not claim.offers[1] then
        claim.offers, claim.reserve = { claim.reserve or table.remove(claim.fallbacks or {}, 1) }, nil
    end
end

--- The architecture's own winners, then what is known to be good on it, then the winners of its nearest relative.
--- A device without claims of its own follows them in that order.
---@param planner {records: Record[], refusals: Refusals, builder: Builder}
---@param variants Variant[] all of the family
---@return Claim[]
---@return string[] objections to winners
function claims.of(planner, variants)
    local target, by_name, list, objections = variants[1].target, {}, {}, {}
    for _, variant in ipairs(variants) do
        by_name[variant.name] = variant
    end
    ---@param source {record: Record, contests: RecordedContest[]}
    local function add_winners(source)
        local device, earlier = source.record.device, lists.extend({}, list)
        ---@param claim Claim
        ---@param time RecordedTime
        ---@return Offer?
        ---@return string? objection
        local function offer_for(claim, time)
            return offer_of(planner, source.record, claim, by_name[time.name] or space.named(variants, time.name), time)
        end
        for _, contest in ipairs(lists.sort_by(source.contests, space.volume)) do
            local is_related = device.architecture ~= target.name
            local claim = { device = device, contest = contest, is_related = is_related, offers = {} }
            local is_wanted = not is_related or claims.travels(claim, target) and not claims.hide(earlier, claim)
            for position, time in ipairs(is_wanted and contest.times or {}) do
                local offer, objection = offer_for(claim, time)
                claim.offers[#claim.offers + 1], objections[#objections + 1] = offer, position == 1 and objection or nil
            end
            claim.offers = near_the_best(claim.offers)
            local reserve = is_related and is_wanted and records_module.reserve(contest)
            claim.reserve = reserve and offer_for(claim, reserve) or nil
            claims.call_up_reserve(claim)
            list[#list + 1] = claim.offers[1] and claim or nil
        end
    end
    local own, related = sources_for(planner.records, variants[1])
    for _, source in ipairs(own) do
        add_winners(source)
    end
    local known, refusals = known_claims(planner, variants)
    for _, claim in ipairs(known) do
        list[#list + 1] = not claims.hide(list, claim) and claim or nil
    end
    if related then
        add_winners(related)
    end
    return list, lists.extend(objections, refusals)
end

return claims
