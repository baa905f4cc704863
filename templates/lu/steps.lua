-- Steps that the plans of several LU families take.

-- As in interchange.kc.
local LINES_PER_BLOCK = 16

local MOST_INTERCHANGE_THREADS = 256

local steps = {}

---@class Interchanges
---@field lines any of the whole matrix
---@field first? any pivot; by default 0
---@field count any
---@field gap_first? any
---@field gap_width? any
---@field is_backwards? integer

--- Launches the family's kernel `interchange`; lu/interchange.kc explains the fields.
---@param plan table
---@param threads integer
---@param batch any
---@param given Interchanges
function steps.interchange(plan, threads, batch, given)
    local with = lists.merge({ first = 0, gap_first = 0, gap_width = 0, is_backwards = 0 }, given)
    with.lines = nil
    plan.launch({
        kernel = "interchange",
        grid = math.ceil((given.lines - with.gap_width) / LINES_PER_BLOCK) * batch,
        block = math.min(threads, MOST_INTERCHANGE_THREADS),
        with = with,
        resident = 1,
    })
end

return steps
