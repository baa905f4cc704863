-- Error against its bound, by size.

local lists = require("generator.lists")
local plots = require("tuning_db.queries.report.plots")
local scale = require("tuning_db.queries.report.scale")
local text = require("tuning_db.queries.report.text")

-- Errors beyond these shares of their bounds, zero and NaN among them, do not stretch the axis.
local LEAST_SHOWN, MOST_SHOWN = 1e-7, 1e7

local SERIES = {
    { "typical", "worst variant that passed, quick check", "worst_passed" },
    { "winner", "worst winner, full gate", "winner_error" },
    { "rejected", "worst rejected variant", "worst_rejected" },
}

--- The worst of each size or, if there are too many, of each run of neighbouring sizes: thinning hides no error.
---@param problems ReportedProblem[] smallest first
---@param field string
---@param run_of table<number, integer> by size
---@return ReportedProblem[]
local function worst_of_runs(problems, field, run_of)
    local worst = {}
    for _, problem in ipairs(problems) do
        local run = run_of[problem.size]
        if run and problem[field] and problem[field] >= (worst[run] and worst[run][field] or 0) then
            worst[run] = problem
        end
    end
    return lists.values(worst)
end

---@param problems ReportedProblem[] smallest first
---@param most_points integer
---@return Markup
return function(problems, most_points)
    local sizes, run_of, shares, size_name = lists.unique(lists.pluck(problems, "size")), {}, { 0.1, 1 }, nil
    for position, size in ipairs(sizes) do
        run_of[size] = (position - 1) * most_points // #sizes
    end
    local series = lists.map(SERIES, function(entry)
        local class, field = entry[1], entry[3]
        local marks = lists.map(worst_of_runs(problems, field, run_of), function(problem)
            local share = problem[field]
            local amount = share < math.huge and text.number(share) .. " of the bound" or "no finite share of the bound"
            shares[#shares + 1] = share > 0 and math.max(LEAST_SHOWN, math.min(MOST_SHOWN, share)) or nil
            size_name = problem.size_name
            return { class = class, x = problem.size, y = share, tip = problem.label .. "\n" .. amount }
        end)
        return { class = class, marks = marks }
    end)
    local figure = size_name
        and plots.points({
            x_title = size_name,
            y_title = "error / bound",
            x = scale(sizes, 4),
            y = scale(shares, 4),
            series = series,
            rule = { y = 1, label = "bound" },
        })
    local notes = { not figure and "No error is recorded: the results are exact, or were not checked." or nil }
    if figure and #sizes > most_points then
        notes[1] = ("Showing %d of %s; each mark is the worst of its neighbours."):format(
            most_points,
            text.count(#sizes, "size")
        )
    end
    return plots.group({
        class = "accuracy",
        heading = "Error against bound",
        legend = SERIES,
        figures = { figure },
        notes = notes,
    })
end
