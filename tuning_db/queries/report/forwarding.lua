-- Marks the problems of a view that `hone run` leaves to the vendor's library, by the rules that `hone ship` follows.

local lists = require("generator.lists")
local space = require("generator.space")
local vendor_ranges = require("tuning_db.ship.vendor_ranges")

local DEVICE = { backend = "any" }

---@param problem ReportedProblem
---@return TunedShape
local function shape_of(problem)
    local recorded = { covers = problem.covers, vendor_ceilings = problem.ceilings }
    recorded.vendor_us, recorded.beside_vendor_us = problem.vendor_ratio, 1
    return { device = DEVICE, recorded = recorded, is_related = false, candidates = {}, fallbacks = {} }
end

---@param problems ReportedProblem[]
---@return ReportedProblem[] forwarded
return function(problems)
    local timed = lists.map(problems, function(problem)
        return problem.vendor_ratio and problem.covers and shape_of(problem) or nil
    end)
    lists.sort_by(timed, function(tuned)
        return space.volume(assert(tuned).recorded)
    end)
    return lists.filter(timed[1] and problems or {}, function(problem)
        if not problem.covers then
            return false
        end
        local kept =
            vendor_ranges.kept(problem.vendor_ratio and {} or timed, shape_of(problem), DEVICE --[[@as Target]])
        if (problem.vendor_ratio or 1) < 1 then
            problem.forwarded = "the vendor is faster"
        elseif not (kept and space.covers(kept, problem.sizes)) then
            problem.forwarded = problem.vendor_ratio and "larger than the sizes where hone won"
                or "the vendor gets the timed range around it"
        elseif kept ~= problem.covers then
            problem.forwarded_above = table.concat(
                lists.map(lists.keys(kept), function(size)
                    return kept[size][2] < problem.covers[size][2] and ("%s=%d"):format(size, kept[size][2]) or nil
                end),
                ", "
            )
        end
        return problem.forwarded
    end)
end
