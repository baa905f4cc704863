-- What the tests of shared searches have in common.
local t = ...

local Process = require("tuning_db.support.process")
local faults = dofile(t.source .. "/tests/support/faults.lua")
local lists = require("generator.lists")

local support = {}

support.ONE_SHAPE = "potrf --type s --shape n=8,upper=0"
support.BASELINE, support.SHARED = "potrf_s_global_threads128", "potrf_s_shared_size8_threads32"

-- Options for templates in which an algorithm of potrf_block.kc stands still if HOLD_<algorithm> is set: in every
-- process if it is "all", or else in the Slurm task with that index.
function support.holding_templates(directory)
    local file, store = table.unpack(faults.before_info(""))
    local hold = [[
        extern char *getenv(const char *);
        extern int pause(void);
        const char *held = getenv("HOLD_${algorithm}"), *task = getenv("SLURM_ARRAY_TASK_ID");
        while (held && (*held == 'a' || *held == *task))
            pause();
]]
    return { "--templates", t.templates(directory, { file, store, hold .. store }), "--timeout", "5m" }
end

function support.rows(database, condition)
    local sql = "SELECT device, type, shape, name, status FROM results WHERE %s ORDER BY 1, 2, 3, 4"
    return t.query(database, sql:format(condition or "true"))
end

function support.count(database, sql)
    return #t.query(database, sql)
end

-- Whether a tuner is running a variant of that name, which may have wildcards.
function support.is_running(database, name)
    local is_readable, rows = pcall(support.rows, database, ("status = 'started' AND name GLOB '%s'"):format(name))
    return is_readable and rows[1] ~= nil
end

-- Starts a program, and returns it once `condition` holds.
function support.start_until(words, condition)
    local process = Process.start(words)
    for _ = 1, 6000 do
        assert(not process:wait(0.05), process.output)
        if condition(process) then
            return process
        end
    end
    error("waited in vain:\n" .. process.output)
end

-- As when a login session ends.
function support.submit_and_leave(words)
    local hone = support.start_until(words, function(process)
        return process.output:find("Submitted")
    end)
    hone:stop("KILL")
end

-- Checks a program's exit code, and returns its output.
function support.finish(process, code)
    process:wait(300)
    process:stop("KILL")
    assert(process.code == code, ("%s, not %d:\n%s"):format(process.ending, code, process.output))
    return process.output
end

function support.with_variables(assignments, words)
    return lists.extend(lists.extend({ "env" }, assignments), words)
end

return support
