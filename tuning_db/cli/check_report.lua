-- What `hone check` prints, for people or as JSON.

local Verdict = require("tuning_db.check.verdict")
local arguments = require("tuning_db.check.arguments")
local lists = require("generator.lists")
local native = require("native")
local notes = require("tuning_db.gate.notes")
local runs = require("tuning_db.check.runs")
local signature = require("tuning_db.check.signature")
local text = require("tuning_db.support.text")
local types = require("tuning_db.check.types")

---@class Checked
---@field path string
---@field kernel? string
---@field settings CheckSettings
---@field twins Twin[] those that have run

local report = {}

---@param value any
---@return any
local function with_valid_text(value)
    if type(value) ~= "table" then
        return type(value) == "string" and text.valid(value) or value
    end
    local copy = {}
    for key, inner in pairs(value) do
        copy[key] = with_valid_text(inner)
    end
    return copy
end

--- Every empty table here is a list. Text has no line breaks of its own, so only a value can end a line like this.
---@param document table
local function print_json(document)
    print((native.present(with_valid_text(document), 2):gsub("{}(,?\n)", "[]%1")))
end

---@param format string
---@param ... any
local function say(format, ...)
    print(text.printable(format:format(...)))
end

---@param count integer
---@param one string
---@param many? string
---@return string
local function counted(count, one, many)
    return ("%d %s"):format(count, count == 1 and one or many or one .. "s")
end

---@param axes integer[]
---@param what string
---@return string
local function extent(axes, what)
    local shown = table.concat(axes, " x "):gsub(" x 1$", ""):gsub(" x 1$", "")
    return ("%s %s%s"):format(shown, what, shown == "1" and "" or "s")
end

---@param checked Checked
---@param verdict Verdict
local function print_scope(checked, verdict)
    local waves = lists.map(checked.twins, function(twin)
        return ("%d (%s)"):format(twin.target.wave, twin.target.name)
    end)
    local has_both = #lists.unique(lists.pluck(lists.pluck(checked.twins, "target"), "wave")) > 1
    say(
        "Checked: %s of %s on %s, in waves of %s%s, in %d orders.",
        extent(checked.settings.grid, "block"),
        extent(checked.settings.block, "thread"),
        counted(verdict.launches, "input"),
        table.concat(waves, " and "),
        checked.settings.is_in_lockstep and " that run in lockstep" or "",
        #runs.ORDERS
    )
    say(
        "Not checked: other inputs and launch shapes, %sor whether the results are right.",
        has_both and "" or "the other wave size, "
    )
    local unreached = notes.unreached(lists.map(verdict:unreached(), function(line)
        return { file = line.file, number = line.line }
    end))
    if unreached then
        say("Not reached: %s", (unreached:gsub("^no case reached ", "")))
    end
end

---@param checked Checked
---@param verdict Verdict
local function print_verdict(checked, verdict)
    ---@param item {lines: SourceLine[]}
    ---@return string
    local function place_of(item)
        return item.lines[1] and Verdict.place(item.lines[1]) or checked.path
    end
    for _, finding in ipairs(verdict.findings) do
        local with = finding.arguments and ("with %s, "):format(finding.arguments) or ""
        say("%s: %s: %s%s", place_of(finding), finding.kind, with, finding.message)
    end
    for _, obstacle in ipairs(verdict.obstacles) do
        say("%s: unmodelled: %s", place_of(obstacle), obstacle.message)
    end
    for _, note in ipairs(verdict.notes) do
        say("note: %s", note)
    end
    local summaries = { findings = counted(#verdict.findings, "finding"), unmodelled = "no verdict", clean = "clean" }
    say("%s: %s", checked.kernel or checked.path, summaries[verdict:outcome()])
    if verdict:outcome() == "clean" then
        print_scope(checked, verdict)
    end
end

---@param checked Checked
---@param verdict Verdict
---@param as_json? boolean
function report.verdict(checked, verdict, as_json)
    for _, finding in ipairs(verdict.findings) do
        local first, second = finding.lines[1], finding.lines[2]
        finding.lines[2] = second and Verdict.place(first) ~= Verdict.place(second) and second or nil
        finding.memory = nil
    end
    lists.sort_by(verdict.findings, function(finding)
        return finding.lines[1] and finding.lines[1].line or math.huge
    end)
    if not as_json then
        print_verdict(checked, verdict)
        return
    end
    print_json({
        verdict = verdict:outcome(),
        file = checked.path,
        kernel = checked.kernel,
        findings = verdict.findings,
        unmodelled = verdict.obstacles,
        notes = verdict.notes,
        checked = {
            grid = checked.settings.grid,
            block = checked.settings.block,
            launches = verdict.launches,
            seed = checked.settings.seed,
            targets = lists.map(checked.twins, function(twin)
                return { name = twin.target.name, wave = twin.target.wave }
            end),
            unreached = verdict:unreached(),
        },
    })
end

---@param leaf Leaf
---@return table
local function described(leaf)
    local target = leaf.type.kind == "pointer" and types.of(leaf.type.target)
    local element = target and { kind = target.kind, bytes = target.bytes } or nil
    return { name = leaf.path, type = leaf.type.name, kind = leaf.type.kind, points_to = element }
end

---@param read Signature
---@param as_json? boolean
function report.signature(read, as_json)
    if as_json then
        print_json({ kernel = read.kernel, arguments = lists.map(signature.leaves(read), described) })
        return
    end
    say("%s", signature.text(read))
    say("Its arguments could be: %s", arguments.example(read))
end

---@param message string
function report.error(message)
    print_json({ verdict = "error", message = message })
end

return report
