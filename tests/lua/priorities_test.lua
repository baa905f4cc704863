-- What a short budget is spent on first.
local t = ...

local elements = require("generator.elements")
local families = require("tuning_db.families")
local lists = require("generator.lists")
local priorities = require("tuning_db.tuner.priorities")

local function workload(routine, type_name, rare_shape)
    return {
        family = lists.find(families, "routine", routine),
        type = type_name,
        variants = { { element = elements[type_name] } },
        shapes = {
            { name = "rare", shape = rare_shape or { n = 8, batch = 1 }, quick = false },
            { name = "main", quick = true },
        },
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

local WORKLOADS = { workload("nrm2", "c"), workload("nrm2", "s"), workload("dotc", "c") }

local function passes_of(workloads, caller)
    return described(priorities.first_passes(workloads, 1, function(part)
        return part.family.routine == caller
    end))
end

t.test("the first pass has the main shapes of every routine, in real types where it has any", function()
    t.equal(
        passes_of(WORKLOADS),
        { "s nrm2 main, c dotc main", "c nrm2 main", "s nrm2 rare, c dotc rare", "c nrm2 rare" }
    )
end)

t.test("a caller's complex types wait, and its main shapes come again once its callees have all winners", function()
    t.equal(
        passes_of(WORKLOADS, "nrm2"),
        { "s nrm2 main, c dotc main", "s nrm2 raremain, c dotc rare", "c nrm2 main", "c nrm2 raremain" }
    )
end)

t.test("a huge item is left to the search, unless it takes much arithmetic", function()
    local workloads = {
        workload("nrm2", "s", { n = 1 << 26, batch = 1 }),
        workload("asum", "s", { n = 1 << 10, batch = 1 << 16 }),
        workload("potrf", "s", { n = 8192, upper = 0, batch = 1 }),
    }
    t.equal(passes_of(workloads)[2], "s asum rare, s potrf rare")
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
