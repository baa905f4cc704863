-- The shapes that the built-in families tune, on small and large GPUs.
local t = ...

local families = require("tuning_db.families")
local lists = require("generator.lists")
local space = require("generator.space")

t.test("a tuned shape's own winner serves it, unless a narrower shape lies wholly within its ranges", function()
    local hidden = {}
    for _, units in ipairs({ 4, 60, 132, 304 }) do
        for _, family in ipairs(families) do
            local shapes = lists.sort_by(family.shapes({ backend = "hip", units = units }), space.volume)
            for _, tuning in ipairs(shapes) do
                local first = lists.filter(shapes, function(other)
                    return space.covers(other.covers, tuning.shape)
                end)[1]
                if not space.serves_all({ serves = tuning.covers }, first.covers) then
                    hidden[#hidden + 1] = ("%s %s on %d"):format(family.routine, lists.assignments(tuning.shape), units)
                end
            end
        end
    end
    t.equal(hidden, {})
end)
