-- The host's memory, as the workers of a crowd share it.
local t = ...

local Allowance = require("tuning_db.tuner.allowance")
local Pool = require("tuning_db.gate.pool")
local families = require("tuning_db.families")
local footprint = require("tuning_db.tuner.footprint")
local lists = require("generator.lists")
local space = require("generator.space")
local targets = require("generator.targets")

local MIB = 1 << 20

--- Idle workers of these sizes, and the sizes of those that get stopped.
local function with_idle(mebibytes)
    local pool, stopped = Pool.new("host", #mebibytes, {}), {}
    local allowance = Allowance.new(pool)
    for i, worker in ipairs(pool.idle) do
        allowance:note_resident(worker, mebibytes[i] > 0 and mebibytes[i] * MIB or nil)
        function worker.stop()
            stopped[#stopped + 1] = mebibytes[i]
        end
    end
    return allowance, stopped
end

local function granted(allowance, mebibytes)
    local claim = { input_bytes = mebibytes * MIB }
    assert(allowance:admits(claim))
    allowance:grant(claim)
    allowance:withdraw(claim)
    return claim
end

for name, case in pairs({
    ["none for a request that fits"] = { inputs = 500, stopped = {} },
    ["the largest first"] = { inputs = 1500, stopped = { 900 } },
    ["as many as it takes"] = { inputs = 2200, stopped = { 900, 300 } },
    ["all for a request that exceeds the allowance"] = { inputs = 5000, stopped = { 900, 300, 200 } },
}) do
    t.test("idle workers are stopped: " .. name, function()
        local allowance, stopped = with_idle({ 200, 900, 0, 300 })
        granted(allowance, case.inputs)
        t.equal(stopped, case.stopped)
    end)
end

t.test("a request gets a worker that runs, and that worker's memory counts", function()
    local allowance = with_idle({ 1000, 0, 0 })
    local later, seated = { input_bytes = 1500 * MIB }, granted(allowance, 10)
    t.equal(allowance:admits(later), false)
    allowance:release(seated)
    t.equal(allowance:admits(later), true)
end)

t.test("small requests overtake a large one only for a while", function()
    local allowance = with_idle({ 0, 0, 0 })
    local seated, large, small = granted(allowance, 1000), { input_bytes = 2000 * MIB }, { input_bytes = 0 }
    t.equal({ allowance:admits(large), allowance:admits(small) }, { false, true })
    allowance.precedence_seconds = 0
    t.equal({ allowance:admits(large), allowance:admits(small) }, { false, false })
    allowance:release(seated)
    t.equal({ allowance:admits(small), allowance:admits(large) }, { false, true })
    allowance:withdraw(large)
    t.equal(allowance:admits(small), true)
end)

local function on_host(family, type, shape)
    return footprint.on_host(family, shape, space.baseline_of(family, type, targets.host).element)
end

t.test("the host holds a few items of a batch, whole matrices, and no long vector", function()
    local potrf, dot = lists.find(families, "routine", "potrf"), lists.find(families, "routine", "dot")
    t.equal(on_host(potrf, "d", { n = 8192, upper = 0, batch = 1 }), 3 * 512 * MIB)
    t.equal(on_host(potrf, "s", { n = 512, upper = 0, batch = 1 << 20 }), 3 * 12 * MIB)
    t.equal(on_host(dot, "d", { n = 1 << 26, batch = 1 }), 0)
end)

t.test("no shape that a large GPU tunes needs much more than 3 GiB", function()
    for _, family in ipairs(families) do
        for _, tuning in ipairs(family.shapes({ backend = "cuda", units = 132 })) do
            local widest = lists.has(family.types, "z") and "z" or family.types[#family.types]
            local bytes = on_host(family, widest, tuning.shape)
            assert(bytes <= 3200 * MIB, family.routine .. " " .. lists.assignments(tuning.shape))
        end
    end
end)
