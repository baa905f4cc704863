-- Speed by size, against the baseline, the vendor's library and the limit.

local lists = require("generator.lists")
local plots = require("tuning_db.queries.report.plots")
local scale = require("tuning_db.queries.report.scale")
local survey = require("tuning_db.queries.report.survey")
local text = require("tuning_db.queries.report.text")

local MOST_PANELS = 12

-- From this many operations a byte, a routine's speed is given in operations.
local LEAST_INTENSITY = 4

local LEGEND = {
    { "winner", "winner" },
    { "fastest", "fastest so far, no winner" },
    { "baseline", "baseline" },
    { "vendor", "vendor's library" },
    { "limit", "memory limit" },
    { "arithmetic", "arithmetic limit" },
}

--- Splits problems into panels in which each size occurs once. The batch, or a matrix's other side, usually falls
--- as the size grows, so panels do not fix it: one has each size's largest, the next its second largest, and so on.
---@param problems ReportedProblem[] smallest first
---@return ReportedProblem[][] panels the fullest first
local function panels_of(problems)
    local panels, by_key, taken = {}, {}, {}
    for position = #problems, 1, -1 do
        local problem = problems[position]
        local fixed = lists.merge(problem.sizes, { m = 0, batch = problem.sizes.batch == 1, [problem.size_name] = 0 })
        local kind = survey.label(fixed)
        local place = kind .. " " .. problem.size
        taken[place] = (taken[place] or 0) + 1
        local key = kind .. " " .. taken[place]
        if not by_key[key] then
            by_key[key] = { key = key }
            panels[#panels + 1] = by_key[key]
        end
        table.insert(by_key[key], 1, problem)
    end
    table.sort(panels, function(a, b)
        return #a > #b or #a == #b and a.key < b.key
    end)
    return panels
end

--- "batch=528 to 10000, upper=0".
---@param panel ReportedProblem[]
---@return string
local function title_of(panel)
    local sizes = lists.merge(panel[1].sizes)
    sizes[panel[1].size_name] = nil
    for name in pairs(sizes) do
        local values = lists.unique(lists.map(panel, function(problem)
            return tonumber(problem.sizes[name])
        end))
        table.sort(values)
        sizes[name] = values[2] and ("%s to %s"):format(values[1], values[#values]) or sizes[name]
    end
    return survey.label(sizes)
end

---@param panel ReportedProblem[]
---@param work "bytes"|"flops"
---@param unit string
---@return Series[]
local function series_of(panel, work, unit)
    local limit, baseline, vendor, best = {}, {}, {}, {}
    for _, problem in ipairs(panel) do
        ---@param marks Mark[]
        ---@param class string
        ---@param time_us? number
        ---@param name? string
        local function add(marks, class, time_us, name)
            local speed = time_us and problem[work] / time_us / 1000 or 0
            local tip = ("%s\n%s: %s %s"):format(problem.label, name, text.number(speed), unit)
            if speed > 0 and speed < math.huge then
                marks[#marks + 1] = { class = class, x = problem.size, y = speed, tip = tip }
            end
        end
        add(limit, problem.limited_by == "memory" and "limit" or "arithmetic", problem.least_us, "limit")
        add(baseline, "baseline", problem.baseline_us, "baseline")
        add(vendor, "vendor", problem.vendor_us, "vendor")
        add(best, problem.has_winner and "winner" or "fastest", problem.time_us, problem.name)
    end
    return {
        { class = "limit", is_joined = true, marks = limit },
        { class = "baseline", is_joined = true, marks = baseline },
        { class = "vendor", is_joined = true, marks = vendor },
        { class = "winner", is_joined = true, marks = best },
    }
end

---@param problems ReportedProblem[] smallest first
---@param all integer how many there were before thinning
---@param device ReportedDevice
---@return Markup
return function(problems, all, device)
    local timed = lists.filter(problems, function(problem)
        return problem.size and problem.bytes > 0 and (problem.time_us or 0) > 0
    end)
    local is_arithmetic = lists.filter(timed, function(problem)
        return problem.flops >= LEAST_INTENSITY * problem.bytes
    end)[1]
    local work, unit = is_arithmetic and "flops" or "bytes", is_arithmetic and "GFLOP/s" or "GB/s"
    local panels, drawn = panels_of(timed), 0
    local figures = lists.map(table.move(panels, 1, MOST_PANELS, 1, {}), function(panel)
        local series, speeds = series_of(panel, work, unit), {}
        for _, one in ipairs(series) do
            lists.extend(speeds, lists.pluck(one.marks, "y"))
        end
        drawn = drawn + #panel
        return speeds[1]
            and plots.points({
                title = title_of(panel),
                x_title = panel[1].size_name,
                y_title = device.backend == "host" and unit .. " on the CPU" or unit,
                x = scale(lists.pluck(panel, "size"), 4),
                y = scale(speeds, 4),
                series = series,
            })
    end)
    local notes = {}
    if not figures[1] then
        notes[1] = "Nothing to plot: no shape has a size, a byte count and a time."
    elseif #problems < all or drawn < #timed then
        notes[1] = ("Showing %d of %s."):format(drawn, text.count(all, "shape"))
    end
    if is_arithmetic and not (device.limits or {}).float_flops_per_us then
        notes[#notes + 1] = "The arithmetic limit of this device was not measured; at large sizes it may be lower."
    end
    return plots.group({
        class = "speed",
        heading = "Speed by size",
        legend = LEGEND,
        figures = figures,
        notes = notes,
    })
end
