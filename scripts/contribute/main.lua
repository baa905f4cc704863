-- For `./run contribute`: tunes this machine's GPU, ships, verifies, compares with the vendor's libraries, and leaves
-- a records file. A step that fails does not stop those that can do without it.

local here = debug.getinfo(1, "S").source:match("^@(.*/)")
local Journal = dofile(here .. "journal.lua")
local Process = require("tuning_db.support.process")
local choices = require("tuning_db.cli.common.choices")
local device_names = require("tuning_db.support.device_names")
local errors = require("tuning_db.support.errors")
local files = require("tuning_db.support.files")
local lists = require("generator.lists")
local native = require("native")
local option_values = require("tuning_db.cli.common.option_values")
local record_file = require("tuning_db.store.record_file")
local verify_report = require("tuning_db.gate.report")

local COMPARISON = here .. "../../tests/bench/comparison/"
local COMPANIONS = dofile(COMPARISON .. "companions.lua")
local option_pairs = dofile(COMPARISON .. "option_pairs.lua")

local OPTIONS = lists.words("--hone --runner --out --budget --routines")
local USAGE = "usage: main.lua --hone PROGRAM --runner LUA_RUNNER --out DIR [--budget TIME] [--routines LIST]"

local DEFAULT_BUDGET = "1h"

-- Of the tuning budget, for the full gate on the shipped kernels. Each has its brief check however long that takes.
local VERIFY_SHARE = 1 / 6

---@class Contribution
---@field hone string
---@field runner string
---@field out string
---@field budget number seconds
---@field routines string[] empty for all
---@field gpu DeviceFacts
---@field vendor_trouble? string
---@field records string the path of the file to send
---@field journal Journal
---@field setbacks string[]

---@param words string[]
---@return Contribution
local function parse(words)
    local options = lists.merge({ budget = DEFAULT_BUDGET }, option_pairs(words, OPTIONS, USAGE))
    local budget, routines = option_values.seconds(options.budget), option_values.words(options.routines or "")
    if not (options.hone and options.runner and options.out) then
        errors.usage(USAGE)
    elseif not budget then
        errors.usage("--budget is '%s'; expected a time such as 90s, 30m or 2h", options.budget)
    elseif options.routines and not routines then
        errors.usage("--routines names no routine; expected a list such as trsm,gemm")
    end
    routines = routines and lists.pluck(choices.families(routines), "routine") or {}
    return lists.merge(options, { budget = budget, routines = routines, setbacks = {} })
end

---@param runner string
---@return DeviceFacts
---@return string? vendor_trouble
local function find_gpu(runner)
    local succeeded, output = Process.run({ runner, here .. "describe_gpu.lua" })
    -- A driver may print lines of its own.
    local line = errors.check(succeeded and output:match("\n({[^\n]*})\n"), "the GPU cannot be opened: " .. output)
    local found = native.decode(line)
    if not found.facts or found.facts.backend == "host" then
        local causes = found.troubles[1] and ": " .. table.concat(found.troubles, "; ") or ""
        errors.fail("records are measured on a GPU, and hone has none to use here%s. See `hone devices`", causes)
    elseif found.facts.backend == "hip" and files.environment("HSA_OVERRIDE_GFX_VERSION") then
        errors.fail("HSA_OVERRIDE_GFX_VERSION makes the GPU pass for another, so its records would mislead: unset it")
    end
    return found.facts, found.vendor_trouble
end

---@param seconds number
---@return string[] words
local function budget_of(seconds)
    return { "--budget", ("%.0fs"):format(math.max(seconds, 1)) }
end

