-- The part of a pack that says how to check and launch a call of a user's family. runtime/base/pack.h defines it.

local lists = require("generator.lists")
local native_pack = require("native_pack")

local BUILT_IN = { signature = 0, tolerance = 0 }
local NO_LIMITS = { least = 0, most = 0, multiple = 0 }
local NO_LAUNCH = { grid = { {}, {}, {} }, shared_bytes = {}, block = { 1, 1, 1 }, loops = false }

---@param kernels Kernel[] in the order of the pack, which has each family where its first kernel is
---@return string recipes empty if every family is built in
return function(kernels)
    if not lists.pluck(kernels, "own")[1] then
        return ""
    end
    local families, arguments, variants, steps, seen = {}, {}, {}, {}, {}
    ---@param formula Formula
    ---@return integer[]
    local function span_of(formula)
        for _, step in ipairs(formula) do
            local record = { operation = native_pack.constant(step.operation), value = step.value or 0 }
            table.insert(steps, native_pack.write("pack_step", record))
        end
        return { #steps - #formula, #formula }
    end
    for i, kernel in ipairs(kernels) do
        local key, launch, grid = kernel.element.name .. " " .. kernel.routine, kernel.launch or NO_LAUNCH, {}
        if not seen[key] then
            seen[key] = true
            table.insert(families, native_pack.write("family_recipe", kernel.own or BUILT_IN))
            for _, argument in ipairs(kernel.arguments) do
                local record = lists.merge(argument.limits or NO_LIMITS, { formula = span_of(argument.formula or {}) })
                table.insert(arguments, native_pack.write("argument_recipe", record))
            end
        end
        for _, blocks in ipairs(launch.grid) do
            lists.extend(grid, span_of(blocks))
        end
        local record = { symbol = kernel.symbol or "", grid = grid, shared_bytes = span_of(launch.shared_bytes) }
        variants[i] = native_pack.write("variant_recipe", lists.merge(launch, record))
    end
    return native_pack.write("recipes_header", { steps = #steps })
        .. table.concat(lists.map({ families, arguments, variants, steps }, table.concat))
end
