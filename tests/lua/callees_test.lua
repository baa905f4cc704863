-- Which winners a plan calls while it is being tuned.
local t = ...

local Builder = require("tuning_db.compile.builder")
local Store = require("tuning_db.store.database")
local callees = require("tuning_db.tuner.callees")
local in_force = require("tuning_db.ship.in_force")
local lists = require("generator.lists")
local native = require("native")
local rot = lists.find(require("tuning_db.families"), "routine", "rot")
local shipping = assert(loadfile(t.source .. "/tests/support/shipping.lua"))(t)
local space = require("generator.space")
local targets = require("generator.targets")

local SHORT, LONG = { n = { 1, 100 } }, { n = { 101, 10000 } }
local FIRST, SECOND, THIRD = "rot_s_elements_threads128", "rot_s_elements_threads256", "rot_s_elements_threads512"

local function called(directory, contests, fields)
    local builder <close> = Builder.new({})
    local store <close> = Store.open(directory .. "/hone.db", "write")
    local options = { records = shipping.record(directory, "host", contests)[2] }
    local run = { options = options, builder = builder, ledger = { store = store, device_name = "host" } }
    run = lists.merge(run, fields and fields(run) or {})
    in_force.offer_callees(run)
    local element = space.variants(rot, "s", targets.host)[1].element
    return lists.pluck(lists.pluck(callees.winners(run)(rot, element, targets.host), "variant"), "name")
end

t.test("the records' winners are called, the narrowest first", function(directory)
    t.equal(called(directory, { { LONG, FIRST }, { SHORT, SECOND } }), { SECOND, FIRST })
end)

t.test("a winner of the run replaces the recorded one of its shape alone", function(directory)
    local winner = { device = "host", type = "s", routine = "rot", name = THIRD }
    winner.variant, winner.shape, winner.covers = shipping.id_of("host", THIRD), '{"n":1}', native.encode(SHORT)
    local names = called(directory, { { SHORT, FIRST }, { LONG, SECOND } }, function()
        return { earlier_winners = { winner } }
    end)
    t.equal(names, { THIRD, SECOND })
end)

t.test("a build that has not passed on this very device is not called", function(directory)
    t.equal(called(directory, { { SHORT, FIRST, stale = true }, { LONG, SECOND } }), { SECOND })
    local on_another = called(directory, { { LONG, SECOND } }, function(run)
        return { ledger = lists.merge(run.ledger, { device_name = "host-2cu" }) }
    end)
    t.equal(on_another, {})
end)
