-- A device's answers: what tuning gained, where the vendor is faster and what was rejected, with links to its views.

local families = require("tuning_db.families")
local lists = require("generator.lists")
local markup = require("tuning_db.queries.report.markup")
local parts = require("tuning_db.queries.report.parts")
local plots = require("tuning_db.queries.report.plots")
local text = require("tuning_db.queries.report.text")

local MOST_TYPE_COLUMNS, MOST_LOSSES = 8, 20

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

---@param mean? string
---@param count integer
---@return string
local function with_count(mean, count)
    return mean and ("%s on %s"):format(mean, text.number(count)) or "–"
end

---@param routines View[][]
---@param views View[]
---@return Markup
local function gains(routines, views)
    local types = lists.unique(lists.pluck(views, "type"))
    lists.sort_by(types, function(name)
        return ("sdczhb"):find(name, 1, true) or math.huge
    end)
    local has_columns, has_vendor = #types <= MOST_TYPE_COLUMNS, parts.totals(views).vendor_ratios > 0
    local rows = lists.map(routines, function(routine)
        local links, totals = {}, parts.totals(routine)
        for _, view in ipairs(routine) do
            local mean = parts.gain(view.totals)
            local label = (has_columns and "" or view.type .. " ")
                .. (mean and with_count(mean, view.totals.gains) or "no gain known")
            links[view.type] = markup.link({ anchor = view.anchor, label = label })
        end
        local cells = lists.map(has_columns and types or {}, function(name)
            return links[name] or "–"
        end)
        local row = {
            markup.link({ anchor = routine[1].anchor, label = routine[1].routine }),
            with_count(parts.gain(totals), totals.gains),
        }
        row[3] = has_vendor and with_count(parts.vendor_gain(totals), totals.vendor_ratios) or nil
        return lists.extend(row, has_columns and cells or { lists.values(links) })
    end)
    local note = "Each gain is a geometric mean, followed by the number of shapes in it. "
        .. "A type's gain is over the baseline; click it for the plots."
    local headings = { "routine", "over the baseline", has_vendor and "over the vendor" or nil }
    return parts.table(
        { class = "gains", heading = "What tuning gained", note = note },
        lists.extend(headings, has_columns and types or { "types" }),
        rows
    )
end

---@param view View
---@param part string of the view
---@return Markup
local function link_into(view, part)
    return markup.link({
        anchor = view.anchor .. "/" .. part,
        label = (view.routine .. " " .. view.type):gsub(" $", ""),
    })
end

---@param views View[]
---@return Markup
local function losses(views)
    local all, timed = {}, parts.totals(views).vendor_ratios
    for _, view in ipairs(views) do
        for _, problem in ipairs(view.losses) do
            table.insert(all, { view = view, problem = problem })
        end
    end
    lists.sort_by(all, function(loss)
        return loss.problem.vendor_ratio or math.huge
    end)
    local rows = lists.map(table.move(all, 1, MOST_LOSSES, 1, {}), function(loss)
        local ratio = loss.problem.vendor_ratio
        return {
            link_into(loss.view, "best"),
            loss.problem.label,
            ratio and ("%.2f×"):format(ratio) or "not timed",
            loss.problem.forwarded,
        }
    end)
    local note = timed == 0 and "The vendor's library was not timed; `hone tune --vendor` does that."
        or ("The vendor's library was timed on %s, and `hone run` uses it for %s%s."):format(
            text.count(timed, "shape"),
            all[1] and text.number(#all) or "none",
            #rows < #all and ("; these are the %d worst"):format(#rows) or ""
        )
    local fields = { class = "losses", heading = "Where the vendor is faster", note = note }
    return parts.table(fields, { "routine", "shape", "hone's speed", "why it is forwarded" }, rows)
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
        figures = { plots.bars({ x_title = "shapes", rows = rows }) },
        notes = { missing[1] and ("Not tuned here: %s."):format(table.concat(missing, ", ")) },
    })
end

--- A row for each reason, with a link to each view that has it.
---@param views View[]
---@return Markup
local function rejections(views)
    local counts, links = {}, {}
    for _, view in ipairs(views) do
        for reason, count in pairs(view.reasons) do
            counts[reason] = (counts[reason] or 0) + count
            links[reason] = lists.extend(
                links[reason] or {},
                { markup.counted({ link = link_into(view, "rejected"), count = text.number(count) }) }
            )
        end
    end
    local reasons = lists.sort_by(lists.keys(counts), function(reason)
        return -counts[reason]
    end)
    local rows = lists.map(reasons, function(reason)
        return { reason, text.number(counts[reason]), links[reason] }
    end)
    local fields =
        { class = "reasons", heading = "What was rejected", note = not rows[1] and "No variant was rejected." or nil }
    return parts.table(fields, { "reason", "variants", "where" }, rows)
end

---@param device ReportedDevice whose views have their totals
---@param is_filtered boolean a routine that is absent may then have been tuned
---@return Markup
return function(device, is_filtered)
    local routines = parts.grouped(device.views, "routine")
    local expected = (is_filtered or device.backend == "imported") and {} or lists.pluck(families, "routine")
    local has_vendor = device.backend == "hip"
        or device.backend == "cuda"
        or parts.totals(device.views).vendor_ratios > 0
    return markup.device({
        name = device.name,
        badge = parts.badge(device),
        facts = facts_of(device),
        tiles = parts.tiles(device.views),
        gains = gains(routines, device.views),
        groups = lists.extend(
            has_vendor and { losses(device.views) } or {},
            { rejections(device.views), coverage(routines, expected) }
        ),
    })
end
