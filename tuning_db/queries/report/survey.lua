-- Reads what the report shows. A view is one routine in one type on one device.

local effects = require("tuning_db.queries.report.effects")
local errors = require("tuning_db.support.errors")
local forwarding = require("tuning_db.queries.report.forwarding")
local limits = require("tuning_db.store.limits")
local lists = require("generator.lists")
local native = require("native")
local selection = require("tuning_db.queries.selection")
local text = require("tuning_db.queries.report.text")

local MOST_VIEWS, MOST_FAILURES = 1000, 200

---@class ReportedDevice
---@field id integer
---@field name string
---@field backend string
---@field gfx_override? string
---@field run table its last
---@field limits? table
---@field views View[]
---@field problem_count integer

---@class View
---@field device ReportedDevice
---@field routine string
---@field type string
---@field anchor string
---@field problems string a JSON list of ids
---@field failures table[] the first, one for each name
---@field rejected integer
---@field reasons table<string, integer> how many variants each has rejected
---@field losses ReportedProblem[] those that the vendor's library gets
---@field totals Totals

---@class Totals
---@field results integer
---@field problems integer
---@field winners integer
---@field rejected integer variants
---@field gains integer winners whose baseline has a time
---@field log_gain number
---@field vendor_ratios integer winners that the vendor's library was timed against
---@field log_vendor_ratio number

--- `name` and `time_us` are the winner's or, without one, the fastest variant's. Errors are shares of their bounds.
---@class ReportedProblem
---@field label string
---@field sizes table<string, any>
---@field size_name? string n, if it has one
---@field size? number
---@field bytes integer
---@field flops number
---@field has_winner? boolean
---@field covers? Ranges
---@field ceilings? Shape
---@field name? string
---@field time_us? number
---@field baseline_us? number
---@field vendor_us? number
---@field vendor_ratio? number
---@field forwarded? string why `hone run` leaves this shape to the vendor
---@field forwarded_above? string the sizes beyond which it leaves the rest of its range
---@field least_us? number
---@field limited_by? string
---@field winner_error? number
---@field worst_passed? number
---@field worst_rejected? number

local survey = {}

--- Readable where the names allow, and the same in every report.
---@param device ReportedDevice
---@param row {routine: string, type: string}
---@return string
local function anchor_of(device, row)
    local parts = lists.map({ device.name, row.routine, row.type }, function(name)
        return #name <= 32 and name:match("^[%w_.-]*$") or ("~%x"):format(native.hash(name))
    end)
    return table.concat(parts, "/")
end

---@param store Store
---@param chosen table the parameters of report_failures
---@param devices table<integer, ReportedDevice>
---@param views table<string, View> by anchor
local function add_failures(store, chosen, devices, views)
    local seen = {}
    for failure in store:each("report_failures", chosen) do
        local device, key =
            devices[failure.device], table.concat({ failure.device, failure.routine, failure.name }, " ")
        local view = not seen[key] and views[anchor_of(device, failure)]
        if view then
            seen[key], view.rejected = true, view.rejected + 1
            view.failures[view.rejected] = view.rejected <= MOST_FAILURES and failure or nil
            view.reasons[failure.status] = (view.reasons[failure.status] or 0) + 1
        end
    end
end

