-- The macros that a file defines only if its compiler has not: those are what its author has left to be chosen.

local directives = require("generator.variants.directives")

---@param stretch Stretch
---@return string?
local function guard_of(stretch)
    return stretch.directive == "ifndef" and stretch.operand
        or stretch.directive == "if" and (stretch.operand or ""):match("^!%s*defined[%s(]+([%w_]+)[%s)]*$")
        or nil
end

--- An include guard has no value, or has code after it. A file for Kernel Tuner guards all its macros by that name.
---@param text string
---@return {name: string, value: string}[]
return function(text)
    local macros, guard, pending = {}, nil, {}
    for _, stretch in ipairs(directives(text)) do
        local name, value = (stretch.directive == "define" and stretch.operand or ""):match("^(%a[%w_]*)%s+(%S.*)$")
        if name and (name == guard or guard == "kernel_tuner") then
            pending[#pending + 1] = { name = name, value = value }
        elseif stretch.directive == "endif" or stretch.directive == "else" then
            table.move(pending, 1, #pending, #macros + 1, macros)
            guard, pending = nil, {}
        elseif
            stretch.directive and stretch.directive ~= "define"
            or not stretch.directive and stretch.text:find("[;{]%s*\n")
        then
            guard, pending = guard_of(stretch), {}
        end
    end
    return macros
end
