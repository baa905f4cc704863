-- Several workers on one device. The host stands in for the GPU; tests/unit/sharing_test.c has the locks.
local t = ...

local Builder = require("tuning_db.compile.builder")
local Crowd = require("tuning_db.tuner.crowd")
local Process = require("tuning_db.support.process")
local Run = require("tuning_db.tuner.run")
local Store = require("tuning_db.store.database")
local Team = require("tuning_db.tuner.team")
local lists = require("generator.lists")
local native = require("native")
local potrf = lists.find(require("tuning_db.families"), "routine", "potrf")
local space = require("generator.space")
local targets = require("generator.targets")
local tasks = require("tuning_db.support.tasks")

local HOST, BYTES, JOBS = native.find_device("host"), 4 << 30, 4
local PATIENCE = { deadline = native.now() + 600, tick = function() end }

-- A worker is the running program, which here is not hone.
local start = Process.start
function Process.start(words, is_worker)
    return start(is_worker and lists.merge(words, { t.program }) or words, is_worker)
end

t.test("a crowd searches and holds the finals, and leaves the team's worker alone", function(directory)
    local shapes = lists.filter(potrf.shapes(HOST), function(tuning)
        return tuning.shape.n == 8
    end)
    local builder <close> = Builder.new({})
    local store <close> = Store.open(directory .. "/hone.db", "write")
    local workloads = { { family = potrf, type = "s", shapes = shapes } }
    local _, finished = Run.tune(store, builder, { HOST }, workloads, { quick = true }, nil, function(run)
        local crowd <close> = Crowd.new(run.pool, BYTES, JOBS, {})
        run.crowd, run.pool.acquire = crowd, error
        return run:tune_in_order(workloads)
    end)
    assert(finished)
    t.equal(store.connection:query("SELECT count(*) AS winners FROM history", {}), { { winners = #shapes } })
end)

t.test("a crowd's requests overlap each other, but never a turn of another's", function(directory)
    local team <close> = Team.new({ HOST }, directory .. "/device", {})
    local crowd <close> = Crowd.new(team, BYTES, JOBS, {})
    local inside, most, is_taken, turns = 0, 0, false, 0
    tasks.each({ "turn", "seat", "seat", "seat", "seat", "turn" }, 6, function(role)
        if role == "turn" then
            local _ <close> = team:acquire()
            is_taken = true
            tasks.sleep(0.05)
            t.equal(inside, 0)
            is_taken, turns = false, turns + 1
            return
        end
        local seat <close> = crowd:acquire()
        inside, most = inside + 1, math.max(most, inside + 1)
        t.equal({ is_taken, seat:ask({ action = "describe" }).max_bytes, is_taken }, { false, BYTES // 2, false })
        inside = inside - 1
    end, PATIENCE)
    t.equal({ most, turns }, { 2, 2 })
end)

t.test("requests with large inputs take turns, and a small one goes beside them", function(directory)
    local team <close> = Team.new({ HOST }, directory .. "/device", {})
    local crowd <close> = Crowd.new(team, 2 * BYTES, 2 * JOBS, {})
    local inside, company = {}, {}
    tasks.each({ { "huge", 2 << 30 }, { "large", 1 << 30 }, { "small", 1 << 20 } }, 3, function(request)
        local name, bytes = table.unpack(request)
        local _ <close> = crowd:acquire(bytes)
        company[name], inside[name] = lists.keys(inside), true
        tasks.sleep(0.05)
        inside[name] = nil
    end, PATIENCE)
    t.equal({ company.small, lists.has(company.large, "huge") }, { { "huge" }, false })
end)

t.test("a worker reports its size, and is stopped for a request that needs the room", function(directory)
    local team <close> = Team.new({ HOST }, directory .. "/device", {})
    local crowd <close> = Crowd.new(team, BYTES, JOBS, {})
    local processes = {}
    tasks.each({ 0, 0, 20 << 30 }, 1, function(bytes)
        local seat <close> = crowd:acquire(bytes)
        assert(seat:ask({ action = "describe" }).resident_bytes > 1 << 20)
        processes[#processes + 1] = seat.worker.process
    end, PATIENCE)
    t.equal({ processes[2] == processes[1], processes[1]:poll(), processes[3]:poll() }, { true, true, false })
end)

for name, case in pairs({
    ["a crash"] = { finding = { status = "crash" }, status = "passed" },
    ["a timeout"] = { finding = { status = "timeout" }, status = "passed" },
    ["a skipped shape"] = { finding = { status = "skipped" }, status = "passed" },
    ["a skipped case"] = { finding = { status = "passed", notes = { lacks_memory = "a case" } }, status = "passed" },
    ["a wrong result"] = { finding = { status = "inaccurate" }, status = "inaccurate" },
}) do
    local is_repeated = case.status == "passed"
    t.test(("%s in a crowd %s"):format(name, is_repeated and "is tried again alone" or "stands"), function(directory)
        local team <close> = Team.new({ HOST }, directory .. "/device", {})
        local crowd <close> = Crowd.new(team, BYTES, JOBS, {})
        local has_company = true
        tasks.each({ "stays", "fails" }, 2, function(role)
            local seat <close> = crowd:acquire()
            if role == "stays" then
                tasks.sleep(0.1)
                has_company = false
                return
            end
            seat.worker.ask = function()
                return case.finding
            end
            local finding = seat:ask({ action = "describe" })
            t.equal({ finding.status, finding ~= case.finding }, { case.status, is_repeated })
            t.equal(has_company, not is_repeated)
        end, PATIENCE)
        assert(team:try_acquire(), "the device was not given back")
    end)
end

t.test("the team's worker is stopped after a request only if it has grown large", function(directory)
    local team <close> = Team.new({ HOST }, directory .. "/device", {})
    local crowd <close> = Crowd.new(team, BYTES, JOBS, {})
    local worker, is_running = team.pools[HOST].idle[1], {}
    local ask = worker.ask
    tasks.each({ 100 << 20, 1 << 30 }, 1, function(bytes)
        function worker.ask(...)
            return lists.merge(ask(...), { resident_bytes = bytes })
        end
        crowd:ask_alone({ action = "describe" }, false)
        is_running[#is_running + 1] = worker.process ~= nil
    end, PATIENCE)
    t.equal(is_running, { true, false })
end)

t.test("the workers give their memory back once for a shape that does not fit even then", function(directory)
    local team <close> = Team.new({ HOST }, directory .. "/device", { max_memory = 1 << 20 })
    local crowd <close> = Crowd.new(team, BYTES, JOBS, {})
    local builder <close> = Builder.new({})
    local close, closings = crowd.pool.close, 0
    function crowd.pool.close(pool)
        closings = closings + 1
        close(pool)
    end
    crowd.bytes_per_worker = 1 << 20
    tasks.run(1, function()
        local kernel = builder:kernel(space.baseline_of(potrf, "s", targets.host))
        for _ = 1, 3 do
            local seat <close> = crowd:acquire()
            local shape = { n = 8, upper = 0, batch = 1 << 20 }
            t.equal(seat:ask({ action = "screen", kernels = { kernel }, shape = shape }).status, "skipped")
        end
    end, PATIENCE)
    t.equal(closings, 1)
end)

t.test("a crowd is as large as the cores and the memory allow", function()
    t.equal({ Crowd.size(40 << 30, 64), Crowd.size(40 << 30, 6), Crowd.size(4 << 30, 64) }, { 8, 3, 2 })
    t.equal(Crowd.new(Team.new({ HOST }, "unused", {}), BYTES, 2, {}), nil)
end)
