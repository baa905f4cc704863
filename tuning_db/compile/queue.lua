-- Compiles the variants that tasks are waiting for, with Ninja, in the background.

local Process = require("tuning_db.support.process")
local cache = require("tuning_db.compile.cache")
local dialect = require("tuning_db.compile.dialect")
local errors = require("tuning_db.support.errors")
local files = require("tuning_db.support.files")
local lists = require("generator.lists")
local native = require("native")
local ninja = require("generator.ninja")
local tasks = require("tuning_db.support.tasks")

-- Starting nvcc costs more than compiling a small kernel, so a few of those share a unit.
local GROUP_SIZE = 4
local POLL_SECONDS = 0.02
local MOST_MESSAGE_BYTES = 2000

---@class Order a variant that someone is waiting for
---@field variant Variant
---@field alone boolean
---@field done? {object?: string, message?: string}

---@class Batch one run of Ninja
---@field process Process
---@field scratch Scratch
---@field units table<string, Order[]> unfinished ones, by their object's name

---@class Queue
---@field private builder Builder
---@field private orders table<string, Order>
---@field private waiting Order[]
---@field private batches Batch[]
---@field private polled number
local Queue = {}
Queue.__index = Queue

---@param builder Builder
---@return Queue
function Queue.new(builder)
    return setmetatable({ builder = builder, orders = {}, waiting = {}, batches = {}, polled = 0 }, Queue)
end

---@private
---@return Order[][]
function Queue:take_units()
    local units, open = {}, {}
    for _, order in ipairs(self.waiting) do
        local variant = order.variant
        local key = order.alone and order
            or ("%s %s %s"):format(variant.family.routine, variant.element.name, variant.target.name)
        if not open[key] or #open[key] == GROUP_SIZE then
            open[key] = {}
            units[#units + 1] = open[key]
        end
        table.insert(open[key], order)
    end
    self.waiting = {}
    return units
end

---@private
function Queue:start_batch()
    local program = errors.check(files.find_program("ninja"), "ninja is not installed (the package is ninja-build)")
    local scratch, units, steps = files.scratch(), {}, {}
    for i, orders in ipairs(self:take_units()) do
        local variant = orders[1].variant
        -- A lone variant's file has its own name, which some compilers write into the object.
        local step = self.builder:step(variant, #orders == 1 and (self.builder:identify(variant)) or "group" .. i)
        if units[step.object] then
            lists.extend(self.waiting, orders)
        else
            dialect.provide(scratch, step.command)
            scratch:write(step.source, self.builder:unit(lists.pluck(orders, "variant")))
            steps[#steps + 1], units[step.object] = step, orders
        end
    end
    scratch:write("build.ninja", ninja.write(steps))
    local process = Process.start({ program, "-C", scratch.path, "-k", "0", "-j", tostring(self.builder.jobs) })
    table.insert(self.batches, { process = process, scratch = scratch, units = units })
end

--- Warnings may fill any number of lines before it.
---@param log string a compiler's
---@return string
local function from_first_error(log)
    -- A linker says what is wrong without that word, and only then that there was an error.
    local start = log:match("()%f[^\n\0][^\n]-undefined reference")
        or log:match("()%f[^\n\0][^\n]-%f[%w]error[ #%d-]*:")
        or 1
    return (log:sub(start, start + MOST_MESSAGE_BYTES - 1):gsub("%s+$", ""))
end

---@private
---@param orders Order[]
---@param object string
---@return boolean finished
function Queue:collect(orders, object)
    if native.file_kind(object) then
        local bytes = files.read(object)
        for _, order in ipairs(orders) do
            self.builder.included:require_unchanged(select(3, self.builder:identify(order.variant)))
            order.done = { object = self.builder:cached_path(order.variant, #orders == 1) }
            cache.write(order.done.object, bytes)
        end
        self.builder.compiled = self.builder.compiled + #orders
    elseif not native.file_kind(object .. ".log") then
        return false
    elseif #orders == 1 then
        -- A linker puts its directory before the names of sources.
        local log = files.read(object .. ".log"):gsub(object:match(".*/"):gsub("%p", "%%%0"), "")
        orders[1].done = { message = from_first_error(log) }
    else
        -- One mistake must not condemn its neighbours.
        for _, order in ipairs(orders) do
            order.alone = true
        end
        lists.extend(self.waiting, orders)
    end
    return true
end

---@private
function Queue:poll()
    if native.now() < self.polled + POLL_SECONDS then
        return
    end
    local unfinished = 0
    self.batches = lists.filter(self.batches, function(batch)
        local has_ended = batch.process:poll()
        for name, orders in pairs(batch.units) do
            if self:collect(orders, batch.scratch.path .. "/" .. name) then
                batch.units[name] = nil
            else
                unfinished = unfinished + 1
            end
        end
        if has_ended and next(batch.units) then
            errors.fail("ninja stopped early (%s):\n%s", batch.process.ending, batch.process.output:sub(-1000))
        elseif has_ended then
            batch.process:stop("TERM")
            batch.scratch:close()
        end
        return not has_ended
    end)
    if #self.waiting > 0 and unfinished < self.builder.jobs then
        self:start_batch()
    end
    self.polled = native.now()
end

---@param variant Variant
---@param alone boolean
---@return {object?: string, message?: string}
function Queue:wait_for(variant, alone)
    local key = self.builder:identify(variant) .. (alone and "" or " shared")
    local order = self.orders[key]
    -- An object is asked for again only if the cache has lost it.
    if not order or order.done and order.done.object then
        order = { variant = variant, alone = alone }
        self.orders[key] = order
        table.insert(self.waiting, order)
    end
    return tasks.wait(function()
        self:poll()
        return order.done
    end)
end

function Queue:cancel()
    for _, batch in ipairs(self.batches) do
        batch.process:stop("TERM")
        batch.scratch:close()
    end
    self.batches, self.waiting, self.orders = {}, {}, {}
end

return Queue
