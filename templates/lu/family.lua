-- What the declarations of the LU families share.

local level3 = import("../level3/common.lua")
local matrices = import("../solver/matrices.lua")

local HEADERS = { "../solver/arithmetic.h", "../level3/scalars.h", "../trsm/system.h", "../lu/pivots.kc" }

local lu = {}

--- A batch of matrices of n rows.
---@param name string
---@param direction "in"|"out"|"inout"
---@param columns string
---@return table
function lu.matrix(name, direction, columns)
    return level3.matrix(name, { direction = direction, rows = "n", columns = columns })
end

--- A family's check.kc, whose workspace has three columns for each right-hand side.
---@param sides? string the size that counts those
---@return table
function lu.check(sides)
    return {
        template = "check.kc",
        headers = lists.extend(lists.extend({}, HEADERS), { "../lu/checking.kc" }),
        workspace = sides and function(size, element)
            return 3 * size.n * size[sides] * size.batch * element.bytes
        end,
    }
end

--- A family's `flops`, from the number of an item's multiply-adds.
---@param products fun(size: table): integer
---@return fun(size: table, element: Element): integer
function lu.flops(products)
    return function(size, element)
        return products(size) * size.batch * (element.complex and 8 or 2)
    end
end

---@param own table what is the family's own
---@return table
function lu.family(own)
    return lists.merge(matrices.FAMILY, {
        section = [[LU routines. All arrays are in device memory, the _batched forms' arrays of pointers too, and
            strides are in elements. Matrices are column-major, and their padding is neither read nor written. Factors
            and pivots are stored as LAPACK stores them, and pivots count from 1. `info` has one int per matrix: 0, or
            the position of the first pivot that is exactly zero.]],
        workspace = true,
        headers = HEADERS,
        judge = {
            "judge.c",
            "../lu/judge/lu_inputs.c",
            "../lu/judge/lu_measures.c",
            "../level3/judge/entries.c",
            "../level3/judge/dense.c",
        },
        cases = "cases.lua",
        is_checkable = function(sizes)
            local shape = lists.merge(sizes) -- in which a size that the family lacks is nil, and no error
            return matrices.is_checkable(shape.n, shape.m or shape.nrhs or shape.n)
        end,
    }, own)
end

return lu
