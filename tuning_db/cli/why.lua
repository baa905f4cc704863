local Builder = require("tuning_db.compile.builder")
local Prediction = require("tuning_db.queries.prediction")
local add_imported = require("tuning_db.families.imported")
local calls = require("tuning_db.cli.calls")
local choices = require("tuning_db.cli.common.choices")
local cli_options = require("tuning_db.cli.common.options")
local device_names = require("tuning_db.support.device_names")
local errors = require("tuning_db.support.errors")
local lists = require("generator.lists")
local names = require("generator.names")
local native = require("native")
local output = require("tuning_db.cli.common.output")
local records = require("tuning_db.store.records")
local shipped = require("tuning_db.gate.shipped")
local space = require("generator.space")
local targets = require("generator.targets")
local text = require("tuning_db.support.text")

local RUNNERS_UP = 5

---@type Column[]
local COLUMNS = {
    { key = "device" },
    { key = "routine" },
    { key = "type" },
    { key = "shape" },
    { key = "role", heading = "role" },
    { key = "name", heading = "variant" },
    { key = "variant" },
    { key = "time_us", heading = ">time us", format = "%.1f" },
    { key = "timed_on" },
    { key = "timed_shape" },
    { key = "provenance", heading = "provenance" },
    { key = "reason", heading = "reason" },
}

--- A stored name, ARCHITECTURE-UNITScu, or an architecture or a model, which stands for its first tuned device.
---@param name? string
---@param own table[] the database's devices
---@param tuned table[] those, and then the records'
---@return table device
local function device_called(name, own, tuned)
    local known = lists.extend(device_names.all(tuned), lists.pluck(targets.listed, "name"))
    if not name then
        if #own ~= 1 then
            errors.usage("name a --device; %s", names.advice("", known))
        end
        return own[1]
    end
    local architecture, units = name:match("^(.-)%-(%d+)cu$")
    local device = lists.find(tuned, "name", name) or device_names.matching(tuned, name)[1]
    local like = lists.find(tuned, "architecture", architecture) or targets.find(architecture or name)
    if not (device or like) then
        errors.usage("unknown device '%s'; %s", name, names.advice(name, known))
    end
    return device
        or lists.merge(like, { name = name, architecture = architecture or name, units = math.tointeger(units) })
end

--- The contest behind a choice, which comes from the device itself if that has one.
---@param prediction Prediction
---@param device table
---@param name string
---@param shape Shape
---@return Claim?
local function claim_behind(prediction, device, name, shape)
    local fitting = lists.filter(prediction.claims, function(claim)
        return claim.chosen and claim.chosen.variant.name == name and space.covers(claim.contest.covers, shape)
    end)
    return lists.sort_by(fitting, function(claim)
        return claim.device.name == device.name and 0 or 1
    end)[1]
end

---@param prediction Prediction
---@param device table
---@param shape Shape
---@return table[] rows
local function refused(prediction, device, shape)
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
---@return table[] rows
local function not_carried(prediction, device, shape, choice)
    local picked = claim_behind(prediction, device, choice.name, shape)
    if picked and picked.device.name == device.name then
        return {}
    end
    return lists.map(prediction.records, function(record)
        local contest = lists.sort_by(
            lists.filter(record.contests, function(other)
                return space.covers(other.covers, shape)
            end),
            space.volume
        )[1]
        local winner = contest and record.device.name ~= device.name and contest.times[1]
        local reason = winner and winner.name ~= choice.name and prediction:why_not_carried(record.device, contest)
        local timed = { timed_on = record.device.name, timed_shape = contest and contest.shape }
        return reason
                and lists.merge(
                    contest.times[1],
                    timed,
                    { role = "not carried", reason = ("won on %s, but %s"):format(record.device.name, reason) }
                )
            or nil
    end)
end

