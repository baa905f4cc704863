-- A scheduler kills tasks and GPUs break, whatever is running. So a candidate that was caught by that is only
-- skipped, and is condemned when it is caught a second time.

local attempts = {}

-- The details of a task's marks.
attempts.FIRST, attempts.SECOND = "first attempt", "second attempt"

attempts.CUT_SHORT = "its task or its GPU stopped while this candidate ran"

--- Replaces the marks of a task that is over.
---@param store Store
---@param run? integer of every task if absent
function attempts.settle(store, run)
    local details = { first = attempts.FIRST, second = attempts.SECOND, cut_short = attempts.CUT_SHORT }
    details.run = run
    store:run_on_both("settle_attempts", details)
end

---@param store Store
---@param device integer
---@return table<string, boolean> suspects by id, those that have been caught once
function attempts.suspects(store, device)
    local suspects = {}
    for _, row in ipairs(store:run("suspects", { device = device, cut_short = attempts.CUT_SHORT })) do
        suspects[row.variant] = true
    end
    return suspects
end

return attempts
