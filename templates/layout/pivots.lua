-- What the two conversions of pivots share.

local layout = import("family.lua")
local pieces = import("pieces.lua")

local TYPES = { narrow = "int", wide = "index" }

---@param name "narrow"|"wide"
---@param direction "in"|"out"
---@return table
local function array(name, direction)
    local stride = "stride_" .. name
    return { name = name, direction = direction, type = TYPES[name], rows = "n", stride = stride, count = "batch" }
end

---@param routine string
---@param from "narrow"|"wide"
---@param to "narrow"|"wide"
---@param doc string
---@return table
return function(routine, from, to, doc)
    return layout.family({
        routine = routine,
        functions = { { name = routine } },
        doc = doc,
        arguments = {
            { name = "n" },
            array(from, "in"),
            { name = "stride_" .. from },
            array(to, "out"),
            { name = "stride_" .. to },
            { name = "batch", public = "batch_count" },
        },
        extent = "batch",
        headers = { "../layout/pieces.h" },
        algorithms = {
            pieces.algorithm("../layout/convert.kc", function(size)
                return { m = size.n, n = 1, batch = size.batch, is_transposed = 0 }
            end),
        },
        shapes = layout.shapes({ n = 32 }),
        judge = { "../layout/judge/pivots.c", "../level3/judge/entries.c" },
        cases = "../layout/pivot_cases.lua",
    })
end
