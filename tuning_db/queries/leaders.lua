-- The best variant for each device and problem: hone's winners, and the fastest of what other tuners measured.

local limits = require("tuning_db.store.limits")
local lists = require("generator.lists")
local native = require("native")
local selection = require("tuning_db.queries.selection")
local space = require("generator.space")

local leaders = {}

--- Decodes the shapes, and adds the gain, the error's share of its bound, and the time's share of the limit.
---@param store Store
---@param rows table[]
---@param shape? Shape leaves out those that do not serve it
---@return table[]
function leaders.annotate(store, rows, shape)
    local devices = limits.of_devices(store)
    local decoded = setmetatable({}, {
        __index = function(known, json)
            known[json] = native.decode(json)
            return known[json]
        end,
    })
    return lists.filter(rows, function(row)
        row.shape, row.covers = decoded[row.shape], row.covers and decoded[row.covers]
        row.gain = row.baseline_us and row.baseline_us / row.time_us
        row.spread_share = row.spread_us and row.spread_us / row.time_us
        row.error_share = row.bound and row.error and row.error / row.bound
        local least_us, limit = limits.least_time(row, devices[row.device])
        row.limit_share, row.limit = least_us and least_us / row.time_us, limit
        return not shape or space.covers(row.covers or {}, shape)
    end)
end

---@param store Store
---@param filters Filters
---@return table[]
function leaders.of(store, filters)
    local chosen = selection.of(store, filters)
    local rows = lists.extend(store:run("selected_winners", chosen), store:run("fastest_imported", chosen))
    return leaders.annotate(store, rows, filters.shape)
end

return leaders
