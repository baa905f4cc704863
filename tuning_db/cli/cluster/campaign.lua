-- `hone tune --slurm`: an array of shards, then a job for the finals on each kind of device that they met. What has
-- been submitted and what is done are kept in a directory beside the database, so the same command goes on.

local Store = require("tuning_db.store.database")
local cli_options = require("tuning_db.cli.common.options")
local errors = require("tuning_db.support.errors")
local files = require("tuning_db.support.files")
local lists = require("generator.lists")
local native = require("native")
local ninja = require("generator.ninja")
local shard_commands = require("tuning_db.cli.cluster.shard_commands")
local slurm = require("tuning_db.cli.cluster.slurm")
local task_databases = require("tuning_db.cli.cluster.task_databases")
local text = require("tuning_db.support.text")
local watch = require("tuning_db.cli.cluster.watch")

---@class CampaignJob: Job
---@field kind? string whose finals it holds; the array of shards has none

---@class CampaignState
---@field command string without sbatch's options, which may change from one try to the next
---@field count integer of shards
---@field jobs CampaignJob[] submitted and not yet merged
---@field is_searched table<string, boolean> by the index of a shard
---@field nodes table<string, string> for each kind of device, one that has it
---@field codes table<string, integer> of each kind's finals
---@field is_out_of_budget? boolean

---@class Campaign
---@field options table
---@field database string
---@field directory string
---@field state CampaignState
---@field is_mixed? boolean the nodes differ, so finals must name theirs
local Campaign = {}
Campaign.__index = Campaign

function Campaign:save()
    files.write(self.directory .. "/state.json", native.encode(self.state))
end

---@param task SlurmTask
---@return string
function Campaign:name_of(task)
    local job = task.job --[[@as CampaignJob]]
    local part = job.kind and "the finals on " .. job.kind or ("shard %d/%d"):format(task.index, self.state.count)
    local node = task.report.node and " on " .. task.report.node or ""
    return ("task %s_%d (%s)%s"):format(job.id, task.index, part, node)
end

--- Nothing but the index of the task is left for the shell to expand.
---@param job CampaignJob
---@return string
function Campaign:script_of(job)
    local words = { errors.check(native.real_path("/proc/self/exe")), "tune" }
    if job.kind then
        lists.extend(words, shard_commands.finishing_words(self.options, "kind"))
        lists.extend(words, { "--kind", job.kind })
    else
        lists.extend(words, cli_options.words_without(self.options, "slurm", "db"))
    end
    lists.extend(words, { "--db", self.directory .. "/seed.db" })
    local shard = job.kind and "" or (' --shard "$SLURM_ARRAY_TASK_ID/%d"'):format(self.state.count)
    return table.concat({
        "#!/bin/sh",
        ('stem=%s"$SLURM_ARRAY_TASK_ID"'):format(ninja.shell_quote(job.stem)),
        'exec >"$stem.out" 2>>"$stem.log"',
        ("cd %s || exit"):format(ninja.shell_quote(errors.check(native.real_path(".")))),
        ('exec %s%s --out "$stem.db" --status "$stem.json"\n'):format(ninja.command_line(words), shard),
    }, "\n")
end

---@param name string
---@param job table its indices, and any kind and node
---@return CampaignJob
function Campaign:new_job(name, job)
    job.stem = ("%s/%s-%08x-"):format(self.directory, name, math.random(0, 0xffffffff))
    job.script = job.stem .. "job.sh"
    return job
end

