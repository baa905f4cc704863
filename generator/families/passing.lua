-- Reads how the kernel of a `source` gets its family's arguments.

---@class Passing

local passing = {}

---@param declared Declared an algorithm
---@param _ Argument[]
---@return Passing?
function passing.read(declared, _)
    for _, key in ipairs({ "takes", "constants" }) do
        if declared.fields[key] then
            declared:fail(key, "an algorithm has no field `%s`", key)
        end
    end
end

return passing
