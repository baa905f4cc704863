local t = ...
local ShapeSearch = require("tuning_db.tuner.shape_search")
local lists = require("generator.lists")
local ranking = require("tuning_db.tuner.ranking")
local space = require("generator.space")
local targets = require("generator.targets")

local potrf = lists.find(require("tuning_db.families"), "routine", "potrf")

local function entry(variant, time_us, spread_us)
    return { variant = variant, time_us = time_us, spread_us = spread_us or 0 }
end

local function search_at(n, options)
    local tuning = lists.filter(potrf.shapes({ backend = "cuda", units = 132 }), function(tuning)
        return tuning.shape.n == n and tuning.quick
    end)[1]
    return ShapeSearch.new(1, space.variants(potrf, "s", targets.find("sm_90")), tuning, options or {})
end

local function run_defaults(search, time_us)
    while search.defaults_left > 0 do
        search:report(search:propose(), time_us)
    end
    return search
end

t.test("one slow sample moves neither the time nor the spread", function()
    t.equal(ranking.summarise({ 11, 10, 900, 12, 9 }), { time_us = 11.0, spread_us = 1.0, samples = 5 })
end)

t.test("a winner is replaced only by a margin beyond the noise", function()
    local function winner(challenger_us, spread_us)
        local entries = { entry("current", 100, spread_us), entry("new", challenger_us, spread_us) }
        return ranking.winner(entries, "current").variant
    end
    t.equal({ winner(99.5, 0), winner(98, 0), winner(95, 3), winner(93, 3) }, { "current", "new", "current", "new" })
end)

t.test("the finalists are the close few, and the current winner", function()
    local entries = { entry("current", 500), entry("b", 101), entry("a", 100), entry("far", 130) }
    t.equal(lists.pluck(ranking.finalists(entries, "current"), "variant"), { "a", "b", "current" })
end)

t.test("a neighbour's winner is tried straight after the default variants", function()
    local search = run_defaults(search_at(64), 100)
    search:suggest({ algorithm = "tile", size = 56, upper = 1, rows = 16, columns = 2, threads = 128 })
    t.equal(search:propose().name, "potrf_s_tile_size64_upper0_rows16_columns2_threads128")
end)

t.test("effort goes to untried shapes, then to those far from the memory limit, and fades without gains", function()
    local speed = 3e6
    local near, far = run_defaults(search_at(64), 60), run_defaults(search_at(64), 600)
    assert(search_at(64):promise(speed, 0) > far:promise(speed, 0) and far:promise(speed, 0) > near:promise(speed, 0))
    local before = far:promise(speed, 0)
    far:report(far:propose(), 700)
    assert(far:promise(speed, 0) < before)
end)

t.test("a shape gets less effort if it takes little more than a launch, or if its tries are slow", function()
    local speed, search = 3e6, run_defaults(search_at(4), 8)
    local usual = search:promise(speed, 0)
    assert(search:promise(speed, 4) < usual / 3)
    search.device_seconds = 2
    assert(search:promise(speed, 0) < usual / 10)
end)

t.test("for a few matrices on a GPU, the first guess gives each more threads than for many", function()
    local variants = space.variants(potrf, "d", targets.find("sm_90"))
    for _, tuning in ipairs(potrf.shapes({ backend = "cuda", units = 132 })) do
        if tuning.shape.n == 32 then
            local guess = space.defaults(space.candidates(variants, tuning), tuning.shape)[2].parameters
            t.equal(guess.rows * guess.columns > 32, tuning.shape.batch == 132)
        end
    end
end)

t.test("a quick run tries its default variants, however much else is known", function()
    local search = search_at(64, { quick = true })
    local others = lists.filter(search.candidates, function(variant)
        return variant.parameters.columns == 2
    end)
    for _, variant in ipairs(others) do
        search:report(variant, 100)
    end
    t.equal(search:remaining(), 5)
    t.equal({ run_defaults(search, 100):propose() }, {})
end)

t.test("the flush is at least twice the last cache", function()
    local timing = require("tuning_db.tuner.timing")
    for architecture, case in pairs({
        gfx942 = { l2 = 4, flush = 512 },
        gfx90a = { l2 = 8, flush = 256 },
        gfx1152 = { l2 = 1, flush = 64, integrated = true },
        sm_999 = { l2 = 200, flush = 400 },
    }) do
        local facts = { architecture = architecture, l2_bytes = case.l2 << 20, integrated = case.integrated }
        t.equal(timing.flush_bytes({ facts = facts, max_bytes = 1 << 40 }) >> 20, case.flush)
    end
end)

t.test("a phase shows itself before its first item ends", function()
    local progress, written = require("tuning_db.support.progress").new("phase", 0, 3), nil
    progress.shown = -math.huge
    progress.write = function(_, ending)
        written = ending
    end
    progress:tick()
    t.contains(written, "so far")
end)
