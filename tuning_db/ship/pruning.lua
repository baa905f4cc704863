-- Serves every shape with few variants. All the candidates of a shape are near enough to its best.

local lists = require("generator.lists")

---@param tuned TunedShape
---@param kept table<Variant, boolean>
---@return Candidate?
local function first_kept(tuned, kept)
    return lists.filter(tuned.candidates, function(candidate)
        return kept[candidate.variant]
    end)[1]
end

--- A variant that some shape cannot do without, or else the one that would serve the most.
---@param open TunedShape[]
---@return Variant
local function most_wanted(open)
    local counts, best = {}, open[1].candidates[1].variant
    for _, tuned in ipairs(open) do
        if #tuned.candidates == 1 then
            return tuned.candidates[1].variant
        end
        for _, candidate in ipairs(tuned.candidates) do
            counts[candidate.variant] = (counts[candidate.variant] or 0) + 1
            best = counts[candidate.variant] > counts[best] and candidate.variant or best
        end
    end
    return best
end

--- Sets each shape's `chosen`, to nil if it has no candidate.
---@param shapes TunedShape[]
---@param baseline Variant ships anyway
return function(shapes, baseline)
    local kept = { [baseline] = true }
    repeat
        local open = lists.filter(shapes, function(tuned)
            tuned.chosen = first_kept(tuned, kept)
            return tuned.candidates[1] and not tuned.chosen
        end)
        kept[open[1] and most_wanted(open) or baseline] = true
    until not open[1]
end
