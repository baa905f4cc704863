-- A device's record as text: a JSON object on each line. docs/shipping.md describes the format.

local errors = require("tuning_db.support.errors")
local fields = require("tuning_db.support.fields")
local files = require("tuning_db.support.files")
local lists = require("generator.lists")
local native = require("native")

local FORMAT = 1

-- With fewer, a time that comes back can show differently from the one that was measured.
local DIGITS = 15

local KINDS = {
    device = {
        name = "word",
        architecture = "word",
        backend = "backend",
        units = "count",
        wave = "count",
        shared_bytes = "count",
        bytes_per_us = "time?",
        float_flops_per_us = "time?",
        double_flops_per_us = "time?",
        model = "text?",
        compiler = "text?",
        date = "text?",
        driver_version = "number?",
    },
    contest = {
        routine = "word",
        type = "word",
        shape = "shape",
        covers = "ranges",
        baseline = "word?",
        baseline_us = "time?",
        reserve = "word?",
        reserve_name = "word?",
        reserve_us = "time?",
        vendor_function = "word?",
        vendor_us = "time?",
        beside_vendor_us = "time?",
        vendor_ceilings = "shape?",
        times = { name = "word", variant = "word", time_us = "time", spread_us = "number?" },
    },
    verdict = {
        name = "word",
        variant = "word",
        status = "word",
        gate_version = "number?",
        error = "number?",
        bound = "number?",
        cases = "number?",
        detail = "text?",
        reproduce = "text?",
        registers = "number?",
        shared_bytes = "number?",
        occupancy = "number?",
    },
    result = {
        routine = "word",
        type = "word",
        shape = "shape",
        name = "word",
        variant = "word",
        status = "word",
        time_us = "time?",
        spread_us = "number?",
        error = "number?",
        bound = "number?",
        samples = "number?",
        parameters = "object",
        is_baseline = "boolean?",
        detail = "text?",
        reproduce = "text?",
        registers = "number?",
        shared_bytes = "number?",
        occupancy = "number?",
        date = "text?",
        model = "text?",
        pci_id = "text?",
        pci_address = "text?",
        driver_version = "number?",
        compiler = "text?",
    },
}

local record_file = { KINDS = KINDS }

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
    elseif not KINDS[line.kind] or is_first and line.kind ~= "device" then
        return nil, ('expected "kind" to be %s'):format(is_first and "device" or "device, contest, verdict or result")
    elseif line.kind == "device" and line.format ~= FORMAT then
        local format = line.format and native.encode(line.format) or "none"
        return nil, ("it has format %s; this hone (%s) reads format %d"):format(format, native.version, FORMAT)
    end
    local lacks_time = line.kind == "result" and line.status == "passed" and not line.time_us
    local mistake = fields.mistake(line, KINDS[line.kind]) or lacks_time and 'expected "time_us" with a pass' or nil
    return not mistake and lists.merge(fields.known(line, KINDS[line.kind]), { kind = line.kind }) or nil, mistake
end

---@param path string for messages
---@param text string
---@return Record[] records each starts with its device
function record_file.read(path, text)
    local list = {}
    for _, numbered in ipairs(files.lines(text)) do
        local parsed, mistake = parse(numbered.text, #list == 0)
        local line = errors.check(parsed, mistake and ("%s:%d: %s"):format(path, numbered.number, mistake))
        local kind, record = line.kind, list[#list]
        line.kind = nil
        if kind == "device" then
            table.insert(list, { device = line, contests = {}, verdicts = {} })
        elseif kind == "contest" then
            table.insert(record.contests, line)
        elseif kind == "result" then
            record.results = lists.extend(record.results or {}, { line })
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
    for _, contest in ipairs(record.contests) do
        table.insert(lines, lists.merge(contest, { kind = "contest" }))
        wanted[contest.baseline or ""] = true
        for _, time in ipairs(contest.times) do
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
