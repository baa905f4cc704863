-- The rows of `hone why`: the pick for a call, what else was timed, and what may not ship.

local code_comparison = require("tuning_db.ship.code_comparison")
local lists = require("generator.lists")
local native = require("native")
local recorded_shapes = require("tuning_db.store.recorded_shapes")
local space = require("generator.space")

local RUNNERS_UP = 5

--- The tuned shape behind a choice, which comes from the device itself if that has one. A library that was shipped
--- elsewhere may have chosen another of a related GPU's candidates than this machine would.
---@param prediction Prediction
---@param device table
---@param name string
---@param shape Shape
---@return TunedShape?
---@return Candidate?
local function shape_behind(prediction, device, name, shape)
    local fitting = lists.map(prediction.shapes, function(tuned)
        local others = tuned.is_related and lists.extend(lists.extend({}, tuned.candidates), tuned.fallbacks) or {}
        local named = lists.filter(lists.extend({ tuned.chosen }, others), function(candidate)
            return candidate.variant.name == name and (candidate == tuned.chosen or not candidate.variant.is_baseline)
        end)
        local is_behind = named[1] and space.covers(tuned.recorded.covers, shape)
        return is_behind and { tuned = tuned, candidate = named[1] } or nil
    end)
    local first = lists.sort_by(fitting, function(found)
        return assert(found).tuned.device.name == device.name and 0 or 1
    end)[1] or {}
    return first.tuned, first.candidate
end

---@param prediction Prediction
---@param device table
---@param shape Shape
---@return table[] rows
local function rejected_rows(prediction, device, shape)
    local rows, ids = {}, {}
    for _, record in ipairs(prediction.records) do
        local verdicts = record.device.architecture == device.architecture and record.verdicts or {}
        for _, verdict in ipairs(lists.values(verdicts)) do
            ids[verdict.name] = verdict.status ~= "passed" and verdict.variant or ids[verdict.name]
        end
    end
    for _, variant in ipairs(prediction.variants) do
        local reason = space.covers(variant.serves, shape)
            and prediction.refusals:objection(variant, device.architecture, {})
        if reason then
            local name = variant.name
            table.insert(rows, { role = "rejected", name = name, variant = ids[name], reason = reason:match(" (.*)") })
        end
    end
    return rows
end

--- The other devices' winners for this call, unless the device has one of its own.
---@param prediction Prediction
---@param device table
---@param shape Shape
---@param choice PackedChoice
---@param picked? TunedShape the shape behind that
---@return table[] rows
local function not_carried_rows(prediction, device, shape, choice, picked)
    if picked and picked.device.name == device.name then
        return {}
    end
    return lists.map(prediction.records, function(record)
        local recorded = lists.sort_by(
            lists.filter(record.contests, function(other)
                return space.covers(other.covers, shape)
            end),
            space.volume
        )[1]
        local winner = recorded and record.device.name ~= device.name and recorded.times[1]
        local reason = winner and winner.name ~= choice.name and prediction:why_not_carried(record.device, recorded)
        local timed = { timed_on = record.device.name, timed_shape = recorded and recorded.shape }
        return reason
                and lists.merge(
                    recorded.times[1],
                    timed,
                    { role = "not carried", reason = ("won on %s, but %s"):format(record.device.name, reason) }
                )
            or nil
    end)
end

---@param tuned TunedShape
---@return Compared[]
local function compared_in(tuned)
    return tuned.comparison and lists.extend({ tuned.comparison.winner }, tuned.comparison.others) or {}
end

