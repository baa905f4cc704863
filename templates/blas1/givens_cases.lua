-- Where rotg and rotmg are checked. givens.c defines the inputs.

-- A batch has only a dozen kinds of item, so it takes many batches to meet many inputs.
local SEEDS, KINDS = 24, 12

---@return Shape[]
local function only_shape()
    return { {} }
end

---@param _ Ranges
---@param kernel Kernel
---@return Case[]
local function edges(_, kernel)
    local cases = { { shape = {}, input = "special", items = 262145, tight = true } }
    for seed = 2, SEEDS + 1 do
        table.insert(cases, { shape = {}, input = seed % 2 == 0 and "wide" or "uniform", seed = seed, items = KINDS })
    end
    return lists.extend(cases, { kernel.routine == "rotmg" and { shape = {}, input = "at_limits" } or nil })
end

---@type Problem
return {
    plain_input = "uniform",
    hard_input = "wide",
    varied_input = "special",
    sweep = only_shape,
    corners = only_shape,
    edges = edges,
    typical = function()
        return { { shape = {}, input = "special" } }
    end,
    smallest = function()
        return { { shape = {}, input = "uniform" }, { shape = {}, input = "special" } }
    end,
}
