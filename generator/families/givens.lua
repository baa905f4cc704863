-- rotg and rotmg, which construct one rotation for each item of a batch.

---@type Algorithm
local thread = {
    name = "thread",
    template = "blas1/givens.kc",
    parameters = { { name = "threads", values = { 64, 128, 256 } } },
    items_per_block = function(p)
        return p.threads
    end,
    is_small = function()
        return true
    end,
}

---@param device {backend: string, units: integer}
---@return TuningShape[]
local function shapes(device)
    local batch = device.backend == "host" and 1024 or 1 << 18
    return { { shape = { batch = batch }, covers = { batch = { 1, math.maxinteger } }, fixed = {}, quick = true } }
end

---@param routine string
---@param types string[]
---@param operands Argument[]
---@return Family
local function family(routine, types, operands)
    local arguments = { { name = "batch" }, { name = "indirect" } }
    for _, operand in ipairs(operands) do
        operand.stride, operand.count, operand.indirect = "stride_" .. operand.name, "batch", "indirect"
        table.insert(arguments, operand)
        table.insert(arguments, { name = operand.stride })
    end
    return {
        routine = routine,
        types = types,
        arguments = arguments,
        extent = "batch",
        headers = { "blas1/" .. routine .. ".h" },
        algorithms = { thread },
        baseline = { algorithm = "thread", threads = 128 },
        shapes = shapes,
    }
end

---@type Family[]
return {
    family("rotg", { "s", "d", "c", "z" }, {
        { name = "a", direction = "inout", type = "element" },
        { name = "b", direction = "inout", type = "element" },
        { name = "c", direction = "out", type = "real" },
        { name = "s", direction = "out", type = "element" },
    }),
    family("rotmg", { "s", "d" }, {
        { name = "d1", direction = "inout", type = "real" },
        { name = "d2", direction = "inout", type = "real" },
        { name = "x1", direction = "inout", type = "real" },
        { name = "y1", direction = "in", type = "real" },
        { name = "param", direction = "out", type = "real", content = "opaque", rows = 5 },
    }),
}
