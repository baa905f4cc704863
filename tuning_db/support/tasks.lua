-- Coroutines that wait for conditions, so that compiling, checking and timing overlap in straight-line code.

local errors = require("tuning_db.support.errors")
local lists = require("generator.lists")
local native = require("native")

local POLL_SECONDS = 0.01

local tasks = {}

--- Suspends the calling task until `ready` gives a true value, and returns that. An error in `ready` is the task's.
---@param ready fun(): any
---@param socket? integer input here is likely to make it ready
---@return any
function tasks.wait(ready, socket)
    local value = ready()
    if value then
        return value
    end
    local succeeded, outcome = coroutine.yield(ready, { socket })
    return succeeded and outcome or error(outcome, 0)
end

---@param seconds number
function tasks.sleep(seconds)
    local ending = native.now() + seconds
    tasks.wait(function()
        return native.now() >= ending
    end)
end

---@class Task
---@field thread thread
---@field ready fun(): any
---@field sockets integer[]

---@param all Task[]
---@return boolean moved
---@return integer[] sockets
---@return boolean finished
local function take_turns(all)
    local moved, sockets, finished = false, {}, true
    for _, task in ipairs(all) do
        local succeeded, outcome = true, nil
        if coroutine.status(task.thread) ~= "dead" then
            succeeded, outcome = pcall(task.ready)
        end
        if outcome then
            local alive, was_idle
            alive, task.ready, task.sockets, was_idle = coroutine.resume(task.thread, succeeded, outcome)
            if not alive then
                error(task.ready, 0)
            end
            moved = moved or not was_idle
        end
        if coroutine.status(task.thread) ~= "dead" then
            finished = false
            lists.extend(sockets, task.sockets)
        end
    end
    return moved, sockets, finished
end

---@class Pace
---@field deadline? number on native.now()
---@field tick fun(self: Pace) called between turns

--- Runs `count` copies of `body`. On an error, Ctrl-C or the deadline the others are closed where they wait,
--- which runs their <close> variables. A task may call this too, and its siblings go on meanwhile.
---@param count integer
---@param body fun()
---@param pace? Pace
---@return boolean finished false if the deadline came first
function tasks.run(count, body, pace)
    local all = {}
    for i = 1, count do
        all[i] = { thread = coroutine.create(body), ready = native.now, sockets = {} }
    end
    local _ <close> = tasks.on_close(function()
        for _, task in ipairs(all) do
            coroutine.close(task.thread)
        end
    end)
    native.catch_interrupts()
    while native.now() < (pace and pace.deadline or math.huge) do
        if native.was_interrupted() then
            errors.fail("interrupted; run the same command again to continue")
        end
        local moved, sockets, finished = take_turns(all)
        if finished then
            return true
        end
        if pace then
            pace:tick()
        end
        if coroutine.isyieldable() then
            coroutine.yield(native.now, sockets, not moved)
        elseif not moved then
            native.wait_for_input(sockets, POLL_SECONDS)
        end
    end
    return false
end

--- Works through a list in order, `width` items at a time.
---@generic T
---@param list T[]
---@param width integer
---@param body fun(item: T)
---@param pace? Pace
---@return boolean finished
function tasks.each(list, width, body, pace)
    local taken = 0
    return tasks.run(width, function()
        while taken < #list do
            taken = taken + 1
            body(list[taken])
        end
    end, pace)
end

--- A value for a <close> variable.
---@param action fun()
---@return table
function tasks.on_close(action)
    return setmetatable({}, { __close = action })
end

return tasks
