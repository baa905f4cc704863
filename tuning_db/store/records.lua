-- What a device has shown that matters for shipping, from a database or from a record file.

local errors = require("tuning_db.support.errors")
local files = require("tuning_db.support.files")
local limits = require("tuning_db.store.limits")
local lists = require("generator.lists")
local native = require("native")
local record_file = require("tuning_db.store.record_file")
local text = require("tuning_db.support.text")

local BUILT_IN = "tuning_db/records/"

-- Further behind the winner than this, the winner of a wider range is likely to do better than a reserve.
local RESERVE_RANGE = 3

local MOST_NEAR_WINNERS = 4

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
---@field baseline? string its id
---@field baseline_us? number
---@field reserve? string the id of the fastest variant of another algorithm, which has had only the quick check
---@field reserve_name? string
---@field reserve_us? number
---@field vendor_function? string
---@field vendor_us? number
---@field beside_vendor_us? number the winner's time in turns with the vendor's
---@field vendor_ceilings? Shape above any of these the range is the vendor's
---@field times RecordedTime[] the winner's, and then those of its near rivals
---@field near_winners? RecordedTime[] the fastest of the rest, which have had only the quick check

--- A row of the view `results`, without its device and before the full gate's verdict.
---@class RecordedResult: RecordedTime
---@field routine string
---@field type string
---@field shape Shape
---@field status string

---@class Record
---@field device table its name, architecture, backend, units, wave and shared_bytes, and the facts of its last run
---@field contests RecordedContest[]
---@field verdicts table<string, RecordedVerdict> by id
---@field results? RecordedResult[] every measurement, which shipping does not need

local records = {}

--- A variant this close to the best may take its place.
records.TOLERANCE = 1.02

--- A variant this close to the winner may be the better one on another GPU.
records.NEAR_WINNER_RANGE = 1.15

--- The vendor's time over the winner's, if that is known.
---@param contest RecordedContest
---@return number?
function records.vendor_ratio(contest)
    return contest.vendor_us and contest.vendor_us / (contest.beside_vendor_us or contest.times[1].time_us)
end

---@param contest RecordedContest
---@return RecordedTime?
function records.reserve(contest)
    local time = { variant = contest.reserve, name = contest.reserve_name, time_us = contest.reserve_us }
    return time.variant and time.name and time.time_us and time or nil
end

--- Those that the shape does not list already.
---@param store Store
---@param keys {device: integer, problem: integer}
---@param contest RecordedContest
---@return RecordedTime[]?
local function near_winners_of(store, keys, contest)
    local found = store:run("near_winners", {
        device = keys.device,
        problem = keys.problem,
        slowest_us = records.NEAR_WINNER_RANGE * contest.times[1].time_us,
        listed = native.encode(lists.extend(lists.pluck(contest.times, "name"), { contest.reserve_name })),
        most = MOST_NEAR_WINNERS,
    })
    return found[1] and found
end

