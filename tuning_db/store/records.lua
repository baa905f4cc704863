-- What a device has shown that matters for shipping, from a database or from a record file.

local errors = require("tuning_db.support.errors")
local files = require("tuning_db.support.files")
local lists = require("tuning_db.support.lists")
local native = require("native")
local record_file = require("tuning_db.store.record_file")

local BUILT_IN = "tuning_db/records/"

---@class RecordedVerdict
---@field name string
---@field variant string its id
---@field status string "passed", or the reason for rejection
---@field gate_version? integer
---@field error? number
---@field bound? number
---@field cases? integer
---@field detail? string

---@class RecordedTime
---@field name string
---@field variant string
---@field time_us number
---@field spread_us number

---@class RecordedContest
---@field routine string
---@field type string
---@field shape Shape
---@field covers Ranges
---@field baseline_us? number
---@field times RecordedTime[] the winner's, and then those of its near rivals

---@class Record
---@field device table its name, architecture, backend, units, wave and shared_bytes, and the facts of its last run
---@field contests RecordedContest[]
---@field verdicts table<string, RecordedVerdict> by id

local records = {}

--- A variant this close to the best may take its place.
records.TOLERANCE = 1.02

---@param store Store
---@param device table
---@return Record
local function of_device(store, device)
    local parameters = { device = device.id, tolerance = records.TOLERANCE }
    local record = { device = lists.merge(device, store:run("last_run", parameters)[1]), contests = {}, verdicts = {} }
    record.device.id = nil
    for _, verdict in ipairs(store:run("recorded_verdicts", parameters)) do
        record_file.add_verdict(record, verdict)
    end
    local by_problem = {}
    for _, row in ipairs(store:run("recorded_times", parameters)) do
        by_problem[row.problem] = by_problem[row.problem]
            or {
                routine = row.routine,
                type = row.type,
                shape = native.decode(row.shape),
                covers = native.decode(row.covers),
                baseline_us = row.baseline_us,
                times = {},
            }
        local time = { name = row.name, variant = row.variant, time_us = row.time_us, spread_us = row.spread_us }
        table.insert(by_problem[row.problem].times, time)
    end
    for _, problem in ipairs(lists.keys(by_problem)) do
        table.insert(record.contests, by_problem[problem])
    end
    return record
end

--- A GPU that passed itself off as another architecture says nothing about either.
---@param store Store
---@return Record[]
function records.of_store(store)
    return lists.map(store:run("devices"), function(device)
        return not device.gfx_override and of_device(store, device) or nil
    end)
end

---@param directory? string the records that are built into this program if absent
---@return Record[]
function records.of_directory(directory)
    local names = directory and errors.check(native.list_directory(directory)) or native.list_embedded()
    table.sort(names)
    return lists.map(names, function(name)
        if not name:find("^[^.].*%.jsonl$") then
            return nil
        elseif directory then
            return record_file.read(directory .. "/" .. name, files.read(directory .. "/" .. name))
        end
        return name:find(BUILT_IN, 1, true) and record_file.read(name, native.embedded(name)) or nil
    end)
end

--- One record for each device, in a fixed order. A later winner replaces an earlier one, but a rejection stays.
---@param list Record[]
---@return Record[]
function records.merge(list)
    local merged, contests = {}, {}
    for _, record in ipairs(list) do
        local name = record.device.name
        merged[name], contests[name] = merged[name] or { verdicts = {} }, contests[name] or {}
        merged[name].device = record.device
        for _, verdict in pairs(record.verdicts) do
            record_file.add_verdict(merged[name], verdict)
        end
        for _, contest in ipairs(record.contests) do
            local values = lists.map(lists.keys(contest.shape), function(key)
                return ("%s%020d"):format(key, contest.shape[key])
            end)
            contests[name][("%s %s %s"):format(contest.routine, contest.type, table.concat(values))] = contest
        end
    end
    return lists.map(lists.keys(merged), function(name)
        merged[name].contests = lists.values(contests[name])
        return merged[name]
    end)
end

return records
