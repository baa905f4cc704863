-- The file through which a task tells whoever started it how far it is. Unlike its database, that may be read from
-- another node while it runs.

local Progress = require("tuning_db.support.progress")
local files = require("tuning_db.support.files")
local lists = require("generator.lists")
local native = require("native")

local WRITE_EVERY_SECONDS = 1

---@class TaskReport
---@field node? string as Slurm names it, or else the host's name
---@field devices? string[] their stored names
---@field progress? table<string, {done: integer, total: integer}> by the label of each phase so far
---@field is_complete? boolean it ran to the end, on devices that worked
---@field is_out_of_budget? boolean
---@field code? integer

---@class Status
---@field private path? string
---@field private report TaskReport
---@field private text? string
---@field package written number
local Status = {}
Status.__index = Status

---@param path? string without one nothing is written
---@return Status
function Status.open(path)
    local node = files.environment("SLURMD_NODENAME") or path and files.read("/proc/sys/kernel/hostname"):match("%S+")
    local report = { node = node, progress = {} }
    local status = setmetatable({ path = path, report = report, written = 0 }, Status)
    function Progress.listener(label, done, total)
        report.progress[label] = { done = done, total = total }
        if native.now() > status.written + WRITE_EVERY_SECONDS then
            status:update({})
        end
    end
    status:update({})
    return status
end

---@param news TaskReport
function Status:update(news)
    self.report, self.written = lists.merge(self.report, news), native.now()
    local text = native.encode(self.report) .. "\n"
    if self.path and text ~= self.text then
        files.write(self.path, text)
    end
    self.text = text
end

--- Empty while there is none. On a shared file system a file that is being replaced may fail to be read.
---@param path string
---@return TaskReport
function Status.read(path)
    local readable, report = pcall(function()
        return native.decode(files.read(path))
    end)
    return readable and report or {}
end

return Status
