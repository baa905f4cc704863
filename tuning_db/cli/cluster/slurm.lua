-- Speaks to Slurm, through sbatch and squeue alone.

local Process = require("tuning_db.support.process")
local errors = require("tuning_db.support.errors")
local files = require("tuning_db.support.files")
local lists = require("generator.lists")
local tasks = require("tuning_db.support.tasks")

local ENDINGS = {
    BOOT_FAIL = "lost its node",
    CANCELLED = "was cancelled",
    COMPLETED = "ended without a report",
    DEADLINE = "missed its deadline",
    FAILED = "failed",
    NODE_FAIL = "lost its node",
    OUT_OF_MEMORY = "ran out of memory",
    PREEMPTED = "was preempted",
    TIMEOUT = "ran out of time",
}

-- With these, sbatch would not submit hone's script as hone's array and return.
local RESERVED = { "^%-%-array", "^%-a", "^%-%-wrap", "^%-%-wait$", "^%-W$" }

-- A user's defaults for squeue, which would hide jobs.
local FILTERS = lists.words("ACCOUNT LICENSES NAMES PARTITION PRIORITY QOS USERS FORMAT2")

--- A job array, even where it has one task.
---@class Job
---@field script string a path that no other job has, by which it is found if its id was never heard
---@field stem string the paths of its tasks' files, up to their index
---@field indices integer[]
---@field node? string
---@field id? string
---@field cluster? string

---@class QueueEntry
---@field id string of the array
---@field state string
---@field reason string
---@field ending? string in words, once it is over

local slurm = {}

---@param passed_on string[] the user's options for sbatch
function slurm.check(passed_on)
    for _, word in ipairs(passed_on) do
        for _, pattern in ipairs(RESERVED) do
            if word:find(pattern) then
                errors.usage("'%s' cannot go to sbatch: hone submits the array itself, and waits for it", word)
            end
        end
    end
    for _, program in ipairs({ "sbatch", "squeue" }) do
        local advice = "%s is not on PATH; under another scheduler, use --shard I/N and `hone merge`"
        errors.check(files.find_program(program), advice:format(program))
    end
end

--- Slurm adds to a task's log why it stopped it. It expands no %a in a path with a backslash.
---@param job Job
---@return string
local function log_pattern(job)
    return job.stem:find("\\") and "/dev/null" or job.stem:gsub("%%", "%%%%") .. "%a.log"
end

--- Sets the job's id. If sbatch refuses, its message is the error.
---@param job Job
---@param passed_on string[] they override hone's defaults, but not what the job depends on
function slurm.submit(job, passed_on)
    local words = { "env", "-u", "SBATCH_WAIT", "sbatch", "--job-name=hone", "--nodes=1", "--open-mode=append" }
    table.insert(words, "--output=" .. log_pattern(job))
    lists.extend(words, passed_on)
    lists.extend(words, { "--parsable", "--array=" .. table.concat(job.indices, ",") })
    lists.extend(words, { job.node and "--nodelist=" .. job.node })
    local succeeded, output = Process.run(lists.extend(words, { job.script }))
    local remarks = {}
    for _, line in ipairs(files.lines(output)) do
        local id, cluster = line.text:match("^(%d+);?([%w_.-]*)$")
        if succeeded and id then
            job.id, job.cluster = id, cluster ~= "" and cluster or nil
        else
            table.insert(remarks, line.text)
        end
    end
    errors.check(job.id, "sbatch did not take the job:\n" .. table.concat(remarks, "\n"))
    if remarks[1] then
        errors.warn("%s", table.concat(remarks, "\n"))
    end
end

--- As a task. Slurm forgets a job some minutes after its end.
---@param jobs Job[] on one cluster
---@return table<Job, table<integer, QueueEntry>>? entries by the index of each task; nil if Slurm does not answer
---@return string? cause
function slurm.look_up(jobs)
    local words, entries = { "env" }, {}
    for _, filter in ipairs(FILTERS) do
        lists.extend(words, { "-u", "SQUEUE_" .. filter })
    end
    lists.extend(words, lists.words("squeue --me --all --array --noheader --states=all --format=%F|%K|%T|%r|%o"))
    local process = Process.start(lists.extend(words, { jobs[1].cluster and "--clusters=" .. jobs[1].cluster }))
    local _ <close> = tasks.on_close(function()
        process:stop("KILL")
    end)
    tasks.wait(function()
        return process:poll()
    end, process.socket)
    if process.code ~= 0 then
        return nil, process.output:match("^%s*(.-)%s*$")
    end
    for _, job in ipairs(jobs) do
        entries[job] = {}
        for id, index, state, reason, script in process.output:gmatch("(%d+)|(%d+)|([%u_]+)|([^|\n]*)|([^\n]*)") do
            if id == job.id or not job.id and script == job.script then
                entries[job][math.tointeger(index)] =
                    { id = id, state = state, reason = reason, ending = ENDINGS[state] }
            end
        end
    end
    return entries
end

return slurm
