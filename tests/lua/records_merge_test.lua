-- What a later record keeps of an earlier one's shape.
local t = ...

local lists = require("generator.lists")
local record_file = require("tuning_db.store.record_file")
local recorded_shapes = require("tuning_db.store.recorded_shapes")
local records = require("tuning_db.store.records")

local function record(model, winner, time_us, more)
    local shape = { routine = "dot", type = "s", shape = { n = 8 }, covers = {} }
    shape.times = { { name = winner, variant = winner, time_us = time_us } }
    local device = { name = "sm_90-132cu", model = model }
    return { device = device, contests = { lists.merge(shape, more or {}) }, verdicts = {} }
end

local EARLIER = record("H100", "old", 10, { vendor_us = 30, reserve = "1", reserve_name = "spare", reserve_us = 12 })

t.test("a vendor's time is set against a new winner only on the same model of card", function()
    for model, ratio in pairs({ H100 = 6.0, H200 = 3.0 }) do
        t.equal(recorded_shapes.vendor_ratio(records.merge({ EARLIER, record(model, "new", 5) })[1].contests[1]), ratio)
    end
end)

t.test("an earlier fallback comes after the later record's own, and is not written", function()
    local later = record("H200", "new", 5, { reserve = "2", reserve_name = "near", reserve_us = 14 })
    local merged = records.merge({ EARLIER, later })[1]
    t.equal(lists.pluck(recorded_shapes.runners_up(merged.contests[1]), "name"), { "near", "spare" })
    assert(not record_file.write(merged):find("spare"))
end)

t.test("the built-in winners that were timed with today's kernels come last", function()
    local newest = {}
    for _, own in ipairs(records.of_directory()) do
        for _, recorded in ipairs(own.contests) do
            newest[recorded.routine] = own.device.model
        end
    end
    t.equal({ newest.potrf, newest.gemm }, { "NVIDIA H200", "NVIDIA H100 80GB HBM3" })
end)
