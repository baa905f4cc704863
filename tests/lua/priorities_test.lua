-- What a short budget is spent on first.
local t = ...

local lists = require("generator.lists")
local priorities = require("tuning_db.tuner.priorities")

local function workload(family, type_name)
    return {
        family = family,
        type = type_name,
        variants = { { element = { complex = type_name == "c" } } },
        shapes = { { name = "rare", quick = false }, { name = "main", quick = true } },
    }
end

local function described(passes)
    return lists.map(passes, function(pass)
        return table.concat(
            lists.map(pass, function(part)
                local shapes = table.concat(lists.pluck(part.shapes, "name"))
                return ("%s %s %s"):format(part.type, part.family.routine, shapes)
            end),
            ", "
        )
    end)
end

local DOT, DOTC = { routine = "dot" }, { routine = "dotc" }
local WORKLOADS = { workload(DOT, "c"), workload(DOT, "s"), workload(DOTC, "c") }

t.test("the first pass has the main shapes of every routine, in real types where it has any", function()
    t.equal(
        described(priorities.first_passes(WORKLOADS, 5, function() end)),
        { "s dot main, c dotc main", "s dot rare, c dotc rare", "c dot main", "c dot rare" }
    )
end)

t.test("a caller's main shapes come again once its callees have all their winners", function()
    local passes = priorities.first_passes(WORKLOADS, 5, function(part)
        return part.family == DOTC
    end)
    t.equal(described(passes)[2], "s dot rare, c dotc raremain")
end)

t.test("an ample budget goes straight to the search", function()
    t.equal(priorities.first_passes(WORKLOADS, 60, function() end), {})
end)

t.test("a small round of defaults has time to compile, and a search gets only its part", function()
    local defaults = { quick = true }
    t.equal({ priorities.share(512, 1 / 256, defaults), priorities.share(50, 1 / 256, defaults) }, { 60, 10.0 })
    t.equal({ priorities.share(512, 1 / 2, defaults), priorities.share(512, 1 / 256, {}) }, { 256.0, 2.0 })
end)

t.test("every routine has a turn before any has a second", function()
    local searches = lists.map(lists.words("a1 a2 a3 b1 c1 c2"), function(name)
        return { routine = name:sub(1, 1), name = name }
    end)
    t.equal(lists.pluck(priorities.in_turns(searches), "name"), lists.words("a1 b1 c1 a2 c2 a3"))
end)
