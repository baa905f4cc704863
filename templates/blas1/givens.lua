-- What the families share that construct one rotation for each item of a batch.

local vectors = import("vectors.lua")

local thread = {
    name = "thread",
    template = "../blas1/givens.kc",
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

---@param operands table[] the scalars of an item
---@param flops integer for a real item
---@param own table the rest of the family
---@return table
return function(operands, flops, own)
    local arguments = lists.map(operands, function(operand)
        local batched = { stride = "stride_" .. operand.name, count = "batch", indirect = "indirect" }
        return lists.merge(operand, batched, { by_pointer_mode = true, by_value = false })
    end)
    return lists.merge(vectors.FAMILY, {
        arguments = lists.extend(arguments, { { name = "batch" } }),
        on_host = true,
        headers = { own.routine .. ".h" },
        algorithms = { thread },
        baseline = { algorithm = "thread", threads = 128 },
        shapes = shapes,
        flops = function(size, element)
            return size.batch * flops * (element.complex and 3 or 1)
        end,

        judge = "../blas1/judge/givens.c",
        cases = "../blas1/givens_cases.lua",

        -- In host mode rocBLAS works on the CPU too.
        vendors = { { library = "rocblas", device_mode = "always" } },
    }, own)
end
