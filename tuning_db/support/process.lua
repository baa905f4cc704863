-- A child process. Its words go to it as they are, never through a shell.

local native = require("native")

---@class Process
---@field pid integer
---@field socket? integer
---@field output string received and not yet taken
---@field code? integer
---@field ending? string how it ended, in words
local Process = {}
Process.__index = Process

---@param words string[]
---@param is_worker? boolean talks on its own channel rather than its output
---@return Process
function Process.start(words, is_worker)
    local pid, socket = native.spawn(words, is_worker)
    return setmetatable({ pid = pid, socket = socket, output = "" }, Process)
end

--- The words that run a command in a directory.
---@param directory string
---@param command string[]
---@param arguments string[] that follow it
---@return string[]
function Process.within(directory, command, arguments)
    local words = table.move(command, 1, #command, 5, { "sh", "-c", 'cd "$0" && exec "$@"', directory })
    return table.move(arguments, 1, #arguments, #words + 1, words)
end

--- Collects what has arrived, without waiting.
---@return boolean has_ended
function Process:poll()
    -- Asked first, so that everything a finished process wrote is collected below.
    if not self.code then
        self.code, self.ending = native.reap(self.pid)
    end
    while self.socket do
        local bytes = native.receive(self.socket)
        if bytes == "" then
            break
        elseif bytes then
            self.output = self.output .. bytes
        else
            native.close_socket(self.socket)
            self.socket = nil
        end
    end
    return self.code ~= nil
end

---@param seconds number
---@return boolean has_ended
function Process:wait(seconds)
    local deadline = native.now() + seconds
    while not self:poll() and native.now() < deadline do
        native.wait_for_input({ self.socket }, self.socket and 0.05 or 0.001)
    end
    return self.code ~= nil
end

--- Does not wait long: a process stuck in a GPU driver may never end.
---@param signal "TERM"|"KILL"
function Process:stop(signal)
    if not self:poll() then
        native.signal(self.pid, signal)
        self:wait(5)
    end
    if self.socket then
        native.close_socket(self.socket)
        self.socket = nil
    end
end

---@param words string[]
---@return boolean succeeded
---@return string output
function Process.run(words)
    local process = Process.start(words)
    process:wait(math.huge)
    process:stop("KILL")
    return process.code == 0, process.output
end

return Process
