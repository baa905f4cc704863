-- A device's record as text: a JSON object on each line. docs/shipping.md describes the format.

local errors = require("tuning_db.support.errors")
local fields = require("tuning_db.support.fields")
local files = require("tuning_db.support.files")
local lists = require("generator.lists")
local native = require("native")
local record_schema = require("tuning_db.store.record_schema")

local FORMAT = 1

-- With fewer, a time that comes back can show differently from the one that was measured.
local DIGITS = 15

local record_file = {}

--- A rejection outweighs any pass.
---@param record {verdicts: table<string, RecordedVerdict>}
---@param verdict RecordedVerdict
function record_file.add_verdict(record, verdict)
    local earlier = record.verdicts[verdict.variant]
    record.verdicts[verdict.variant] = earlier and earlier.status ~= "passed" and earlier or verdict
end

---@param text string
---@param device? table of the lines before it
---@return table? line
---@return string? mistake
local function parse(text, device)
    local after, line, cause = native.decode_at(text, 1)
    if cause or type(line) ~= "table" or after <= #text then
        return nil, cause and "invalid JSON: " .. cause or "expected a JSON object"
    end
    local is_imported = (line.kind == "device" and line or device or {}).backend == "imported"
    local schema = record_schema.of(line, is_imported)
    if not schema or not device and line.kind ~= "device" then
        local others = is_imported and " or result" or ", contest, verdict or result"
        return nil, ('expected "kind" to be device%s'):format(device and others or "")
    elseif line.kind == "device" and line.format ~= FORMAT then
        local format = line.format and native.encode(line.format) or "none"
        return nil, ("it has format %s; this hone (%s) reads format %d"):format(format, native.version, FORMAT)
    end
    local lacks_time = line.kind == "result" and line.status == "passed" and not line.time_us
    local mistake = fields.mistake(line, schema) or lacks_time and 'expected "time_us" with a pass' or nil
    local sizes = is_imported and line.kind == "device" and { units = 0, wave = 0, shared_bytes = 0 } or {}
    return not mistake and lists.merge(fields.known(line, schema), sizes, { kind = line.kind }) or nil, mistake
end

---@param path string for messages
---@param text string
---@param take_result? fun(device: table, result: RecordedResult) gets them instead of the records, which saves memory
---@return Record[] records each starts with its device
function record_file.read(path, text, take_result)
    local list = {}
    for numbered in files.each_line(files.require_narrow(path, text)) do
        local record = list[#list]
        local parsed, mistake = parse(numbered.text, record and record.device)
        local line = errors.check(parsed, mistake and ("%s:%d: %s"):format(path, numbered.number, mistake))
        local kind = line.kind
        line.kind = nil
        if kind == "device" then
            table.insert(list, { device = line, contests = {}, verdicts = {} })
        elseif kind == "contest" then
            table.insert(record.contests, line)
        elseif kind == "result" then
            record.results = lists.extend(record.results or {}, { not take_result and line or nil })
            if take_result then
                take_result(record.device, line)
            end
        else
            record_file.add_verdict(record, line)
        end
    end
    return errors.check(list[1] and list, path .. " is empty; expected a record from `hone export`")
end

--- Of the passes it keeps those of the times that it lists, and those that lift a rejection. Results keep all their
--- digits.
---@param record Record
---@return string
function record_file.write(record)
    local lines, wanted, verdicts = { lists.merge(record.device, { kind = "device", format = FORMAT }) }, {}, {}
    for _, recorded in ipairs(record.contests) do
        table.insert(lines, lists.merge(recorded, { kind = "contest" }))
        lines[#lines].earlier_fallback = nil
        wanted[recorded.baseline or ""] = true
        for _, time in ipairs(recorded.times) do
            wanted[time.variant] = true
        end
    end
    for _, verdict in pairs(record.verdicts) do
        wanted[verdict.name] = wanted[verdict.name] or verdict.status ~= "passed"
    end
    for id, verdict in pairs(record.verdicts) do
        if wanted[id] or wanted[verdict.name] or record.results then
            verdicts[verdict.name .. " " .. id] = lists.merge(verdict, { kind = "verdict" })
        end
    end
    lines = lists.map(lists.extend(lines, lists.values(verdicts)), function(line)
        return native.present(line, 0, DIGITS) .. "\n"
    end)
    for _, result in ipairs(record.results or {}) do
        table.insert(lines, native.encode(lists.merge(result, { kind = "result" })) .. "\n")
    end
    return table.concat(lines)
end

return record_file
