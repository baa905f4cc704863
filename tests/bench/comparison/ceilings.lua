-- Times that a point may not exceed, where its goal is not only a ratio to the peer.

--- In microseconds. Nothing if the run does not tell.
---@alias Ceiling fun(point: table, run: {card: string, points: table[]}): number?

--- Microseconds by type and n.
---@alias QuotedTimes table<string, table<integer, number>>

local ceilings = {}

-- The quoted times are of MAGMA 2.10, and of cuSolverDx 0.3 at the best of a dozen configurations. They were measured
-- on this card with CUDA 13.0, on the batches of grids.lua, and say nothing about any other card.
local QUOTED_CARD = "NVIDIA H100 80GB HBM3"

--- The better of MAGMA and cuSolverDx.
---@type QuotedTimes
ceilings.BEST_GETRF = {
    s = { [8] = 28, [16] = 102, [32] = 663, [64] = 1189, [128] = 1243 },
    d = { [8] = 42, [16] = 146, [32] = 947, [64] = 1537, [128] = 1723 },
}

---@type QuotedTimes
ceilings.CUSOLVERDX_GEQRF = {
    s = { [8] = 23, [16] = 90, [32] = 597, [64] = 576, [128] = 1003 },
    d = { [8] = 42, [16] = 167, [32] = 1030, [64] = 1454, [128] = 2523 },
}

--- With vectors, as is the next.
---@type QuotedTimes
ceilings.CUSOLVERDX_SYEV = {
    s = { [8] = 32, [16] = 211, [32] = 768 },
    d = { [8] = 61, [16] = 377, [32] = 1819 },
}

---@type QuotedTimes
ceilings.MAGMA_GESVD = {
    s = { [8] = 221, [16] = 739, [32] = 4868, [64] = 3180, [128] = 16105 },
    d = { [8] = 349, [16] = 1517, [32] = 11360, [64] = 4210, [128] = 22380 },
}

--- A multiple of another library's time.
---@param factor number
---@param times QuotedTimes
---@return Ceiling
function ceilings.quoted(factor, times)
    return function(point, run)
        local time = run.card == QUOTED_CARD and times[point.type][point.n]
        return time and factor * time or nil
    end
end

--- A multiple of hone's own time for another routine, on the same matrices in the same run.
---@param factor number
---@param routine string
---@return Ceiling
function ceilings.own(factor, routine)
    return function(point, run)
        for _, other in ipairs(run.points) do
            local has_shape = other.m == point.m and other.n == point.n and other.batch == point.batch
            if other.routine == routine and other.type == point.type and has_shape then
                return factor * other.hone_us
            end
        end
    end
end

return ceilings
