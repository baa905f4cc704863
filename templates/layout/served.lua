-- Fitting cases to the sizes that are asked for, as by `hone verify --shape`.

local level3 = import("../level3/common.lua")

local served = {}

--- The nearest shapes, each once. An empty matrix has nothing to check.
---@param serves Ranges
---@param shapes Shape[]
---@return Shape[]
function served.shapes(serves, shapes)
    local is_seen = {}
    return lists.map(shapes, function(shape)
        local nearest = level3.nearest(serves, shape)
        local key = lists.assignments(nearest)
        local is_new = not is_seen[key] and math.min(nearest.m or 1, nearest.n) > 0
        is_seen[key] = true
        return is_new and nearest or nil
    end)
end

--- Each case at its nearest shape.
---@param serves Ranges
---@param cases Case[]
---@return Case[]
function served.cases(serves, cases)
    return lists.map(cases, function(case)
        local shape = served.shapes(serves, { case.shape })[1]
        return shape and lists.merge(case, { shape = shape })
    end)
end

--- For cases that would be too large at any other shape.
---@param serves Ranges
---@param cases Case[]
---@return Case[]
function served.unchanged(serves, cases)
    return lists.filter(cases, function(case)
        return lists.assignments(level3.nearest(serves, case.shape)) == lists.assignments(case.shape)
    end)
end

return served
