-- What the families of level-3 routines share.

local level3 = {}

--- What such a family starts from.
level3.FAMILY = {
    forms = { "plain", "batched", "strided_batched" },
    convention = "lapack",
    section = [[Level 3. Matrices are column-major and in device memory, the _batched forms' arrays of pointers too.
        Strides are in elements, and may be 0 for an input. alpha and beta are where the pointer mode says, and serve
        the whole batch. No call waits for the stream.]],
}

---@param name string
---@return table
function level3.scalar(name)
    return { name = name, direction = "in", type = "scalar", by_pointer_mode = true }
end

--- A batch of matrices.
---@param name string
---@param fields table
---@return table
function level3.matrix(name, fields)
    return lists.merge(
        { name = name, public = name:upper(), leading = "ld" .. name, stride = "stride_" .. name, count = "batch" },
        fields
    )
end

--- The nearest shape that a variant serves.
---@param serves Ranges
---@param shape Shape
---@return Shape
function level3.nearest(serves, shape)
    local served = {}
    for name, value in pairs(shape) do
        local range = serves[name] or { value, value }
        served[name] = math.max(range[1], math.min(range[2], value))
    end
    return served
end

--- Likewise for several, each once. An empty matrix has nothing to check.
---@param serves Ranges
---@param shapes Shape[]
---@return Shape[]
function level3.served(serves, shapes)
    local is_seen = {}
    return lists.map(shapes, function(shape)
        local served = level3.nearest(serves, shape)
        local key = lists.assignments(served)
        local is_new = not is_seen[key] and math.min(served.m, served.n, served.k or 1) > 0
        is_seen[key] = true
        return is_new and served or nil
    end)
end

--- A case for each shape.
---@param shapes Shape[]
---@param case table
---@return Case[]
function level3.cases(shapes, case)
    return lists.map(shapes, function(shape)
        return lists.merge(case, { shape = shape })
    end)
end

return level3
