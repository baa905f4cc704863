-- A Slurm cluster of two nodes for one test. It has its own key, sockets, state and ports, listens on loopback
-- only, and stops when it is closed or its parent ends.
local t = ...

local Process = require("tuning_db.support.process")
local files = require("tuning_db.support.files")
local lists = require("generator.lists")
local native = require("native")

local Cluster = {}
Cluster.__index = Cluster

-- Below the range from which the kernel gives ports to clients.
local function free_ports(count)
    local sockets = files.read("/proc/net/tcp")
    local first = math.random(20000, 32000)
    for port = first, first + count - 1 do
        if sockets:find((":%04X "):format(port)) then
            return free_ports(count)
        end
    end
    return first
end

local function configure(path)
    local port = free_ports(3)
    local values = { DIRECTORY = path, USER = t.run(0, { "id", "-un" }):match("%S+") }
    values.PORT0, values.PORT1, values.PORT2 = port, port + 1, port + 2
    local configuration = files.read(t.source .. "/tests/cluster/slurm.conf"):gsub("@(%w+)@", values)
    files.write(path .. "/slurm.conf", configuration)
    files.write(path .. "/plugstack.conf", "")
    -- It gives each node's tasks the variables that a test has put in NODE.env.
    files.write(path .. "/prolog", ('#!/bin/sh\ncat "%s/$SLURMD_NODENAME.env" 2>/dev/null\nexit 0\n'):format(path))
    t.run(0, { "chmod", "755", path .. "/prolog" })
    t.run(0, { os.getenv("HONE_MUNGEKEY"), "--create", "--keyfile", path .. "/munge.key" })
end

-- Without the variables of any real cluster that the tests run on.
function Cluster:wrap(words)
    local command = { "env" }
    for name in ("\0" .. files.read("/proc/self/environ")):gmatch("\0([%w_]+)=") do
        local is_slurms = name:find("^SLURM")
            or name:find("^SBATCH_")
            or name:find("^SQUEUE_")
            or name:find("^SCANCEL_")
        lists.extend(command, is_slurms and { "-u", name } or {})
    end
    table.insert(command, "SLURM_CONF=" .. self.scratch.path .. "/slurm.conf")
    return lists.extend(command, words)
end

function Cluster:run(code, words)
    return t.run(code, self:wrap(words))
end

function Cluster:start_daemon(words)
    table.insert(self.daemons, 1, Process.start(self:wrap(words)))
end

-- Returns what `condition` gives once that is true.
function Cluster:await(what, condition)
    local deadline = native.now() + 120
    while native.now() < deadline do
        for _, daemon in ipairs(self.daemons) do
            assert(not daemon:poll(), "a daemon has ended:\n" .. daemon.output)
        end
        local value = condition()
        if value then
            return value
        end
        native.wait_for_input({}, 0.1)
    end
    error("waited in vain for " .. what)
end

-- What is pending, running or being cleaned up after, as JOB_INDEX.
function Cluster:queue()
    return lists.words(self:run(0, lists.words("squeue --noheader --array --format=%i")))
end

function Cluster:empty_queue()
    self:await("an empty queue", function()
        local queue = self:queue()
        return not queue[1] or Process.run(self:wrap(lists.extend({ "scancel" }, queue))) and false
    end)
end

function Cluster:set_variables(node, variables)
    local lines = lists.map(lists.keys(variables), function(name)
        return ("export %s=%s\n"):format(name, variables[name])
    end)
    files.write(("%s/%s.env"):format(self.scratch.path, node), table.concat(lines))
end

function Cluster:start()
    local path = self.scratch.path
    configure(path)
    local munged = { os.getenv("HONE_MUNGED"), "--foreground", "--force" }
    for _, option in ipairs({ "key-file", "socket", "pid-file", "seed-file" }) do
        table.insert(munged, ("--%s=%s/munge.%s"):format(option, path, option:match("%a+")))
    end
    self:start_daemon(munged)
    self:await("munged", function()
        return native.file_kind(path .. "/munge.socket")
    end)
    self:start_daemon({ os.getenv("HONE_SLURMCTLD"), "-D" })
    self:start_daemon({ os.getenv("HONE_SLURMD"), "-D", "-N", "one" })
    self:start_daemon({ os.getenv("HONE_SLURMD"), "-D", "-N", "two" })
    self:await("the nodes", function()
        local _, states = Process.run(self:wrap(lists.words("sinfo --noheader --Node --partition=main --format=%t")))
        return states == "idle\nidle\n"
    end)
end

-- Tasks outlive slurmd, so they are cancelled first.
function Cluster:__close()
    pcall(self.empty_queue, self)
    for _, daemon in ipairs(self.daemons) do
        daemon:stop("TERM")
        daemon:stop("KILL")
    end
    self.scratch:close()
end

-- Registers a test whose body gets its directory and a cluster.
return function(name, body)
    t.test(name, function(directory)
        local cluster <close> = setmetatable({ scratch = files.scratch(), daemons = {} }, Cluster)
        cluster:start()
        body(directory, cluster)
    end)
end