--- A failure is noted, and the run goes on.
---@param work Contribution
---@param name string
---@param words string[]
---@param setback string
---@return boolean succeeded
local function step(work, name, words, setback)
    local code = work.journal:step(name, words)
    work.setbacks[#work.setbacks + 1] = code and code ~= 0 and setback or nil
    return code == 0
end

--- A search that runs out of time may leave shapes without a winner or a vendor's time. The finals see to those.
---@param work Contribution
local function tune(work)
    local left = work.budget - work.journal:seconds("search")
    local words = lists.extend({ work.hone, "tune" }, work.routines)
    lists.extend(words, { "--device", work.gpu.name, "--db", work.out .. "/results.db" })
    if work.vendor_trouble then
        table.insert(work.setbacks, "The records have no times of the vendor's libraries: " .. work.vendor_trouble)
    end
    local setback = "Tuning ended with an error. What it measured and rejected is in the records."
    step(work, "search", lists.extend(lists.extend({}, words), budget_of(left)), setback)
    step(work, "finals", lists.extend(words, { "--finals", not work.vendor_trouble and "--vendor" or nil }), setback)
end

--- Without the new results a library is what everyone gets today, and is still worth checking.
---@param work Contribution
---@return boolean has_library
local function ship(work)
    local routines = lists.map(work.routines, function(routine)
        return COMPANIONS[routine]
    end)
    routines = lists.unique(lists.extend(routines, work.routines))
    local words = lists.extend({ "ship", "--targets", work.gpu.architecture }, routines)
    local tuned = lists.extend({ work.hone }, words)
    lists.extend(tuned, { "--db", work.out .. "/results.db", "--out", work.out .. "/dist" })
    -- There is no hone.db in that directory.
    local untuned = Process.within(work.out, { native.real_path(work.hone) }, lists.extend(words, { "--out", "dist" }))
    return step(work, "ship", tuned, "The new results gave no library, so the built-in records were tried instead.")
        or step(work, "ship untuned", untuned, "No library could be shipped, so nothing was verified or compared.")
end

---@param work Contribution
local function verify(work)
    local words = { work.hone, "verify", "--library", work.out .. "/dist", "--device", work.gpu.name }
    lists.extend(lists.extend(words, { "--out", work.out .. "/verify.json" }), budget_of(VERIFY_SHARE * work.budget))
    step(work, "verify", words, "The library did not pass every check. The records name any kernel that failed.")
end

--- The names of the comparison's groups that need no other routines.
---@param routines string[]
---@return string[]
local function groups_within(routines)
    return lists.map(dofile(COMPARISON .. "grids.lua").groups, function(group)
        local others = lists.filter(group.points, function(point)
            return not lists.has(routines, point.routine)
        end)
        return not others[1] and group.name or nil
    end)
end

---@param work Contribution
local function compare(work)
    local words = { "env", "HONE_DEVICE=" .. work.gpu.name, work.runner, COMPARISON .. "main.lua" }
    lists.extend(words, { "--library", work.out .. "/dist", "--out", work.out .. "/comparison" })
    if work.routines[1] then
        local groups = groups_within(work.routines)
        if not groups[1] then
            work.journal:write("\nThe comparison has no table of only these routines, so it is left out.\n")
            return
        end
        lists.extend(words, { "--only", table.concat(groups, "|") })
    end
    step(work, "compare", words, "The comparison with the vendor's libraries is missing or incomplete.")
end

--- A kernel that failed in the shipped library becomes a rejection, like one that failed while it was tuned.
---@param work Contribution
local function add_failed_checks(work)
    local path = work.out .. "/verify.json"
    local checks = native.file_kind(path) and verify_report.read(path).checks or {}
    local failures = lists.filter(checks, verify_report.is_failure)
    if failures[1] then
        local record = record_file.read(work.records, files.read(work.records))[1]
        for _, check in ipairs(failures) do
            local verdict = { name = check.name, variant = check.variant, status = check.status, detail = check.detail }
            record_file.add_verdict(record, verdict)
        end
        files.write(work.records, record_file.write(record))
    end
end

---@param work Contribution
---@param device_name string as it is stored
---@return boolean succeeded
local function export(work, device_name)
    local database = work.out .. "/results.db"
    local words = { work.hone, "export", "--db", database, "--device", device_name, "--out", work.records }
    return native.file_kind(database) ~= nil and work.journal:run(words) == 0
end

local WRITTEN = {
    { "results.db", "every result; a later run adds to it" },
    { "dist", "the library that was shipped" },
    { "verify.json", "the report of its checks" },
    { "comparison/comparison.md", "its times beside the vendor's" },
    { "log.txt", "all that was printed" },
}

---@param work Contribution
---@param has_records boolean
---@return string
local function summary(work, has_records)
    local lines = { "" }
    if native.was_interrupted() then
        table.insert(lines, "Interrupted. The same command goes on from here.")
    end
    lists.extend(lists.extend(lines, lists.unique(work.setbacks)), { "Also written, in " .. work.out .. ":" })
    for _, entry in ipairs(WRITTEN) do
        lines[#lines + 1] = native.file_kind(work.out .. "/" .. entry[1]) and ("  %-26s%s"):format(table.unpack(entry))
    end
    table.insert(lines, "")
    if has_records then
        local remark = work.setbacks[1] and " Failures are what we most want to hear of, so please attach log.txt too."
        table.insert(lines, "CONTRIBUTING.md says how to send the records." .. (remark or ""))
    else
        table.insert(lines, "No records could be written, and the log says why.")
    end
    table.insert(lines, ("The file to send is %s\n"):format(has_records and work.records or work.journal.log_path))
    return table.concat(lines, "\n")
end

---@param work Contribution
---@return integer code
local function contribute(work)
    work.gpu, work.vendor_trouble = find_gpu(work.runner)
    local gpu = work.gpu
    local device_name = device_names.stored(gpu)
    files.make_directories(work.out)
    local request = native.encode({ device_name, work.budget, work.routines, native.hash(files.read(work.hone)) })
    local journal <close> = Journal.open(work.out, request)
    work.journal, work.records = journal, ("%s/%s.jsonl"):format(work.out, device_name)
    if not journal.is_resumed then
        -- They would pass for this run's.
        for _, name in ipairs({ "dist", "verify.json", "comparison" }) do
            native.remove_tree(work.out .. "/" .. name)
        end
    end
    local opening = journal.is_resumed and "Going on with" or "Starting on"
    journal:write(("%s %s (%s), with hone %s.\n"):format(opening, gpu.model, device_name, native.version))
    native.catch_interrupts()
    tune(work)
    -- At once, in case a later step takes the machine down.
    local has_records = export(work, device_name)
    if ship(work) then
        verify(work)
        if has_records then
            add_failed_checks(work)
        end
        compare(work)
    end
    journal:write(summary(work, has_records))
    if native.was_interrupted() then
        return 1
    end
    journal:finish()
    return has_records and not work.setbacks[1] and 0 or 1
end

---@param ... string
---@return integer code
return function(...)
    local done, outcome = pcall(function(words)
        return contribute(parse(words))
    end, { ... })
    if not done then
        errors.warn("%s", errors.message(outcome))
    end
    return done and outcome or type(outcome) == "table" and outcome.code or 1
end
