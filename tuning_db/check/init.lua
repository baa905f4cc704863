-- Checks one kernel of a file, with no family and no reference.

local Pool = require("tuning_db.gate.pool")
local Verdict = require("tuning_db.check.verdict")
local arguments = require("tuning_db.check.arguments")
local errors = require("tuning_db.support.errors")
local lists = require("generator.lists")
local refusals = require("tuning_db.check.refusals")
local runs = require("tuning_db.check.runs")
local tasks = require("tuning_db.support.tasks")

---@class CheckSettings
---@field words string[] the kernel's arguments
---@field constants string[]
---@field grid integer[]
---@field block integer[]
---@field shared_bytes integer
---@field has_limits boolean the targets were named, so their limits hold
---@field seconds number
---@field seed integer
---@field is_strict? boolean
---@field is_in_lockstep? boolean

local MOST_LAUNCHES = 4096

local check = {}

-- What the dialect has room for.
check.MOST_SHARED_BYTES = 256 << 10

--- Every combination of the ranges' values.
---@param sweeps Sweep[]
---@return table<string, integer>[]
local function combinations_of(sweeps)
    local combinations = { {} }
    for _, sweep in ipairs(sweeps) do
        if #combinations * (sweep.most + 1.0 - sweep.least) > MOST_LAUNCHES then
            errors.usage("the ranges of the arguments come to more than %d launches", MOST_LAUNCHES)
        end
        local longer = {}
        for _, combination in ipairs(combinations) do
            for value = sweep.least, sweep.most do
                longer[#longer + 1] = lists.merge(combination, { [sweep.path] = value })
            end
        end
        combinations = longer
    end
    return combinations
end

---@param twins Twin[]
---@param settings CheckSettings
---@param chosen table<string, integer>
---@return CheckRequest
local function request_for(twins, settings, chosen)
    return {
        action = "check",
        grid = settings.grid,
        block = settings.block,
        shared_bytes = settings.shared_bytes,
        seconds = settings.seconds,
        seed = settings.seed,
        is_in_lockstep = settings.is_in_lockstep,
        twins = lists.map(twins, function(twin)
            return lists.merge(arguments.match(assert(twin.signature), settings.words, settings.constants, chosen), {
                object = twin.object,
                wave = twin.target.wave,
                shared_limit = settings.has_limits and twin.target.shared_bytes or check.MOST_SHARED_BYTES,
            })
        end),
    }
end

---@param verdict Verdict
---@param worker Worker
---@param twins Twin[]
---@param settings CheckSettings
---@param chosen table<string, integer>
---@return boolean may_go_on
local function launch(verdict, worker, twins, settings, chosen)
    local reply, swept = worker:ask(request_for(twins, settings, chosen)), next(chosen) and lists.assignments(chosen)
    if reply.status == "skipped" then
        errors.usage("%s", refusals.of_loader(reply.detail))
    elseif not reply.reports then
        verdict:add_finding({ kind = reply.status, message = reply.detail, memory = "", lines = {} }, nil, swept)
        return false
    end
    for position, report in ipairs(reply.reports) do
        report.target = twins[position].target
    end
    verdict:add(reply.reports, swept)
    return not runs.are_out_of_time(reply.reports[#reply.reports].findings)
end

--- Those that can run. A file need not compile for a vendor that neither its name nor the user has asked for.
---@param twins Twin[]
---@param are_named boolean
---@param verdict Verdict takes in why the others cannot
---@return Twin[]
function check.runnable(twins, are_named, verdict)
    for position, twin in ipairs(twins) do
        for _, symbol in ipairs(twin.stubs or {}) do
            verdict:note(("`%s` is not defined, so its calls did nothing and gave 0"):format(refusals.name_of(symbol)))
        end
        if twin.mistake and (position == 1 or are_named) then
            errors.usage("the kernel does not compile for %s:\n%s", twin.target.name, twin.mistake)
        elseif twin.obstacle then
            verdict:add_obstacle(twin.obstacle)
        elseif twin.mistake and twins[1].object then
            local note = "waves of %d were not checked, since the kernel does not compile for %s: %s"
            verdict:note(
                note:format(twin.target.wave, twin.target.name, twin.mistake:match("[^\n]*error[^\n]*") or twin.mistake)
            )
        end
    end
    return lists.filter(twins, function(twin)
        return twin.object
    end)
end

---@param built Twin[]
---@param settings CheckSettings
---@return Verdict
---@return Twin[] those that have run
function check.run(built, settings)
    local verdict = Verdict.new(settings.is_strict)
    local twins = check.runnable(built, settings.has_limits, verdict)
    if not twins[1] then
        return verdict, twins
    end
    local _, sweeps = arguments.match(assert(twins[1].signature), settings.words, settings.constants, {})
    local pool <close> = Pool.new("host", 1, {})
    tasks.run(1, function()
        local worker <close> = pool:acquire()
        for _, chosen in ipairs(combinations_of(sweeps)) do
            if not launch(verdict, worker, twins, settings, chosen) then
                return
            end
        end
    end)
    return verdict, twins
end

return check
