-- One routine in one type on one device: its links, plots and tables.

local accuracy = require("tuning_db.queries.report.accuracy")
local effects = require("tuning_db.queries.report.effects")
local lists = require("generator.lists")
local markup = require("tuning_db.queries.report.markup")
local parts = require("tuning_db.queries.report.parts")
local speed = require("tuning_db.queries.report.speed")
local survey = require("tuning_db.queries.report.survey")
local text = require("tuning_db.queries.report.text")

local MOST_LINKS, VENDOR_COLUMN = 24, 4

---@class Allowance
---@field points integer
---@field parameters integer

--- A link to each group of views, and there to the one most like `view`. Of many groups, only the nearest.
---@param label "device"|"routine"|"type"
---@param groups View[][]
---@param view View
---@return Markup
local function choices(label, groups, view)
    local links, here = {}, 1
    for position, group in ipairs(groups) do
        here = group[1][label] == view[label] and position or here
    end
    local first = math.max(1, math.min(here - MOST_LINKS // 2, #groups - MOST_LINKS + 1))
    for position = first, math.min(#groups, first + MOST_LINKS - 1) do
        local same_routine = lists.filter(groups[position], function(other)
            return other.routine == view.routine
        end)
        local candidates = same_routine[1] and same_routine or groups[position]
        local target = lists.find(candidates, "type", view.type) or candidates[1]
        local name = label == "device" and target.device.name or target[label]
        local link = { anchor = target.anchor, label = name == "" and "–" or text.short(name, 32) }
        links[#links + 1] = target == view and markup.current_link(link) or markup.link(link)
    end
    if label == "device" or #links < #groups then
        links[#links + 1] = markup.link({ anchor = "overview", label = "overview" })
    end
    return markup.choices({ label = label, links = links })
end

---@param problem ReportedProblem
---@return string
local function against_vendor(problem)
    local ratio = problem.vendor_ratio
    local timing = ratio and ("%.2f× (%s µs)"):format(ratio, text.number(problem.vendor_us))
    if problem.forwarded then
        return "forwarded: " .. (ratio and ratio < 1 and timing or table.concat({ problem.forwarded, timing }, "; "))
    end
    local beyond = problem.forwarded_above and "; forwarded above " .. problem.forwarded_above or ""
    return timing and timing .. beyond or beyond ~= "" and beyond:sub(3) or "–"
end

---@param problems ReportedProblem[]
---@param all integer how many there were before thinning
---@param view View
---@return Markup
local function best_table(problems, all, view)
    local is_host, has_vendor = view.device.backend == "host", view.totals.vendor_ratios > 0
    local rows = lists.map(problems, function(problem)
        local time = (problem.time_us or 0) > 0 and problem.time_us
        local cells = {
            problem.label,
            time and text.number(time) or "–",
            time and problem.baseline_us and ("%.2f×"):format(problem.baseline_us / time) or "–",
            time and problem.least_us and text.number(100 * problem.least_us / time) .. "%" or "–",
            problem.winner_error and text.number(problem.winner_error) or "–",
            problem.name and { problem.name, problem.has_winner and "" or " (no winner)" } or "none passed",
        }
        if has_vendor then
            table.insert(cells, VENDOR_COLUMN, against_vendor(problem))
        end
        return cells
    end)
    local note = #problems < all and ("Showing %d of %s."):format(#problems, text.count(all, "shape")) or nil
    local headings = { "shape", is_host and "CPU µs" or "time, µs", "gain", "of limit", "error / bound", "variant" }
    if has_vendor then
        table.insert(headings, VENDOR_COLUMN, "over the vendor")
    end
    local fields = { class = "problems", heading = "Best variants", note = note, anchor = view.anchor .. "/best" }
    return parts.table(fields, headings, rows)
end

---@param view View
---@param most integer
---@return Markup
local function failure_table(view, most)
    local rows = lists.map(table.move(view.failures, 1, most, 1, {}), function(failure)
        local shape = failure.shape and survey.label(text.members(failure.shape) or {}) or "full gate"
        local detail = { failure.detail or "", failure.reproduce and markup.command({ text = failure.reproduce }) }
        return {
            { failure.name, failure.is_current == 0 and " (an earlier build)" or "" },
            failure.status,
            shape,
            failure.passes_on or "–",
            detail,
        }
    end)
    local note = ("The first %d of %d; `hone failures` lists all."):format(#rows, view.rejected)
    local fields = { class = "failures", heading = "Rejected variants", note = #rows < view.rejected and note or nil }
    fields.anchor = view.anchor .. "/rejected"
    return parts.table(fields, { "variant", "reason", "where", "passes on", "detail" }, rows)
end

---@param store Store
---@param view View
---@param devices ReportedDevice[]
---@param allowance Allowance
---@return Markup
return function(store, view, devices, allowance)
    local problems, tally = survey.problems(store, view)
    local kept, is_hones = parts.thinned(problems, allowance.points), view.device.backend ~= "imported"
    local routines = parts.grouped(view.device.views, "routine")
    local siblings = lists.filter(view.device.views, function(other)
        return other.routine == view.routine
    end)
    return markup.view({
        anchor = view.anchor,
        choices = {
            choices("device", lists.pluck(devices, "views"), view),
            choices("routine", routines, view),
            view.type ~= "" and choices("type", parts.grouped(siblings, "type"), view) or "",
        },
        routine = view.routine,
        type = view.type,
        device = view.device.name,
        badge = parts.badge(view.device),
        model = view.device.run.model ~= view.device.name and view.device.run.model,
        tiles = parts.tiles({ view }),
        speed = is_hones and speed(kept, #problems, view.device),
        accuracy = is_hones and accuracy(problems, allowance.points),
        effects = effects.draw(tally, allowance.parameters),
        best = kept[1] and best_table(kept, #problems, view),
        failures = view.failures[1] and failure_table(view, allowance.points),
    })
end
