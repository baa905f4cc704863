-- One line of progress on standard error: redrawn on a terminal, repeated now and then in a log.

local native = require("native")

---@class Progress: Pace
---@field done integer
---@field in_lines? boolean set on the class when several go on at once, and cannot share a terminal's last line
---@field listener? fun(label: string, done: integer, total: integer) set on the class; told at every turn
---@field private note? string
---@field private label string
---@field private total integer
---@field private started number
---@field private shown number
---@field private done_before integer
---@field private is_terminal boolean
local Progress = {}
Progress.__index = Progress

---@param seconds number
---@return string
local function duration(seconds)
    local whole = math.ceil(math.max(0, seconds))
    return whole < 60 and ("%d s"):format(whole) or ("%d min %02d s"):format(whole // 60, whole % 60)
end

---@param label string
---@param done integer
---@param total integer
---@param deadline? number
---@return Progress
function Progress.new(label, done, total, deadline)
    local is_terminal = native.is_terminal(io.stderr) and not Progress.in_lines
    return setmetatable({
        label = label,
        done = done,
        done_before = done,
        total = total,
        deadline = deadline,
        started = native.now(),
        shown = is_terminal and 0 or native.now() - 4,
        is_terminal = is_terminal,
    }, Progress)
end

---@private
---@param ending string
function Progress:write(ending)
    local line = ("%s: %d of %d, %s"):format(self.label, self.done, self.total, ending)
    -- A line that wrapped could not be redrawn, so the terminal is told to cut it.
    io.stderr:write(self.is_terminal and "\r\27[?7l" .. line .. "\27[K\27[?7h" or line .. "\n")
end

--- Shows a state in place of the time that is left, whenever it changes.
---@param note string
function Progress:describe(note)
    if note ~= self.note then
        self:write(note)
    end
    self.note = note
end

function Progress:tick()
    if Progress.listener then
        Progress.listener(self.label, self.done, self.total)
    end
    local now, gained = native.now(), self.done - self.done_before
    local seconds = now - self.started
    if now < self.shown + (self.is_terminal and 0.2 or 5) or gained == 0 and self.note then
        return
    end
    local left = math.min(seconds / gained * (self.total - self.done), (self.deadline or math.huge) - now)
    self:write(gained > 0 and ("about %s left"):format(duration(left)) or ("%s so far"):format(duration(seconds)))
    self.shown = now
end

function Progress:__close()
    if Progress.listener then
        Progress.listener(self.label, self.done, self.total)
    end
    local seconds = native.now() - self.started
    self:write(("%d in %.1f s"):format(self.done - self.done_before, seconds))
    io.stderr:write(self.is_terminal and "\n" or "")
end

return Progress
