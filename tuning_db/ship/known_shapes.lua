-- Shapes for the parameters that are known to be good on a target, though hone has not timed them there.

local lists = require("generator.lists")
local space = require("generator.space")

--- As much of the ranges as a variant serves.
---@param covers Ranges
---@param variant Variant
---@return Ranges?
local function served_of(covers, variant)
    local served = lists.merge(covers)
    for name, range in pairs(variant.serves) do
        local wanted = served[name] or range
        served[name] = { math.max(range[1], wanted[1]), math.min(range[2], wanted[2]) }
        if served[name][1] > served[name][2] then
            return nil
        end
    end
    return served
end

--- The best choice that may ship, with the others behind it.
---@param planner {refusals: Refusals, builder: Builder}
---@param variants Variant[]
---@param known Known
---@return TunedShape?
---@return string? objection to the best
local function shape_of(planner, variants, known)
    local target, candidates, covers, first_objection = variants[1].target, {}, nil, nil
    for position, choice in ipairs(known.choices) do
        local variant = space.admit(variants, choice.parameters)
        local served = variant and served_of(known.covers, variant)
        if variant and served then
            local ids = { [planner.builder:identify(variant)] = true }
            local refusal = planner.refusals:objection(variant, target.name, ids)
            if not refusal and space.serves_all(variant, covers or served) then
                covers = covers or served
                local time = { name = variant.name, time_us = choice.time_us }
                table.insert(candidates, { variant = variant, time = time })
            end
            first_objection = first_objection or position == 1 and refusal or nil
        elseif position == 1 then
            local objection = "%s is known to be good on %s, but is no variant there, or serves none of its sizes"
            first_objection = objection:format(lists.assignments(choice.parameters), target.name)
        end
    end
    local tuned = {
        known = known,
        device = { name = known.device },
        recorded = { shape = known.shape or {}, covers = covers, times = lists.pluck(candidates, "time") },
        candidates = { candidates[1] },
        fallbacks = { table.unpack(candidates, 2) },
    }
    return candidates[1] and tuned, first_objection
end

--- Those of the family's file, the narrowest first, and then those that were imported.
---@param planner {refusals: Refusals, builder: Builder}
---@param variants Variant[] all of the family
---@return TunedShape[]
---@return string[] objections
return function(planner, variants)
    local list, objections = {}, {}
    for _, known in ipairs(lists.sort_by(space.known_for(variants[1]), space.volume)) do
        list[#list + 1], objections[#objections + 1] = shape_of(planner, variants, known)
    end
    return list, objections
end
