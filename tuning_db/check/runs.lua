-- In a worker: runs one launch on each twin in several orders, and compares the results.

local errors = require("tuning_db.support.errors")
local files = require("tuning_db.support.files")
local lists = require("generator.lists")
local native = require("native")
local native_check = require("native_check")

---@class TwinRequest: LaunchMemory
---@field object string
---@field wave integer
---@field shared_limit integer

---@class CheckRequest
---@field twins TwinRequest[]
---@field grid integer[]
---@field block integer[]
---@field shared_bytes integer
---@field seconds number
---@field is_in_lockstep? boolean
---@field seed integer

--- What the runs of one twin came to.
---@class TwinReport
---@field findings LoggedFinding[] of all runs, so with repeats
---@field orders integer in which the launch got to its end
---@field unreached SourceLine[][] of each run
---@field unsteady table<string, boolean> the arrays that differ between the orders, by label
---@field differences table<string, Difference> from the first twin's results, by label
---@field has_results? boolean
---@field has_overflowed? boolean
---@field doubt? string

local ORDERS = { "forward", "reverse", "seeded" }

-- The observer counts CPU time, and the worker's own deadline is on the wall's clock.
local SLOWEST_SHARE = 10

local runs = { ORDERS = ORDERS }

---@param memory Memory
---@param seed integer
---@return string?
local function contents_of(memory, seed)
    local parts, filled = {}, 0
    for position, piece in ipairs(memory.pieces or {}) do
        local file = piece.numbers.path and files.read(piece.numbers.path)
        local bytes = native_check.make_numbers(piece.layout, piece.count, piece.numbers, seed ~ position << 48, file)
            or errors.fail("%s has a number that does not fit %s", piece.numbers.path, memory.label)
        lists.extend(parts, { ("\0"):rep(piece.offset - filled), bytes })
        filled = piece.offset + #bytes
    end
    return memory.pieces and table.concat(parts) .. ("\0"):rep(memory.bytes * memory.count - filled)
end

---@param request CheckRequest
---@param twin TwinRequest
---@return TwinLaunch
local function launch_of(request, twin)
    local launch = lists.merge(request, twin, { image = files.read(twin.object), memories = {} })
    for position, memory in ipairs(twin.memories) do
        launch.memories[position] =
            lists.merge(memory, { contents = contents_of(memory, request.seed ~ position << 32) })
    end
    return launch
end

---@param launch TwinLaunch
---@param results? table<integer, {contents: string}>
local function expect(launch, results)
    for position, memory in ipairs(launch.memories) do
        local contents = results and results[position] and results[position].contents
        memory.expected = contents and #contents == memory.bytes * memory.count and contents or nil
    end
end

---@param report TwinReport
---@param launch TwinLaunch
---@param outcome LaunchOutcome
local function take_in(report, launch, outcome)
    lists.extend(report.findings, outcome.findings)
    table.insert(report.unreached, outcome.unreached)
    report.orders = report.orders + (outcome.has_run_to_the_end and 1 or 0)
    report.has_overflowed = report.has_overflowed or outcome.has_overflowed
    report.doubt = native.take_doubt() or report.doubt
    for position, result in pairs(outcome.results or {}) do
        local label = launch.memories[position].label
        if report.has_results then
            report.unsteady[label] = report.unsteady[label] or result.difference and true
        else
            report.differences[label] = result.difference
        end
    end
end

---@param findings LoggedFinding[]
---@return boolean
function runs.are_out_of_time(findings)
    return (lists.find(findings, "kind", "timeout") or lists.find(findings, "kind", "unfinished")) ~= nil
end

--- A twin's first results are compared with the first twin's, and its later ones with those.
---@param bench Bench
---@param request CheckRequest
---@return {status: string, reports?: TwinReport[], detail?: string} reply without the twins that got no turn
function runs.check(bench, request)
    local reports, first_results = {}, nil
    for position, twin in ipairs(request.twins) do
        bench.announce({ doing = "making the inputs", seconds = 600 })
        local launch = launch_of(request, twin)
        local report = { findings = {}, orders = 0, unreached = {}, unsteady = {}, differences = {} }
        reports[position] = report
        expect(launch, first_results)
        for _, order in ipairs(ORDERS) do
            bench.announce({
                doing = "running the kernel",
                culprit = "",
                seconds = SLOWEST_SHARE * (request.seconds + 1),
            })
            bench.device:schedule(order, order, order, request.seed)
            local outcome, failure = bench.device:launch_twin(launch)
            if not outcome then
                return { status = "skipped", detail = failure }
            end
            take_in(report, launch, outcome)
            if runs.are_out_of_time(outcome.findings) then
                return { status = "passed", reports = reports }
            elseif outcome.results and not report.has_results then
                report.has_results, first_results = true, position == 1 and outcome.results or first_results
                expect(launch, outcome.results)
            end
        end
    end
    return { status = "passed", reports = reports }
end

return runs
