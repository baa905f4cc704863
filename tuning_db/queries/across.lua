-- The variant whose worst slowdown on several devices is the least, for each problem that they share.

local comparison = require("tuning_db.queries.comparison")
local errors = require("tuning_db.support.errors")
local lists = require("generator.lists")
local native = require("native")
local selection = require("tuning_db.queries.selection")

--- A problem on one device.
---@class Field
---@field routine string
---@field type string
---@field shape Shape
---@field times table<string, number> by the variants' names
---@field best_us number

--- In order of size.
---@param store Store
---@param filters Filters with its device
---@return Field[]
local function fields_on(store, filters)
    local chosen, by_id = selection.of(store, filters), {}
    local fields = store:run("problems_timed", chosen)
    for _, field in ipairs(fields) do
        field.shape, field.covers = native.decode(field.shape), field.covers and native.decode(field.covers)
        field.times, field.best_us, by_id[field.id] = {}, math.huge, field
    end
    for row in store:each("standing_times", chosen) do
        local field = by_id[row.problem]
        field.times[row.name], field.best_us = row.time_us, math.min(field.best_us, row.time_us)
    end
    return fields
end

---@param fields Field[] one for each device
---@return table row without a name if no variant was timed on all
local function compromise(fields)
    local chosen = { worst = math.huge, product = math.huge, shared = 0 }
    for name in pairs(fields[1].times) do
        local worst, product = 0, 1
        for _, field in ipairs(fields) do
            local slowdown = (field.times[name] or math.huge) / field.best_us
            worst, product = math.max(worst, slowdown), product * slowdown
        end
        local is_tied = worst == chosen.worst
            and (product < chosen.product or product == chosen.product and name < (chosen.name or ""))
        if worst < chosen.worst or is_tied then
            chosen.name, chosen.worst, chosen.product = name, worst, product
        end
        chosen.shared = chosen.shared + (worst < math.huge and 1 or 0)
    end
    local row = { routine = fields[1].routine, type = fields[1].type, shape = fields[1].shape, shared = chosen.shared }
    for position, field in ipairs(chosen.name and fields or {}) do
        row[position], row.name, row.worst = field.times[chosen.name] / field.best_us, chosen.name, chosen.worst
    end
    return row
end

--- A row has each device's slowdown at that device's position.
---@param store Store
---@param filters Filters
---@param names string[]
---@return table[] rows
---@return string[] devices as they are stored
return function(store, filters, names)
    local devices = lists.unique(lists.map(names, function(name)
        local found = lists.pluck(selection.devices(store, name), "name")
        return not found[2] and found[1] or errors.usage("'%s' may be any of: %s", name, table.concat(found, ", "))
    end))
    if not devices[2] then
        errors.usage("--across needs two devices or more, with commas between")
    end
    local first, partners = fields_on(store, lists.merge(filters, { device = devices[1] })), {}
    for position = 2, #devices do
        local fields = fields_on(store, lists.merge(filters, { device = devices[position] }))
        table.insert(partners, comparison.pair_up(first, fields, false))
    end
    return lists.map(first, function(field)
        local fields = { field }
        for _, paired in ipairs(partners) do
            fields[#fields + 1] = paired[field]
        end
        return #fields == #devices and compromise(fields) or nil
    end),
        devices
end