--- The next fastest, and beyond those the baseline, the fallback and any whose code was compared.
---@param store? Store
---@param tuned TunedShape
---@param baseline string its name
---@param listed table[] the rows that there are without these, the pick's first
---@return table[] rows
local function runner_up_rows(store, tuned, baseline, listed)
    local recorded, rows, remarks = tuned.recorded, {}, { [baseline] = ", the baseline" }
    local reference_us = listed[1].time_us or recorded.times[1].time_us
    local key = lists.merge(recorded, { device = tuned.device.name, shape = native.encode(recorded.shape) })
    local times = lists.extend(store and store:run("runners_up", key) or {}, recorded.times)
    for _, candidate in ipairs(lists.pluck(compared_in(tuned), "candidate")) do
        remarks[candidate.time.name] = remarks[candidate.time.name] or ""
    end
    if tuned.comparison and tuned.comparison.is_replaced then
        remarks[tuned.comparison.winner.candidate.time.name] = ", replaced for its code"
    elseif tuned.fallbacks[1] then
        remarks[tuned.fallbacks[1].time.name] = ", the fallback if the pick cannot ship"
    end
    lists.extend(times, tuned.is_related and recorded_shapes.runners_up(recorded) or recorded.near_winners or {})
    times[#times + 1] = recorded.baseline_us and { name = baseline, time_us = recorded.baseline_us }
    for _, time in ipairs(times) do
        local is_listed = lists.find(rows, "name", time.name) or lists.find(listed, "name", time.name)
        if not is_listed and (#rows < RUNNERS_UP or remarks[time.name]) then
            local reason = ("%+.1f%%%s"):format(100 * (time.time_us / reference_us - 1), remarks[time.name] or "")
            table.insert(rows, lists.merge(time, { role = "runner-up", reason = reason }))
        end
    end
    return rows
end

---@param recorded RecordedShape
---@return table?
local function vendor_row(recorded)
    if not recorded.vendor_us then
        return nil
    end
    local reason = ("%.2f times the winner's time"):format(recorded_shapes.vendor_ratio(recorded))
    if recorded.vendor_ceilings then
        reason = reason .. "; it gets the calls above " .. lists.assignments(recorded.vendor_ceilings)
    end
    return { role = "vendor", name = recorded.vendor_function, time_us = recorded.vendor_us, reason = reason }
end

---@param objection string it starts with a variant's name or its build, and perhaps with its target
---@return string
local function without_subject(objection)
    return (objection:gsub("^this build of ", ""):match(" ([^\n]*)"):gsub("^for %S+ ", ""))
end

--- Those whose code for the target cannot ship.
---@param prediction Prediction
---@param shape Shape
---@return table[] rows
local function refused_rows(prediction, shape)
    return lists.map(prediction.refused, function(refusal)
        local row = { role = "rejected", name = refusal.variant.name, reason = without_subject(refusal.objection) }
        return space.covers(refusal.variant.serves, shape) and row or nil
    end)
end

--- Gives the rows of the compared variants their figures, and the pick's row the outcome.
---@param rows table[]
---@param tuned TunedShape
local function add_comparison(rows, tuned)
    local comparison = assert(tuned.comparison)
    for _, compared in ipairs(compared_in(tuned)) do
        local figures = code_comparison.figures(compared)
        local row = lists.find(rows, "name", figures.name) or {}
        for _, key in ipairs({ "registers", "shared_bytes", "occupancy", "instructions" }) do
            row[key] = figures[key]
        end
        row.reason = figures.objection and without_subject(figures.objection) or row.reason
    end
    rows[1].choice = comparison.reason
end

---@param store? Store
---@param prediction Prediction
---@param device table
---@param shape Shape
---@param choice PackedChoice
---@return table[] rows
return function(store, prediction, device, shape, choice)
    local tuned, candidate = shape_behind(prediction, device, choice.name, shape)
    local picked = lists.merge(choice, { role = "picked", variant = choice.id })
    picked.time_us = candidate and candidate.time.time_us
    local rows = { picked }
    local rejected = lists.extend(rejected_rows(prediction, device, shape), refused_rows(prediction, shape))
    if tuned and tuned.known then
        picked.timed_on, picked.timed_shape = tuned.known.device, tuned.known.shape
    elseif tuned then
        local baseline = space.baseline(prediction.variants).name
        lists.extend(rows, runner_up_rows(store, tuned, baseline, lists.extend({ picked }, rejected)))
        rows[#rows + 1] = vendor_row(tuned.recorded)
        for _, row in ipairs(rows) do
            row.timed_on, row.timed_shape = tuned.device.name, tuned.recorded.shape
        end
        -- A pack says the same of every variant that is carried from another architecture.
        local role = assert(candidate).is_neighbour and "it has no recorded time, but is one step from a fast variant"
            or lists.find(tuned.recorded.times, "name", picked.name) and "its parameters won"
            or "it was a runner-up"
        picked.reason = picked.reason:gsub("^its parameters won(.-), or stand in for that winner", role .. "%1")
        if tuned.comparison and tuned.chosen == candidate then
            add_comparison(rows, tuned)
        end
    end
    return lists.extend(lists.extend(rows, not_carried_rows(prediction, device, shape, choice, tuned)), rejected)
end
