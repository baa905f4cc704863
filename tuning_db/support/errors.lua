-- The generator's errors, and warnings.

local raising = require("generator.errors")
local text = require("tuning_db.support.text")

local errors = { fail = raising.fail, usage = raising.usage, message = raising.message, check = raising.check }

---@param format string
---@param ... any
function errors.warn(format, ...)
    io.stderr:write("hone: ", (format:format(...):gsub("[^\n]+", text.printable)), "\n")
end

return errors
