-- The lines of hone's trace, of rocBLAS's bench and profile logs, and of rocSOLVER's bench log.

local calls = require("tuning_db.cli.workload.calls")
local errors = require("tuning_db.support.errors")
local lists = require("generator.lists")
local values = require("tuning_db.cli.workload.values")

local TRACE_FORMAT = "1"

local BENCH_KEYS = lists.words("f function r precision atype btype ctype computetype transposea transposeb")
local PROFILE_KEYS = lists.words("rocblasfunction callcount atype btype ctype computetype")

---@class LogFormat
---@field marker string where it starts, behind whatever else is on the line
---@field layer? "bench"|"profile" rocBLAS may log one call in both
---@field read fun(text: string): Call[]?, string? nothing for a mere mention; a note for the user. Raises a mistake.

local logs = {}

--- A key that comes twice is the sign of two lines that were written into each other.
---@param text string
---@param pattern string captures a key and its value
---@return table<string, string> by plain key
local function pairs_in(text, pattern)
    local found = {}
    for key, value in text:gmatch(pattern) do
        local plain = values.plain(key)
        if found[plain] and calls.vocabulary().fields[plain] then
            errors.fail("%s comes twice; are two lines mixed?", values.shown(key))
        end
        found[plain] = value
    end
    return found
end

---@param found table<string, string>
---@param keys string[] the plain keys that matter in this format, beside those that families declare
---@return CallFields
local function fields_of(found, keys)
    local fields, vocabulary = {}, calls.vocabulary()
    for _, list in ipairs({ vocabulary.declared, keys }) do
        for _, key in ipairs(list) do
            fields[vocabulary.fields[key]] = found[key] or fields[vocabulary.fields[key]]
        end
    end
    return fields
end

--- What the bench programs assume where a line, as a person types it, is silent.
---@param fields CallFields
---@param is_solver boolean
---@return CallFields
local function with_defaults(fields, is_solver)
    local known = calls.vocabulary().routines[calls.stem(fields.routine or "")]
    local type_name = known and not known.type and not fields.a_type and "s" or nil
    return lists.merge({ type = type_name, batch = "1" }, is_solver and { uplo = "U", nrhs = fields.n } or {}, fields)
end

---@param text string
---@return Call[]?
---@return string? note
local function read_bench(text)
    local options = text:match("^%a+%-bench%s*(%-.*)")
    if not options then
        return nil
    end
    -- rocBLAS leaves out the space before the -f of rot. Then one option a line, so that a flag does not take the
    -- next option for its value.
    local spaced = (" " .. options):gsub("(%d)%-f ", "%1 -f "):gsub("%s+%-%-?(%a[%w_]*)=?", "\n%1 ")
    local found = pairs_in(spaced, "\n(%S+) +(%S*)")
    local fields = with_defaults(fields_of(found, BENCH_KEYS), text:find("^rocsolver") ~= nil)
    local plain = calls.of(fields)
    if not (plain.family and plain.family.routine == "dotu" and calls.stem(fields.routine) == "dot") then
        return { plain }
    end
    local conjugated = calls.of(lists.merge(fields, { routine = (fields.routine:lower():gsub("dot", "dotc")) }))
    plain.calls, conjugated.calls = 0.5, 0.5
    return { plain, conjugated },
        "A bench log does not tell dotu from dotc, so each got half of those calls; a profile log does."
end

---@param text string
---@return Call[]?
local function read_profile(text)
    if not text:find('^rocblas_function"?%s*:') then
        return nil
    end
    local body = errors.check(text:match("^[^}]*%f[}]"), "it ends before its '}'")
    local found = pairs_in(body:gsub("[\"']", ""), "%f[%w_]([%w_]+)%s*:%s*([^,%s]*)")
    errors.check(found.callcount, "it has no call_count")
    return { calls.of(fields_of(found, PROFILE_KEYS)) }
end

---@param text string
---@return Call[]?
local function read_trace(text)
    local format = text:match("^hone%-trace/(%d+)")
    if not format then
        return nil
    elseif format ~= TRACE_FORMAT then
        errors.fail("trace format %s is from a newer hone; this one reads %s", values.shown(format), TRACE_FORMAT)
    end
    local found = pairs_in(text, "%s([%w_]+)=(%S*)")
    errors.check(found.calls, "it ends before its calls=")
    local fields = {}
    for name, value in text:gmatch("%s([%w_]+)=(%S*)") do
        fields[name] = value
    end
    local call = calls.of(fields)
    local analysis = (found["function"] or ""):match(".*_analyze$")
    return { analysis and calls.not_tuned(analysis, "timed with the call that follows", call.calls) or call }
end

---@type LogFormat[]
local FORMATS = {
    { marker = "rocblas-bench", layer = "bench", read = read_bench },
    { marker = "rocsolver-bench", read = read_bench },
    { marker = "rocblas_function", layer = "profile", read = read_profile },
    { marker = "hone-trace/", read = read_trace },
}

---@param line string
---@return LogFormat?
---@return string? text from its marker on
function logs.recognise(line)
    for i = 1, #FORMATS do
        local start = line:find(FORMATS[i].marker, 1, true)
        if start then
            return FORMATS[i], line:sub(start)
        end
    end
end

--- For a line of the vendors' other layers, which one to ask for.
---@param line string
---@return string? note
function logs.advice(line)
    if line:find("rocblas_", 1, true) and line:find("%f[%w_]rocblas_[%w_]+,[%d%u]") then
        return "hone cannot read rocBLAS's trace layer; log with ROCBLAS_LAYER=2 or 4 instead."
    elseif line:find("- ENTER rocsolver_", 1, true) or line:find("_template: Calls: ", 1, true) then
        return "hone cannot read rocSOLVER's trace and profile layers; log with ROCSOLVER_LAYER=2 instead."
    end
end

return logs