--- A GPU that passed itself off as another architecture says nothing about either, and has no record.
---@param store Store
---@param kind? {routine: string, type: string, architectures: string} only this, on a JSON list of those
---@return Record[]
function records.of_store(store, kind)
    local parameters, limits_of, by_id =
        lists.merge(kind or {}, { tolerance = records.TOLERANCE }), limits.of_devices(store), {}
    local list = lists.map(store:run("tuned_devices", parameters), function(row)
        local device = lists.merge(row, limits_of[row.name] or {}, store:run("last_run", { device = row.id })[1] or {})
        device.id, device.device = nil, nil
        by_id[row.id] = { device = device, contests = {}, verdicts = {} }
        return by_id[row.id]
    end)
    for verdict in store:each("recorded_verdicts", parameters) do
        local record = by_id[verdict.device]
        verdict.device, verdict.later, verdict.detail = nil, nil, verdict.detail and text.valid(verdict.detail)
        if record then
            record_file.add_verdict(record, verdict)
        end
    end
    local last, contest, keys_of = {}, {}, {}
    for row in store:each("recorded_times", parameters) do
        if row.problem ~= last.problem or row.device ~= last.device then
            last = row
            contest = { routine = row.routine, type = row.type, baseline = row.baseline, baseline_us = row.baseline_us }
            contest.shape, contest.covers, contest.times = native.decode(row.shape), native.decode(row.covers), {}
            contest.vendor_function, contest.vendor_us = row.vendor_function, row.vendor_us
            contest.beside_vendor_us = row.beside_vendor_us
            contest.vendor_ceilings = row.vendor_ceilings and native.decode(row.vendor_ceilings)
            row.range = RESERVE_RANGE
            contest = lists.merge(contest, store:run("reserve", row)[1] or {})
            table.insert(by_id[row.device] and by_id[row.device].contests or {}, contest)
            keys_of[contest] = row
        end
        local time = { name = row.name, variant = row.variant, time_us = row.time_us, spread_us = row.spread_us }
        table.insert(contest.times, time)
    end
    for tuned, keys in pairs(keys_of) do
        tuned.near_winners = near_winners_of(store, keys, tuned)
    end
    return list
end

---@param directory? string the records that are built into this program if absent
---@return Record[]
function records.of_directory(directory)
    local names, list = directory and errors.check(native.list_directory(directory)) or native.list_embedded(), {}
    table.sort(names)
    for _, name in ipairs(names) do
        if name:find("^[^.].*%.jsonl$") and (directory or name:find(BUILT_IN, 1, true)) then
            local path = directory and directory .. "/" .. name or name
            lists.extend(list, record_file.read(path, directory and files.read(path) or native.embedded(path)))
        end
    end
    return lists.filter(list, function(record)
        return record.device.backend ~= "imported"
    end)
end

---@param options {records?: string, no_records?: boolean}
---@return Record[]
function records.chosen(options)
    if options.records and options.no_records then
        errors.usage("give --records or --no-records, not both")
    end
    return options.no_records and {} or records.of_directory(options.records)
end

--- Sorts by routine, type and size.
---@param problem {routine: string, type: string, shape: Shape}
---@return string
local function key_of(problem)
    local values = lists.map(lists.keys(problem.shape), function(name)
        return ("%s%020d"):format(name, problem.shape[name])
    end)
    return ("%s %s %s"):format(problem.routine, problem.type, table.concat(values))
end

--- Tuning again without the vendor's library does not make that any slower.
---@param contest RecordedContest
---@param earlier? RecordedContest
---@return RecordedContest
local function keeping_vendor_time(contest, earlier)
    if contest.vendor_us or not (earlier and earlier.vendor_us) then
        return contest
    end
    return lists.merge(contest, {
        vendor_function = earlier.vendor_function,
        vendor_us = earlier.vendor_us,
        vendor_ceilings = earlier.vendor_ceilings,
        beside_vendor_us = earlier.times[1].variant == contest.times[1].variant and earlier.beside_vendor_us or nil,
    })
end

--- One record for each device, in a fixed order. A later winner replaces an earlier one, but a rejection stays.
---@param list Record[]
---@return Record[]
function records.merge(list)
    local merged = {}
    for _, record in ipairs(list) do
        local into = merged[record.device.name] or { contests = {}, verdicts = {}, results = {} }
        merged[record.device.name], into.device = into, record.device
        for _, verdict in pairs(record.verdicts) do
            record_file.add_verdict(into, verdict)
        end
        for _, contest in ipairs(record.contests) do
            local key = key_of(contest)
            into.contests[key] = keeping_vendor_time(contest, into.contests[key])
        end
        for _, result in ipairs(record.results or {}) do
            into.results[("%s %s %s"):format(key_of(result), result.name, result.variant)] = result
        end
    end
    return lists.map(lists.values(merged), function(record)
        record.contests, record.results =
            lists.values(record.contests), next(record.results) and lists.values(record.results)
        return record
    end)
end

return records
