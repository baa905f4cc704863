-- The report of `hone verify --library`: JSON that says what ran where, and is enough to run it again.

local errors = require("tuning_db.support.errors")
local fields = require("tuning_db.support.fields")
local files = require("tuning_db.support.files")
local lists = require("generator.lists")
local native = require("native")

local FORMAT = 1

local SCHEMA = {
    library = "text",
    version = "text",
    seed = "count",
    checks = { action = "word", variant = "word", name = "word", status = "word", shape = "shape?" },
}

---@class Report
---@field library string
---@field version string as hone_version() gives it
---@field device DeviceFacts
---@field seed integer
---@field checks Check[] the failures first

local report = {}

---@param check Check
---@return boolean
function report.is_failure(check)
    return check.status ~= "passed" and check.status ~= "skipped"
end

---@param path string
---@param survey Survey
function report.write(path, survey)
    local checks = lists.sort_by(lists.extend({}, survey.done), function(check)
        return report.is_failure(check) and 0 or 1
    end)
    local written = {
        format = FORMAT,
        hone = native.version,
        date = os.date("!%Y-%m-%dT%H:%M:%SZ"),
        library = survey.library,
        version = survey.version,
        device = survey.facts,
        seed = survey.seed,
        checks = checks,
    }
    files.write(path, native.present(written, 1) .. "\n")
end

---@param path string
---@return Report
function report.read(path)
    local text = table.concat(lists.pluck(files.lines(files.read_text(path)), "text"), "\n")
    local decoded, read = pcall(native.decode, text)
    local mistake = not decoded and read or fields.mistake(read, SCHEMA)
    if decoded and type(read) == "table" and read.format and read.format ~= FORMAT then
        local format = native.encode(read.format)
        errors.fail("%s has format %s; this hone (%s) reads format %d", path, format, native.version, FORMAT)
    elseif mistake then
        errors.fail("%s is not a report of `hone verify --library`: %s", path, mistake)
    end
    read.device, read.seed = type(read.device) == "table" and read.device or {}, math.tointeger(read.seed)
    read.checks = lists.map(read.checks, function(check)
        return lists.merge(check, fields.known(check, SCHEMA.checks))
    end)
    return read
end

return report