--- The devices that have results within the filters, the fullest first, with their views and rejections.
---@param store Store
---@param filters Filters
---@return ReportedDevice[]
---@return integer view_count
function survey.devices(store, filters)
    local devices, by_id, views = selection.devices(store, filters.device), {}, {}
    local limits_by_name, is_filtered = limits.of_devices(store), filters.routines[1] or filters.type or filters.shape
    for _, device in ipairs(devices) do
        device.run = store:run("last_run", { device = device.id })[1] or {}
        by_id[device.id], device.limits, device.views, device.problem_count = device, limits_by_name[device.name], {}, 0
    end
    -- Without a filter, the list of every problem is not worth making.
    local chosen = is_filtered and selection.of(store, filters)
        or { devices = ("[%s]"):format(table.concat(lists.pluck(devices, "id"), ",")) }
    local rows = store:run("report_views", chosen)
    if #rows == 0 then
        errors.fail("%s has no results%s", store.path, (is_filtered or filters.device) and " that match" or "")
    elseif #rows > MOST_VIEWS then
        local message = "%s has %d combinations of device, routine and type, and a report holds %d; "
        errors.fail(message .. "name routines, or give --device or --type", store.path, #rows, MOST_VIEWS)
    end
    for _, row in ipairs(rows) do
        local device = by_id[row.device]
        local view = lists.merge(row, { device = device, anchor = anchor_of(device, row), failures = {}, rejected = 0 })
        view.reasons, device.problem_count = {}, device.problem_count + #native.decode(row.problems)
        views[view.anchor], device.views[#device.views + 1] = view, view
    end
    add_failures(store, chosen, by_id, views)
    lists.sort_by(devices, function(device)
        return -device.problem_count
    end)
    return lists.filter(devices, function(device)
        return device.views[1]
    end), #rows
end

--- "batch=1, n=50".
---@param sizes table<string, any>
---@return string
function survey.label(sizes)
    local parts = lists.map(lists.keys(sizes), function(name)
        return name .. "=" .. text.value(sizes[name])
    end)
    return table.concat(parts, ", ")
end

---@param problem table a row of report_problems
---@param device ReportedDevice
local function describe(problem, device)
    problem.sizes = text.members(problem.shape) or {}
    problem.label = survey.label(problem.sizes)
    problem.size_name = problem.sizes.n and "n" or lists.keys(problem.sizes)[1]
    local size = problem.sizes[problem.size_name]
    problem.size = math.type(size) and size > 0 and size or nil
    problem.least_us, problem.limited_by = limits.least_time(problem, device.limits)
end

--- The problems of a view, smallest first, and what its times say of the parameters. Sets the view's totals.
---@param store Store
---@param view View
---@return ReportedProblem[]
---@return Tally
function survey.problems(store, view)
    local chosen = { device = view.device.id, problems = view.problems }
    local problems, by_id, tally = store:run("report_problems", chosen), {}, effects.new_tally()
    local totals = { results = 0, problems = #problems, winners = 0, rejected = view.rejected, gains = 0, log_gain = 0 }
    totals.vendor_ratios, totals.log_vendor_ratio = 0, 0
    for _, problem in ipairs(problems) do
        describe(problem, view.device)
        by_id[problem.id], totals.results = problem, totals.results + problem.results
    end
    for row in store:each("report_times", chosen) do
        local problem = by_id[row.problem]
        if row.time_us < (problem.time_us or math.huge) then
            problem.time_us, problem.name = row.time_us, row.name
        end
        problem.baseline_us = row.is_baseline == 1 and math.min(row.time_us, problem.baseline_us or math.huge)
            or problem.baseline_us
        -- The baseline is another algorithm, and would make its values look slow in all the others.
        if row.is_baseline == 0 then
            tally:add(row.problem, row.time_us, row.parameters)
        end
    end
    for winner in store:each("report_winners", chosen) do
        local problem, gain = by_id[winner.id], (winner.baseline_us or 0) / (winner.time_us or 0)
        problem.name, problem.time_us, problem.baseline_us = winner.name, winner.time_us, winner.baseline_us
        problem.has_winner, problem.winner_error, totals.winners = true, winner.winner_error, totals.winners + 1
        problem.covers, problem.ceilings =
            text.members(winner.covers), winner.ceilings and text.members(winner.ceilings)
        if gain > 0 and gain < math.huge then
            totals.gains, totals.log_gain = totals.gains + 1, totals.log_gain + math.log(gain)
        end
        if (winner.vendor_ratio or 0) > 0 then
            problem.vendor_us, problem.vendor_ratio = winner.vendor_us, winner.vendor_ratio
            totals.vendor_ratios = totals.vendor_ratios + 1
            totals.log_vendor_ratio = totals.log_vendor_ratio + math.log(winner.vendor_ratio)
        end
    end
    view.totals = totals
    table.sort(problems, function(a, b)
        if a.size ~= b.size then
            return (a.size or 0) < (b.size or 0)
        end
        return a.bytes < b.bytes or a.bytes == b.bytes and a.shape < b.shape
    end)
    view.losses = forwarding(problems)
    return problems, tally
end

return survey
