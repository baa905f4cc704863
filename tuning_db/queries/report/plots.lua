-- The three kinds of plot, as SVG. A `class` names a series; page.css gives it its look.

local lists = require("generator.lists")
local markup = require("tuning_db.queries.report.markup")
local text = require("tuning_db.queries.report.text")

local WIDTH, TOP, RIGHT, BELOW = 360, 8, 346, 38
local ROW_HEIGHT, LABEL_CHARACTERS, CHARACTER_WIDTH = 18, 20, 6.8

---@class Mark
---@field class string
---@field x number
---@field y? number
---@field tip string shown under the pointer

---@class Series
---@field class string
---@field is_joined? boolean
---@field marks Mark[]

---@class Row
---@field label string
---@field marks Mark[]
---@field class? string
---@field total? string written after a bar

---@class Frame
---@field left number
---@field bottom number

local plots = {}

---@param frame Frame
---@param scale Scale
---@param value number
---@return number
local function across(frame, scale, value)
    return frame.left + (RIGHT - frame.left) * scale.share(value)
end

---@param plot {title: string, x_title: string, x?: Scale}
---@param frame Frame
---@param content table
---@return Markup
local function figure(plot, frame, content)
    local ticks = lists.map(plot.x and plot.x.ticks or {}, function(tick)
        local x = across(frame, plot.x, tick.value)
        return markup.x_tick({ x = x, top = TOP, bottom = frame.bottom, label = tick.label })
    end)
    return markup.figure(lists.merge(plot, frame, {
        width = WIDTH,
        height = frame.bottom + BELOW,
        top = TOP,
        right = RIGHT,
        middle = (frame.left + RIGHT) / 2,
        content = { ticks, content },
    }))
end

--- Series against two logarithmic axes, with a labelled line across at `rule`.
---@param plot {title: string, x_title: string, y_title: string, x: Scale, y: Scale, series: Series[], rule?: table}
---@return Markup
function plots.points(plot)
    local frame = { left = 56, bottom = 186 }
    ---@param value number
    ---@return number
    local function up(value)
        return frame.bottom - (frame.bottom - TOP) * plot.y.share(value)
    end
    local content = lists.map(plot.y.ticks, function(tick)
        return markup.y_tick({ y = up(tick.value), left = frame.left, right = RIGHT, label = tick.label })
    end)
    content[#content + 1] = markup.y_title({ middle = -(TOP + frame.bottom) / 2, label = plot.y_title })
    content[#content + 1] = plot.rule
        and markup.rule({ y = up(plot.rule.y), left = frame.left, right = RIGHT, label = plot.rule.label })
    for _, series in ipairs(plot.series) do
        local corners, dots = {}, {}
        for position, mark in ipairs(series.marks) do
            local dot = { class = mark.class, x = across(frame, plot.x, mark.x), y = up(mark.y), tip = mark.tip }
            corners[position], dots[position] = { dot.x, ",", dot.y, " " }, markup.dot(dot)
        end
        if series.is_joined and corners[2] then
            content[#content + 1] = markup.line({ class = series.class, points = corners })
        end
        content[#content + 1] = dots
    end
    return figure(plot, frame, content)
end

--- Labels each row, and lets `draw` fill it.
---@param plot {title: string, x_title: string, x?: Scale, rows: Row[]}
---@param draw fun(frame: Frame, row: Row, y: number): table
---@return Markup
local function labelled_rows(plot, draw)
    local labels, longest, content = {}, 5, {}
    for position, row in ipairs(plot.rows) do
        labels[position] = text.short(row.label, LABEL_CHARACTERS)
        longest = math.max(longest, utf8.len(labels[position]) or 0)
    end
    local frame = { left = 12 + CHARACTER_WIDTH * longest, bottom = TOP + ROW_HEIGHT * #plot.rows }
    for position, row in ipairs(plot.rows) do
        local y = TOP + ROW_HEIGHT * (position - 0.5)
        local marks = draw(frame, row, y)
        content[position] =
            markup.plot_row({ x = frame.left, y = y, class = row.class, label = labels[position], marks = marks })
    end
    return figure(plot, frame, content)
end

--- Rows of two joined marks on a logarithmic axis.
---@param plot {title: string, x_title: string, x: Scale, rows: Row[]}
---@return Markup
function plots.spans(plot)
    return labelled_rows(plot, function(frame, row, y)
        local corners, dots = {}, {}
        for position, mark in ipairs(row.marks) do
            local x = across(frame, plot.x, mark.x)
            corners[position], dots[position] = { x, ",", y, " " }, markup.dot(lists.merge(mark, { x = x, y = y }))
        end
        return { markup.line({ class = "span", points = corners }), dots }
    end)
end

--- Rows of stacked bars, whose lengths are the marks' x.
---@param plot {title: string, x_title: string, rows: Row[]}
---@return Markup
function plots.bars(plot)
    local most, room_for_total = 1, 0
    for _, row in ipairs(plot.rows) do
        most = math.max(most, row.marks[1].x + (row.marks[2] and row.marks[2].x or 0))
        room_for_total = math.max(room_for_total, CHARACTER_WIDTH * (#row.total + 1))
    end
    return labelled_rows(plot, function(frame, row, y)
        local x, parts = frame.left, {}
        for position, mark in ipairs(row.marks) do
            local width = (RIGHT - room_for_total - frame.left) * mark.x / most
            parts[position], x = markup.bar(lists.merge(mark, { x = x, y = y - 6, width = width })), x + width
        end
        return { parts, markup.bar_total({ x = x, y = y, label = row.total }) }
    end)
end

--- Plots under a heading, with a legend of the marks that occur in them.
---@param group {class: string, heading: string, figures: Markup[], notes: string[], legend?: string[][]}
---@return Markup
function plots.group(group)
    local legend = lists.map(group.legend or {}, function(entry)
        local drawn = lists.filter(group.figures, function(drawing)
            return drawing.html:find(('class="%s" c?x='):format(entry[1]))
        end)
        return drawn[1] and markup.legend_entry({ class = entry[1], label = entry[2] })
    end)
    local notes = lists.map(group.notes, function(note)
        return markup.note({ text = note })
    end)
    return markup.group(lists.merge(group, { legend = legend, notes = notes }))
end

return plots
