-- Errors that are the user's to fix. Anything else that is raised is printed as it is, with exit code 1.

local errors = {}

---@param format string
---@param ... any
function errors.fail(format, ...)
    error({ message = format:format(...), code = 1 })
end

---@param format string
---@param ... any
function errors.usage(format, ...)
    error({ message = format:format(...), code = 2 })
end

---@param raised any
---@return string
function errors.message(raised)
    return type(raised) == "table" and raised.message or tostring(raised)
end

--- Passes on the result of a call that fails with nil and a message.
---@generic T
---@param result? T
---@param message? string
---@return T
function errors.check(result, message)
    if not result then
        errors.fail("%s", message)
    end
    return result
end

return errors
