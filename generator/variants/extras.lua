-- The parts of a template's prelude that it gets only if it uses them, so that they change no other variant.

local lists = require("generator.lists")

---@class Extras
---@field headers string[] from templates/
---@field has_math boolean
---@field has_long_math boolean which nvcc's library works out in local memory

---@param text string
---@param names string without their prefix
---@return boolean
local function uses(text, names)
    return lists.filter(lists.words(names), function(name)
        return text:find("hone_" .. name, 1, true) and text:find("%f[%w_]hone_" .. name .. "%f[^%w_]")
    end)[1] ~= nil
end

---@param family Family
---@param text string of its headers and kernels
---@return Extras
return function(family, text)
    local is_built_in = not family.sources or family.sources.origin.is_templates
    local has_long_math = uses(text, "sin cos pow")
    local has_math = has_long_math or uses(text, "exp log tanh")
    -- Every backend's prelude has the maximum of an i64, which is all that the built-in families take.
    local has_atomics = uses(text, "atomic_add atomic_min atomic_cas" .. (is_built_in and "" or " atomic_max"))
    return {
        headers = lists.extend(
            { has_math and "prelude/math.h" or nil },
            { has_atomics and "prelude/atomics.h" or nil }
        ),
        has_math = has_math,
        has_long_math = has_long_math,
    }
end
