-- A device's coverage and failures, with the links to its views.

local families = require("tuning_db.families")
local lists = require("generator.lists")
local markup = require("tuning_db.queries.report.markup")
local parts = require("tuning_db.queries.report.parts")
local plots = require("tuning_db.queries.report.plots")
local text = require("tuning_db.queries.report.text")

local MOST_REASONS, MOST_TYPE_COLUMNS = 20, 8

---@param device ReportedDevice
---@return string
local function facts_of(device)
    local facts, limits = lists.extend({}, { device.run.model, device.run.compiler }), device.limits or {}
    for _, limit in ipairs({
        { "bytes_per_us", "copies %s GB/s" },
        { "float_flops_per_us", "%s GFLOP/s in float" },
        { "double_flops_per_us", "%s GFLOP/s in double" },
    }) do
        facts[#facts + 1] = limits[limit[1]] and limit[2]:format(text.number(limits[limit[1]] / 1000))
    end
    facts[#facts + 1] = device.run.date and "last run " .. device.run.date
    return table.concat(
        lists.map(facts, function(fact)
            return fact ~= "" and text.short(fact, 160) or nil
        end),
        " · "
    )
end

---@param routines View[][]
---@param views View[]
---@return Markup
local function gains(routines, views)
    local types = lists.unique(lists.pluck(views, "type"))
    lists.sort_by(types, function(name)
        return ("sdczh"):find(name, 1, true) or math.huge
    end)
    local has_columns = #types <= MOST_TYPE_COLUMNS
    local rows = lists.map(routines, function(routine)
        local links = {}
        for _, view in ipairs(routine) do
            local label = (has_columns and "" or view.type .. " ") .. (parts.gain(view.totals) or "open")
            links[view.type] = markup.link({ anchor = view.anchor, label = label })
        end
        local cells = lists.map(has_columns and types or {}, function(name)
            return links[name] or "–"
        end)
        local name = markup.link({ anchor = routine[1].anchor, label = routine[1].routine })
        return lists.extend({ name }, has_columns and cells or { lists.values(links) })
    end)
    local fields = { class = "gains", heading = "Gain over the baseline", note = "Each entry leads to its plots." }
    return parts.table(fields, lists.extend({ "routine" }, has_columns and types or { "types" }), rows)
end

---@param routines View[][]
---@param expected string[] routines that should be there
---@return Markup
local function coverage(routines, expected)
    local is_tuned = {}
    local rows = lists.map(routines, function(routine)
        local totals, name = parts.totals(routine), routine[1].routine
        local open = totals.problems - totals.winners
        is_tuned[name] = true
        return {
            label = name,
            total = ("%d of %d"):format(totals.winners, totals.problems),
            marks = {
                { class = "winner", x = totals.winners, tip = ("%s: %d with a winner"):format(name, totals.winners) },
                open > 0 and { class = "fastest", x = open, tip = ("%s: %d without"):format(name, open) } or nil,
            },
        }
    end)
    local missing = lists.filter(lists.unique(expected), function(name)
        return not is_tuned[name]
    end)
    return plots.group({
        class = "coverage",
        heading = "Coverage",
        legend = { { "winner", "with a winner" }, { "fastest", "measured, no winner" } },
        figures = { plots.bars({ x_title = "problems", rows = rows }) },
        notes = { missing[1] and ("Not tuned here: %s."):format(table.concat(missing, ", ")) },
    })
end

---@param reasons table<string, integer>
---@return Markup
local function failures(reasons)
    local names = lists.sort_by(lists.keys(reasons), function(name)
        return -reasons[name]
    end)
    local rows = lists.map(table.move(names, 1, MOST_REASONS, 1, {}), function(name)
        local mark = { class = "rejected", x = reasons[name], tip = name }
        return { label = name, total = text.number(reasons[name]), marks = { mark } }
    end)
    local thinned = #rows < #names and ("Thinned to the %d commonest of %d reasons."):format(#rows, #names)
    return plots.group({
        class = "reasons",
        heading = "Failures by reason",
        figures = { rows[1] and plots.bars({ x_title = "variants rejected", rows = rows }) },
        notes = { not rows[1] and "No variant was rejected." or thinned or nil },
    })
end

---@param device ReportedDevice whose views have their totals
---@param is_filtered boolean a routine that is absent may then have been tuned
---@return Markup
return function(device, is_filtered)
    local routines = parts.grouped(device.views, "routine")
    local expected = (is_filtered or device.backend == "imported") and {} or lists.pluck(families, "routine")
    return markup.device({
        name = device.name,
        badge = parts.badge(device),
        facts = facts_of(device),
        tiles = parts.tiles(parts.totals(device.views)),
        groups = { gains(routines, device.views), coverage(routines, expected), failures(device.reasons) },
    })
end
