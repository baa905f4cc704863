-- The search phase: candidates are compiled ahead on all cores while one at a time is checked and timed.

local Progress = require("tuning_db.support.progress")
local callees = require("tuning_db.tuner.callees")
local lists = require("generator.lists")
local native = require("native")
local tasks = require("tuning_db.support.tasks")

local NEIGHBOURS = 3

-- How far away that counts, in doublings of a size.
local OTHER_ARCHITECTURE = 0.5

-- Candidates in flight per compiler job; grouped ones take several to keep a job busy.
local LOOKAHEAD = 4

-- The shortest time of a run is taken for that of a launch, unless it is longer than this.
local LONGEST_LAUNCH_US = 4

local exploration = {}

--- Starts a contest's own search from the winners of the nearest shapes, here and on other devices.
---@param run TuningRun
---@param contest Contest
local function suggest_neighbours(run, contest)
    local leads = {}
    for _, winner in ipairs(run.earlier_winners) do
        if winner.routine == contest.routine then
            local foreign = winner.architecture == run.facts.architecture and 0 or OTHER_ARCHITECTURE
            local distance = contest:distance(winner.type, native.decode(winner.shape)) + foreign
            leads[#leads + 1] = { distance = distance, parameters = native.decode(winner.parameters) }
        end
    end
    for _, other in ipairs(run.contests) do
        if other ~= contest and other.routine == contest.routine and other.best then
            local distance = contest:distance(other.element.name, other.tuning.shape)
            leads[#leads + 1] = { distance = distance, parameters = other.best.variant.parameters }
        end
    end
    for _, known in ipairs(contest.baseline.family.known) do
        leads[#leads + 1] = { distance = OTHER_ARCHITECTURE, parameters = known.choices[1].parameters }
    end
    lists.sort_by(leads, function(lead)
        return lead.distance
    end)
    for i = 1, math.min(NEIGHBOURS, #leads) do
        contest:suggest(leads[i].parameters)
    end
    contest.knows_neighbours = true
end

---@param run TuningRun
---@return Contest?
local function most_promising(run)
    local chosen, highest, launch_us = nil, -1, LONGEST_LAUNCH_US
    for _, contest in ipairs(run.contests) do
        launch_us = math.min(launch_us, contest.best and contest.best.time_us or math.huge)
    end
    for _, contest in ipairs(run.contests) do
        local promise = not contest.is_exhausted and contest:promise(run.copy_bytes_per_us, launch_us) or -1
        if promise > highest then
            chosen, highest = contest, promise
        end
    end
    return chosen
end

--- On a GPU that drives a display, a candidate that hangs must do so on the host.
---@param run TuningRun
---@param contest Contest
---@param variant Variant
---@return Finding? rejection
local function screen_on_host(run, contest, variant)
    if run.is_gentle and run.facts.backend ~= "host" then
        local finding = run.host_gate:run(variant, { action = "quick", shape = contest.tuning.shape })
        return finding.status ~= "passed" and finding or nil
    end
end

---@param run TuningRun
---@param contest Contest
---@param variant Variant
---@return number? time_us
function exploration.evaluate(run, contest, variant)
    run.builder:await_identity(variant)
    if run.ledger:rejection(variant) or variant.is_baseline and contest.tuning.without_baseline then
        return nil
    end
    local kernel, rejection = run.builder:kernel(variant, true)
    rejection = rejection or screen_on_host(run, contest, variant)
    local worker <close> = run.pool:acquire()
    -- It may have failed on another shape in the meantime.
    if run.ledger:rejection(variant) then
        return nil
    end
    local started = native.now()
    local finding = run.ledger:measure(variant, contest, function()
        return rejection
            or contest:excuse(worker:ask({
                action = "screen",
                kernels = { callees.as_winner(assert(kernel), contest.tuning.covers) },
                shape = contest.tuning.shape,
                best_us = contest.best and contest.best.time_us,
                gentle = run.is_gentle,
                samples = run.options.iters,
                wants_resources = true,
            }))
    end)
    contest.device_seconds = rejection and contest.device_seconds or native.now() - started
    return finding and finding.status == "passed" and finding.time_us or nil
end

---@param run TuningRun
---@param deadline? number
---@return boolean finished false if candidates are left
function exploration.explore(run, deadline)
    local done, total = 0, 0
    for _, contest in ipairs(run.contests) do
        done, total = done + contest.tried, total + contest.tried + contest:remaining()
    end
    local progress <close> = Progress.new(run.ledger.device_name .. ": candidates", done, total, deadline)
    return tasks.run(LOOKAHEAD * math.max(run.builder.jobs, #run.pool.gpus), function()
        for contest in most_promising, run do
            if contest.starters_left == 0 and contest:remaining() > 0 and not contest.knows_neighbours then
                suggest_neighbours(run, contest)
                contest:learn_from(run.history:of(contest))
            end
            local variant = contest:propose()
            if variant then
                contest:report(variant, exploration.evaluate(run, contest, variant))
                progress.done = progress.done + 1
            end
        end
    end, progress)
end

return exploration
