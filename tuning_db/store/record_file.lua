-- A device's record as text: a JSON object on each line. docs/shipping.md describes the format.

local errors = require("tuning_db.support.errors")
local fields = require("tuning_db.support.fields")
local files = require("tuning_db.support.files")
local lists = require("tuning_db.support.lists")
local native = require("native")

local FORMAT = 1

local KINDS = {
    device = {
        name = "word",
        architecture = "word",
        backend = "backend",
        units = "count",
        wave = "count",
        shared_bytes = "count",
    },
    contest = {
        routine = "word",
        type = "word",
        shape = "shape",
        covers = "ranges",
        baseline_us = "time?",
        times = { name = "word", variant = "word", time_us = "time" },
    },
    verdict = { name = "word", variant = "word", status = "word", gate_version = "count?" },
}

local record_file = {}

--- A rejection outweighs any pass.
---@param record {verdicts: table<string, RecordedVerdict>}
---@param verdict RecordedVerdict
function record_file.add_verdict(record, verdict)
    local earlier = record.verdicts[verdict.variant]
    record.verdicts[verdict.variant] = earlier and earlier.status ~= "passed" and earlier or verdict
end

---@param text string
---@param is_first boolean
---@return table? line
---@return string? mistake
local function parse(text, is_first)
    local decoded, line = pcall(native.decode, text)
    if not decoded or type(line) ~= "table" then
        return nil, decoded and "expected a JSON object" or line
    elseif not KINDS[line.kind] or is_first ~= (line.kind == "device") then
        return nil, ('expected "kind" to be %s'):format(is_first and "device" or "contest or verdict")
    elseif is_first and line.format ~= FORMAT then
        return nil, ("it has format %s; this hone (%s) reads format %d"):format(line.format, native.version, FORMAT)
    end
    local mistake = fields.mistake(line, KINDS[line.kind])
    return not mistake and line or nil, mistake
end

---@param path string for messages
---@param text string
---@return Record
function record_file.read(path, text)
    local record = { contests = {}, verdicts = {} }
    for _, numbered in ipairs(files.lines(text)) do
        local parsed, mistake = parse(numbered.text, not record.device)
        local line = errors.check(parsed, ("%s:%d: %s"):format(path, numbered.number, mistake))
        local kind = line.kind
        line.kind, line.format = nil, nil
        if kind == "device" then
            record.device = line
        elseif kind == "contest" then
            table.insert(record.contests, line)
        else
            record_file.add_verdict(record, line)
        end
    end
    errors.check(record.device, path .. " is empty; expected a record from `hone export`")
    return record
end

--- Of the passes it keeps those of the times that it lists, and those that lift a rejection.
---@param record Record
---@return string
function record_file.write(record)
    local lines, wanted, verdicts = { lists.merge(record.device, { kind = "device", format = FORMAT }) }, {}, {}
    for _, contest in ipairs(record.contests) do
        table.insert(lines, lists.merge(contest, { kind = "contest" }))
        for _, time in ipairs(contest.times) do
            wanted[time.variant] = true
        end
    end
    for _, verdict in pairs(record.verdicts) do
        wanted[verdict.name] = wanted[verdict.name] or verdict.status ~= "passed"
    end
    for id, verdict in pairs(record.verdicts) do
        if wanted[id] or wanted[verdict.name] then
            verdicts[verdict.name .. " " .. id] = lists.merge(verdict, { kind = "verdict" })
        end
    end
    return table.concat(lists.map(lists.extend(lines, lists.values(verdicts)), function(line)
        return native.present(line, 0) .. "\n"
    end))
end

return record_file
