-- Every point of a comparison as SVG: a row for each group, and a panel for each figure.

local here = debug.getinfo(1, "S").source:match("^@(.*/)")
local figures = dofile(here .. "figures.lua")
local files = require("tuning_db.support.files")
local lists = require("generator.lists")
local scale_of = require("tuning_db.queries.report.scale")

local LABELS, PANEL, GAP, TOP, ROW = 215, 235, 22, 48, 22

local PANELS = {
    { key = "ratio", heading = "Ratio to the peer", unit = 1, suffix = "x", loses_below_one = true },
    { key = "share", heading = "Share of the limit", unit = 100, suffix = "%" },
    { key = "gain", heading = "Gain over the baseline", unit = 1, suffix = "x", loses_below_one = true },
}

local fragments = {}
for name, fragment in (files.read(here .. "plot.svg.in") .. "\n"):gmatch("<!%-%- name: (%w+) %-%->\n(.-)\n\n") do
    fragments[name] = fragment
end

-- Its only text is that of this file and of grids.lua, so nothing is escaped.
local function fill(name, fields)
    return (
        fragments[name]:gsub("{{(%w+)}}", function(field)
            local value = fields[field]
            return math.type(value) == "float" and ("%.1f"):format(value) or tostring(value)
        end)
    )
end

local function draw_panel(draw, panel, left, summaries)
    local values = lists.map(lists.pluck(figures.all_points(summaries), panel.key), function(value)
        return value * panel.unit
    end)
    local scale = scale_of(lists.extend(values, { panel.unit }), 2)
    local function x_of(value)
        return left + PANEL * scale.share(value * panel.unit)
    end
    draw("heading", { x = left + PANEL / 2, text = panel.heading })
    for _, tick in ipairs(scale.ticks) do
        draw("tick", {
            x = x_of(tick.value / panel.unit),
            top = TOP,
            bottom = TOP + ROW * #summaries,
            stroke = tick.value == panel.unit and "#555" or "#d5d5d5",
            label = tick.label .. panel.suffix,
        })
    end
    for row, summary in ipairs(summaries) do
        local top = TOP + ROW * (row - 1)
        for i, value in ipairs(lists.pluck(summary.points, panel.key)) do
            local colour = panel.loses_below_one and value < 1 and "#d1242f" or "#0969da"
            draw("point", { x = x_of(value), y = top + ROW / 2 + 2 * (i % 5 - 2), colour = colour })
        end
        if summary[panel.key] then
            draw("mean", { x = x_of(summary[panel.key].mean), top = top + 2, height = ROW - 4 })
        end
    end
end

return function(summaries)
    local parts, bottom = {}, TOP + ROW * #summaries
    local function draw(name, fields)
        parts[#parts + 1] = fill(name, fields)
    end
    for row, summary in ipairs(summaries) do
        local top, shade = TOP + ROW * (row - 1), row % 2 == 1 and "#f4f5f7" or "#fff"
        draw("row", { top = top, middle = top + ROW // 2, height = ROW, shade = shade, name = summary.name })
    end
    for position, panel in ipairs(PANELS) do
        draw_panel(draw, panel, LABELS + (position - 1) * (PANEL + GAP), summaries)
    end
    draw("legend", { y = bottom + 20 })
    local width = LABELS + #PANELS * (PANEL + GAP)
    return fill("picture", { width = width, height = bottom + 30, parts = table.concat(parts, "\n") }) .. "\n"
end
