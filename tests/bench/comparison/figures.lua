-- From times to figures: each point's ratio to the peer, share of the limit and gain, and each group's summary.

local elements = require("generator.elements")
local families = require("tuning_db.families")
local lists = require("generator.lists")
local sizes = require("generator.families.sizes")

local figures = {}

-- The longest of a launch, the bytes at the speed of a copy, and the operations at the speed of a matrix product. That
-- is not known for 16-bit numbers, whose points are all bound by their bytes.
local function least_time(point, limits)
    local family, element = lists.find(families, "routine", point.routine), elements[point.type]
    local shape = lists.merge({ batch = 1, nrhs = 1 }, point)
    return math.max(
        limits.launch_us,
        (point.bytes or sizes.bytes(family, shape, element)) / limits.bytes_per_us,
        element.stored and 0 or sizes.flops(family, shape, element) / limits[element.real .. "_flops_per_us"]
    )
end

local function with_figures(point, run, goal)
    local limit_us = least_time(point, run.limits)
    local ceiling_us = goal and goal.ceiling and goal.ceiling(point, run)
    return lists.merge(point, {
        ceiling_us = ceiling_us,
        headroom = ceiling_us and ceiling_us / point.hone_us,
        limit_us = limit_us,
        share = limit_us / point.hone_us,
        ratio = point.peer_us and point.peer_us / point.hone_us,
        gain = point.baseline_us and point.baseline_us / point.hone_us,
        lead = point.other_us and point.other_us / point.hone_us,
    })
end

-- Nothing if no point has this figure.
function figures.spread(points, key)
    local values, log_sum = lists.pluck(points, key), 0
    for _, value in ipairs(values) do
        log_sum = log_sum + math.log(value)
    end
    table.sort(values)
    return values[1] and { mean = math.exp(log_sum / #values), lowest = values[1], highest = values[#values] }
end

---@param points table[]
---@return table[]
function figures.over_their_ceilings(points)
    return lists.filter(points, function(point)
        return point.ceiling_us and point.hone_us > point.ceiling_us
    end)
end

-- Nothing if that cannot be told: the group has no goal, is not whole, or lacks the peer or the ceilings that its goal
-- needs.
local function meets_goal(group, summary)
    local goal, points, ratio = group.goal, summary.points, summary.ratio
    if not goal or #points < #group.points or not (ratio or goal.needs_no_peer) then
        return nil
    elseif goal.needs_no_peer and goal.ceiling and #lists.pluck(points, "ceiling_us") < #points then
        return nil
    elseif figures.over_their_ceilings(points)[1] then
        return false
    end
    local every_point_does = not goal.every or #lists.filter(points, goal.every) == #points
    return every_point_does and (not goal.mean or ratio.mean >= goal.mean) and summary.share.mean >= (goal.share or 0)
end

-- The groups of which any point was measured.
function figures.of(run, groups)
    return lists.map(groups, function(group)
        local points = lists.map(run.points, function(point)
            return point.group == group.name and with_figures(point, run, group.goal)
        end)
        local summary = { name = group.name, goal = group.goal, points = points }
        for _, key in ipairs({ "ratio", "share", "gain", "lead" }) do
            summary[key] = figures.spread(points, key)
        end
        summary.meets_goal = points[1] and meets_goal(group, summary)
        return points[1] and summary
    end)
end

function figures.all_points(summaries)
    local points = {}
    for _, summary in ipairs(summaries) do
        lists.extend(points, summary.points)
    end
    return points
end

-- "potrf d, pointers, upper, n = 13, lda = 16, batch = 100000"
function figures.describe(point)
    local parts = { point.routine .. " " .. (point.type or "s") }
    parts[#parts + 1] = point.form ~= "plain" and point.form or nil
    parts[#parts + 1] = point.density and (point.format or "csr")
    parts[#parts + 1] = point.trans_a == 1 and "A transposed" or nil
    parts[#parts + 1] = point.upper and (point.upper == 1 and "upper" or "lower")
    parts[#parts + 1] = point.row_major and (point.row_major == 1 and "by rows" or "by columns")
    for _, key in ipairs({ "m", "n", "k", "lda", "nrhs", "batch", "density" }) do
        parts[#parts + 1] = point[key] and ("%s = %s"):format(key, point[key])
    end
    return table.concat(parts, ", ")
end

return figures
