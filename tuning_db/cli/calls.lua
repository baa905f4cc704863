-- What the commands share that ask about one call: its shape, and the database that may know of it.

local Store = require("tuning_db.store.database")
local errors = require("tuning_db.support.errors")
local lists = require("generator.lists")
local native = require("native")
local sizes = require("tuning_db.families.sizes")

local DEFAULTS = { batch = 1, nrhs = 1, upper = 0, row_major = 0 }

local calls = {}

--- The database that is named, or else hone.db if there is one.
---@param options {db?: string}
---@return Store?
function calls.store(options)
    local path = options.db or native.file_kind("hone.db") and "hone.db"
    return path and Store.open(path, "read") or nil
end

--- Fills in what the user has left out, and refuses what is no call.
---@param family Family
---@param given Shape
---@return Shape
function calls.whole_shape(family, given)
    local shape = lists.merge(given)
    if family.own then
        local objection = sizes.objection(family, shape)
        return not objection and shape or errors.usage("--shape for %s: %s", family.routine, objection)
    end
    for _, name in ipairs(lists.keys(family.shapes({ backend = "host", units = 1 })[1].shape)) do
        shape[name] = shape[name] or DEFAULTS[name] or errors.usage("%s needs a size: give -%s", family.routine, name)
        if DEFAULTS[name] == 0 and shape[name] > 1 then
            errors.usage("%s is %d; expected 0 or 1", name, shape[name])
        elseif DEFAULTS[name] ~= 0 and shape[name] == 0 then
            errors.usage("%s is 0, so no kernel would run", name)
        end
    end
    local elements = 1.0
    for name, value in pairs(shape) do
        elements = elements * math.max(value, 1) * (name == "n" and shape.upper and value or 1)
    end
    for _, operand in ipairs(family.arguments) do
        local leading, rows = shape[operand.leading], shape[operand.rows] or 1
        if leading and leading < rows then
            errors.usage("%s must be at least %d", operand.leading, rows)
        end
    end
    return elements < 2 ^ 56 and shape or errors.usage("%s is more than memory can hold", lists.assignments(shape))
end

return calls
