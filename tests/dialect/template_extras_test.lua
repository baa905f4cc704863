-- The math functions and the atomic operations of templates.
local t = ...

local Builder = require("tuning_db.compile.builder")
local dialect = assert(loadfile(t.source .. "/tests/dialect/support.lua"))(t)
local lists = require("generator.lists")
local own = assert(loadfile(t.source .. "/tests/own/support.lua"))(t)
local space = require("generator.space")
local targets = require("generator.targets")

t.test("they give what they should, and do not race with each other", function(directory)
    for _, target in ipairs({ "host", "gfx90a" }) do
        t.contains(own.hone(directory, 0, "verify --target", target, dialect.EXTRAS), "2 of 2 variants")
    end
end)

t.test("an atomic operation races with a plain access, on the template's line", function(directory)
    local edit = { "extras.kc", "hone_atomic_max(extremes + 1, x[i]);", "hone_atomic_max(extremes + 1, extremes[0]);" }
    local output =
        own.hone(directory, 1, "verify --type s --target gfx90a", own.copy(directory, "tests/dialect/extras", edit))
    for _, part in ipairs({ ": race: ", "extras.kc:23", "extras.kc:24" }) do
        t.contains(output, part)
    end
end)

t.test("a variant that uses neither gets neither", function(directory)
    local builder <close> = Builder.new({ cache = directory .. "/cache" })
    local function has_extras(family)
        local text = builder:text({ space.baseline_of(family, "s", targets.host) })
        return { text:find("HONE_FROM_LIBRARY") ~= nil, text:find("HONE_ATOMICS") ~= nil }
    end
    t.equal(has_extras(t.read_family(dialect.EXTRAS[2])), { true, true })
    t.equal(has_extras(t.read_family(own.small(directory, own.DOUBLING)[2])), { false, false })
    t.equal(has_extras(lists.find(require("tuning_db.families"), "routine", "dense2sparse")), { false, false })
end)
