-- Sums up what the twins have shown: each finding once, what depends on the wave size, and what is left open.

local lists = require("generator.lists")
local notes = require("tuning_db.gate.notes")
local runs = require("tuning_db.check.runs")

---@class CheckFinding: LoggedFinding
---@field targets string[] on which it was seen
---@field fault? string the kind that a `wave_size` finding would have had otherwise
---@field arguments? string the values of the ranges with which it was first seen

---@class Verdict
---@field findings CheckFinding[]
---@field obstacles Obstacle[]
---@field notes string[]
---@field launches integer
---@field private is_strict boolean
---@field private known table<string, CheckFinding|boolean>
---@field private misses table<string, {line: SourceLine, runs: integer}> how often a line was not reached
---@field private runs integer
local Verdict = {}
Verdict.__index = Verdict

-- These come from a vendor's rules or limits, or from the host's, whatever the wave size.
local NEVER_BY_WAVE = { misaligned = true, over_limit = true, same_value = true, timeout = true }
local IS_NO_FAULT = { waiting = true, unfinished = true, skipped = true }

---@param is_strict? boolean two writes of the same value are a race
---@return Verdict
function Verdict.new(is_strict)
    local verdict = { findings = {}, obstacles = {}, notes = {}, known = {}, misses = {}, launches = 0, runs = 0 }
    return setmetatable(lists.merge(verdict, { is_strict = is_strict }), Verdict)
end

---@param line SourceLine
---@return string
function Verdict.place(line)
    return ("%s:%d"):format(line.file, line.line)
end

---@param finding {lines: SourceLine[]}
---@return string[]
local function places_of(finding)
    local places = lists.unique(lists.map(finding.lines, Verdict.place))
    table.sort(places)
    return places
end

---@param one LoggedFinding
---@param other LoggedFinding
---@return boolean
local function share_a_line(one, other)
    local places = places_of(other)
    return #lists.unique(lists.extend(places_of(one), places)) < #places_of(one) + #places
end

---@private
---@param key string
---@return boolean
function Verdict:is_new(key)
    local is_new = not self.known[key]
    self.known[key] = self.known[key] or true
    return is_new
end

