-- What a plan comes to: its decision tables, its kernels, and the pack that holds them within the size limit.

local files = require("tuning_db.support.files")
local leads_of = require("tuning_db.ship.leads")
local lists = require("generator.lists")
local native = require("native")
local pack = require("tuning_db.compile.pack")
local recorded_shapes = require("tuning_db.store.recorded_shapes")
local tuned_shapes = require("tuning_db.ship.tuned_shapes")
local vendor_ranges = require("tuning_db.ship.vendor_ranges")

-- What one target may add to a library.
local MOST_BYTES = 15000000

-- More than one kernel's plan and rules take of the index.
local MOST_INDEX_BYTES = 16384

-- Where the baseline was too slow to be timed.
local UNTIMED_GAIN = 100

-- As PACK_LEADS in runtime/base/pack.h.
local LEADS = (1 << 31) - 1

---@class Shipped
---@field approved Approved
---@field provenance "measured"|"carried"|"baseline"|"check" the best that any rule gives it
---@field shapes TunedShape[]

local contents = {}

---@param routine RoutinePlan
---@return TunedShape[]
local function served(routine)
    return lists.filter(routine.shapes, function(tuned)
        return tuned.chosen
    end)
end

---@param plan Shipment
---@param routine RoutinePlan
---@param covers Ranges
---@return Rule
local function baseline_rule(plan, routine, covers)
    return { kernel = plan.approved[routine.baseline].kernel, covers = covers, provenance = "baseline" }
end

---@param plan Shipment
---@param routine RoutinePlan
---@param tuned TunedShape
---@param is_own boolean the table is that of the shape's device
---@return Rule[] rules two if the vendor's library is faster on a part
local function rules_of(plan, routine, tuned, is_own)
    local candidate = tuned.chosen
    if not candidate then
        return { baseline_rule(plan, routine, tuned.recorded.covers) }
    end
    local is_measured = is_own and candidate.verdict
    local origin = tuned.known and (tuned.known.device and "imported" or "written_down")
        or is_own and "other_build"
        or tuned.is_related and "related_architecture"
        or "same_architecture"
    local kept = vendor_ranges.kept(routine.shapes, tuned, plan.target)
    local whole = {
        kernel = plan.approved[candidate.variant].kernel,
        covers = tuned.recorded.covers,
        provenance = is_measured and "measured" or "carried",
        origin = not is_measured and origin or nil,
        yields = kept ~= tuned.recorded.covers,
    }
    return kept and whole.yields and { lists.merge(whole, { covers = kept, yields = false }), whole } or { whole }
end

--- A device's own winners, then those of others for the shapes that are left, then the baseline.
---@param plan Shipment
---@param routine RoutinePlan
---@param device? table nil for the rest of the architecture
---@return DecisionTable
local function table_for(plan, routine, device)
    local ordered = lists.sort_by(lists.filter(routine.shapes, tuned_shapes.has_rule), function(tuned)
        return tuned.device == device and 0 or 1
    end)
    local taken, rules = {}, {}
    for _, tuned in ipairs(ordered) do
        if not tuned_shapes.is_hidden(taken, tuned) then
            table.insert(taken, tuned)
            lists.extend(rules, rules_of(plan, routine, tuned, tuned.device == device))
        end
    end
    table.insert(rules, baseline_rule(plan, routine, {}))
    return { units = device and device.units or 0, rules = rules }
end

--- What preloading takes over. It must come straight after the table for any units.
---@param plan Shipment
---@param routine RoutinePlan
---@return DecisionTable?
local function table_of_leads(plan, routine)
    local rules = lists.map(served(routine)[1] and leads_of(routine.baseline, served(routine)) or {}, function(ranges)
        return baseline_rule(plan, routine, ranges)
    end)
    return rules[1] and { units = LEADS, rules = rules } or nil
end

