-- Follows Slurm jobs until none of their tasks can write any more, and shows how far they are.

local Progress = require("tuning_db.support.progress")
local Status = require("tuning_db.cli.cluster.status")
local errors = require("tuning_db.support.errors")
local lists = require("generator.lists")
local native = require("native")
local slurm = require("tuning_db.cli.cluster.slurm")
local tasks = require("tuning_db.support.tasks")

-- The pause between looks grows with the time waited, to spare the controller and the file server.
local SHORTEST_PAUSE, LONGEST_PAUSE, PAUSE_SHARE = 0.5, 20, 0.05

-- NFS may hide another node's new file for this long.
local CACHE_SECONDS = 60

---@class SlurmTask
---@field job Job
---@field index integer
---@field stem string the paths of its files, without their extensions
---@field report TaskReport
---@field entry? QueueEntry the last that the queue had
---@field is_over? any
---@field ended? number when it was first seen to be out of the queue

local watch = {}

---@param jobs Job[]
---@return SlurmTask[]
local function tasks_of(jobs)
    local list = {}
    for _, job in ipairs(jobs) do
        for _, index in ipairs(job.indices) do
            list[#list + 1] = { job = job, index = index, stem = job.stem .. index, report = {} }
        end
    end
    return list
end

--- Slurm may start a task again that is still in the queue, and a node may take long to clean up after one.
---@param task SlurmTask
---@param entry? QueueEntry
local function take_note(task, entry)
    task.report = lists.merge(task.report, Status.read(task.stem .. ".json"))
    task.entry = entry or task.entry and task.entry.ending and task.entry or nil
    task.job.id = task.job.id or entry and entry.id
    task.ended = (not entry or entry.ending) and (task.ended or native.now()) or nil
    local is_report_due = task.ended
        and entry
        and entry.state == "COMPLETED"
        and native.now() < task.ended + CACHE_SECONDS
    local has_exited = task.ended or entry and entry.state == "COMPLETING"
    task.is_over = task.report.is_complete and has_exited or task.ended and not is_report_due
end

--- Such as "2 running, 1 pending (Resources); gfx90a-104cu: candidates: 41 of 90".
---@param list SlurmTask[]
---@return string
local function summary(list)
    local states, phases = {}, {}
    for _, task in ipairs(list) do
        local entry = task.entry or {}
        local state = task.is_over and (task.report.is_complete and "done" or "lost") or (entry.state or ""):lower()
        state = state == "pending" and entry.reason ~= "None" and ("pending (%s)"):format(entry.reason) or state
        states[state] = (states[state] or 0) + 1
        for label, own in pairs(task.report.progress or {}) do
            local sum = phases[label] or { done = 0, total = 0 }
            phases[label] = { done = sum.done + own.done, total = sum.total + own.total }
        end
    end
    states.done = nil
    local counts = lists.map(lists.keys(states), function(state)
        return states[state] .. " " .. state
    end)
    local labels = lists.keys(phases)
    local parts = lists.map(labels, function(label)
        local done, total = phases[label].done, phases[label].total
        return (done < total or #labels == 1) and ("%s: %d of %d"):format(label, done, total) or nil
    end)
    return table.concat(lists.extend({ counts[1] and table.concat(counts, ", ") }, parts), "; ")
end

--- While Slurm does not answer, its jobs may well be running, so that is waited out.
---@param jobs Job[]
---@param before_waiting? fun(ids: string) called once, unless they are over from the start
---@return SlurmTask[] all of them over
function watch.until_over(jobs, before_waiting)
    local list, started, progress, last_cause = tasks_of(jobs), native.now(), nil, nil
    local _ <close> = tasks.on_close(function()
        local _ <close> = progress
    end)
    tasks.run(1, function()
        while true do
            local entries, cause = slurm.look_up(jobs)
            for _, task in ipairs(entries and list or {}) do
                if not task.is_over then
                    take_note(task, assert(entries)[task.job][task.index])
                end
            end
            local is_over = #lists.pluck(list, "is_over") == #list
            if entries and not is_over and not progress then
                local ids = table.concat(lists.pluck(jobs, "id"), " ")
                if before_waiting then
                    before_waiting(ids)
                end
                progress = Progress.new(("job %s: tasks"):format(ids), 0, #list)
            end
            if progress then
                progress.done = #lists.pluck(lists.pluck(list, "report"), "is_complete")
            end
            if is_over then
                return
            elseif entries and progress then
                progress:describe(summary(list))
            elseif cause ~= last_cause then
                errors.warn("squeue failed, so hone will try it again: %s", cause)
            end
            last_cause = cause
            tasks.sleep(math.min(LONGEST_PAUSE, SHORTEST_PAUSE + PAUSE_SHARE * (native.now() - started)))
        end
    end)
    return list
end

return watch
