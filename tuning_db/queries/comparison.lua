-- Pairs two lists of winners, and tells what has changed beyond the noise.

local lists = require("generator.lists")

-- A time must move by this many times the two spreads together.
local SPREADS = 2

-- Another order of summation may well double an error, and one far below its bound harms nothing.
local ERROR_GROWTH, NEGLIGIBLE_SHARE = 2, 0.1

local comparison = {}

---@param row table
---@param by_device boolean
---@param without? string a size to leave out
---@return string
local function key_of(row, by_device, without)
    local shape = lists.merge(row.shape)
    shape[without or ""] = nil
    return ("%s %s %s %s"):format(by_device and row.device or "", row.routine, row.type, lists.assignments(shape))
end

--- A device's size decides the batch that fills it. So where all else agrees, the smallest batches of each side
--- are paired, then the next, and so on.
---@param rows table[] in order of size
---@param by_device boolean
---@param is_paired table<table, any>
---@return table<string, table>
local function by_rank_of_batch(rows, by_device, is_paired)
    local ranked, counts = {}, {}
    for _, row in ipairs(rows) do
        local key = key_of(row, by_device, "batch")
        if not is_paired[row] and row.shape.batch and row.covers then
            key = key .. (row.covers.batch and row.covers.batch[2] < math.maxinteger and " few" or " any")
            counts[key] = (counts[key] or 0) + 1
            ranked[key .. counts[key]] = row
        end
    end
    return ranked
end

---@param before table[]
---@param after table[]
---@param by_device boolean
---@return table<table, table> partners of the rows of both
function comparison.pair_up(before, after, by_device)
    local partners, exact = {}, {}
    for _, row in ipairs(after) do
        exact[key_of(row, by_device)] = row
    end
    for _, row in ipairs(before) do
        local other = exact[key_of(row, by_device)]
        partners[row], partners[other or row] = other, other and row
    end
    local ranked = by_rank_of_batch(after, by_device, partners)
    for key, row in pairs(by_rank_of_batch(before, by_device, partners)) do
        if ranked[key] and ranked[key].device ~= row.device then
            partners[row], partners[ranked[key]] = ranked[key], row
        end
    end
    return partners
end

---@param old table
---@param new table
---@param tolerance number
---@return table
local function change_of(old, new, tolerance)
    local scale = (new.shape.batch or 1) / (old.shape.batch or 1)
    local before_us, words = old.time_us * scale, {}
    local noise = math.max(tolerance * before_us, SPREADS * ((old.spread_us or 0) * scale + (new.spread_us or 0)))
    local old_error, new_error = old.error_share or 0, new.error_share or 0
    words[1] = new.time_us > before_us + noise and "slower" or new.time_us < before_us - noise and "faster" or nil
    if old.error_share and new_error > math.max(NEGLIGIBLE_SHARE, ERROR_GROWTH * old_error) then
        words[#words + 1] = "less accurate"
    end
    return {
        change = words[1] and table.concat(words, ", ") or "same",
        is_worse = words[1] == "slower" or words[#words] == "less accurate",
        before_us = before_us,
        after_us = new.time_us,
        ratio = new.time_us / before_us,
        after_error = new.error_share,
        after_name = new.name,
    }
end

--- A row for each winner of `before`, and each new one of `after`.
---@param before table[]
---@param after table[]
---@param tolerance number
---@param by_device boolean only rows of the same device are paired
---@return table[]
function comparison.changes(before, after, tolerance, by_device)
    local partners = comparison.pair_up(before, after, by_device)
    local rows = lists.map(before, function(old)
        local new = partners[old]
        local row = lists.merge(new or old, { before_us = old.time_us, before_error = old.error_share })
        row.before_name = old.name
        return lists.merge(row, new and change_of(old, new, tolerance) or { change = "only before" })
    end)
    for _, new in ipairs(after) do
        local row =
            { change = "only after", after_us = new.time_us, after_error = new.error_share, after_name = new.name }
        rows[#rows + 1] = not partners[new] and lists.merge(new, row) or nil
    end
    return rows
end

return comparison
