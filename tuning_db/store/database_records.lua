-- Makes a record of each device in a database.

local limits = require("tuning_db.store.limits")
local lists = require("generator.lists")
local native = require("native")
local record_file = require("tuning_db.store.record_file")
local recorded_shapes = require("tuning_db.store.recorded_shapes")
local text = require("tuning_db.support.text")

local MOST_NEAR_WINNERS = 4

---@param store Store
---@param rows table[] of `recorded_times` for one device and shape, the winner's first
---@return RecordedShape
local function recorded_shape(store, rows)
    local winner = rows[1]
    local fallback = store:run("fallback", lists.merge(winner, { range = recorded_shapes.FALLBACK_RANGE }))[1] or {}
    local near_winners = store:run("near_winners", {
        device = winner.device,
        problem = winner.problem,
        slowest_us = recorded_shapes.NEAR_WINNER_RANGE * winner.time_us,
        listed = native.encode(lists.extend(lists.pluck(rows, "name"), { fallback.reserve_name })),
        most = MOST_NEAR_WINNERS,
    })
    return lists.merge(fallback, {
        routine = winner.routine,
        type = winner.type,
        shape = native.decode(winner.shape),
        covers = native.decode(winner.covers),
        baseline = winner.baseline,
        baseline_us = winner.baseline_us,
        vendor_function = winner.vendor_function,
        vendor_us = winner.vendor_us,
        beside_vendor_us = winner.beside_vendor_us,
        vendor_ceilings = winner.vendor_ceilings and native.decode(winner.vendor_ceilings),
        near_winners = near_winners[1] and near_winners,
        times = lists.map(rows, function(row)
            return { name = row.name, variant = row.variant, time_us = row.time_us, spread_us = row.spread_us }
        end),
    })
end

--- A GPU that passed itself off as another architecture says nothing about either, and has no record.
---@param store Store
---@param kind? {routine: string, type: string, architectures: string} only this, on a JSON list of those
---@return Record[]
return function(store, kind)
    local parameters, limits_of, by_id =
        lists.merge(kind or {}, { tolerance = recorded_shapes.TOLERANCE }), limits.of_devices(store), {}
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
    local by_shape, last = {}, {}
    for row in store:each("recorded_times", parameters) do
        by_shape[#by_shape + 1] = (row.problem ~= last.problem or row.device ~= last.device) and {} or nil
        table.insert(by_shape[#by_shape], row)
        last = row
    end
    for _, rows in ipairs(by_shape) do
        local record = by_id[rows[1].device]
        if record then
            table.insert(record.contests, recorded_shape(store, rows))
        end
    end
    return list
end
