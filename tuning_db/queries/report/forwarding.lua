-- Marks the problems of a view that `hone run` leaves to the vendor's library, by the rules that `hone ship` follows.

local claims = require("tuning_db.ship.claims")
local lists = require("generator.lists")
local space = require("generator.space")

local DEVICE = { backend = "any" }

---@param problem ReportedProblem
---@return Claim
local function claim_of(problem)
    local contest = { covers = problem.covers, vendor_ceilings = problem.ceilings }
    contest.vendor_us, contest.beside_vendor_us = problem.vendor_ratio, 1
    return { device = DEVICE, contest = contest, is_related = false, offers = {} }
end

---@param problems ReportedProblem[]
---@return ReportedProblem[] forwarded
return function(problems)
    local timed = lists.map(problems, function(problem)
        return problem.vendor_ratio and problem.covers and claim_of(problem) or nil
    end)
    lists.sort_by(timed, function(claim)
        return space.volume(assert(claim).contest)
    end)
    return lists.filter(timed[1] and problems or {}, function(problem)
        if not problem.covers then
            return false
        end
        local kept =
            claims.kept_from_vendor(problem.vendor_ratio and {} or timed, claim_of(problem), DEVICE --[[@as Target]])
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
