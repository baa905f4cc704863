-- Takes in a JSON file of results, in whichever tuner's format it is.

local Document = require("tuning_db.queries.exchange.document")
local errors = require("tuning_db.support.errors")
local foreign = require("tuning_db.queries.exchange.foreign")
local lists = require("generator.lists")

-- By the name of the file's list.
local READERS = {
    results = require("tuning_db.queries.exchange.t4").result,
    Results = require("tuning_db.queries.exchange.ktt"),
    cache = require("tuning_db.queries.exchange.kernel_tuner"),
}

---@class TunerFile
---@field entries integer
---@field subjects string[] as "KERNEL on DEVICE"
---@field objectives string[] those that are no times

--- A configuration that is there twice counts once: a rejection, or else its best time.
---@param intake Intake
---@param path string for messages
---@param text string
---@param names ForeignNames
---@return TunerFile
return function(intake, path, text, names)
    local document = Document.open(path, text, READERS, "cache")
    local list, entries, subjects, objectives, date = lists.keys(document.lists)[1], 0, {}, {}, nil
    errors.check(list, path .. ' is neither a hone record nor T4, Kernel Tuner or KTT results: it has no "results"')
    document:each(list, function(entry)
        entries = entries + 1
        local found, mistake = READERS[list](entry, document.members, names)
        local result = errors.check(found, mistake and ("%s: result %d: %s"):format(path, entries, mistake))
        -- Another tuner's file is one run.
        date = entries == 1 and result.date or date
        if result.device.backend == "imported" then
            result.date = date
        end
        intake:result(result.device, result, "import_best_result")
        subjects[("%s on %s"):format(result.routine, result.device.name)] = true
        objectives[(result.detail or ""):match("^" .. foreign.OBJECTIVE .. "(.*)=") or ""] = true
    end)
    objectives[""] = nil
    return { entries = entries, subjects = lists.keys(subjects), objectives = lists.keys(objectives) }
end
