-- The effect of each parameter. Every time is divided by the best on its problem, so that sizes can be pooled.

local lists = require("generator.lists")
local parts = require("tuning_db.queries.report.parts")
local plots = require("tuning_db.queries.report.plots")
local scale = require("tuning_db.queries.report.scale")
local text = require("tuning_db.queries.report.text")

local MOST_VALUES, MOST_CACHED = 16, 50000

--- What is known of one value of one parameter. Sums are of the logarithms of slowdowns.
---@class Level
---@field value any
---@field results integer
---@field problems integer
---@field sum_of_means number over the problems
---@field sum_of_best number
---@field count_here integer on the problem in hand
---@field sum_here number
---@field best_here number
---@field is_best? boolean

---@class Tally
---@field parameters table<string, table<any, Level>>
---@field unreadable integer results whose parameters are no JSON object
---@field private cache table<string, Level[]>
---@field private cached integer
---@field private problem? integer
---@field private best number
---@field private met Level[] on the problem in hand
local Tally = {}
Tally.__index = Tally

local effects = {}

---@return Tally
function effects.new_tally()
    return setmetatable({ parameters = {}, unreadable = 0, cache = {}, cached = 0, best = math.huge, met = {} }, Tally)
end

---@private
---@param json string
---@return Level[]?
function Tally:levels_of(json)
    local members, found = text.members(json), {}
    for name, value in pairs(members or {}) do
        local levels, key = self.parameters[name] or {}, type(value) == "table" and text.value(value) or value
        levels[key] = levels[key]
            or { value = key, results = 0, problems = 0, sum_of_means = 0, sum_of_best = 0, count_here = 0 }
        self.parameters[name], found[#found + 1] = levels, levels[key]
    end
    if members and self.cached < MOST_CACHED then
        self.cache[json], self.cached = found, self.cached + 1
    end
    return members and found
end

--- Only now is the problem's best time known.
function Tally:close_problem()
    for _, level in ipairs(self.met) do
        level.sum_of_means = level.sum_of_means + level.sum_here / level.count_here - self.best
        level.sum_of_best = level.sum_of_best + level.best_here - self.best
        level.results, level.problems, level.count_here = level.results + level.count_here, level.problems + 1, 0
    end
    self.best, self.met = math.huge, {}
end

--- The times of one problem must come together.
---@param problem integer
---@param time_us number
---@param parameters string JSON
function Tally:add(problem, time_us, parameters)
    if problem ~= self.problem then
        self:close_problem()
        self.problem = problem
    end
    local time, levels = math.log(time_us), self.cache[parameters] or self:levels_of(parameters)
    self.best, self.unreadable = math.min(self.best, time), self.unreadable + (levels and 0 or 1)
    for _, level in ipairs(levels or {}) do
        if level.count_here == 0 then
            self.met[#self.met + 1], level.best_here, level.sum_here = level, time, 0
        elseif time < level.best_here then
            level.best_here = time
        end
        level.count_here, level.sum_here = level.count_here + 1, level.sum_here + time
    end
end

--- Numbers in their order, then the rest as text.
---@param a Level
---@param b Level
---@return boolean
local function comes_first(a, b)
    local a_is_number, b_is_number = type(a.value) == "number", type(b.value) == "number"
    if a_is_number ~= b_is_number then
        return a_is_number
    end
    return a_is_number and a.value < b.value or not a_is_number and tostring(a.value) < tostring(b.value)
end

---@param name string
---@param level Level
---@return Row
local function row_of(name, level)
    local typical, best = math.exp(level.sum_of_means / level.problems), math.exp(level.sum_of_best / level.problems)
    local setting = ("%s=%s"):format(text.short(name, 120), text.short(tostring(level.value), 120))
    local evidence = text.count(level.results, "result") .. " on " .. text.count(level.problems, "shape")
    local slowdowns = ("%s× at best, %s× on average"):format(text.number(best), text.number(typical))
    local tip = table.concat({ setting, slowdowns, evidence }, "\n")
    return {
        label = tostring(level.value),
        class = level.is_best and "chosen" or nil,
        marks = { { class = "typical", x = typical, tip = tip }, { class = "best", x = best, tip = tip } },
    }
end

--- Its effect is how far apart its values are at their best.
---@param name string
---@param by_value table<any, Level>
---@return {name: string, levels: Level[], count: integer, effect: number}
local function summarise(name, by_value)
    local levels = {}
    for _, level in pairs(by_value) do
        levels[#levels + 1] = level
    end
    table.sort(levels, comes_first)
    lists.sort_by(levels, function(level)
        return level.sum_of_best / level.problems
    end)
    local kept = parts.thinned(levels, MOST_VALUES)
    table.sort(kept, comes_first)
    local first, last = levels[1], levels[#levels]
    first.is_best = true
    local effect = last.sum_of_best / last.problems - first.sum_of_best / first.problems
    return { name = name, levels = kept, count = #levels, effect = effect }
end

---@param tally Tally
---@param most_plots integer
---@return Markup
function effects.draw(tally, most_plots)
    tally:close_problem()
    local varied = {}
    for _, name in ipairs(lists.keys(tally.parameters)) do
        local parameter = summarise(name, tally.parameters[name])
        if parameter.count > 1 then
            varied[#varied + 1] = parameter
        end
    end
    lists.sort_by(varied, function(parameter)
        return -parameter.effect
    end)
    local shown, slowdowns = {}, { 1, 1.2 }
    for position = 1, math.min(#varied, most_plots) do
        local parameter = varied[position]
        local rows = lists.map(parameter.levels, function(level)
            local row = row_of(parameter.name, level)
            lists.extend(slowdowns, lists.pluck(row.marks, "x"))
            return row
        end)
        local thinned = (" (showing %d of %s)"):format(#rows, text.count(parameter.count, "value"))
        local title = text.short(parameter.name, 120) .. (#rows < parameter.count and thinned or "")
        shown[position] = { title = title, x_title = "time / best time on the shape", rows = rows }
    end
    local x = scale(slowdowns, 1)
    local notes = {
        shown[1] and "Geometric means, without the baseline. The largest effect is first; best values are bold."
            or "No parameter was timed with more than one value.",
    }
    notes[#notes + 1] = #shown < #varied and ("Showing %d of %d parameters."):format(#shown, #varied) or nil
    notes[#notes + 1] = tally.unreadable > 0
            and ("Left out: %s whose parameters cannot be read."):format(text.count(tally.unreadable, "result"))
        or nil
    return plots.group({
        class = "effects",
        heading = "Effect of each parameter",
        legend = { { "best", "fastest variant with the value" }, { "typical", "all variants with the value" } },
        figures = lists.map(shown, function(plot)
            return plots.spans(lists.merge(plot, { x = x }))
        end),
        notes = notes,
    })
end

return effects
