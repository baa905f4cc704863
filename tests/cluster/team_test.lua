-- A run on two identical devices that give real results: the host, under two addresses.
local t = ...

local Builder = require("tuning_db.compile.builder")
local Process = require("tuning_db.support.process")
local Run = require("tuning_db.tuner.run")
local Store = require("tuning_db.store.database")
local Team = require("tuning_db.tuner.team")
local errors = require("tuning_db.support.errors")
local lists = require("generator.lists")
local native = require("native")
local potrf = lists.find(require("tuning_db.families"), "routine", "potrf")
local tasks = require("tuning_db.support.tasks")

-- A worker is the running program, which here is not hone.
local start = Process.start
function Process.start(words, is_worker)
    return start(is_worker and lists.merge(words, { t.program }) or words, is_worker)
end

t.test("both devices search, and each shape's finalists are timed on one", function(directory)
    local host = native.find_device("host")
    local twins = { lists.merge(host, { pci = "first" }), lists.merge(host, { pci = "second" }) }
    local shapes = lists.filter(potrf.shapes(host), function(tuning)
        return tuning.shape.n == 8
    end)
    local builder <close> = Builder.new({})
    local store <close> = Store.open(directory .. "/hone.db", "write")
    local workloads = { { family = potrf, type = "s", shapes = shapes } }
    local _, finished = Run.tune(store, builder, twins, workloads, {})
    assert(finished)
    local function query(sql)
        return store.connection:query(sql, {})
    end
    t.equal(#query("SELECT DISTINCT pci_address FROM results WHERE samples < 15"), 2)
    local places =
        "SELECT count(DISTINCT pci_address) AS places, count(*) > 1 AS has_rivals, max(is_baseline) AS has_baseline"
    local one = { places = 1, has_rivals = 1, has_baseline = 1 }
    t.equal(query(places .. " FROM results WHERE samples = 15 GROUP BY shape"), { one, one })
    t.equal(query("SELECT count(*) AS winners FROM history GROUP BY run"), { { winners = 2 } })
end)

t.test("an error that is no fault of a device ends the request, and costs no device", function(directory)
    local host = native.find_device("host")
    local twins = { lists.merge(host, { pci = "first" }), lists.merge(host, { pci = "second" }) }
    local team <close> = Team.new(twins, directory .. "/device", {})
    team.is_wary = true
    team:roll_call({ action = "describe" })
    local succeeded, cause = pcall(tasks.run, 1, function()
        local worker <close> = team:acquire()
        worker:ask({ action = "unheard of" })
    end)
    assert(not succeeded)
    t.contains(errors.message(cause), "worker.lua")
    t.equal(#team.gpus, 2)
end)

t.test("tasks that run tasks go on side by side, and an error in a wait is the waiter's", function()
    local is_ready, caught = false, nil
    tasks.each({ "waits", "fails" }, 2, function(role)
        tasks.run(1, function()
            if role == "waits" then
                tasks.wait(function()
                    return is_ready
                end)
                return
            end
            local looks = 0
            caught = select(
                2,
                pcall(tasks.wait, function()
                    looks = looks + 1
                    errors.check(looks < 3, "the third look")
                end)
            )
            is_ready = true
        end)
    end, { deadline = native.now() + 60, tick = function() end })
    t.equal(errors.message(caught), "the third look")
end)