--- The shards that are left, or else the finals. Those go to any node if all seem alike: it is free sooner.
---@return CampaignJob[]
function Campaign:jobs_due()
    local state, indices = self.state, {}
    for index = 1, state.count do
        indices[#indices + 1] = not state.is_searched[tostring(index)] and index or nil
    end
    if indices[1] then
        return { self:new_job("shards", { indices = indices }) }
    end
    return lists.map(lists.keys(state.nodes), function(kind)
        local node = self.is_mixed and state.nodes[kind] or nil
        return not state.codes[kind] and self:new_job("finals", { indices = { 1 }, kind = kind, node = node }) or nil
    end)
end

--- Each job is written down first, so that none runs unknown if this process ends while sbatch does.
---@param jobs CampaignJob[]
function Campaign:submit(jobs)
    errors.check(not native.was_interrupted(), "interrupted; run the same command again to continue")
    task_databases.copy(self.database, self.directory .. "/seed.db")
    for _, job in ipairs(jobs) do
        files.write(job.script, self:script_of(job))
        table.insert(self.state.jobs, job)
        self:save()
        slurm.submit(job, self.options.passed_on or {})
        self:save()
        local work = job.kind and "the finals on " .. job.kind
            or ("%d of %d shards"):format(#job.indices, self.state.count)
        io.stderr:write(("Submitted job %s for %s; the logs are in %s\n"):format(job.id, work, self.directory))
    end
end

---@param task SlurmTask
function Campaign:report_loss(task)
    local log = task.stem .. ".log"
    local lines = lists.filter(files.lines(native.file_kind(log) and files.read(log) or ""), function(line)
        return not line.text:find(": %d+ of %d+, ") and not line.text:find("^compiled %d+ variants")
    end)
    local ending = task.report.is_complete and "left no readable database"
        or task.entry and task.entry.ending
        or "left the queue without finishing"
    local where = native.file_kind(log) and "its log is " .. log
        or ("there is no log %s, so it never started or cannot write there"):format(log)
    errors.warn("%s %s; %s%s", self:name_of(task), ending, where, lines[1] and "\n  " .. lines[#lines].text or "")
end

---@param task SlurmTask
---@param is_merged? boolean
---@return boolean is_lost
function Campaign:take_outcome(task, is_merged)
    local state, report = self.state, task.report
    local job = task.job --[[@as CampaignJob]]
    if report.is_complete and is_merged and job.kind then
        state.codes[job.kind] = report.code
        io.stdout:write(files.read(task.stem .. ".out"))
        if report.code ~= 0 then
            errors.warn("a baseline was rejected, so nothing can ship for %s", job.kind)
        end
    elseif report.is_complete and is_merged then
        state.is_searched[tostring(task.index)] = true
        state.is_out_of_budget = state.is_out_of_budget or report.is_out_of_budget
        for _, kind in ipairs(report.devices) do
            state.nodes[kind] = report.node
        end
        self.is_mixed = self.is_mixed or #lists.keys(state.nodes) > #report.devices
    elseif job.kind and not job.node and report.devices and not report.devices[1] then
        self.is_mixed = true
    elseif job.id then
        self:report_loss(task)
        return true
    end
    return false
end

--- Waits for the jobs, and merges what their tasks have finished.
---@param before_waiting? fun(ids: string)
---@return integer lost tasks
function Campaign:collect(before_waiting)
    local jobs = self.state.jobs
    local succeeded, over = pcall(watch.until_over, jobs, before_waiting)
    if not succeeded and native.was_interrupted() then
        local ids = table.concat(lists.pluck(jobs, "id"), " ")
        errors.fail(
            "interrupted, but job %s is still running: run the same command to follow it, or `scancel %s` to stop it",
            ids,
            ids
        )
    elseif not succeeded then
        error(over, 0)
    end
    local paths = lists.map(over, function(task)
        return task.stem .. ".db"
    end)
    local is_merged, gained = task_databases.collect(self.directory .. "/seed.db", paths, self.database)
    if next(is_merged) then
        io.stderr:write(("Merged %d new results into %s\n"):format(gained, self.database))
    end
    local lost = lists.filter(over, function(task)
        return self:take_outcome(task, is_merged[task.stem .. ".db"])
    end)
    self.state.jobs = {}
    self:save()
    for _, path in ipairs(lists.extend(paths, { self.directory .. "/seed.db" })) do
        task_databases.remove(path)
    end
    return #lost
end

--- Takes over what an earlier process has submitted. What was lost before this one began is just submitted again.
---@param command string
---@return integer lost tasks, while this process waited
function Campaign:resume(command)
    local has_waited = false
    local lost = self:collect(function(ids)
        if command ~= self.state.command then
            local advice = "job %s is still tuning into %s; stop it with `scancel %s`, or follow it with:\n  %s"
            errors.fail(advice, ids, self.database, ids, self.state.command)
        end
        io.stderr:write(("Job %s has been submitted already; following it.\n"):format(ids))
        has_waited = true
    end)
    return has_waited and lost or 0
end

---@param command string
function Campaign:start_afresh(command)
    for _, name in ipairs(errors.check(native.list_directory(self.directory))) do
        if name:find("^shards%-") or name:find("^finals%-") then
            os.remove(self.directory .. "/" .. name)
        end
    end
    self.state = { command = command, count = self.options.slurm, jobs = {}, is_searched = {}, nodes = {}, codes = {} }
end

---@param options table
---@return integer code
return function(options)
    slurm.check(options.passed_on or {})
    local database = options.db or "hone.db"
    local is_new = not native.file_kind(database)
    Store.open(database, "write"):__close()
    local directory = errors.check(native.real_path(database)) .. ".slurm"
    files.make_directories(directory)
    local lock <close> = errors.check(io.open(directory .. "/lock", "a"))
    errors.check(native.try_lock(lock), "another `hone tune --slurm` is already using " .. database)
    native.catch_interrupts()

    local state_path = directory .. "/state.json"
    local campaign = setmetatable({ options = options, database = database, directory = directory }, Campaign)
    local words = lists.extend({ "hone", "tune" }, cli_options.words_without(options))
    local here = ninja.shell_quote(assert(native.real_path(".")))
    local command = ("cd %s && %s"):format(here, ninja.command_line(words))
    campaign.state = native.file_kind(state_path) and native.decode(files.read(state_path)) or { jobs = {} }
    local lost = campaign.state.jobs[1] and campaign:resume(command) or 0
    if campaign.state.command ~= command or is_new and lost == 0 then
        campaign:start_afresh(command)
    end
    while lost == 0 do
        local jobs = campaign:jobs_due()
        if not jobs[1] then
            if campaign.state.is_out_of_budget then
                print("The budget ran out; run the same command again to continue.")
            end
            os.remove(state_path)
            return math.max(table.unpack(lists.values(campaign.state.codes)))
        end
        campaign:submit(jobs)
        lost = campaign:collect()
    end
    errors.warn("%s did not finish; run the same command again for the rest", text.count(lost, "task"))
    return 1
end
