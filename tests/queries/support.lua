-- Databases for the tests of questions and of moving results.
local t = ...

local Intake = require("tuning_db.queries.exchange.intake")
local Store = require("tuning_db.store.database")
local files = require("tuning_db.support.files")
local lists = require("generator.lists")
local native = require("native")
local shipping = assert(loadfile(t.source .. "/tests/support/shipping.lua"))(t)

local support = {}

support.BASELINE = "potrf_s_global_threads128"
support.THREAD, support.WAVE = "potrf_s_thread_size8_threads64", "potrf_s_wave_size8_threads64"

function support.tune(database, ...)
    return t.hone(0, "tune potrf --quick --device host --type s -n 50 --db", { database }, ...)
end

-- Made-up results of spotrf at n = 8 on a device, as {name, time or reason}; the first is the winner. The error is
-- a tenth of its bound, unless `more` says otherwise.
function support.made_up(database, device_name, results, more)
    more = lists.merge({ batch = 1000, date = "2026-01-01T00:00:00Z", error = 0.1, spread_us = 0.01 }, more or {})
    local architecture, units = device_name:match("^(%w+)%-(%d+)cu$")
    local device = { name = device_name, architecture = architecture, units = tonumber(units), backend = "hip" }
    device = lists.merge(device, { wave = 32, shared_bytes = 65536, date = more.date, bytes_per_us = 1e5 })
    device.float_flops_per_us = more.flops_per_us
    local problem = { routine = "potrf", type = "s", shape = { n = 8, upper = 0, batch = more.batch } }
    local record = { device = device, results = {}, verdicts = {} }
    for i, given in ipairs(results) do
        local has_time, id = type(given[2]) == "number", shipping.id_of(architecture, given[1])
        local result = { name = given[1], variant = id, status = has_time and "passed" or given[2], date = more.date }
        result.time_us, result.spread_us = has_time and given[2] or nil, has_time and more.spread_us or nil
        result.reproduce = not has_time and "hone verify --variant " .. given[1] or nil
        record.results[i] = lists.merge(problem, result)
        record.verdicts[id] = has_time and lists.merge(result, { gate_version = 1, error = more.error, bound = 1 })
            or nil
    end
    local baseline = lists.find(record.results, "name", support.BASELINE) or {}
    local contest = { covers = { n = { 5, 8 } }, times = { record.results[1] }, baseline = baseline.variant }
    record.contests = { record.results[1].time_us and lists.merge(problem, contest) }
    local scratch <close> = files.scratch()
    do
        local store <close> = Store.open(scratch.path .. "/made_up.db", "write")
        Intake.new(store):record(record)
    end
    t.hone(0, "merge", { scratch.path .. "/made_up.db", "--db", database })
end

function support.json(code, ...)
    return native.decode(t.run(code, lists.extend(t.command(...), { "--format", "json" })))
end

-- Everything that the views show, in a fixed order.
function support.views(database, names)
    local all = {}
    for _, view in ipairs(lists.words(names or "results winners failures history tuning_runs limits")) do
        all[view] = lists.map(t.query(database, "SELECT * FROM " .. view), native.encode)
        table.sort(all[view])
    end
    return all
end

function support.execute(database, script)
    local connection <close> = native.open_database(database, true)
    connection:execute(script)
end

return support