---@param plan Shipment
---@return DecisionTable[]
local function decision_tables(plan)
    local tables = {}
    for _, routine in ipairs(plan.routines) do
        for _, device in ipairs(lists.unique(lists.pluck(served(routine), "device"))) do
            tables[#tables + 1] = device.architecture == plan.target.name and table_for(plan, routine, device) or nil
        end
        lists.extend(tables, { table_for(plan, routine), table_of_leads(plan, routine) })
    end
    return tables
end

--- Each kernel once.
---@param plan Shipment
---@return Shipped[]
function contents.kernels(plan)
    local list = {}
    for _, routine in ipairs(plan.routines) do
        local provenance = routine.checked and "check" or "baseline"
        local baseline = { approved = plan.approved[routine.baseline], provenance = provenance, shapes = {} }
        local by_variant = { [routine.baseline] = baseline }
        table.insert(list, baseline)
        for _, tuned in ipairs(served(routine)) do
            local variant = tuned.chosen.variant
            if not by_variant[variant] then
                by_variant[variant] = { approved = plan.approved[variant], provenance = "carried", shapes = {} }
                table.insert(list, by_variant[variant])
            end
            table.insert(by_variant[variant].shapes, tuned)
            if tuned.chosen.verdict and not variant.is_baseline then
                by_variant[variant].provenance = "measured"
            end
        end
    end
    return list
end

--- One pack of all the plans.
---@param plans Shipment[]
---@return string
function contents.pack(plans)
    local kernels, tables, compressed = {}, {}, {}
    for _, plan in ipairs(plans) do
        lists.extend(tables, decision_tables(plan))
        for _, approved in ipairs(lists.pluck(contents.kernels(plan), "approved")) do
            kernels[#kernels + 1], compressed[approved.kernel.id] = approved.kernel, approved.compressed
        end
    end
    return pack.write(kernels, tables, compressed, lists.pluck(plans, "dictionary"))
end

--- If the plan's pack is too large, its kernels get a dictionary. That saves a quarter, but takes about half a minute.
---@param plan Shipment
---@param most_bytes? integer
function contents.squeeze(plan, most_bytes)
    if #contents.pack({ plan }) <= (most_bytes or MOST_BYTES) then
        return
    end
    local all, objects, lengths = lists.pluck(contents.kernels(plan), "approved"), {}, {}
    for i, approved in ipairs(all) do
        objects[i] = files.read(approved.kernel.object)
        lengths[i] = #objects[i]
    end
    local dictionary, frames = native.compress_together(table.concat(objects), lengths)
    plan.dictionary = dictionary
    for i, approved in ipairs(all) do
        approved.compressed = frames[i]
    end
end

-- Programs call the complex types less often.
local COMPLEX_WEIGHT = 0.25

---@param shipped Shipped
---@return number
local function gain_per_byte(shipped)
    local gain = 0
    for _, tuned in ipairs(shipped.shapes) do
        local baseline_us = tuned.recorded.baseline_us
        local time = tuned.chosen.is_neighbour and tuned.recorded.times[1] or tuned.chosen.time
        gain = gain + math.log(baseline_us and baseline_us / time.time_us or UNTIMED_GAIN)
    end
    return gain * (shipped.approved.kernel.element.complex and COMPLEX_WEIGHT or 1) / #shipped.approved.compressed
end

--- Leaves out the winners that gain the least for their size, until the plan's pack fits.
---@param plan Shipment
---@param most_bytes? integer
function contents.fit(plan, most_bytes)
    local winners = lists.filter(contents.kernels(plan), function(shipped)
        return not shipped.approved.kernel.is_baseline
    end)
    local least_excess = 0
    for _, shipped in ipairs(lists.sort_by(winners, gain_per_byte)) do
        -- Writing a large pack takes a while, so its size is asked for only once it may fit.
        least_excess = least_excess > 0 and least_excess or #contents.pack({ plan }) - (most_bytes or MOST_BYTES)
        if least_excess <= 0 then
            return
        end
        least_excess = least_excess - #shipped.approved.compressed - MOST_INDEX_BYTES
        for _, tuned in ipairs(shipped.shapes) do
            tuned.chosen = tuned.stand_in
            tuned.keeps_baseline = not tuned.known and recorded_shapes.has_near_baseline(tuned.recorded)
        end
        local objection = "%s gains the least for its size, and the pack for %s is full"
        table.insert(plan.left_out, objection:format(shipped.approved.kernel.name, plan.target.name))
    end
end

return contents