---@param store? Store
---@param prediction Prediction
---@param device table
---@param shape Shape
---@param choice PackedChoice
---@return table[] rows
local function explain(store, prediction, device, shape, choice)
    local rows = { lists.merge(choice, { role = "picked", variant = choice.id }) }
    local rejected, claim = refused(prediction, device, shape), claim_behind(prediction, device, choice.name, shape)
    if claim and claim.known then
        local known, time_us = assert(claim.known), claim.chosen.time.time_us
        rows[1] = lists.merge(rows[1], { timed_on = known.device, timed_shape = known.shape, time_us = time_us })
    elseif claim then
        local contest = claim.contest
        local timed = { timed_on = claim.device.name, timed_shape = contest.shape }
        local key = lists.merge(contest, { device = claim.device.name, shape = native.encode(contest.shape) })
        rows[1] = lists.merge(rows[1], timed, { time_us = claim.chosen.time.time_us })
        local times = lists.extend(store and store:run("runners_up", key) or {}, contest.times)
        local baseline = space.baseline(prediction.variants).name
        local remarks = { [baseline] = ", the baseline" }
        if claim.reserve then
            remarks[claim.reserve.time.name] = ", the reserve: it ships if the pick spills"
            table.insert(times, claim.reserve.time)
        end
        times[#times + 1] = contest.baseline_us and { name = baseline, time_us = contest.baseline_us }
        for _, time in ipairs(times) do
            local is_listed = lists.find(rows, "name", time.name) or lists.find(rejected, "name", time.name)
            if not is_listed and (#rows <= RUNNERS_UP or remarks[time.name]) then
                local slower = 100 * (time.time_us / rows[1].time_us - 1)
                local reason = ("%+.1f%%%s"):format(slower, remarks[time.name] or "")
                table.insert(rows, lists.merge(time, timed, { role = "runner-up", reason = reason }))
            end
        end
        if contest.vendor_us then
            local reason = ("%.2f times the winner's time"):format(records.vendor_ratio(contest))
            if contest.vendor_ceilings then
                reason = reason .. "; it gets the calls above " .. lists.assignments(contest.vendor_ceilings)
            end
            local vendor = { role = "vendor", name = contest.vendor_function, time_us = contest.vendor_us }
            table.insert(rows, lists.merge(vendor, timed, { reason = reason }))
        end
    end
    return lists.extend(lists.extend(rows, not_carried(prediction, device, shape, choice)), rejected)
end

--- An architecture alone stands for the first of its devices that the library was tuned on.
---@param path string
---@param device table
---@return Device selector
local function selector_of_library(path, device)
    local selector = Prediction.selector_for(device.architecture, device.units or 0)
    shipped.attach(selector, device.architecture, path)
    if not device.units and selector:tuned_units() then
        device.units = selector:tuned_units()
        device.name = device.architecture == "host" and "host" or ("%s-%dcu"):format(device.architecture, device.units)
        return selector_of_library(path, device)
    end
    return selector
end

---@param rows table[]
local function print_answer(rows)
    local first = rows[1]
    local title = ("%s%s at %s on %s"):format(first.type, first.routine, lists.assignments(first.shape), first.device)
    if first.timed_on then
        local note = first.timed_on == "host" and ", by the CPU" or ""
        local timed_shape = lists.assignments(first.timed_shape)
        local place = timed_shape == "" and "of" or ("at %s on"):format(timed_shape)
        title = ("%s; the times are %s %s%s"):format(title, place, first.timed_on, note)
    end
    print(text.printable(title))
    output.print("table", COLUMNS, rows)
end

---@param options table
local function why(options)
    local format, typed_families, all = output.format(options), choices.typed_families(options), {}
    if #options.routines == 0 then
        errors.usage("name a routine")
    end
    local store <close> = calls.store(options)
    add_imported(store, lists.pluck(typed_families, "family"))
    local kept, own = records.chosen(options), store and store:run("tuned_devices") or {}
    for _, tuned in ipairs(own) do
        tuned.model = (assert(store):run("last_run", { device = tuned.id })[1] or {}).model
    end
    local device = device_called(options.device, own, lists.extend(lists.extend({}, own), lists.pluck(kept, "device")))
    local is_architecture = options.device == device.architecture
    if options.library and is_architecture then
        device = lists.merge(device, { name = device.architecture, units = false })
    end
    local library = options.library and selector_of_library(shipped.file(options.library), device)
    for position, typed in ipairs(typed_families) do
        local shape, target = calls.whole_shape(typed.family, options.shape or {}), targets.of_device(device)
        local known = Prediction.records_for(kept, store, typed, target)
        local recorded = lists.pluck(known, "device")
        local same = lists.find(recorded, "name", device.name)
            or lists.find(recorded, "architecture", device.architecture)
        local builder = Builder.describing(options, target, same and same.compiler)
        local variants = space.variants(typed.family, typed.type, target)
        local prediction = Prediction.new(known, builder, variants, device.units or 0, options.deny)
        local choice = library
                and library:choose(typed.family.routine, typed.type, Prediction.arguments(typed.family, shape))
            or prediction:choose(shape)
        choice.id = (library or choice.provenance == "measured") and choice.id or nil
        local rows = lists.map(explain(store, prediction, device, shape, choice), function(row)
            return lists.merge(
                row,
                { device = device.name, routine = typed.family.routine, type = typed.type, shape = shape }
            )
        end)
        lists.extend(all, rows)
        if format == "table" then
            io.write(position > 1 and "\n" or "")
            print_answer(rows)
        end
    end
    if format ~= "table" then
        output.print(format, COLUMNS, all)
    end
end

---@type Command
return {
    summary = "Show what the library would pick for a call, and why; the runners-up; and what was rejected.",
    operands = "ROUTINE...",
    options = cli_options.of(
        { "db", "format", "library", "records", "no-records", "deny", "family", "templates" },
        cli_options.FILTERS
    ),
    helps = lists.merge(cli_options.STORED, { library = "ask this shipped library, tree or pack" }),
    example = "hone why nrm2 --type s -n 50 --batch 1000 --device gfx1152",
    run = why,
}
