-- What the commands share that ask about one call: its shape, and the database that may know of it.

local Store = require("tuning_db.store.database")
local arguments = require("generator.families.arguments")
local cli_options = require("tuning_db.cli.common.options")
local errors = require("tuning_db.support.errors")
local lists = require("generator.lists")
local native = require("native")
local sizes = require("generator.families.sizes")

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
    for _, argument in ipairs(arguments.of_shape(family.arguments)) do
        shape[argument.name] = shape[argument.name]
            or argument.default
            or errors.usage("%s needs a size: give %s", family.routine, cli_options.spelling(argument.name))
    end
    local objection = sizes.objection(family, shape)
    if objection then
        errors.usage("--shape for %s: %s", family.routine, objection)
    end
    for _, operand in ipairs(family.arguments) do
        local rows = shape[operand.leading] and sizes.extents(family.arguments, operand, shape)
        if rows and shape[operand.leading] < rows then
            errors.usage("%s must be at least %d", operand.leading, rows)
        end
    end
    return shape
end

return calls
