-- The part of a pack that says how to check and launch a call of a user's family. runtime/pack.h defines it.

local lists = require("tuning_db.support.lists")

local FAMILY, ARGUMENT, VARIANT, SPAN, STEP = "<i8 d", "<i8 i8 i8 c8", "<c256 c32 I4I4I4 I4", "<I4I4", "<i8 i8"
local NO_LIMITS = { least = 0, most = 0, multiple = 0 }
local NO_LAUNCH = { grid = { {}, {}, {} }, shared_bytes = {}, block = { 1, 1, 1 } }

---@param kernels Kernel[] in the order of the pack, which has each family where its first kernel is
---@return string recipes empty if every family is built in
return function(kernels)
    if not lists.pluck(kernels, "own")[1] then
        return ""
    end
    local families, arguments, variants, steps, seen = {}, {}, {}, {}, {}
    ---@param formula Formula
    ---@return string
    local function span_of(formula)
        for _, step in ipairs(formula) do
            table.insert(steps, STEP:pack(step[1], step[2]))
        end
        return SPAN:pack(#steps - #formula, #formula)
    end
    for i, kernel in ipairs(kernels) do
        local key, own, launch = kernel.element.name .. " " .. kernel.routine, kernel.own, kernel.launch or NO_LAUNCH
        if not seen[key] then
            seen[key] = true
            table.insert(families, FAMILY:pack(own and own.signature or 0, own and own.tolerance or 0))
            for _, argument in ipairs(kernel.arguments) do
                local limits, formula = argument.limits or NO_LIMITS, span_of(argument.formula or {})
                table.insert(arguments, ARGUMENT:pack(limits.least, limits.most, limits.multiple, formula))
            end
        end
        local spans = table.concat(lists.map(launch.grid, span_of)) .. span_of(launch.shared_bytes)
        local x, y, z = table.unpack(launch.block)
        variants[i] = VARIANT:pack(kernel.symbol or "", spans, x, y, z, launch.loops and 1 or 0)
    end
    return ("<i8"):pack(#steps) .. table.concat(lists.map({ families, arguments, variants, steps }, table.concat))
end
