-- The search phase: candidates are compiled ahead on all cores while others are checked, and one at a time is timed.

local Progress = require("tuning_db.support.progress")
local callees = require("tuning_db.tuner.callees")
local lists = require("generator.lists")
local native = require("native")
local priorities = require("tuning_db.tuner.priorities")
local tasks = require("tuning_db.support.tasks")

local NEIGHBOURS = 3

-- How far away that counts, in doublings of a size.
local OTHER_ARCHITECTURE = 0.5

-- Candidates in flight per compiler job; grouped ones take several to keep a job busy.
local LOOKAHEAD = 4

-- The shortest time of a run is taken for that of a launch, unless it is longer than this.
local LONGEST_LAUNCH_US = 4

local exploration = {}

--- Starts a shape's search from the winners of the nearest shapes, here and on other devices.
---@param run TuningRun
---@param search ShapeSearch
local function suggest_neighbours(run, search)
    local leads = {}
    for _, winner in ipairs(run.earlier_winners) do
        if winner.routine == search.routine then
            local foreign = winner.architecture == run.facts.architecture and 0 or OTHER_ARCHITECTURE
            local distance = search:distance(winner.type, native.decode(winner.shape)) + foreign
            leads[#leads + 1] = { distance = distance, parameters = native.decode(winner.parameters) }
        end
    end
    for _, other in ipairs(run.searches) do
        if other ~= search and other.routine == search.routine and other.best then
            local distance = search:distance(other.element.name, other.tuning.shape)
            leads[#leads + 1] = { distance = distance, parameters = other.best.variant.parameters }
        end
    end
    for _, known in ipairs(search.baseline.family.known) do
        leads[#leads + 1] = { distance = OTHER_ARCHITECTURE, parameters = known.choices[1].parameters }
    end
    lists.sort_by(leads, function(lead)
        return lead.distance
    end)
    for i = 1, math.min(NEIGHBOURS, #leads) do
        search:suggest(leads[i].parameters)
    end
    search.knows_neighbours = true
end

---@param run TuningRun
---@param searches ShapeSearch[] of which the first wins a tie
---@return ShapeSearch?
local function most_promising(run, searches)
    local chosen, highest, launch_us = nil, -1, LONGEST_LAUNCH_US
    for _, search in ipairs(run.searches) do
        launch_us = math.min(launch_us, search.best and search.best.time_us or math.huge)
    end
    for _, search in ipairs(searches) do
        local promise = not search.is_exhausted and search:promise(run.copy_bytes_per_us, launch_us) or -1
        if promise > highest then
            chosen, highest = search, promise
        end
    end
    return chosen
end

--- On a GPU that drives a display, a candidate that hangs must do so on the host.
---@param run TuningRun
---@param search ShapeSearch
---@param variant Variant
---@return Finding? rejection
local function screen_on_host(run, search, variant)
    if run.is_gentle and run.facts.backend ~= "host" then
        local finding = run.host_gate:run(variant, { action = "quick", shape = search.tuning.shape })
        return finding.status ~= "passed" and finding or nil
    end
end

---@param run TuningRun
---@param search ShapeSearch
---@param variant Variant
---@return number? time_us
function exploration.evaluate(run, search, variant)
    run.builder:await_identity(variant)
    if run.ledger:rejection(variant) or variant.is_baseline and search.tuning.without_baseline then
        return nil
    end
    local kernel, rejection = run.builder:kernel(variant, true)
    rejection = rejection or screen_on_host(run, search, variant)
    local worker <close> = run:acquire_worker(search)
    -- It may have failed on another shape in the meantime.
    if run.ledger:rejection(variant) then
        return nil
    end
    local started = native.now()
    local finding = run.ledger:measure(variant, search, function()
        return rejection
            or search:excuse(worker:ask({
                action = "screen",
                kernels = { callees.as_winner(assert(kernel), search.tuning.covers) },
                shape = search.tuning.shape,
                best_us = search.best and search.best.time_us,
                gentle = run.is_gentle,
                samples = run.options.iters,
                wants_resources = true,
            }))
    end)
    search.device_seconds = rejection and search.device_seconds or native.now() - started
    return finding and finding.status == "passed" and finding.time_us or nil
end

---@param run TuningRun
---@param deadline? number
---@return boolean finished false if candidates are left
function exploration.explore(run, deadline)
    local done, total = 0, 0
    for _, search in ipairs(run.searches) do
        done, total = done + search.tried, total + search.tried + search:remaining()
    end
    local progress <close> = Progress.new(run.ledger.device_name .. ": candidates", done, total, deadline)
    local searches = priorities.in_turns(run.searches)
    local function next_search()
        return most_promising(run, searches)
    end
    return tasks.run(LOOKAHEAD * math.max(run.builder.jobs, #run.pool.gpus), function()
        for search in next_search do
            if search.defaults_left == 0 and search:remaining() > 0 and not search.knows_neighbours then
                suggest_neighbours(run, search)
                search:learn_from(run.history:of(search))
            end
            local variant = search:propose()
            if variant then
                search:report(variant, exploration.evaluate(run, search, variant))
                progress.done = progress.done + 1
            end
        end
    end, progress)
end

return exploration
