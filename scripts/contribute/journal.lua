-- Runs the commands of a contribution, with their output on the terminal and in a log, and remembers how far they got.

local Process = require("tuning_db.support.process")
local errors = require("tuning_db.support.errors")
local files = require("tuning_db.support.files")
local native = require("native")
local ninja = require("generator.ninja")

local POLL_SECONDS, SAVE_SECONDS = 0.2, 10

---@class Journal
---@field log_path string
---@field is_resumed boolean
---@field private path string
---@field private log file*
---@field private state {request: string, codes: table<string, integer>, seconds: table<string, number>} by step
local Journal = {}
Journal.__index = Journal

---@param path string
---@param request string
---@return table? state of an unfinished run of the same request
local function earlier_state(path, request)
    local is_read, state = pcall(function()
        return native.decode(files.read(path))
    end)
    local is_whole = is_read and type(state) == "table" and type(state.codes) == "table"
    return is_whole and type(state.seconds) == "table" and state.request == request and state or nil
end

---@param directory string
---@param request string everything that the steps depend on
---@return Journal
function Journal.open(directory, request)
    local path, log_path = directory .. "/progress.json", directory .. "/log.txt"
    local log = errors.check(io.open(log_path, "a"))
    errors.check(native.try_lock(log), "another contribution is running in " .. directory)
    local earlier = earlier_state(path, request)
    local state = earlier or { request = request, codes = {}, seconds = {} }
    local journal = { path = path, log_path = log_path, log = log, state = state, is_resumed = earlier ~= nil }
    return setmetatable(journal, Journal)
end

---@param text string
function Journal:write(text)
    for _, file in ipairs({ io.stdout, self.log }) do
        file:write(text)
        file:flush()
    end
end

--- Passes Ctrl-C on to the command, and waits for it to stop in good order.
---@param words string[]
---@param tick? fun()
---@return integer code
function Journal:run(words, tick)
    self:write(("\n$ %s\n"):format(ninja.command_line(words)))
    local process, is_told = Process.start(words), native.was_interrupted()
    repeat
        local has_ended = process:wait(POLL_SECONDS)
        self:write(process.output)
        process.output = ""
        if not has_ended and not is_told and native.was_interrupted() then
            native.signal(process.pid, "INT")
            is_told = true
        end
        if tick then
            tick()
        end
    until has_ended
    process:stop("KILL")
    return process.code
end

--- The time that a step has had in runs that were interrupted.
---@param name string
---@return number
function Journal:seconds(name)
    return self.state.seconds[name] or 0
end

--- Runs a command, unless it has come to its end before.
---@param name string
---@param words string[]
---@return integer? code nothing after Ctrl-C
function Journal:step(name, words)
    local state = self.state
    if state.codes[name] or native.was_interrupted() then
        return state.codes[name]
    end
    local started, saved = native.now() - self:seconds(name), native.now()
    local function save()
        state.seconds[name], saved = native.now() - started, native.now()
        files.write(self.path, native.encode(state))
    end
    local code = self:run(words, function()
        if native.now() > saved + SAVE_SECONDS then
            save()
        end
    end)
    state.codes[name] = not native.was_interrupted() and code or nil
    save()
    return state.codes[name]
end

--- The next run then takes every step again.
function Journal:finish()
    os.remove(self.path)
end

function Journal:__close()
    self.log:close()
end

return Journal
