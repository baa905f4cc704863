-- Serves every claim with few variants. All the offers of a claim are near enough to its best.

local lists = require("generator.lists")

---@param claim Claim
---@param kept table<Variant, boolean>
---@return Offer?
local function first_kept(claim, kept)
    return lists.filter(claim.offers, function(offer)
        return kept[offer.variant]
    end)[1]
end

--- A variant that some claim cannot do without, or else the one that would serve the most.
---@param open Claim[]
---@return Variant
local function most_wanted(open)
    local counts, best = {}, open[1].offers[1].variant
    for _, claim in ipairs(open) do
        if #claim.offers == 1 then
            return claim.offers[1].variant
        end
        for _, offer in ipairs(claim.offers) do
            counts[offer.variant] = (counts[offer.variant] or 0) + 1
            best = counts[offer.variant] > counts[best] and offer.variant or best
        end
    end
    return best
end

--- Sets each claim's `chosen`, to nil if it has no offer.
---@param claims Claim[]
---@param baseline Variant ships anyway
return function(claims, baseline)
    local kept = { [baseline] = true }
    repeat
        local open = lists.filter(claims, function(claim)
            claim.chosen = first_kept(claim, kept)
            return claim.offers[1] and not claim.chosen
        end)
        kept[open[1] and most_wanted(open) or baseline] = true
    until not open[1]
end
