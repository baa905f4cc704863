-- What the declarations of the layout families share.

local matrices = import("../solver/matrices.lua")

local layout = {}

--- The one shape that is tuned stands for every call.
---@param shape Shape without its batch
---@return fun(device: {backend: string, units: integer}): table[]
function layout.shapes(shape)
    return function(device)
        return { lists.merge(shape, { batch = device.backend == "host" and 16 or 256 * device.units }) }
    end
end

---@param own table what is the family's own
---@return table
function layout.family(own)
    return lists.merge({
        convention = "lapack",
        section = [[Layout. These prepare the solvers' operands and read their results, each in one launch. All arrays
            are in device memory, the _batched forms' arrays of pointers too. Matrices are column-major, and their
            padding is neither read nor written. Strides are in elements, may be negative, and may be 0 for an input.
            An output must not overlap an input.]],
        cases = "cases.lua",
        is_checkable = function(sizes)
            local shape = lists.merge(sizes) -- in which a size that the family lacks is nil, and no error
            return matrices.is_checkable(shape.n, shape.m or shape.n)
        end,
    }, own)
end

return layout