---@param text string
---@param key? string for texts that say the same
function Verdict:note(text, key)
    self.notes[#self.notes + 1] = self:is_new("note " .. (key or text)) and text or nil
end

---@param obstacle Obstacle
function Verdict:add_obstacle(obstacle)
    local key = "obstacle " .. (places_of(obstacle)[1] or obstacle.message:gsub("%d", ""))
    self.obstacles[#self.obstacles + 1] = self:is_new(key) and obstacle or nil
end

---@param finding LoggedFinding|CheckFinding
---@param target? Target
---@param swept? string
function Verdict:add_finding(finding, target, swept)
    local key = table.concat(lists.extend({ finding.fault or finding.kind, finding.memory }, places_of(finding)), "\n")
    if finding.kind == "same_value" and not self.is_strict then
        self:note(finding.message .. "; --strict counts that as a race", key)
        return
    elseif not self.known[key] then
        self.known[key] = lists.merge(finding, { targets = {}, arguments = swept })
        table.insert(self.findings, self.known[key])
    end
    local known = self.known[key]
    known.targets = lists.unique(lists.extend(known.targets, { target and target.name }))
end

--- A read that comes too early, or a write that now and then has the same value, only repeats the race.
---@param findings LoggedFinding[]
---@return LoggedFinding[]
local function faults_among(findings)
    return lists.filter(findings, function(finding)
        local may_repeat = finding.kind == "uninitialised" or finding.kind == "same_value"
        return not IS_NO_FAULT[finding.kind]
            and not lists.filter(may_repeat and findings or {}, function(other)
                return other.kind == "race" and other.memory == finding.memory and share_a_line(finding, other)
            end)[1]
    end)
end

---@alias TargetReport TwinReport|{target: Target}

--- Only if every order ran to its end with the other wave size, and nothing like it was seen there.
---@param finding LoggedFinding
---@param own TargetReport
---@param reports TargetReport[]
---@return boolean
local function depends_on_wave(finding, own, reports)
    local others = lists.filter(reports, function(report)
        return report.target.wave ~= own.target.wave
    end)
    local doubters = lists.filter(others, function(report)
        return report.orders < #runs.ORDERS
            or lists.filter(report.findings, function(other)
                return other.kind == finding.kind and (share_a_line(finding, other) or not finding.lines[1])
            end)[1]
    end)
    return not NEVER_BY_WAVE[finding.kind] and others[1] ~= nil and not doubters[1]
end

---@private
---@param report TargetReport
function Verdict:add_gaps(report)
    local waiting = lists.find(report.findings, "kind", "waiting")
    local unfinished = lists.find(report.findings, "kind", "unfinished")
        or lists.find(report.findings, "kind", "skipped")
    if waiting and report.orders > 0 then
        self:note(("some thread orders could not be checked, because %s"):format(waiting.message), "waiting")
    elseif waiting then
        local what = "threads that run side by side: " .. waiting.message
        self:add_obstacle({ message = notes.CANNOT_MODEL:format(what), lines = waiting.lines })
    end
    if unfinished then
        local advice = unfinished.kind == "unfinished" and "; give a smaller launch or a longer --timeout" or ""
        self:add_obstacle({ message = unfinished.message .. advice, lines = {} })
    end
    if report.doubt then
        local file, line = report.doubt:match(" on (.-):(%d+) and on ")
        local lines = { file and { file = file, line = math.tointeger(line) } }
        self:add_obstacle({ message = notes.CANNOT_MODEL:format(report.doubt), lines = lines })
    end
    if report.has_overflowed then
        self:note("there are more findings than are shown")
    end
    for _, lines in ipairs(report.unreached) do
        self.runs = self.runs + 1
        for _, line in ipairs(lines) do
            local miss = self.misses[Verdict.place(line)] or { line = line, runs = 0 }
            self.misses[Verdict.place(line)], miss.runs = miss, miss.runs + 1
        end
    end
end

--- Of a launch with no fault, which would explain any difference.
---@private
---@param first TargetReport
---@param report TargetReport
---@param swept? string
function Verdict:compare(first, report, swept)
    for _, label in ipairs(lists.keys(report.unsteady)) do
        self:note(
            ("%s depends on the order in which threads run, so it was not compared between wave sizes"):format(label)
        )
    end
    for _, label in ipairs(first.target.wave ~= report.target.wave and lists.keys(report.differences) or {}) do
        local difference = report.differences[label]
        local message = ("element %d of %s is %s in waves of %d (%s), but %s in waves of %d (%s)"):format(
            difference.element,
            label,
            difference.expected,
            first.target.wave,
            first.target.name,
            difference.actual,
            report.target.wave,
            report.target.name
        )
        local writer = places_of(difference)[1]
        message = message .. (writer and ", where it is written on " .. writer or ", where nothing writes it")
        if not (first.unsteady[label] or report.unsteady[label]) then
            local finding = { kind = "wave_size", message = message, memory = label, lines = difference.lines }
            self:add_finding(finding, report.target, swept)
        end
    end
end

--- Takes in one launch.
---@param reports TargetReport[]
---@param swept? string the values of its ranges
function Verdict:add(reports, swept)
    local is_faultless = true
    self.launches = self.launches + 1
    for _, report in ipairs(reports) do
        self:add_gaps(report)
        for _, finding in ipairs(faults_among(report.findings)) do
            is_faultless = is_faultless and finding.kind == "same_value"
            if depends_on_wave(finding, report, reports) then
                local message = ("only in waves of %d (%s), %s"):format(
                    report.target.wave,
                    report.target.name,
                    finding.message
                )
                finding = lists.merge(finding, { kind = "wave_size", fault = finding.kind, message = message })
            end
            self:add_finding(finding, report.target, swept)
        end
    end
    for _, report in ipairs(is_faultless and reports or {}) do
        self:compare(reports[1], report, swept)
    end
end

--- The lines with code that no run has reached, in order.
---@return SourceLine[]
function Verdict:unreached()
    ---@type SourceLine[]
    local lines = lists.map(lists.values(self.misses), function(miss)
        return miss.runs == self.runs and miss.line or nil
    end)
    table.sort(lines, function(a, b)
        return a.file < b.file or a.file == b.file and a.line < b.line
    end)
    return lines
end

---@return "findings"|"unmodelled"|"clean"
function Verdict:outcome()
    return self.findings[1] and "findings" or self.obstacles[1] and "unmodelled" or "clean"
end

return Verdict
